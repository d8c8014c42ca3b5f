package dev.assay.api;

import static java.util.stream.Collectors.toSet;

import dev.assay.compare.HistoryLine;
import dev.assay.load.Discovery;
import dev.assay.plan.HarnessWarnings;
import dev.assay.plan.JudgeOverrides;
import dev.assay.plan.Plan;
import dev.assay.planning.Preflight;
import dev.assay.render.CalibrationText;
import dev.assay.render.CaseList;
import dev.assay.render.LintFindings;
import dev.assay.render.Trend;
import dev.assay.session.ProcessContext;
import dev.assay.session.SavedSuite;
import dev.assay.suite.Case;
import dev.assay.suite.Selection;
import dev.assay.suite.Suite;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Suites and skills, apart from any run. A target is a suite file, a skill folder, or a folder with
 * suites in it.
 */
public final class Suites {
  private final Assay assay;
  private final ProcessContext context;

  Suites(Assay assay) {
    this.assay = assay;
    context = assay.context();
  }

  /** The selected cases of every suite under the target. */
  public CaseList list(Path target, Selection selection) {
    var problems = new Problems();
    List<Suite> suites = readAll(target, problems);
    if (suites.isEmpty()) {
      problems.stopOnError();
    }
    Set<Case> picked = Collections.newSetFromMap(new IdentityHashMap<>());
    picked.addAll(
        selection.pick(
            suites.stream().flatMap(suite -> suite.cases().stream()).toList(), problems));
    var documents = context.documents(problems);
    List<CaseList.Listed> listed =
        suites.stream()
            .map(
                suite ->
                    new CaseList.Listed(
                        suite,
                        documents.name(Path.of(suite.file())),
                        suite.cases().stream().filter(picked::contains).toList()))
            .filter(suite -> !suite.cases().isEmpty())
            .toList();
    // A missing file stops only a run that selects its case.
    var missing = new Problems();
    listed.forEach(
        suite ->
            suite.cases().forEach(evalCase -> Preflight.checkFiles(evalCase.fixture(), missing)));
    listed.forEach(suite -> HarnessWarnings.inCases(suite.cases(), missing));
    missing.all().forEach(problem -> problems.add(problem.asWarning()));
    if (suites.size() == 1) {
      problems.stopOnError();
    }

    assay.report(problems.all());
    return new CaseList(listed, problems.all());
  }

  /**
   * The suites that a request stands for, unless that is one. Its target may be a folder of them,
   * and its ids may name further targets.
   *
   * @param all whether a target stands for all below it even if it has a suite of its own
   */
  public Optional<SetRequest> several(RunRequest request, boolean all) {
    return SetRequest.of(request, all, context);
  }

  /** Every problem in the suites and their skills. Runs nothing. */
  public LintFindings lint(Path target) throws IOException {
    return new Linter(context).lint(target);
  }

  /** The runs of a suite that were recorded. */
  public Trend history(Path target) throws IOException {
    Suite suite = context.reader(new Problems()).read(target);
    var problems = new Problems();
    List<HistoryLine> lines =
        SavedSuite.history(Path.of(suite.file()), suite.name(), context, problems);
    assay.report(problems.all());
    return new Trend(suite.name(), lines, !problems.hasErrors());
  }

  /**
   * Grades the cases' known-good and known-bad examples exactly as attempts are graded.
   *
   * @param judge the judge to test against the examples' labels; null to call no model
   */
  public CalibrationText calibrate(
      Path target, Selection selection, @Nullable JudgeOverrides judge, Plan.SandboxMode sandbox)
      throws IOException {
    return new Calibrator(assay, judge, sandbox).calibrate(target, selection);
  }

  /** One suite that cannot be read does not hide the others. */
  private List<Suite> readAll(Path target, Problems problems) {
    List<Path> found =
        Files.isDirectory(context.resolve(target))
            ? Discovery.suitesUnder(context.resolve(target))
            : List.of();
    var suites = new ArrayList<Suite>();
    var reported = new LinkedHashMap<Path, List<Problem>>();
    for (Path file : found.isEmpty() ? List.of(target) : found) {
      var own = new Problems();
      try {
        suites.add(context.reader(own).read(file));
      } catch (ProblemException e) {
        own.addAll(e.problems());
      }
      reported.put(file, own.all());
    }
    Set<Path> included =
        suites.stream().flatMap(suite -> suite.caseFiles().stream()).map(Path::of).collect(toSet());
    suites.removeIf(suite -> included.contains(Path.of(suite.file())));
    reported.forEach((file, own) -> problems.addAll(included.contains(file) ? List.of() : own));
    return suites;
  }
}
