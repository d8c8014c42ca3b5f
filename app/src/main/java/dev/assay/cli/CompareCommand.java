package dev.assay.cli;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.compare.Across;
import dev.assay.compare.Comparison;
import dev.assay.compare.RunResult;
import dev.assay.compare.Spend;
import dev.assay.engine.Explanations;
import dev.assay.engine.Ledger;
import dev.assay.judgment.Explanation;
import dev.assay.plan.Factor;
import dev.assay.plan.JudgeOverrides;
import dev.assay.plan.Plan;
import dev.assay.report.Breakdowns;
import dev.assay.report.Details;
import dev.assay.report.Figures;
import dev.assay.report.Printable;
import dev.assay.report.ResultJson;
import dev.assay.report.Style;
import dev.assay.report.Summary;
import dev.assay.store.Store;
import dev.assay.suite.AgentChoice;
import dev.assay.suite.Performer;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import dev.assay.value.Words;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code assay compare}: the conditions of one run, or two runs, in detail. */
@Command(
    description = "Compares the conditions of a run, or two runs, in detail.",
    footer = {"", "Example: assay compare 20260301 last --vary model"})
final class CompareCommand implements Callable<Integer> {
  private final Surroundings around;

  @Mixin RunName name = new RunName();

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "LATER-RUN",
      description = "A second run, of which the first is the baseline.")
  @Nullable String later;

  @Option(
      names = "--conditions",
      split = ",",
      paramLabel = "NAME",
      description = "The baseline and the candidate. With two runs, one name stands for both.")
  List<String> conditions = new ArrayList<>();

  @Option(
      names = "--vary",
      split = ",",
      paramLabel = "FACTOR",
      description =
          "What is meant to differ between two runs, such as model or inputs. Default:"
              + " prompt,skill.")
  List<Factor> vary = new ArrayList<>();

  @Option(
      names = "--explain",
      description =
          "Have a judge, blind to the conditions, say how each case's outputs differ. It affects no"
              + " score.")
  boolean explain;

  @Mixin JudgeOptions judge = new JudgeOptions();
  @Mixin CommonOptions options = new CommonOptions();

  CompareCommand(Surroundings around) {
    this.around = around;
  }

  @Override
  public Integer call() throws IOException {
    if (conditions.size() > 2
        || (later == null && !conditions.isEmpty() && Set.copyOf(conditions).size() != 2)) {
      throw new ProblemException(
          "--conditions takes two names: the baseline, then the candidate", null);
    }
    Store store = options.store(around);
    Ledger first = Ledger.read(store, name.in(store), Wiring.parsers(), null);
    around.terminal().report(first.damage());
    RunResult result =
        later == null
            ? within(first)
            : across(first, Ledger.read(store, store.find(later), Wiring.parsers(), null));
    around.terminal().report(result.errors());
    return Exit.of(result.standing());
  }

  private RunResult within(Ledger ledger) throws IOException {
    if (!vary.isEmpty() || ledger.plan().conditions().size() < 2) {
      throw new ProblemException(
          vary.isEmpty()
              ? "this run has one condition, so there is nothing to compare"
              : "--vary is for comparing two runs",
          "Name two runs: assay compare EARLIER LATER");
    }
    RunResult result =
        conditions.isEmpty()
            ? ledger.result()
            : ledger.resultOf(ledger.plan().between(conditions.getFirst(), conditions.getLast()));
    print(
        result,
        explain(ledger, ledger, result),
        () -> ResultJson.of(result, ledger.gradings(), _ -> true));
    return result;
  }

  private RunResult across(Ledger first, Ledger second) throws IOException {
    var declared = new HashSet<>(vary.isEmpty() ? Factor.GUIDANCE : vary);
    if (declared.contains(Factor.AGENT)) {
      declared.addAll(List.of(Factor.AGENT_VERSION, Factor.MODEL));
    }
    Across across =
        Across.of(
            first.result(),
            second.result(),
            conditions.isEmpty()
                ? null
                : new Across.Pair(conditions.getFirst(), conditions.getLast()),
            declared);
    print(
        across.result(),
        explain(first, second, across.result()),
        () -> ResultJson.of(across, second.gradings()));
    return across.result();
  }

  private List<Explanation> explain(Ledger first, Ledger second, RunResult result)
      throws IOException {
    if (!explain) {
      return List.of();
    }
    Store store = options.store(around);
    Plan plan = second.plan();
    Performer usual = second.grading().callableJudge();
    var problems = new Problems();
    try (var _ = store.run(plan.run()).lock();
        var session = new Session(around, store, SavedSuite.file(plan, store), Wiring::runner)) {
      Performer chosen =
          new JudgeOverrides(judge.agent, judge.model, false)
              .settle(
                  usual == null ? AgentChoice.OPEN : new AgentChoice(usual.agent(), usual.model()),
                  plan.conditions().getFirst().performer(),
                  session.models(),
                  problems);
      if (chosen == null) {
        throw new ProblemException(
            "--explain needs a judge, and this run has none", "Name one, as in --judge claude.");
      }
      session.roster().prepare(chosen, problems);
      session.recall(plan, false, problems);
      session.confine(plan.execution().sandbox(), plan.origin().secrets(), problems);
      problems.stopOnError();
      around
          .terminal()
          .tell(
              Printable.line(
                  "At most "
                      + Words.count(
                          result.comparisons().stream().mapToInt(Comparison::cases).sum(), "call")
                      + " to "
                      + chosen
                      + "; what is explained once is kept."));
      var all = new ArrayList<Explanation>();
      for (Comparison comparison : result.comparisons()) {
        all.addAll(new Explanations(first, second, session.bench(), chosen).of(comparison));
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
                          + one.call().outcome().describe(),
                      null));
      around.terminal().report(problems.all());
      around
          .terminal()
          .tell(
              "These explanations, which the run's own figures leave out: "
                  + Figures.cost(Spend.of(all.stream().map(Explanation::call)))
                  + ".");
      new Exhibits(store, around).refresh(second, second.result());
      return all;
    }
  }

  private void print(RunResult result, List<Explanation> explanations, Supplier<ObjectNode> json) {
    Style style = around.terminal().style();
    options.print(
        around,
        () -> ResultJson.explained(json.get(), explanations),
        () ->
            new Summary(result, style).verdict()
                + result.comparisons().stream()
                    .map(comparison -> new Breakdowns(comparison).text(style))
                    .collect(joining())
                + new Details(result, style).remarks(explanations));
  }
}
