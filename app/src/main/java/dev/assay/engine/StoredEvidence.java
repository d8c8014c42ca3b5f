package dev.assay.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.attempt.Attempt;
import dev.assay.attempt.Change;
import dev.assay.attempt.Evidence;
import dev.assay.attempt.SimulatorLog;
import dev.assay.attempt.Transcript;
import dev.assay.plan.Treatment;
import dev.assay.runner.CallFiles;
import dev.assay.runner.Parsers;
import dev.assay.store.Blobs;
import dev.assay.store.Sealed;
import dev.assay.value.Bulk;
import dev.assay.value.Digest;
import dev.assay.value.FileTree;
import dev.assay.value.Utf8;
import dev.assay.workspace.Layout;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The evidence of a sealed attempt, read from the store as it is asked for. */
public final class StoredEvidence implements Evidence {
  static final String RECORD = "attempt.json";
  static final String FILES = "files";
  static final String LEAVINGS = "leavings.json";
  static final String ARCHIVE = "leavings.zip";
  static final String SIMULATOR = "simulator.json";

  private static final long LARGEST_TEXT = 64L << 20;

  private final Sealed sealed;
  private final Attempt attempt;
  private final Blobs blobs;
  private final Parsers parsers;
  private final Digest seal;
  private @Nullable Transcript transcript;

  StoredEvidence(Sealed sealed, Blobs blobs, Parsers parsers) throws IOException {
    this(sealed, sealed.read(RECORD, Attempt.class), null, blobs, parsers);
  }

  StoredEvidence(
      Sealed sealed,
      Attempt attempt,
      @Nullable Transcript transcript,
      Blobs blobs,
      Parsers parsers) {
    this.sealed = sealed;
    this.transcript = transcript;
    seal = sealed.seal().digest();
    this.blobs = blobs;
    this.parsers = parsers;
    this.attempt = attempt;
  }

  public Digest seal() {
    return seal;
  }

  /** The most that its transcript can hold. */
  long textSize() {
    return sealed.size();
  }

  @Override
  public Attempt attempt() {
    return attempt;
  }

  @Override
  public synchronized Transcript transcript() {
    if (transcript == null) {
      try (var _ = Bulk.await(textSize())) {
        transcript =
            unchecked(
                () ->
                    parsers.read(
                        attempt.provenance().stream(),
                        name ->
                            sealed.seal().files().containsKey(name) ? sealed.bytes(name) : null));
      }
    }
    return transcript;
  }

  @Override
  public Content file(String path) {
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
            ? content(unchecked(() -> sealed.bytes(FILES + "/" + path)))
            : new NotKept("it is too large");
      }
    }
    return original(path);
  }

  @Override
  public FileTree fixture() {
    return tree(attempt.provenance().fixture());
  }

  @Override
  public FileTree leavings() {
    return sealed.seal().files().containsKey(LEAVINGS)
        ? unchecked(() -> sealed.read(LEAVINGS, FileTree.class))
        : FileTree.EMPTY;
  }

  @Override
  public SimulatorLog simulatorLog() {
    return sealed.seal().files().containsKey(SIMULATOR)
        ? unchecked(() -> sealed.read(SIMULATOR, SimulatorLog.class))
        : SimulatorLog.NONE;
  }

  /**
   * Rebuilds the starting or the final workspace, without the guidance, and names the files that
   * were too large to keep.
   */
  public List<String> restore(Layout layout, boolean atEnd) throws IOException {
    layout.lay(fixture(), "", blobs);
    var written = new TreeMap<String, FileTree.Entry>();
    var lost = new ArrayList<String>();
    for (Change change : atEnd ? attempt.changes() : List.<Change>of()) {
      layout.clear(change.path());
      if (change.after() instanceof FileTree.Regular && !change.kept()) {
        lost.add(change.path());
      } else if (change.after() != null) {
        written.put(change.path(), change.after());
      }
    }
    layout.lay(written, "", (path, _, out) -> out.write(sealed.bytes(FILES + "/" + path)));
    if (atEnd) {
      restoreLeavings(layout, lost);
    }
    return lost;
  }

  private void restoreLeavings(Layout layout, List<String> lost) throws IOException {
    Map<String, FileTree.Entry> entries = leavings().entries();
    entries.keySet().stream()
        .filter(path -> entries.get(path) instanceof FileTree.Opaque)
        .forEach(lost::add);
    if (entries.containsKey(".git")) {
      layout.clear(".git");
    }
    try (java.util.zip.ZipFile zip =
        sealed.seal().files().containsKey(ARCHIVE)
            ? new java.util.zip.ZipFile(sealed.folder().resolve(ARCHIVE).toFile())
            : null) {
      layout.lay(
          entries,
          "",
          (path, file, out) -> {
            if (zip == null || zip.getEntry(path) == null) {
              blobs.copy(file.digest(), out);
            } else {
              try (InputStream in = zip.getInputStream(zip.getEntry(path))) {
                in.transferTo(out);
              }
            }
          });
    }
  }

  @Override
  public Content original(String path) {
    if (!(fixture().entries().get(path) instanceof FileTree.Regular file)) {
      return new Missing();
    }
    return file.size() > LARGEST_TEXT
        ? new NotKept("it is too large")
        : content(unchecked(() -> blobs.read(file.digest())));
  }

  @Override
  public Stream<String> inputs() {
    return Stream.of(
            sealed.seal().files().keySet().stream()
                .filter(name -> name.endsWith(CallFiles.INPUT) && !name.startsWith(FILES))
                .map(name -> new String(unchecked(() -> sealed.bytes(name)), UTF_8)),
            guidance().stream(),
            Stream.ofNullable(attempt.provenance().treatment().system())
                .map(system -> unchecked(() -> blobs.text(system))),
            texts(attempt.provenance().fixture()))
        .flatMap(texts -> texts);
  }

  /** The texts of the prompt and of the skills' files. */
  List<String> guidance() {
    Stream<String> prompt =
        Optional.ofNullable(attempt.provenance().treatment().prompt()).stream()
            .map(snapshot -> unchecked(() -> blobs.text(snapshot.digest())));
    return Stream.concat(prompt, skillTexts()).toList();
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
    return unchecked(() -> skillFiles(attempt.provenance().treatment(), blobs));
  }

  /** The text of each SKILL.md that is installed, by the name of the skill. */
  static Map<String, String> skillFiles(Treatment treatment, Blobs blobs) throws IOException {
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
        .flatMap(file -> Utf8.decode(unchecked(() -> blobs.read(file.digest()))).stream());
  }

  private FileTree tree(@Nullable Digest digest) {
    return unchecked(() -> blobs.tree(digest));
  }

  private static Content content(byte[] bytes) {
    return Utf8.decode(bytes).<Content>map(Text::new).orElseGet(() -> new Binary(bytes.length));
  }

  interface Reading<T> {
    T read() throws IOException;
  }

  static <T> T unchecked(Reading<T> reading) {
    try {
      return reading.read();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
