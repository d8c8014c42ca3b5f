package dev.assay.store;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.assay.files.Disk;
import dev.assay.files.FileLocks;
import dev.assay.files.UserFiles;
import dev.assay.format.Records;
import dev.assay.plan.Grading;
import dev.assay.plan.Plan;
import dev.assay.secret.Secrets;
import dev.assay.value.AttemptId;
import dev.assay.value.Digest;
import dev.assay.value.Json;
import dev.assay.value.Picture;
import dev.assay.value.Position;
import dev.assay.value.ProblemException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The files of one run. Records are only ever added. */
public final class RunFolder {
  private static final String GRADING = "grading.json";
  private static final Pattern STAGED_JUDGMENT = Pattern.compile("(.+)@([1-9]\\d{0,8})");

  private final Path path;
  private final CommitQueue commits;

  RunFolder(Path path, CommitQueue commits) {
    this.path = path;
    this.commits = commits;
  }

  /** What a killed process left: an attempt or, if it has a number, a judgment of that attempt. */
  public record Leftover(AttemptId attempt, @Nullable Integer judgment, Staging staging) {}

  public Path path() {
    return path;
  }

  public boolean exists() {
    return Files.exists(planFile());
  }

  public Plan plan() throws IOException {
    return readVital(planFile(), Plan.class);
  }

  /** Takes the right to add records to the run, or throws if someone else has it. */
  public FileLocks.Held lock() throws IOException {
    return lock(path);
  }

  static FileLocks.Held lock(Path path) throws IOException {
    FileLocks locks = FileLocks.on(path.resolve("lock"));
    Optional<FileLocks.Held> held = waitFor(locks);
    if (held.isEmpty()) {
      locks.close();
      throw new ProblemException(
          "another Assay process is working on run " + path.getFileName(),
          "Wait for it to end, or stop it; it may be an `assay worker`. `assay show` works"
              + " meanwhile.");
    }
    return () -> {
      try (locks) {
        held.get().close();
      }
    };
  }

  /** Whoever asks {@link #isLocked} holds the lock for a moment, and must not turn anyone away. */
  private static Optional<FileLocks.Held> waitFor(FileLocks locks) throws IOException {
    Optional<FileLocks.Held> held = locks.tryLock(0, Long.MAX_VALUE, false);
    for (int tries = 0; held.isEmpty() && tries < 10; tries++) {
      LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
      held = locks.tryLock(0, Long.MAX_VALUE, false);
    }
    return held;
  }

  /** Whether some process is working on the run. It creates nothing. */
  public boolean isLocked() throws IOException {
    return isLocked(path);
  }

  static boolean isLocked(Path path) throws IOException {
    if (!Files.isWritable(path.resolve("lock"))) {
      return false;
    }
    try (var locks = new WorkerLocks(path.resolve("lock"))) {
      return locks.isLed();
    }
  }

  /** Changes with every record that is added. All but gradings pass through {@code staging}. */
  public String stamp() throws IOException {
    Path staging = path.resolve("staging");
    return (Files.exists(staging) ? Files.getLastModifiedTime(staging) : "")
        + " "
        + Series.numbers(path.resolve("grades")).stream()
            .filter(number -> Files.exists(gradesFolder(number).resolve(GRADING)))
            .toList();
  }

  public SeenAttempts seen() {
    return new SeenAttempts(path.resolve("seen.jsonl"));
  }

  /** The locks through which several workers share the run. */
  public WorkerLocks workerLocks() throws IOException {
    return new WorkerLocks(path.resolve("lock"));
  }

  public Digest planDigest() throws IOException {
    return Disk.digest(planFile());
  }

  public boolean has(AttemptId id) {
    return Files.exists(attemptFolder(id));
  }

  public List<AttemptId> attempts() throws IOException {
    return Disk.names(path.resolve("attempts")).stream()
        .flatMap(name -> AttemptId.parse(name).stream())
        .sorted(Comparator.comparingInt(AttemptId::number))
        .toList();
  }

  /** The time at which the run's last attempt began, or later. */
  public Instant lastAttempted() throws IOException {
    return Files.getLastModifiedTime(
            Files.exists(path.resolve("attempts")) ? path.resolve("attempts") : planFile())
        .toInstant();
  }

  public Instant planSaved() throws IOException {
    return Files.getLastModifiedTime(planFile()).toInstant();
  }

  /** When the run last began or committed any work, or else when it was saved. */
  public Instant lastChanged() throws IOException {
    Path staging = path.resolve("staging");
    return Files.exists(staging) ? Files.getLastModifiedTime(staging).toInstant() : planSaved();
  }

  /** Whether this run has itself judged, probed or reviewed the attempt that it files so. */
  public boolean hasRecordsAbout(AttemptId id) {
    return Stream.of(judgments(id), observations(id), reviews(id))
        .anyMatch(series -> Files.exists(series.folder()));
  }

  public Path attemptFolder(AttemptId id) {
    return path.resolve("attempts").resolve(id.toString());
  }

  public Sealed attempt(AttemptId id) throws Sealed.DamagedException {
    return Sealed.open(attemptFolder(id));
  }

  /** An attempt that has been verified before. Each file is verified again only if it is read. */
  public Sealed knownAttempt(AttemptId id) throws IOException {
    return Sealed.trusting(attemptFolder(id));
  }

  public Staging stageAttempt(AttemptId id, Secrets secrets) throws IOException {
    return new Staging(
        Files.createDirectories(path.resolve("staging").resolve(id.toString())),
        attemptFolder(id),
        secrets,
        commits);
  }

  public Series judgments(AttemptId id) {
    return series("judgments/" + id, id + "@");
  }

  public Series observations(AttemptId id) {
    return series("observations/" + id, id + "~");
  }

  public Series reviews(AttemptId id) {
    return series("reviews/" + id, id + "^");
  }

  public Series explanations() {
    return series("explanations", "explanation~");
  }

  /** The limits that took the place of the plan's. */
  public Series budgets() {
    return series("budgets", "budget~");
  }

  public Series shares() {
    return series("shares", "share~");
  }

  private Series series(String folder, String stagingPrefix) {
    return new Series(path.resolve(folder), path.resolve("staging/" + stagingPrefix), commits);
  }

  /** Copies another run's attempts, and what has been said of them. Nothing is replaced. */
  public void copyRecordsOf(RunFolder other) throws IOException {
    for (String kind : List.of("attempts", "observations", "judgments", "reviews")) {
      for (String name : Disk.names(other.path.resolve(kind))) {
        Disk.copy(
            other.path.resolve(kind).resolve(name),
            Files.createDirectories(path.resolve(kind)).resolve(name));
      }
      if (Files.exists(path.resolve(kind))) {
        Disk.sync(path.resolve(kind));
      }
    }
  }

  /** The page and the summary are derived, and are replaced whenever the result changes. */
  public Path report() {
    return path.resolve("report.html");
  }

  public void writeReport(UserFiles.Content page) throws IOException {
    Disk.publish(report(), page, false);
  }

  /** Writes a picture where a person can open it, under a name that comes from its content. */
  public Path copyOf(Picture picture) throws IOException {
    String name = Digest.of(picture.base64()).brief() + picture.mediaType().replace("image/", ".");
    Path file = Disk.ensure(path().resolve("pictures")).resolve(name);
    Disk.publish(file, out -> out.write(Base64.getDecoder().decode(picture.base64())), false);
    return file;
  }

  public void summarise(Record summary) throws IOException {
    Disk.publish(path.resolve("summary.json"), summary, false);
  }

  public <T extends Record> Optional<T> summary(Class<T> type) {
    return derived(path.resolve("summary.json"), type);
  }

  /** Keeps what is derived from the plan for searches. Without it they are only slower. */
  public void saveIndex(Record index) {
    try {
      Disk.publish(path.resolve("index.json"), index, false);
    } catch (IOException e) {
      // The store is read-only, or another search is saving the same.
    }
  }

  public <T extends Record> Optional<T> index(Class<T> type) {
    return derived(path.resolve("index.json"), type);
  }

  private static <T extends Record> Optional<T> derived(Path file, Class<T> type) {
    try {
      return Files.exists(file)
          ? Optional.of(Records.read(Files.readAllBytes(file), type, file))
          : Optional.empty();
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /**
   * What killed processes left unfinished. Only the holder of the lock may ask, since to anyone
   * else these may be work in progress.
   */
  public List<Leftover> leftovers(Secrets secrets) throws IOException {
    var leftovers = new ArrayList<Leftover>();
    for (String name : Disk.names(path.resolve("staging"))) {
      Matcher judgment = STAGED_JUDGMENT.matcher(name);
      Integer number = judgment.matches() ? Integer.valueOf(judgment.group(2)) : null;
      AttemptId id = AttemptId.parse(number == null ? name : judgment.group(1)).orElse(null);
      if (id != null) {
        leftover(id, number, secrets).ifPresent(leftovers::add);
      }
    }
    return leftovers;
  }

  /**
   * What a killed process left of one step. Only the holder of the run's lock, or of the slot's,
   * may ask.
   */
  public Optional<Leftover> leftover(AttemptId id, @Nullable Integer judgment, Secrets secrets)
      throws IOException {
    if (!Files.exists(
        path.resolve("staging").resolve(id + (judgment == null ? "" : "@" + judgment)))) {
      return Optional.empty();
    }
    return Optional.of(
        new Leftover(
            id,
            judgment,
            judgment == null ? stageAttempt(id, secrets) : judgments(id).stage(judgment, secrets)));
  }

  /** The gradings that were adopted after the plan's own, in order. */
  public List<Grading> laterGradings() throws IOException {
    var gradings = new ArrayList<Grading>();
    for (int number : Series.numbers(path.resolve("grades"))) {
      Path file = gradesFolder(number).resolve(GRADING);
      if (Files.exists(file)) {
        gradings.add(readVital(file, Grading.class));
      }
    }
    return gradings;
  }

  public void add(Grading grading) throws IOException {
    Disk.publish(
        Files.createDirectories(gradesFolder(grading.number())).resolve(GRADING), grading, true);
  }

  /** Reads the check results under a grading. */
  public Grades grades(int grading) {
    return new Grades(gradesFolder(grading).resolve("results.jsonl"));
  }

  Path planFile() {
    return path.resolve("plan.json");
  }

  private Path gradesFolder(int number) {
    return path.resolve("grades").resolve(Integer.toString(number));
  }

  static <T extends Record> T readVital(Path file, Class<T> type) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    try {
      return Records.read(bytes, type, file);
    } catch (IOException e) {
      throw new ProblemException(
          Position.of(file.toString()),
          "this record is damaged: "
              + (e instanceof JsonProcessingException json ? Json.describe(json) : e.getMessage()),
          "Restore it from a backup. The attempts beside it are unharmed.");
    }
  }
}
