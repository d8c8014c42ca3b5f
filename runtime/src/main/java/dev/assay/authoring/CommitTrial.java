package dev.assay.authoring;

import static java.util.stream.Collectors.joining;

import dev.assay.api.Assay;
import dev.assay.api.Listener;
import dev.assay.authoring.CommitCases.Row;
import dev.assay.authoring.CommitCases.State;
import dev.assay.compare.Calibration;
import dev.assay.compare.Item;
import dev.assay.git.Repository;
import dev.assay.suite.Probe;
import dev.assay.suite.Selection;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.Verdict;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Runs a commit's tests before and after it. They run as the case's own probe, on the case's own
 * fixture, so a case that is kept is known to be passable.
 *
 * @param temp a folder for each commit's files
 */
record CommitTrial(
    CaseAdder adder,
    Repository repository,
    InitRequest.FromCommits options,
    Path temp,
    Listener listener) {
  private static final String PROBE = "hidden-tests";

  static String idOf(Repository.Commit commit) {
    return "commit-" + commit.brief();
  }

  /** Gives the row with what was found. */
  Row run(CommitChange change, Row row) throws IOException {
    Path suite = writeSuite(change);
    var warnings = new Warnings();
    List<Calibration> found;
    try (Assay quiet = Assay.open(adder.assay.settings(), warnings, adder.assay.approvals())) {
      found = quiet.suites().calibrate(suite, Selection.ALL, null, options.sandbox()).all();
    } catch (ProblemException e) {
      // A problem with no place in the case is the machine's, and would come with every commit.
      if (e.problems().stream()
          .anyMatch(problem -> problem.isError() && problem.position() == null)) {
        throw e;
      }
      return row.as(
          State.ERRORED,
          e.problems().stream()
              .filter(Problem::isError)
              .map(Problem::message)
              .collect(joining("; ")));
    }
    Verdict after = verdict(found, "good");
    // What a fixture leaves out matters only if the tests may have failed for it.
    warnings.all.stream()
        .filter(warning -> warning.position() == null || !(after instanceof Verdict.Passed))
        .forEach(
            warning -> listener.problem(Problem.warning(null, warning.message(), warning.hint())));
    Verdict before = verdict(found, "nothing");
    if (after instanceof Verdict.Failed(String detail)) {
      return row.as(State.FAILS_AFTER, "its tests fail after it: " + Words.excerpt(detail, 500));
    }
    if (before instanceof Verdict.Passed) {
      return row.as(State.PASSES_BEFORE, "its tests pass before it too");
    }
    return after instanceof Verdict.Passed && before instanceof Verdict.Failed
        ? row.as(State.KEPT, "its tests fail before it, and pass after it")
        : row.as(
            State.ERRORED,
            "its tests could not be run: "
                + Words.excerpt((after instanceof Verdict.Passed ? before : after).detail(), 500));
  }

  private static Verdict verdict(List<Calibration> found, String kind) {
    Calibration example =
        found.stream().filter(one -> one.kind().equals(kind)).findFirst().orElseThrow();
    return example.checks().stream()
        .filter(item -> item.id().equals(PROBE))
        .map(Item::verdict)
        .findFirst()
        .orElse(new Verdict.Errored(example.detail()));
  }

  /** A suite with the case alone, whose good example is the commit itself. */
  private Path writeSuite(CommitChange change) throws IOException {
    Repository.Commit commit = change.commit();
    Path folder = Files.createDirectories(temp.resolve(commit.id()));
    repository.export(commit.id(), change.hidden(), folder.resolve(idOf(commit)), folder);
    repository.export(
        commit.id(), change.code(), Files.createDirectories(folder.resolve("solution")), folder);
    String evalCase =
        yaml(change, "Make the change.", folder)
            + "examples:\n  good:\n    - answer: Done.\n      files: solution\n"
            + Yaml.list("delete", change.deletedCode(), 6);
    Files.writeString(folder.resolve("case.yaml"), evalCase);
    return Files.writeString(
        folder.resolve("assay.yaml"),
        (adder.target.isPrompt() ? "prompt: " : "skill: ")
            + Yaml.text(adder.target.path().toString())
            + "\nparallel: 1\ncases: [case.yaml]\n");
  }

  /** The case to save, for a commit that has been tried. */
  CaseAdder.NewCase newCase(CommitChange change, String task) throws IOException {
    String id = idOf(change.commit());
    Map<String, Path> files = new TreeMap<>();
    for (String path : change.hidden()) {
      files.put(
          id + "/" + path + Probe.HIDDEN,
          temp.resolve(change.commit().id()).resolve(id).resolve(path));
    }
    return new CaseAdder.NewCase(id, yaml(change, task, adder.realFolder()), files);
  }

  private String yaml(CommitChange change, String task, Path folder) throws IOException {
    Repository.Commit commit = change.commit();
    String deleted = change.deletedTests().stream().map(Yaml::text).collect(joining(", "));
    return Yaml.comment(
            "From the commit " + commit.id() + ", whose tests fail before it and pass after it.")
        + "id: "
        + idOf(commit)
        + "\ntask: "
        + Yaml.lines(task, 0)
        + "\naccess: shell\n"
        + Yaml.fixture(folder, repository.rootFor(folder), commit.parents().getFirst())
        // The suite's default setup was not tried with these tests.
        + (options.setup().isEmpty()
            ? "setup: []\n"
            : Yaml.list("setup", options.setup().stream().map(change::inFolder).toList(), 0))
        + "probes:\n"
        // A test that the commit deleted may fail on the right answer.
        + (deleted.isEmpty()
            ? ""
            : "  - {id: drop-old-tests, run: [rm, -f, --, " + deleted + "], weight: 0}\n")
        + "  - id: "
        + PROBE
        + "\n    run: "
        + Yaml.text(change.command(options.test()))
        + "\n    files: "
        + idOf(commit)
        + (deleted.isEmpty() ? "" : "\n    needs: [drop-old-tests]")
        + "\n    timeout: 15m\n";
  }

  /** The trial's warnings. Their places are in a temporary suite, and of no use to the user. */
  private static final class Warnings implements Listener {
    final List<Problem> all = new CopyOnWriteArrayList<>();

    @Override
    public void problem(Problem problem) {
      if (problem.severity() == Problem.Severity.WARNING) {
        all.add(problem);
      }
    }
  }
}
