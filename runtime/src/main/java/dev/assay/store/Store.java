package dev.assay.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNullElse;

import dev.assay.document.DocumentReader;
import dev.assay.document.FileContents;
import dev.assay.files.Disk;
import dev.assay.files.FileLocks;
import dev.assay.format.Records;
import dev.assay.plan.Plan;
import dev.assay.plan.RunSet;
import dev.assay.secret.KnownSecrets;
import dev.assay.secret.Withheld;
import dev.assay.value.Digest;
import dev.assay.value.ProblemException;
import dev.assay.value.RunId;
import dev.assay.value.Stored;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/** The folder that holds every run. Reading it creates nothing. */
public final class Store {
  /** All that a run's folder can hold before its plan is saved. */
  private static final Set<String> BEFORE_THE_PLAN =
      Set.of(
          "attempts",
          "observations",
          "judgments",
          "reviews",
          "staging",
          "lock",
          ".plan.json.draft");

  private final Path root;
  private final Path runs;
  private final Blobs blobs;
  private final RunOrder order;

  private final KnownSecrets secrets;
  private final DocumentReader reader;
  private final CommitQueue commits;

  /** Takes the secrets that must not be stored. */
  public Store(Path root, KnownSecrets secrets, DocumentReader reader) {
    this(
        root.toAbsolutePath().normalize(),
        root.toAbsolutePath().normalize().resolve("runs"),
        secrets,
        reader,
        new CommitQueue());
  }

  private Store(
      Path root, Path runs, KnownSecrets secrets, DocumentReader reader, CommitQueue commits) {
    this.commits = commits;
    this.reader = reader;
    this.root = root;
    this.runs = runs;
    this.secrets = secrets;
    order = new RunOrder(runs.resolve(".order.jsonl"));
    blobs = new Blobs(root.resolve("blobs"), secrets);
  }

  /** The same blobs and cache, for runs that are not to be kept. */
  public Store withRunsIn(Path folder) {
    return new Store(root, folder, secrets, reader, new CommitQueue());
  }

  /** The same folder, for a process that goes on to the work of another suite. */
  public Store withoutSuiteSecrets() {
    return new Store(root, runs, secrets.fresh(), reader, commits);
  }

  /** Another store, with the same secrets. */
  public Store at(Path otherRoot) {
    return new Store(otherRoot, secrets, reader);
  }

  /**
   * Learns the secrets that stored inputs hold, so that they are masked in what an agent writes.
   */
  public void recall(Withheld withheld) throws IOException {
    secrets.addWithheld(withheld);
    for (Map.Entry<String, String> file : withheld.keyFiles().entrySet()) {
      secrets.addAgentKeyFile(
          file.getValue(),
          blobs.filling(withheld.values()::contains).read(new Digest(file.getKey())));
    }
  }

  public KnownSecrets secrets() {
    return secrets;
  }

  /** What a setup with this digest gave, if it is remembered, all there, and can be filled in. */
  public Optional<Prepared> prepared(Digest setup) {
    Path file = root.resolve("cache").resolve(setup + ".json");
    try {
      return Optional.of(Records.read(Files.readAllBytes(file), Prepared.class, file))
          .filter(
              known ->
                  known.withheld.values().stream().allMatch(secrets::knows)
                      && known.withheld.keyFiles().keySet().stream()
                          .allMatch(hex -> blobs.has(new Digest(hex)))
                      && blobs.holds(known.tree));
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  public void rememberPrepared(Digest setup, Prepared prepared) throws IOException {
    Files.write(
        Files.createDirectories(root.resolve("cache")).resolve(setup + ".json"),
        Records.write(prepared));
  }

  /**
   * A tree that is slow to make.
   *
   * @param leftOut the key files that are not in it
   */
  @Stored("Prepared")
  public record Prepared(Digest tree, Withheld withheld, List<String> leftOut) {
    public Prepared {
      withheld = requireNonNullElse(withheld, Withheld.NOTHING);
      leftOut = List.copyOf(leftOut);
    }
  }

  /**
   * The store's random salt, which keeps the digest of a value from the environment from being
   * looked up in a table. Reuse depends on it, so it is kept with the runs. It starts as the one in
   * the cache, with which the runs of an earlier release were salted.
   */
  public String salt() throws IOException {
    create();
    return readOrWrite(root.resolve("runs").resolve(".salt"), _ -> cachedSalt());
  }

  /** A random value that changes when the cache is deleted. */
  public String cachedSalt() throws IOException {
    Path cache = Files.createDirectories(root.resolve("cache"));
    return readOrWrite(cache.resolve("salt"), _ -> UUID.randomUUID().toString());
  }

  /** Two processes that start together must arrive at the same value. */
  private static String readOrWrite(Path file, FileLocks.Work<String> first) throws IOException {
    return FileLocks.exclusively(
        file,
        channel -> {
          String value = new String(Channels.newInputStream(channel).readAllBytes(), UTF_8);
          if (value.isEmpty()) {
            value = first.on(channel);
            Channels.newOutputStream(channel).write(value.getBytes(UTF_8));
            channel.force(true);
          }
          return value;
        });
  }

  /** The replies that a model has given to one request for a draft. */
  public Series drafts(Digest request) {
    Path folder = root.resolve("drafts").resolve(request.hex().substring(0, 16));
    return new Series(folder, folder.resolve("staging-" + UUID.randomUUID() + "-"), commits);
  }

  public Path root() {
    return root;
  }

  public Blobs blobs() {
    return blobs;
  }

  /** Reads the files of attempts and fixtures. */
  public FileContents contents() {
    return new FileContents(reader, readings(), secrets);
  }

  /** The cache of what has been read from documents and pictures. */
  Path readings() {
    return root.resolve("cache").resolve("documents");
  }

  /** Makes the store if it is not there: private to its owner, and ignored by git. */
  public void create() throws IOException {
    if (Files.isDirectory(root.resolve("runs"))) {
      return;
    }
    if (Files.exists(root) && !Files.isDirectory(root)) {
      throw new ProblemException(
          "the store must be a folder, and " + root + " is a file", "Name another with --store.");
    }
    // A folder with other things in it is the user's, so it is neither closed nor hidden.
    boolean ours = Disk.names(root).isEmpty();
    Files.createDirectories(root);
    if (ours && root.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwx------"));
    }
    for (Path folder :
        ours
            ? List.of(root)
            : Stream.of("blobs", "cache", "drafts", "versions", "calibrations", "sets", "runs")
                .map(root::resolve)
                .toList()) {
      if (Disk.names(folder).isEmpty()) {
        Files.writeString(Files.createDirectories(folder).resolve(".gitignore"), "*\n");
      }
    }
    Files.createDirectories(root.resolve("runs"));
  }

  /** Saves a plan, and with that the run exists. */
  public RunFolder save(Plan plan) throws IOException {
    RunFolder run = run(plan.run());
    return order.locked(
        () -> {
          if (Files.exists(run.planFile())) {
            throw new java.nio.file.FileAlreadyExistsException(run.planFile().toString());
          }
          for (RunId reused : plan.reusedRuns()) {
            if (!Files.exists(run(reused).planFile())) {
              throw new ProblemException(
                  "run " + reused + " was pruned just now, and this plan reuses its attempts",
                  "Nothing was spent. Run the command again.");
            }
          }
          order.add(
              plan.run(), RunOrder.keysOf(plan.origin().file(), plan.origin().fileFromStore()));
          Files.createDirectories(run.path());
          Disk.publish(run.planFile(), plan, true);
          Disk.sync(runs);
          return run;
        });
  }

  /**
   * Makes the folder of a run whose plan is saved last, and keeps it from being pruned till then.
   */
  public FileLocks.Held begin(RunId id) throws IOException {
    return order.locked(
        () -> {
          Files.createDirectories(run(id).path());
          return run(id).lock();
        });
  }

  RunOrder order() {
    return order;
  }

  /** The folders that a killed merge or import left, or in which one is still at work. */
  public List<RunId> unfinished() throws IOException {
    var found = new ArrayList<RunId>();
    for (RunId id : folders()) {
      if (!Files.exists(run(id).planFile())
          && Files.isDirectory(run(id).path(), NOFOLLOW_LINKS)
          && BEFORE_THE_PLAN.containsAll(Disk.names(run(id).path()))) {
        found.add(id);
      }
    }
    return found;
  }

  private List<RunId> folders() throws IOException {
    return Disk.names(runs).stream().filter(RunId::isValid).map(RunId::new).toList();
  }

  public RunFolder run(RunId id) {
    return new RunFolder(runs.resolve(id.text()), commits);
  }

  /** Every run, in the order in which they were started. */
  public List<RunId> runs() throws IOException {
    return order.sort(folders().stream().filter(id -> Files.exists(run(id).planFile())).toList());
  }

  /**
   * Those that may be of a suite, given its file's absolute path or that from the store. Only a
   * run's plan can say for certain.
   */
  public List<RunId> runsThatMayBeOf(String... suitePaths) throws IOException {
    Set<String> others = order.ofOtherSuites(RunOrder.keysOf(suitePaths));
    return order.sort(
        Disk.names(runs).stream()
            .filter(name -> !others.contains(name) && RunId.isValid(name))
            .map(RunId::new)
            .filter(id -> run(id).exists())
            .toList());
  }

  /** The latest plans of a suite file, up to 200, newest first. */
  public List<Plan> latestPlansOf(String suiteFile) throws IOException {
    var plans = new ArrayList<Plan>();
    for (RunId id : runsThatMayBeOf(suiteFile).reversed().stream().limit(200).toList()) {
      try {
        Plan plan = run(id).plan();
        if (plan.origin().file().equals(suiteFile)) {
          plans.add(plan);
        }
      } catch (ProblemException e) {
        // `assay runs` names a run that cannot be read.
      }
    }
    return plans;
  }

  /** The runs that were started before one, the latest first. */
  public List<RunId> before(RunId id) throws IOException {
    return runs().stream().takeWhile(other -> !other.equals(id)).toList().reversed();
  }

  public SetFolder set(RunId id) {
    return new SetFolder(runs.resolveSibling("sets").resolve(id.text()), commits);
  }

  /** Saves a set, after the plans of its runs. */
  public SetFolder save(RunSet set) throws IOException {
    SetFolder folder = set(set.id());
    return order.locked(
        () -> {
          order.add(set.id(), List.of());
          Files.createDirectories(folder.path());
          Disk.publish(folder.file(), set, true);
          Disk.sync(Disk.parent(folder.path()));
          return folder;
        });
  }

  /** Every set of runs, in the order in which they were started. */
  public List<RunId> sets() throws IOException {
    return order.sort(
        Disk.names(runs.resolveSibling("sets")).stream()
            .filter(RunId::isValid)
            .map(RunId::new)
            .filter(id -> set(id).exists())
            .toList());
  }

  /** The runs and the sets, in that order too. A set comes after its own runs. */
  public List<RunId> runsAndSets() throws IOException {
    return order.sort(Stream.concat(runs().stream(), sets().stream()).toList());
  }

  /** Finds a run by its id, a unique prefix of it, or {@code last}. */
  public RunFolder find(String name) throws IOException {
    return run(among(runs(), name));
  }

  /** Finds a run or a set in the same way. */
  public RunId findRunOrSet(String name) throws IOException {
    return among(runsAndSets(), name);
  }

  private RunId among(List<RunId> runs, String name) {
    if (runs.isEmpty()) {
      throw new ProblemException(
          "there are no runs in " + root,
          "Make one with `assay run`, or name another store with --store.");
    }
    if (name.equals("last")) {
      return runs.getLast();
    }
    List<RunId> matching = runs.stream().filter(id -> id.text().startsWith(name)).toList();
    if (matching.isEmpty()) {
      throw new ProblemException(
          "no run in " + root + " starts with " + Words.quote(name),
          "`assay runs` lists them, and `last` is the newest.");
    }
    if (matching.size() > 1) {
      throw new ProblemException(
          Words.quote(name)
              + " fits "
              + matching.size()
              + " runs: "
              + Words.some(matching.stream().map(RunId::text).toList()),
          "Give more of the id.");
    }
    return matching.getFirst();
  }
}
