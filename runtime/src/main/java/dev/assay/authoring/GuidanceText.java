package dev.assay.authoring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.assay.load.GuidanceReader;
import dev.assay.secret.KeyFiles;
import dev.assay.secret.Secrets;
import dev.assay.suite.Guidance;
import dev.assay.suite.Prompt;
import dev.assay.suite.Skill;
import dev.assay.suite.Suite;
import dev.assay.value.FileTree;
import dev.assay.value.Fingerprint;
import dev.assay.value.Position;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.Utf8;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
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
 * @param files the text files that a model is shown, by their paths in the folder
 * @param others the skill's files that are not text, or too long or too many to show
 * @param keyFiles its key files, which are never shown or copied
 */
record GuidanceText(
    Path folder,
    String main,
    boolean skill,
    Map<String, String> files,
    List<String> others,
    List<String> keyFiles,
    List<Path> answers) {
  private static final int LONGEST_SHOWN = 20_000;
  private static final int MOST_SHOWN = 40;
  private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);
  private static final Pattern NOT_GUIDANCE =
      Pattern.compile(
          "(?is)(evals|history)(/.*)?|(.*/)?(\\.git|\\.assay|assay\\.(ya?ml|json)|\\.DS_Store)(/.*)?");

  GuidanceText {
    files = Collections.unmodifiableMap(new TreeMap<>(files));
  }

  /** The suite's one skill or, if it has none, its prompt. */
  static GuidanceText of(Suite suite) throws IOException {
    Guidance guidance = suite.guidance();
    if (guidance.plugin() != null) {
      throw new ProblemException(
          "this works on one skill or prompt, and the suite tests the whole plugin "
              + guidance.plugin().name(),
          "Name the folder of one of its skills, or write `skill:` in the suite.");
    }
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

  static GuidanceText of(Prompt prompt) {
    Path file = Path.of(prompt.file());
    String name = String.valueOf(file.getFileName());
    return new GuidanceText(
        requireNonNull(file.getParent()),
        name,
        false,
        Map.of(name, prompt.text()),
        List.of(),
        List.of(),
        List.of());
  }

  /** Reads a skill, without the given files and folders, which hold cases and answers. */
  static GuidanceText of(Skill skill, List<Path> secret) throws IOException {
    Path folder = Path.of(skill.folder());
    List<Path> answers =
        secret.stream().filter(path -> path.startsWith(folder) && !path.equals(folder)).toList();
    String main = String.valueOf(GuidanceReader.skillFile(folder).orElseThrow().getFileName());
    var files = new TreeMap<String, String>();
    var others = new ArrayList<String>();
    var keyFiles = new ArrayList<String>();
    try (Stream<Path> all = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      for (Path file : all.filter(Files::isRegularFile).sorted().toList()) {
        String path = folder.relativize(file).toString().replace('\\', '/');
        if (!isGuidance(folder, path, answers)) {
          continue;
        }
        byte[] content =
            Files.size(file) <= KeyFiles.LARGEST || path.equals(main)
                ? Files.readAllBytes(file)
                : null;
        if (content != null
            && (KeyFiles.isPrivate(path, content)
                || KeyFiles.isPrivate(String.valueOf(file.toRealPath().getFileName()), content))) {
          keyFiles.add(path);
        } else {
          Optional.ofNullable(content)
              .flatMap(Utf8::decode)
              .filter(
                  text ->
                      path.equals(main)
                          || (text.length() <= LONGEST_SHOWN && files.size() < MOST_SHOWN))
              .ifPresentOrElse(text -> files.put(path, text), () -> others.add(path));
        }
      }
    }
    if (!files.containsKey(main)) {
      throw new ProblemException(
          skill.file(), "only a skill in UTF-8 can be edited", "Save it with that encoding.");
    }
    return new GuidanceText(folder, main, true, files, others, keyFiles, answers);
  }

  private static boolean isGuidance(Path folder, String path, List<Path> answers) {
    return !NOT_GUIDANCE.matcher(path).matches()
        && answers.stream().noneMatch(folder.resolve(path)::startsWith);
  }

  /**
   * Whether a proposer may write there: to a file that it was shown, or a new one, in the skill.
   */
  boolean mayHold(String path) {
    if (!skill || files.containsKey(path)) {
      return skill ? isInside(path) : path.equals(main);
    }
    return path.matches("[\\w./ -]+")
        && FileTree.staysInside(path)
        && isGuidance(folder, path, answers)
        && !KeyFiles.mayBeOne(path)
        && Files.notExists(folder.resolve(path), NOFOLLOW_LINKS)
        && files.keySet().stream()
            .noneMatch(
                file ->
                    path.startsWith(file + "/")
                        || file.startsWith(path + "/")
                        || file.equalsIgnoreCase(path))
        && isInside(path);
  }

  /** Whether no link leads a write to this path out of the skill, or into its cases. */
  private boolean isInside(String path) {
    try {
      Path real = target(path);
      return real.startsWith(folder.toRealPath())
          && isGuidance(folder, folder.toRealPath().relativize(real).toString(), answers);
    } catch (IOException e) {
      return false;
    }
  }

  /** The file that a write to this path reaches. */
  private Path target(String path) throws IOException {
    Path file = folder.resolve(path);
    Path existing = file;
    while (!Files.exists(existing, NOFOLLOW_LINKS)) {
      existing = requireNonNull(existing.getParent());
    }
    return existing.toRealPath().resolve(existing.relativize(file));
  }

  /** Why an edit could not be written back, which is worth knowing before one is paid for. */
  Optional<Problem> obstacle() throws IOException {
    Path file = target(main);
    Position position = Position.of(folder.resolve(main).toString());
    if (skill && !isInside(main)) {
      return Optional.of(
          Problem.error(
              position,
              "this is a link to " + file + ", outside the skill, where no edit is written",
              "Name the skill that holds the real file."));
    }
    if (!Utf8.decode(Files.readAllBytes(file)).equals(Optional.of(text()))) {
      return Optional.of(
          Problem.error(
              position, "only a file in UTF-8 can be edited", "Save it with that encoding."));
    }
    return Files.isWritable(file) && Files.isWritable(requireNonNull(file.getParent()))
        ? Optional.empty()
        : Optional.of(
            Problem.error(
                position,
                "it or its folder is read-only, so no edit can be written",
                "Work on a copy."));
  }

  /** The skill's folder, or the prompt's file. */
  Path source() {
    return skill ? folder : folder.resolve(main);
  }

  String text() {
    return requireNonNull(files.get(main));
  }

  GuidanceText with(Map<String, String> edits) {
    var all = new TreeMap<>(files);
    // A script must not get the line ends of a document.
    edits.forEach(
        (path, text) ->
            all.put(
                path,
                LineEnds.like(files.getOrDefault(path, path.endsWith(".md") ? text() : ""), text)));
    return new GuidanceText(folder, main, skill, all, others, keyFiles, answers);
  }

  /** The files whose text is not that of an earlier version. */
  List<String> changedSince(GuidanceText earlier) {
    return files.keySet().stream()
        .filter(path -> !Objects.equals(files.get(path), earlier.files.get(path)))
        .toList();
  }

  /** The text as a model is shown it. */
  String shown() {
    return files.entrySet().stream()
            .sorted(Comparator.comparing(file -> !file.getKey().equals(main)))
            .map(
                file ->
                    "<file path=\""
                        + file.getKey()
                        + (!skill || isInside(file.getKey()) ? "\">\n" : "\" read-only>\n")
                        + file.getValue().replace("\r\n", "\n")
                        + "\n</file>\n")
            .collect(joining())
        + others.stream()
            .limit(MOST_SHOWN)
            .map(
                path ->
                    "<file path=\""
                        + path
                        + "\" read-only>\n(not shown: too long, or not text)\n</file>\n")
            .collect(joining());
  }

  /** Writes a copy to keep, with these secrets masked and no key file, and gives its path. */
  Path keepIn(Path parent, Secrets secrets) throws IOException {
    return write(parent.resolve(Fingerprint.of("manuscript", files).brief()), secrets);
  }

  /** Writes a copy to run. It links to the key files, so it gets them just if the original does. */
  Path stageIn(Path parent) throws IOException {
    Path copy = write(parent, Secrets.NONE);
    for (String path : keyFiles) {
      Files.createDirectories(requireNonNull(copy.resolve(path).getParent()));
      Files.createSymbolicLink(copy.resolve(path), folder.resolve(path));
    }
    return copy;
  }

  /** Gives the path of the skill or the prompt in the copy. */
  private Path write(Path parent, Secrets secrets) throws IOException {
    Path copy = parent.resolve(String.valueOf(folder.getFileName()));
    for (String path : Stream.concat(files.keySet().stream(), others.stream()).toList()) {
      Path target = copy.resolve(secrets.mask(path));
      Files.createDirectories(requireNonNull(target.getParent()));
      Files.write(
          target,
          secrets.mask(
              files.containsKey(path) ? bytes(path) : Files.readAllBytes(folder.resolve(path))));
      target
          .toFile()
          .setExecutable(
              Files.exists(folder.resolve(path))
                  ? Files.isExecutable(folder.resolve(path))
                  : isScript(path));
    }
    return skill ? copy : copy.resolve(main);
  }

  /**
   * One file to write.
   *
   * @param file a real path
   * @param newScript whether it is new, and is to be made executable
   */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  record Edit(Path file, byte[] content, boolean newScript) {}

  /**
   * What to write to the author's files, unless the author has edited those meanwhile. The main
   * file is last, so that it never names a file that is not there yet.
   */
  List<Edit> editsTo(GuidanceText original) throws IOException {
    var edits = new ArrayList<Edit>();
    for (String path :
        changedSince(original).stream().sorted(Comparator.comparing(main::equals)).toList()) {
      Path file = folder.resolve(path);
      String now =
          Files.exists(file, NOFOLLOW_LINKS)
              ? Utf8.decode(Files.readAllBytes(file)).orElse("")
              : null;
      if (!Objects.equals(now, original.files.get(path)) || (skill && !isInside(path))) {
        throw new IOException(file + " has changed since it was read");
      }
      edits.add(new Edit(target(path), bytes(path), now == null && isScript(path)));
    }
    return edits;
  }

  /** A text as it is written, with a byte order mark if the author's file has one. */
  private byte[] bytes(String path) throws IOException {
    boolean marked = false;
    if (Files.isRegularFile(folder.resolve(path))) {
      try (InputStream in = Files.newInputStream(folder.resolve(path))) {
        marked = Arrays.equals(in.readNBytes(BYTE_ORDER_MARK.length), BYTE_ORDER_MARK);
      }
    }
    return ((marked ? "\uFEFF" : "") + files.get(path)).getBytes(UTF_8);
  }

  private boolean isScript(String path) {
    return files.getOrDefault(path, "").startsWith("#!");
  }
}
