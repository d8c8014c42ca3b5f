package dev.assay.store;

import dev.assay.files.FileLocks;
import dev.assay.plan.RunSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The files of a set of runs. The runs themselves are stored like any others. */
public final class SetFolder {
  private final Path path;
  private final CommitQueue commits;

  SetFolder(Path path, CommitQueue commits) {
    this.path = path;
    this.commits = commits;
  }

  public Path path() {
    return path;
  }

  public RunSet read() throws IOException {
    return RunFolder.readVital(file(), RunSet.class);
  }

  public boolean exists() {
    return Files.exists(file());
  }

  /** Takes the right to spend from the set's budget, or throws if someone else has it. */
  public FileLocks.Held lock() throws IOException {
    return RunFolder.lock(path);
  }

  /** Whether some process is working on the set. */
  public boolean isLocked() throws IOException {
    return RunFolder.isLocked(path);
  }

  /** The limits that took the place of the set's own. */
  public Series budgets() {
    return new Series(path.resolve("budgets"), path.resolve("staging").resolve("budget~"), commits);
  }

  /** The overview, which is derived, and is replaced whenever the result changes. */
  public Path report() {
    return path.resolve("report.html");
  }

  Path file() {
    return path.resolve("set.json");
  }
}
