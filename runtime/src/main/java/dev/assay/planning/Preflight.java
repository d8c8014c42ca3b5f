package dev.assay.planning;

import static java.util.Objects.requireNonNull;

import dev.assay.plan.Experiment;
import dev.assay.plan.HarnessWarnings;
import dev.assay.runner.Runners;
import dev.assay.suite.Fixture;
import dev.assay.value.Problems;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Checks an experiment against its agents and its files, before anything is spent. */
public final class Preflight {
  private Preflight() {}

  public static void check(Experiment experiment, Runners runners, Problems problems)
      throws IOException {
    experiment.cases().forEach(evalCase -> checkFiles(evalCase.fixture(), problems));
    for (Experiment.Arm arm : experiment.arms()) {
      runners.prepare(arm.planned().performer(), problems);
    }
    if (experiment.userAgent() != null) {
      runners.prepare(experiment.userAgent(), problems);
    }
    if (experiment.judged()) {
      runners.prepare(requireNonNull(experiment.judge()), problems);
    }
    new CapabilityCheck(experiment, runners, problems).check();
    new PluginCheck(experiment, runners).check(problems);
    HarnessWarnings.find(experiment, problems);
    if (experiment.arms().size() > 1 && experiment.cases().size() * experiment.repeats() < 4) {
      problems.warn(
          null,
          Words.count((long) experiment.cases().size() * experiment.repeats(), "attempt")
              + " in each condition can hardly tell them apart",
          "Add cases; more repeats of the same ones help much less.");
    }
  }

  /** Reports the input files that are not there. */
  public static void checkFiles(Fixture fixture, Problems problems) {
    problems.addAll(fixture.obstacles());
    for (Fixture.Source source : fixture.sources()) {
      if (source.content() == null && !Files.exists(Path.of(source.path()))) {
        problems.error(
            source.position(),
            "the "
                + (source.target().isEmpty() ? "fixture " : "input file ")
                + source.path()
                + " does not exist",
            "Add it, correct the path, or select other cases.");
      }
    }
    for (Fixture.Quoted quoted : fixture.context()) {
      boolean present =
          fixture.setup() != null
              || fixture.ref() != null
              || fixture.sources().stream()
                  .anyMatch(
                      source ->
                          !source.target().isEmpty()
                              || !Files.isDirectory(Path.of(source.path()))
                              || Files.isRegularFile(Path.of(source.path(), quoted.path())));
      if (!present) {
        problems.error(
            quoted.position(),
            "the fixture has no file " + Words.quote(quoted.path()),
            "Paths under `context` start at the root of the case's fixture.");
      }
    }
  }
}
