package dev.assay.api;

import dev.assay.compare.Comparison;
import dev.assay.compare.RunResult;
import dev.assay.compare.Spend;
import dev.assay.compare.TwoRuns;
import dev.assay.execution.DifferenceExplainer;
import dev.assay.judgment.Explanation;
import dev.assay.plan.Factor;
import dev.assay.plan.JudgeOverrides;
import dev.assay.plan.Plan;
import dev.assay.render.Figures;
import dev.assay.report.ReportBuilder;
import dev.assay.report.RunReport;
import dev.assay.runs.GuidanceOnlyFinder;
import dev.assay.runs.RunRecords;
import dev.assay.session.Session;
import dev.assay.suite.AgentAndModel;
import dev.assay.suite.AgentChoice;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import dev.assay.value.Words;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;

/** Compares the conditions of one run, or two runs. */
record RunComparer(StoredRun first, CompareRequest request) {
  RunReport compare() throws IOException {
    RunRecords records = first.read();
    first.assay().report(records.damage());
    return request.laterRun() == null
        ? within(records)
        : across(
            records,
            new StoredRun(first.assay(), first.store(), first.store().find(request.laterRun()))
                .read());
  }

  private RunReport within(RunRecords records) throws IOException {
    if (!request.vary().isEmpty() || records.plan().conditions().size() < 2) {
      throw new ProblemException(
          request.vary().isEmpty()
              ? "this run has one condition, so there is nothing to compare"
              : "--vary is for comparing two runs",
          "Name two runs: assay compare EARLIER LATER");
    }
    List<String> names = request.conditions();
    RunResult result =
        names.isEmpty() ? records.result() : between(records, names.getFirst(), names.getLast());
    return (names.isEmpty()
            ? Reports.of(records, result)
            : new ReportBuilder(result, records.gradings())
                .guidanceOnly(new GuidanceOnlyFinder(records)))
        .explanations(explain(records, records, result))
        .build();
  }

  /**
   * The judge has compared only each candidate and its baseline, so no other pair has a preference.
   */
  private RunResult between(RunRecords records, String baseline, String candidate) {
    RunResult whole = records.result();
    Plan plan = whole.plan();
    Plan part = plan.between(baseline, candidate);
    if (records.grading().prefer() == null
        || plan.candidatesOf(baseline).contains(candidate)
        || plan.candidatesOf(candidate).contains(baseline)) {
      return records.resultOf(part, records.grading());
    }
    var unpaired =
        Problem.warning(
            null,
            "these two have no preference, since the judge compared each only with its baseline",
            "Run them with --conditions " + baseline + "," + candidate + ".");
    if (whole.all().scored() == 0) {
      throw new ProblemException(unpaired.message(), unpaired.hint());
    }
    first.assay().report(List.of(unpaired));
    return records.resultOf(part, records.grading().preferring(null));
  }

  private RunReport across(RunRecords before, RunRecords after) throws IOException {
    TwoRuns across = join(before, after, request);
    return ReportBuilder.of(across, after.gradings())
        .explanations(explain(before, after, across.result()))
        .build();
  }

  static TwoRuns join(RunRecords before, RunRecords after, CompareRequest request) {
    var declared = new HashSet<>(request.vary().isEmpty() ? Factor.GUIDANCE : request.vary());
    if (declared.contains(Factor.AGENT)) {
      declared.addAll(List.of(Factor.AGENT_VERSION, Factor.MODEL));
    }
    List<String> names = request.conditions();
    return TwoRuns.of(
        before.result(),
        after.result(),
        names.isEmpty() ? null : new TwoRuns.Pair(names.getFirst(), names.getLast()),
        declared);
  }

  /** The explanations are kept with the later run. */
  private List<Explanation> explain(RunRecords before, RunRecords after, RunResult result)
      throws IOException {
    if (request.explainer() == null) {
      return List.of();
    }
    Assay assay = first.assay();
    var keeper = new StoredRun(assay, first.store(), after.run());
    var problems = new Problems();
    try (var _ = keeper.folder().lock();
        Session session = keeper.session(after.plan())) {
      AgentAndModel judge = prepare(request.explainer(), after, session, problems);
      assay
          .listener()
          .message(
              "At most "
                  + Words.count(
                      result.comparisons().stream().mapToInt(Comparison::cases).sum(), "call")
                  + " to "
                  + judge
                  + "; what is explained once is kept.");
      var all = new ArrayList<Explanation>();
      for (Comparison comparison : result.comparisons()) {
        all.addAll(
            new DifferenceExplainer(before, after, session.executionContext(), judge)
                .of(comparison));
      }
      all.stream()
          .filter(one -> one.text() == null)
          .forEach(
              one ->
                  problems.warn(
                      null,
                      "the judge did not explain "
                          + one.caseId()
                          + ": "
                          + one.call().outcome().describeAsOwn(),
                      null));
      assay.report(problems.all());
      assay
          .listener()
          .message(
              "These explanations, which the run's own figures leave out: "
                  + Figures.cost(Spend.of(all.stream().map(Explanation::call)))
                  + ".");
      RunResult own = after.result();
      keeper.writePage(after, own, Reports.of(after, own).build());
      return all;
    }
  }

  private static AgentAndModel prepare(
      JudgeOverrides named, RunRecords records, Session session, Problems problems)
      throws IOException {
    Plan plan = records.plan();
    AgentAndModel usual = records.grading().callableJudge();
    AgentAndModel judge =
        named.resolve(
            usual == null ? AgentChoice.OPEN : new AgentChoice(usual.agent(), usual.model()),
            JudgeOverrides.subjectAmong(plan.conditions(), session.models()),
            session.models(),
            problems);
    if (judge == null) {
      throw new ProblemException(
          "--explain needs a judge, and this run has none", "Name one, as in --judge claude.");
    }
    session.runners().prepare(judge, problems);
    session.recall(plan, false, problems);
    session.chooseSandbox(plan.execution().sandbox(), plan.origin().secrets(), problems);
    problems.stopOnError();
    return judge;
  }
}
