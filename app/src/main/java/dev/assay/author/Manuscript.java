package dev.assay.author;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.assay.load.GuidanceReader;
import dev.assay.suite.Guidance;
import dev.assay.suite.Prompt;
import dev.assay.suite.Skill;
import dev.assay.suite.Suite;
import dev.assay.value.FileTree;
import dev.assay.value.Fingerprint;
import dev.assay.value.ProblemException;
import dev.assay.value.Utf8;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The text of a skill or a prompt, which is edited in memory and in copies.
 *
 * @param main the name of SKILL.md, or of the prompt file
 * @param files the text files, by their paths in the folder
 * @param others the skill's files that are not text, or too long to show
 */
public record Manuscript(
    Path folder,
    String main,
    boolean skill,
    Map<String, String> files,
    List<String> others,
    List<Path> answers) {
  private static final long LONGEST = 200_000;
  private static final Pattern NOT_GUIDANCE =
      Pattern.compile(
          "(?is)(evals|history)(/.*)?|(.*/)?(\\.git|\\.assay|assay\\.(ya?ml|json)|\\.DS_Store)(/.*)?");

  public Manuscript {
    files = Collections.unmodifiableMap(new TreeMap<>(files));
  }

  /** The suite's one skill or, if it has none, its prompt. */
  public static Manuscript of(Suite suite) throws IOException {
    Guidance guidance = suite.guidance();
    if (guidance.skills().size() > 1 || guidance.equals(Guidance.NONE)) {
      throw new ProblemException(
          "this works on one skill or prompt, and the suite names "
              + (guidance.skills().isEmpty() ? "none" : "several"),
          "Name one under `skill` or `prompt`.");
    }
    if (guidance.skills().isEmpty()) {
      return of(requireNonNull(guidance.prompt()));
    }
    return of(
        guidance.skills().getFirst(),
        Stream.concat(
                suite.sources().stream().map(Path::of),
                Stream.of(Path.of(suite.file()).resolve("..").normalize()))
            .toList());
  }

  public static Manuscript of(Prompt prompt) {
    Path file = Path.of(prompt.file());
    String name = String.valueOf(file.getFileName());
    return new Manuscript(
        requireNonNull(file.getParent()),
        name,
        false,
        Map.of(name, prompt.text()),
        List.of(),
        List.of());
  }

  /** Takes the files and folders that hold cases and answers. */
  public static Manuscript of(Skill skill, List<Path> secret) throws IOException {
    Path folder = Path.of(skill.folder());
    List<Path> answers =
        secret.stream().filter(path -> path.startsWith(folder) && !path.equals(folder)).toList();
    var files = new TreeMap<String, String>();
    var others = new ArrayList<String>();
    try (Stream<Path> all = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      for (Path file : all.filter(Files::isRegularFile).sorted().toList()) {
        String path = folder.relativize(file).toString().replace('\\', '/');
        if (isGuidance(folder, path, answers)) {
          (Files.size(file) > LONGEST && !path.equalsIgnoreCase("SKILL.md")
                  ? Optional.<String>empty()
                  : Utf8.decode(Files.readAllBytes(file)))
              .ifPresentOrElse(text -> files.put(path, text), () -> others.add(path));
        }
      }
    }
    String main = String.valueOf(GuidanceReader.skillFile(folder).orElseThrow().getFileName());
    if (!files.containsKey(main)) {
      throw new ProblemException(
          skill.file(), "only a skill in UTF-8 can be edited", "Save it with that encoding.");
    }
    return new Manuscript(folder, main, true, files, others, answers);
  }

  private static boolean isGuidance(Path folder, String path, List<Path> answers) {
    return !NOT_GUIDANCE.matcher(path).matches()
        && answers.stream().noneMatch(folder.resolve(path)::startsWith);
  }

  /** Whether a proposer may write there. Cases and checks are never among those paths. */
  boolean mayHold(String path) {
    return skill
        ? (path.matches("[\\w./ -]+")
                && FileTree.staysInside(path)
                && isGuidance(folder, path, answers)
                && !others.contains(path)
                && !Files.isDirectory(folder.resolve(path))
                && files.keySet().stream().noneMatch(file -> path.startsWith(file + "/")))
            || files.containsKey(path)
        : path.equals(main);
  }

  public String text() {
    return requireNonNull(files.get(main));
  }

  public Manuscript with(Map<String, String> edits) {
    var all = new TreeMap<>(files);
    all.putAll(edits);
    return new Manuscript(folder, main, skill, all, others, answers);
  }

  /** The files whose text is not that of an earlier version. */
  public List<String> changedSince(Manuscript earlier) {
    return files.keySet().stream()
        .filter(path -> !Objects.equals(files.get(path), earlier.files.get(path)))
        .toList();
  }

  /** As a model is shown it. */
  String shown() {
    return files.entrySet().stream()
        .sorted(Comparator.comparing(file -> !file.getKey().equals(main)))
        .limit(40)
        .map(
            file ->
                "<file path=\""
                    + file.getKey()
                    + "\">\n"
                    + (file.getKey().equals(main) || file.getValue().length() <= 20_000
                        ? file.getValue()
                        : "(too long to show; do not replace it)")
                    + "\n</file>\n")
        .collect(joining());
  }

  /** Writes a copy under a folder, and gives the path of the skill or the prompt there. */
  public Path copyInto(Path parent) throws IOException {
    Path copy =
        parent
            .resolve(Fingerprint.of("manuscript", files).brief())
            .resolve(String.valueOf(folder.getFileName()));
    for (String path : Stream.concat(files.keySet().stream(), others.stream()).toList()) {
      Path target = copy.resolve(path);
      Files.createDirectories(requireNonNull(target.getParent()));
      Files.write(
          target,
          files.containsKey(path)
              ? requireNonNull(files.get(path)).getBytes(UTF_8)
              : Files.readAllBytes(folder.resolve(path)));
      target
          .toFile()
          .setExecutable(
              Files.exists(folder.resolve(path))
                  ? Files.isExecutable(folder.resolve(path))
                  : isScript(path));
    }
    return skill ? copy : copy.resolve(main);
  }

  /** Writes the edits into the author's own files, unless the author has edited those meanwhile. */
  public void apply(Manuscript original) throws IOException {
    for (String path : changedSince(original)) {
      Path file = folder.resolve(path);
      if (!Objects.equals(
          Files.exists(file) ? Utf8.decode(Files.readAllBytes(file)).orElse("") : null,
          original.files.get(path))) {
        throw new ProblemException(
            file + " has changed since it was read, so nothing was written", null);
      }
    }
    for (String path : changedSince(original)) {
      Files.createDirectories(requireNonNull(folder.resolve(path).getParent()));
      Files.write(folder.resolve(path), requireNonNull(files.get(path)).getBytes(UTF_8));
      if (!original.files.containsKey(path) && isScript(path)) {
        folder.resolve(path).toFile().setExecutable(true);
      }
    }
  }

  private boolean isScript(String path) {
    return files.getOrDefault(path, "").startsWith("#!");
  }
}
