package dev.assay.api;

import static java.util.Objects.requireNonNullElse;

import dev.assay.load.Value;
import dev.assay.plan.Grading;
import dev.assay.render.Document;
import dev.assay.report.RunReport;
import dev.assay.runs.Docket;
import dev.assay.runs.Ledger;
import dev.assay.session.SavedSuite;
import dev.assay.suite.Agent;
import dev.assay.suite.Criteria;
import dev.assay.suite.Performer;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Has a run judged by someone outside Assay, through a file. */
record OutsideJudging(StoredRun run) {
  JudgingForm export() throws IOException {
    Docket docket = docket(run.read());
    List<Docket.Waiting> waiting = docket.waiting();
    return new JudgingForm(Document.json(new DocketFile(docket).blank(waiting)), waiting.size());
  }

  /** The caller holds the run's lock. */
  RunReport takeIn(Ledger ledger, Path file, String by) throws IOException {
    Docket docket = docket(ledger);
    var problems = new Problems();
    Value root = run.context().documents(problems).open(run.context().resolve(file)).orElse(null);
    List<Docket.Filled> all = root == null ? List.of() : new DocketFile(docket).read(root);
    if (problems.hasErrors()) {
      problems.add(Problem.note("nothing was imported"));
    }
    problems.stopOnError();
    docket.accept(all, by, run.context().now());
    return run.publish(ledger, List.of());
  }

  /** Today's rubric, for the run's judge or, if it has none, for an outside one. */
  private Docket docket(Ledger ledger) throws IOException {
    var problems = new Problems();
    Grading old = ledger.grading();
    Map<String, Criteria> criteria =
        SavedSuite.criteria(ledger, run.store(), run.context(), problems);
    if (criteria.values().stream().allMatch(ofCase -> ofCase.rubric().isEmpty())) {
      throw new ProblemException(
          "no case of this run has a rubric, so there is nothing to judge",
          "Add `rubric:` items to the suite.");
    }
    run.assay().report(problems.all());
    return new Docket(
        ledger,
        new Grading(
            old.number() + 1,
            run.context().now(),
            "judge",
            requireNonNullElse(old.judge(), new Performer(new Agent.Outside(), null)),
            false,
            old.suiteJudge(),
            criteria));
  }
}
