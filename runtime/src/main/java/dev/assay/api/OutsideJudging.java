package dev.assay.api;

import static java.util.Objects.requireNonNullElse;

import dev.assay.load.Value;
import dev.assay.plan.Grading;
import dev.assay.render.Document;
import dev.assay.report.RunReport;
import dev.assay.runs.PendingJudgments;
import dev.assay.runs.RunRecords;
import dev.assay.session.SavedSuite;
import dev.assay.suite.Agent;
import dev.assay.suite.AgentAndModel;
import dev.assay.suite.Criteria;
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
    PendingJudgments pending = pending(run.read());
    List<PendingJudgments.Waiting> waiting = pending.waiting();
    return new JudgingForm(Document.json(new JudgingFile(pending).blank(waiting)), waiting.size());
  }

  /** Stores the rulings of a filled-in file. The caller holds the run's lock. */
  RunReport takeIn(RunRecords records, Path file, String by) throws IOException {
    PendingJudgments pending = pending(records);
    var problems = new Problems();
    Value root = run.context().documents(problems).open(run.context().resolve(file)).orElse(null);
    List<PendingJudgments.Filled> all =
        root == null ? List.of() : new JudgingFile(pending).read(root);
    if (problems.hasErrors()) {
      problems.add(Problem.note("nothing was imported"));
    }
    problems.stopOnError();
    pending.accept(all, by, run.context().now());
    return run.saveReport(records, List.of());
  }

  /** Today's rubric, for the run's judge or, if it has none, for an outside one. */
  private PendingJudgments pending(RunRecords records) throws IOException {
    var problems = new Problems();
    Grading old = records.grading();
    Map<String, Criteria> criteria =
        SavedSuite.criteria(records, run.store(), run.context(), problems);
    if (criteria.values().stream().allMatch(ofCase -> ofCase.rubric().isEmpty())) {
      throw new ProblemException(
          "no case of this run has a rubric, so there is nothing to judge",
          "Add `rubric:` items to the suite."
              + (old.prefer() == null ? "" : " Only a model judges a preference."));
    }
    run.assay().report(problems.all());
    return new PendingJudgments(
        records,
        new Grading(
            old.number() + 1,
            run.context().now(),
            "judge",
            requireNonNullElse(old.judge(), new AgentAndModel(new Agent.Outside(), null)),
            false,
            old.suiteJudge(),
            criteria,
            old.prefer()));
  }
}
