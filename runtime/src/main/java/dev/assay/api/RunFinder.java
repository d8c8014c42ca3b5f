package dev.assay.api;

import dev.assay.files.Disk;
import dev.assay.load.Discovery;
import dev.assay.plan.Plan;
import dev.assay.plan.RunSet;
import dev.assay.session.SavedSuite;
import dev.assay.store.Store;
import dev.assay.value.ProblemException;
import dev.assay.value.RunId;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Finds the stored run or set that the user names. */
record RunFinder(Assay assay, Store store) {
  /** Takes an id, a unique start of one, {@code last}, or a path for the latest run of it. */
  RunOrSet find(String name) throws IOException {
    Optional<Path> path = pathOf(name);
    RunId id = path.isPresent() ? latestOf(path.get()) : store.findRunOrSet(name);
    return store.set(id).exists() ? new SetOfRuns(assay, id) : run(id);
  }

  /** The same, for work that takes one run. A set will do if it has no other. */
  Run findOne(String name) throws IOException {
    RunOrSet found = find(name);
    if (found instanceof Run run) {
      return run;
    }
    RunSet set = store.set(found.id()).read();
    if (set.runs().size() == 1) {
      return run(set.runs().getFirst());
    }
    throw new ProblemException(
        name + " is a run of " + Words.count(set.runs().size(), "suite") + ", and this takes one",
        set.members().stream()
            .filter(member -> member.run() != null)
            .findFirst()
            .map(member -> "Name it by its folder, such as " + Words.argument(member.path()) + ".")
            .orElse(null));
  }

  private Run run(RunId id) throws IOException {
    return new Run(new StoredRun(assay, store, store.find(id.text())));
  }

  private Optional<Path> pathOf(String name) throws IOException {
    boolean isId =
        name.equals("last")
            || store.runsAndSets().stream().anyMatch(id -> id.text().startsWith(name));
    try {
      return isId
          ? Optional.empty()
          : Optional.of(assay.context().resolve(Path.of(name))).filter(Files::exists);
    } catch (InvalidPathException e) {
      return Optional.empty();
    }
  }

  private RunId latestOf(Path named) throws IOException {
    Path path = Discovery.real(named.endsWith("SKILL.md") ? Disk.parent(named) : named);
    boolean isFolder = Discovery.isFolderOfSuites(path);
    for (RunId id : store.runsAndSets().reversed()) {
      try {
        if (store.set(id).exists()
            ? isSetOf(store.set(id).read(), path, isFolder)
            : !isFolder && isRunOf(store.run(id).plan(), path)) {
          return id;
        }
      } catch (ProblemException e) {
        // `assay runs` names a run that cannot be read.
      }
    }
    String name = Words.argument(assay.context().name(named));
    throw new ProblemException(
        "there is no run of " + name + " in " + store.root(),
        "`assay run " + name + "` makes one, and reuses the attempts that it can.");
  }

  /** A folder stands for a set of its parts, or of a folder around it. */
  private boolean isSetOf(RunSet set, Path path, boolean isFolder) {
    List<Path> targets =
        set.targets().stream()
            .map(target -> Discovery.real(store.root().resolve(target).normalize()))
            .toList();
    return isFolder
        ? targets.stream().allMatch(target -> target.startsWith(path))
            || targets.stream().anyMatch(path::startsWith)
        : targets.equals(List.of(path));
  }

  private boolean isRunOf(Plan plan, Path path) {
    Path file = Discovery.real(SavedSuite.file(plan, store));
    Path own =
        Files.isDirectory(path) ? Discovery.ownSuite(path).map(Discovery::real).orElse(path) : path;
    return !plan.kind().triggers()
        && !plan.kind().finalTest()
        && !plan.analysis().tuned()
        && file.equals(own);
  }
}
