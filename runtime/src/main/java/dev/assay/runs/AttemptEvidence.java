package dev.assay.runs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.assay.attempt.Attempt;
import dev.assay.attempt.Change;
import dev.assay.attempt.Evidence;
import dev.assay.attempt.SimulatorLog;
import dev.assay.attempt.Transcript;
import dev.assay.document.FileContents;
import dev.assay.format.Records;
import dev.assay.plan.PluginSnapshot;
import dev.assay.plan.Treatment;
import dev.assay.runner.CallFiles;
import dev.assay.runner.LargeOutputLock;
import dev.assay.runner.Parsers;
import dev.assay.store.Blobs;
import dev.assay.value.Digest;
import dev.assay.value.FileTree;
import dev.assay.value.Utf8;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The evidence in an attempt's files, read as it is asked for. */
public class AttemptEvidence implements Evidence {
  public static final String RECORD = "attempt.json";
  public static final String FILES = "files";
  public static final String EXTRA_FILES = "leavings.json";
  public static final String EXTRA_ARCHIVE = "leavings.zip";
  public static final String SIMULATOR = "simulator.json";
  static final String CHECKS = "checks.json";

  private static final long LARGEST_TEXT = 64L << 20;

  final Attempt attempt;
  final AttemptFiles files;
  final Blobs blobs;
  final Parsers parsers;
  final FileContents contents;
  private @Nullable Transcript transcript;

  /**
   * The files of one attempt.
   *
   * @param size the bytes in them, or 0 if that is not known
   */
  record AttemptFiles(Set<String> names, Parsers.Source source, long size) {
    byte[] bytes(String name) throws IOException {
      return requireNonNull(source.read(name), name);
    }

    <T extends Record> Optional<T> read(String name, Class<T> type) {
      return !names.contains(name)
          ? Optional.empty()
          : Optional.of(uncheckedIo(() -> Records.read(bytes(name), type, Path.of(name))));
    }
  }

  /** Takes the transcript if it has been parsed already. */
  AttemptEvidence(
      Attempt attempt,
      AttemptFiles files,
      @Nullable Transcript transcript,
      Blobs blobs,
      Parsers parsers,
      FileContents contents) {
    this.contents = contents;
    this.attempt = attempt;
    this.files = files;
    this.transcript = transcript;
    this.blobs = blobs;
    this.parsers = parsers;
  }

  @Override
  public Attempt attempt() {
    return attempt;
  }

  @Override
  public synchronized Transcript transcript() {
    if (transcript == null) {
      try (var _ = LargeOutputLock.await(files.size)) {
        transcript =
            uncheckedIo(
                () ->
                    parsers.read(
                        attempt.provenance().stream(),
                        name -> files.names.contains(name) ? files.bytes(name) : null));
      }
    }
    return transcript;
  }

  /** The transcript, if it has been parsed. */
  final synchronized @Nullable Transcript parsed() {
    return transcript;
  }

  @Override
  public Content file(String path) {
    return file(path, true);
  }

  @Override
  public Content fileAsText(String path) {
    return file(path, false);
  }

  private Content file(String path, boolean pictures) {
    for (Change change : attempt.changes()) {
      if (change.after() instanceof FileTree.Opaque(String what)
          && (path.equals(change.path()) || path.startsWith(change.path() + "/"))) {
        return new NotKept(what);
      }
      if (path.equals(change.path())) {
        if (!(change.after() instanceof FileTree.Regular)) {
          return new Missing();
        }
        return change.kept()
            ? content(path, uncheckedIo(() -> files.bytes(FILES + "/" + path)), pictures)
            : new NotKept("it is too large");
      }
    }
    return original(path, pictures);
  }

  @Override
  public FileTree fixture() {
    return tree(attempt.provenance().fixture());
  }

  @Override
  public FileTree extraFiles() {
    return files.read(EXTRA_FILES, FileTree.class).orElse(FileTree.EMPTY);
  }

  @Override
  public SimulatorLog simulatorLog() {
    return files.read(SIMULATOR, SimulatorLog.class).orElse(SimulatorLog.NONE);
  }

  @Override
  public Content original(String path) {
    return original(path, true);
  }

  Content original(String path, boolean pictures) {
    if (!(fixture().entries().get(path) instanceof FileTree.Regular file)) {
      return new Missing();
    }
    return file.size() > LARGEST_TEXT
        ? new NotKept("it is too large")
        : content(path, uncheckedIo(() -> blobs.read(file.digest())), pictures);
  }

  @Override
  public Stream<String> inputs() {
    return Stream.of(
            files.names.stream()
                .filter(name -> name.endsWith(CallFiles.INPUT) && !name.startsWith(FILES))
                // The requests to a simulated user hold facts that the agent was never given.
                .filter(name -> !name.startsWith(CallFiles.USER + "/"))
                .map(name -> new String(uncheckedIo(() -> files.bytes(name)), UTF_8)),
            guidance().stream(),
            Stream.ofNullable(attempt.provenance().treatment().system())
                .map(system -> uncheckedIo(() -> blobs.text(system))),
            fixture().files().keySet().stream().flatMap(this::inputText))
        .flatMap(texts -> texts);
  }

  /** The labels of a document stay, since they hold the addresses of its links. */
  private Stream<String> inputText(String path) {
    return switch (original(path, false)) {
      case Text(String text) -> Stream.of(text);
      case Document(String text) -> Stream.of(text.replace('⟧', ' '));
      default -> Stream.empty();
    };
  }

  /** The texts of the prompt and of the skills' files. */
  List<String> guidance() {
    Stream<String> prompt =
        Optional.ofNullable(attempt.provenance().treatment().prompt()).stream()
            .map(snapshot -> uncheckedIo(() -> blobs.text(snapshot.digest())));
    return Stream.of(prompt, skillTexts(), pluginTexts()).flatMap(texts -> texts).toList();
  }

  /** Only what a model reads counts. A server's data is what its tools rightly return. */
  private Stream<String> pluginTexts() {
    PluginSnapshot plugin = attempt.provenance().treatment().loadedPlugin();
    if (plugin == null) {
      return Stream.empty();
    }
    return tree(plugin.digest()).files().entrySet().stream()
        .filter(file -> file.getKey().endsWith(".md") && plugin.isPart(file.getKey()))
        .flatMap(
            file -> Utf8.decode(uncheckedIo(() -> blobs.read(file.getValue().digest()))).stream());
  }

  /** The path of each file of the skills, starting with the name of its skill. */
  List<String> skillPaths() {
    return attempt.provenance().treatment().installed().stream()
        .flatMap(
            skill ->
                tree(skill.digest()).files().keySet().stream()
                    .map(path -> skill.name() + "/" + path))
        .toList();
  }

  private Stream<String> skillTexts() {
    return attempt.provenance().treatment().skills().stream()
        .flatMap(skill -> Stream.concat(texts(skill.digest()), texts(skill.shared())));
  }

  /** The first part of the path of each file that was installed outside the skills' own folders. */
  List<String> sharedNames() {
    return attempt.provenance().treatment().installed().stream()
        .flatMap(skill -> tree(skill.shared()).entries().keySet().stream())
        .map(path -> path.replaceFirst("^(skills/[^/]+|[^/]+).*", "$1"))
        .distinct()
        .toList();
  }

  @Override
  public Map<String, String> installedSkills() {
    return uncheckedIo(() -> skillFiles(attempt.provenance().treatment(), blobs));
  }

  /** The text of each SKILL.md that is installed, by the name of the skill. */
  public static Map<String, String> skillFiles(Treatment treatment, Blobs blobs)
      throws IOException {
    var texts = new HashMap<String, String>();
    for (Treatment.SkillSnapshot skill : treatment.installed()) {
      if (blobs.tree(skill.digest()).entries().get("SKILL.md") instanceof FileTree.Regular file) {
        texts.put(skill.name(), blobs.text(file.digest()));
      }
    }
    return texts;
  }

  private Stream<String> texts(@Nullable Digest tree) {
    return tree(tree).files().values().stream()
        .filter(file -> file.size() <= LARGEST_TEXT)
        .flatMap(file -> Utf8.decode(uncheckedIo(() -> blobs.read(file.digest()))).stream());
  }

  private FileTree tree(@Nullable Digest digest) {
    return uncheckedIo(() -> blobs.tree(digest));
  }

  private Content content(String path, byte[] bytes, boolean pictures) {
    return pictures ? contents.of(path, bytes) : contents.asText(path, bytes);
  }

  public interface Reading<T> {
    T read() throws IOException;
  }

  public static <T> T uncheckedIo(Reading<T> reading) {
    try {
      return reading.read();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
