package dev.assay.load;

import dev.assay.value.Position;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import dev.assay.value.Words;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.stream.Stream;

/** Opens users' files, and names them in messages as the user would. */
public final class Documents {
  private final Path workingFolder;
  private final Problems problems;
  private final Set<Path> folders = new LinkedHashSet<>();
  private final Map<Path, Optional<Value>> opened = new LinkedHashMap<>();

  public Documents(Path workingFolder, Problems problems) {
    this.workingFolder = workingFolder;
    this.problems = problems;
  }

  /** Documents with the same problems, whose files are not taken to hold answers. */
  Documents forGuidance() {
    return new Documents(workingFolder, problems);
  }

  /** Documents whose problems go nowhere, for reading a file a second time. */
  public Documents unreported() {
    return new Documents(workingFolder, new Problems());
  }

  public Problems problems() {
    return problems;
  }

  public Path resolve(Path path) {
    return workingFolder.resolve(path).normalize();
  }

  /** The shorter of the path from the working folder and the absolute path. */
  public String name(Path path) {
    String relative =
        Objects.equals(path.getRoot(), workingFolder.getRoot())
            ? workingFolder.relativize(path).toString()
            : path.toString();
    return relative.isEmpty()
        ? "."
        : relative.length() < path.toString().length() ? relative : path.toString();
  }

  /**
   * Parses a YAML, JSON or JSONL file, once. A CSV file is one text, a workbook has a key for each
   * sheet, and a folder is empty. If that fails, the problem has been reported.
   */
  public Optional<Value> open(Path path) {
    return opened.computeIfAbsent(
        path, _ -> attempt(() -> new Value(parse(path), "the file", path, this)));
  }

  public Optional<String> text(Path path) {
    return attempt(() -> TextFile.read(path, name(path), problems));
  }

  /** The text of a file that no agent may see. */
  public Optional<String> answers(Path file) {
    folders.add(file);
    return text(file);
  }

  /** A Markdown file: its front matter, which may be empty, and the rest. */
  public record Page(Value settings, String body) {}

  public Optional<Page> page(Path file) {
    return text(file)
        .flatMap(
            text ->
                attempt(
                    () -> {
                      Matcher front = GuidanceReader.FRONT_MATTER.matcher(text);
                      boolean found = front.find();
                      Node settings =
                          found && !front.group(1).strip().equals("---")
                              ? YamlReader.read(front.group(1), name(file), problems)
                              : new Node.Mapping(Map.of(), new Position(name(file), 1, 1));
                      return new Page(
                          new Value(settings, "the front matter", file, this),
                          found ? text.substring(front.end()) : text);
                    }));
  }

  public static boolean isTable(Path file) {
    return String.valueOf(file.getFileName()).matches("(?i).*\\.(csv|tsv|tab|xls[xm])");
  }

  void holdsAnswers(Path folder) {
    folders.add(folder);
  }

  /** Every file that has been parsed, and every folder that holds answers. */
  List<Path> opened() {
    return Stream.concat(opened.keySet().stream(), folders.stream()).toList();
  }

  static void put(Map<String, Node.Field> fields, String key, Node.Field field, Problems problems) {
    Node.Field first = fields.putIfAbsent(key, field);
    if (first != null) {
      problems.error(
          field.key(),
          "the key " + Words.quote(key) + " is repeated",
          "It is first on line " + first.key().line() + ". Keep one.");
    }
  }

  private Node parse(Path path) {
    String name = name(path);
    if (Files.isDirectory(path)) {
      return new Node.Mapping(Map.of(), Position.of(name));
    }
    if (path.endsWith("task.toml")) {
      throw new ProblemException(
          Position.of(name),
          "this is a Harbor task, which needs its container, and Assay does not run it",
          "Write it as a case with a probe; docs/probes.md shows how.");
    }
    if (name.matches("(?i).*\\.xls[xm]")) {
      return Workbook.read(path, name);
    }
    if (name.matches("(?i).*\\.(xls|ods|numbers)")) {
      throw new ProblemException(
          Position.of(name),
          "this is a spreadsheet's own file",
          "Save it as .xlsx, or as CSV UTF-8.");
    }
    String text = TextFile.read(path, name, problems);
    if (text.stripLeading().startsWith("```")) {
      throw new ProblemException(
          TextFile.endOf(name, text.substring(0, text.indexOf('`'))),
          "the file is wrapped in a Markdown code fence",
          "Remove the lines that start with ```.");
    }
    if (isTable(path)) {
      return new Node.Scalar(text, Node.Kind.TEXT, Position.of(name));
    }
    String lower = name.toLowerCase(Locale.ROOT);
    boolean lines = lower.endsWith(".jsonl") || lower.endsWith(".ndjson");
    if (!lines && !lower.endsWith(".json")) {
      return YamlReader.read(text, name, problems);
    }
    List<Node> values = JsonReader.read(text, name, problems);
    if (lines && !(values.size() == 1 && values.getFirst() instanceof Node.Items)) {
      return new Node.Items(values, values.getFirst().position());
    }
    if (values.size() > 1) {
      throw new ProblemException(
          values.get(1).position(),
          "a second JSON value starts here",
          "Keep one in a .json file, or name the file .jsonl.");
    }
    return values.getFirst();
  }

  private <T> Optional<T> attempt(Supplier<T> reading) {
    try {
      return Optional.of(reading.get());
    } catch (ProblemException e) {
      problems.addAll(e.problems());
      return Optional.empty();
    }
  }
}
