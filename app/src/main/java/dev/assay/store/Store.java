package dev.assay.store;

import dev.assay.format.Records;
import dev.assay.plan.Plan;
import dev.assay.value.Digest;
import dev.assay.value.ProblemException;
import dev.assay.value.RunId;
import dev.assay.value.Stored;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** The folder that holds every run. Reading it creates nothing. */
public final class Store {
  private final Path root;
  private final Path runs;
  private final Blobs blobs;

  public Store(Path root) {
    this(root.toAbsolutePath().normalize(), root.toAbsolutePath().normalize().resolve("runs"));
  }

  private Store(Path root, Path runs) {
    this.root = root;
    this.runs = runs;
    blobs = new Blobs(root.resolve("blobs"));
  }

  /** The same blobs and cache, for runs that are not to be kept. */
  public Store withRunsIn(Path folder) {
    return new Store(root, folder);
  }

  /** The tree that a setup with this digest gave, if it is remembered and all there. */
  public Optional<Digest> prepared(Digest setup) {
    Path file = root.resolve("cache").resolve(setup + ".json");
    try {
      Digest tree = Records.read(Files.readAllBytes(file), Prepared.class, file).tree;
      return Optional.of(tree).filter(_ -> blobs.holds(tree));
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  public void rememberPrepared(Digest setup, Digest tree) throws IOException {
    Files.write(
        Files.createDirectories(root.resolve("cache")).resolve(setup + ".json"),
        Records.write(new Prepared(tree)));
  }

  @Stored("Prepared")
  record Prepared(Digest tree) {}

  /** Keeps a digest of something from the environment from being looked up in a table. */
  public String salt() throws IOException {
    Path file = root.resolve("cache").resolve("salt");
    if (!Files.exists(file)) {
      Files.createDirectories(Disk.parent(file));
      Files.writeString(file, UUID.randomUUID().toString());
    }
    return Files.readString(file);
  }

  /** The replies that a model has given to one request for a draft. */
  public RunFolder.Series drafts(Digest request) {
    Path folder = root.resolve("drafts").resolve(request.hex().substring(0, 16));
    return new RunFolder.Series(folder, folder.resolve("staging-" + UUID.randomUUID() + "-"));
  }

  public Path root() {
    return root;
  }

  public Blobs blobs() {
    return blobs;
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
            : Stream.of("blobs", "cache", "drafts", "versions", "calibrations", "runs")
                .map(root::resolve)
                .toList()) {
      Files.writeString(Files.createDirectories(folder).resolve(".gitignore"), "*\n");
    }
    Files.createDirectories(root.resolve("runs"));
  }

  /** Saves a plan, and with that the run exists. */
  public RunFolder save(Plan plan) throws IOException {
    RunFolder run = run(plan.run());
    if (Files.exists(run.planFile())) {
      throw new java.nio.file.FileAlreadyExistsException(run.planFile().toString());
    }
    Files.createDirectories(run.path());
    Disk.publish(run.planFile(), plan, true);
    Disk.sync(runs);
    return run;
  }

  public RunFolder run(RunId id) {
    return new RunFolder(runs.resolve(id.text()));
  }

  /** Every run, oldest first. */
  public List<RunId> runs() throws IOException {
    return Disk.names(runs).stream()
        .filter(RunId::isValid)
        .map(RunId::new)
        .filter(id -> Files.exists(run(id).planFile()))
        .toList();
  }

  /** Finds a run by its id, a unique prefix of it, or {@code last}. */
  public RunFolder find(String name) throws IOException {
    List<RunId> runs = runs();
    if (runs.isEmpty()) {
      throw new ProblemException(
          "there are no runs in " + root,
          "Make one with `assay run`, or name another store with --store.");
    }
    if (name.equals("last")) {
      return run(runs.getLast());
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
    return run(matching.getFirst());
  }
}
