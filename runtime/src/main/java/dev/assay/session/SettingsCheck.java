package dev.assay.session;

import dev.assay.files.Disk;
import dev.assay.load.Discovery;
import dev.assay.load.SettingsFiles;
import dev.assay.suite.Guidance;
import dev.assay.suite.Suite;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Finds the mistakes in settings files that reading one suite does not show. */
public record SettingsCheck(ProcessContext context, Problems problems) {
  /** Checks every file that applies at or below a folder, also where no skill has cases yet. */
  public void lint(Path folder) {
    boolean any = false;
    for (Path one :
        Stream.concat(Stream.of(folder), Discovery.under(folder).skills().stream()).toList()) {
      try {
        Suite empty =
            context
                .reader(problems)
                .withoutCases("", one.resolve(SettingsFiles.NAME), Guidance.NONE, one);
        any |= empty.settings().inherited() != null;
      } catch (ProblemException e) {
        problems.addAll(e.problems());
      }
    }
    if (any) {
      accepted(List.of(folder), FolderContents.read(context, List.of(folder)));
    }
  }

  /**
   * Warns of what a folder's gate accepts and none of its suites has. That is known only for a file
   * within the targets, and only if every suite could be read.
   */
  void accepted(List<Path> targets, List<FolderContents.Entry> entries) {
    if (entries.stream().anyMatch(entry -> entry.file() != null && entry.suite() == null)) {
      return;
    }
    List<Suite> suites = entries.stream().flatMap(one -> Stream.ofNullable(one.suite())).toList();
    List<Path> folders = targets.stream().map(context::resolve).toList();
    suites.stream()
        .flatMap(suite -> suite.sources().stream())
        .distinct()
        .map(Path::of)
        .filter(SettingsFiles::isNamedSo)
        .filter(file -> folders.stream().anyMatch(Disk.parent(file)::startsWith))
        .forEach(
            file ->
                SettingsFiles.checkAccepted(
                    context.documents(problems),
                    file,
                    suites.stream()
                        .filter(suite -> suite.sources().contains(file.toString()))
                        .flatMap(suite -> suite.cases().stream())
                        .toList()));
  }
}
