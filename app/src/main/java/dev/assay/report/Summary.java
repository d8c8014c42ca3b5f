package dev.assay.report;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.assay.attempt.Outcome;
import dev.assay.check.Effort;
import dev.assay.compare.Breakdown;
import dev.assay.compare.Comparison;
import dev.assay.compare.Resource;
import dev.assay.compare.RunResult;
import dev.assay.compare.ScoredAttempt;
import dev.assay.compare.Spend;
import dev.assay.compare.Tally;
import dev.assay.plan.Plan;
import dev.assay.plan.PlannedCondition;
import dev.assay.stats.Agreement;
import dev.assay.stats.CaseFlag;
import dev.assay.stats.Safety;
import dev.assay.suite.Condition;
import dev.assay.suite.Gate;
import dev.assay.value.Durations;
import dev.assay.value.Usd;
import dev.assay.value.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A whole run, for the terminal. */
public final class Summary {
  private static final int MOST_CASES = 40;
  private static final int MOST_MARKS = 10;

  private final RunResult result;
  private final Plan plan;
  private final Style style;
  private final int rounds;

  public Summary(RunResult result, Style style) {
    this.result = result;
    this.style = style;
    plan = result.plan();
    rounds =
        result.all().attempts().stream()
            .mapToInt(attempt -> attempt.slot().repeat())
            .max()
            .orElse(1);
  }

  /**
   * Lays out the result.
   *
   * @param storeOption what a suggested command needs in order to find this store
   */
  public String render(String storeOption) {
    var text = new StringBuilder(verdict());
    if (result.all().size() == 0) {
      return text.toString();
    }
    text.append(spent()).append(sampling());
    int remarks = result.all().rubricFeedback().size();
    if (remarks > 0) {
      text.append("The judge finds the rubric weak in ")
          .append(Words.count(remarks, "case"))
          .append("; the report has its remarks.\n");
    }
    String worst = byConcern().getFirst().getKey();
    return text.append("Run: ")
        .append(plan.run())
        .append(result.grading().number() > 1 ? ", grade " + result.grading().number() : "")
        .append("    Next: assay show ")
        .append(plan.run())
        .append(' ')
        .append(Printable.argument(worst))
        .append(storeOption)
        .append('\n')
        .toString();
  }

  /** The verdict and what it rests on, without what concerns only the making of the run. */
  public String verdict() {
    var text = new StringBuilder(Headline.of(result, style));
    if (result.all().size() == 0) {
      return text.toString();
    }
    text.append('\n')
        .append(
            plan.onlyTriggers()
                ? new TriggerReport(result).text()
                : conditions() + "\n" + cases() + "\n");
    result
        .leftOut()
        .forEach(note -> text.append("Left out: ").append(Printable.line(note)).append('\n'));
    if (!result.unconfined().isEmpty()) {
      text.append("Unconfined: ")
          .append(String.join(" and ", result.unconfined()))
          .append(" ran in a temporary folder, which is no sandbox.\n");
    }
    Agreement agreement = result.all().agreement();
    if (agreement.total() > 0) {
      text.append("Judge and adjudications: ").append(Figures.agreement(agreement)).append(".\n");
    }
    return text.append(gate()).toString();
  }

  private String sampling() {
    List<String> sources =
        plan.slots().stream()
            .flatMap(slot -> Stream.ofNullable(slot.reuse()))
            .map(reuse -> reuse.run().text())
            .distinct()
            .sorted()
            .toList();
    return sources.isEmpty()
        ? ""
        : "Reused: "
            + result.all().reused()
            + " of "
            + Words.count(result.all().size(), "attempt")
            + ", from "
            + Words.some(sources)
            + ".\n";
  }

  Table conditions() {
    var table = new Table("lrrrrrrrrrrrr");
    table.row(
        "",
        "score",
        "passed",
        "no score",
        "reused",
        "retries",
        "skill used",
        "refused calls",
        "mean tool calls",
        "recovered",
        "mean tokens",
        "mean cost",
        "mean time");
    for (PlannedCondition condition : plan.conditions()) {
      Tally tally = result.all().under(condition.name());
      boolean hasSkill =
          tally.count(attempt -> attempt.attempt().provenance().treatment().offersSkill()) > 0;
      Integer used = tally.skillUsed();
      Double cost = tally.mean(Resource.COST_USD::of);
      Double millis = plan.simulated() ? null : tally.mean(Resource.DURATION_MS::of);
      table.row(
          condition.name(),
          Figures.percent(tally.score()),
          tally.scored() == 0 ? Figures.NONE : tally.passed() + "/" + tally.size(),
          Figures.ifAny(tally.size() - tally.scored()),
          Figures.ifAny(tally.reused()),
          Figures.ifAny(tally.retries()),
          used == null
              ? (hasSkill && tally.usable() > 0 ? "unknown" : Figures.NONE)
              : (hasSkill || used > 0) ? used + "/" + tally.skillSeen() : Figures.NONE,
          Figures.ifAny(requireNonNullElse(tally.refusedCalls(), 0)),
          plan.simulated() ? "" : toolCalls(tally),
          recoveries(tally),
          Figures.tokens(tally.mean(attempt -> attempt.attempt().call().usage().tokens())),
          cost == null ? Figures.NONE : (tally.generation().estimated() ? "~" : "") + new Usd(cost),
          millis == null
              ? Figures.NONE
              : Durations.describe(Duration.ofMillis(Math.round(millis))));
    }
    return table.withoutBlankColumns();
  }

  private static String toolCalls(Tally tally) {
    Double mean =
        tally.mean(
            attempt -> Optional.ofNullable(attempt.effort()).map(Effort::toolCalls).orElse(null));
    return mean == null ? Figures.NONE : String.format(Locale.ROOT, "%.1f", mean);
  }

  private static String recoveries(Tally tally) {
    List<Effort> efforts =
        tally.attempts().stream()
            .flatMap(attempt -> Optional.ofNullable(attempt.effort()).stream())
            .toList();
    int attempted = efforts.stream().mapToInt(Effort::recoveriesAttempted).sum();
    return attempted == 0
        ? ""
        : efforts.stream().mapToInt(Effort::recoveriesVerified).sum() + "/" + attempted;
  }

  /** The worst flag that any candidate in the gate has on each case. */
  private Map<String, CaseFlag.Flag> flags() {
    var flags = new HashMap<String, CaseFlag.Flag>();
    result.comparisons().stream()
        .filter(comparison -> comparison.sides().gated() && comparison.effect().isPresent())
        .flatMap(comparison -> new Breakdown(comparison.sides()).cases().stream())
        .filter(one -> one.flag().flag() != CaseFlag.Flag.NONE)
        .forEach(
            one -> flags.merge(one.id(), one.flag().flag(), (a, b) -> a.compareTo(b) < 0 ? a : b));
    return flags;
  }

  /** The condition whose failures the reader wants to know of. */
  private String candidate() {
    return plan.conditions().reversed().stream()
        .filter(condition -> condition.role() == Condition.Role.TESTED)
        .findFirst()
        .orElse(plan.conditions().getLast())
        .name();
  }

  private String cases() {
    Map<String, Tally> byCase = result.all().byCase();
    Set<String> shown =
        byConcern().stream().limit(MOST_CASES).map(Map.Entry::getKey).collect(toSet());
    Map<String, CaseFlag.Flag> flags = flags();
    var table = new Table("");
    table.row(
        Stream.concat(Stream.of("case"), plan.conditions().stream().map(PlannedCondition::name))
            .toList());
    byCase.forEach(
        (id, tally) -> {
          if (shown.contains(id)) {
            var row = new ArrayList<>(List.of(Words.excerpt(id, 40)));
            plan.conditions().forEach(condition -> row.add(cell(tally.under(condition.name()))));
            row.add((flags.containsKey(id) ? Words.of(flags.get(id)) + ": " : "") + remark(tally));
            table.row(row);
          }
        });
    String legend =
        "  ● passed  ○ failed"
            + (result.all().count(attempt -> mark(attempt) == '!') > 0 ? "  ! no score" : "")
            + (result.all().count(attempt -> mark(attempt) == '·') > 0
                ? "  · not fully graded"
                : "");
    return table
        + (byCase.size() > shown.size()
            ? "  … and "
                + (byCase.size() - shown.size())
                + " more that did no worse; --format json has them all\n"
            : "")
        + style.dim(legend)
        + "\n";
  }

  private String cell(Tally tally) {
    int repeats = rounds;
    String marks =
        repeats > MOST_MARKS
            ? tally.passed() + "/" + tally.size()
            : tally.attempts().stream()
                .map(attempt -> String.valueOf(mark(attempt)))
                .collect(joining());
    return String.format(
        Locale.ROOT,
        "%-"
            + (repeats > MOST_MARKS ? Integer.toString(repeats).length() * 2 + 1 : repeats)
            + "s %4s",
        marks,
        Figures.percent(tally.score()));
  }

  private static char mark(ScoredAttempt attempt) {
    if (attempt.score().lost() || !attempt.outcome().usable()) {
      return '!';
    }
    Boolean passed = attempt.score().passed();
    return passed == null ? '·' : passed ? '●' : '○';
  }

  /** The commonest reason for which the last condition's attempts fell short. */
  private String remark(Tally ofCase) {
    Tally last = ofCase.under(candidate());
    return last.attempts().stream()
        .flatMap(Summary::shortcomings)
        .collect(groupingBy(reason -> reason, LinkedHashMap::new, counting()))
        .entrySet()
        .stream()
        .max(Map.Entry.comparingByValue())
        .map(
            reason ->
                reason.getKey()
                    + (last.size() > 1
                        ? " (" + reason.getValue() + " of " + last.size() + ")"
                        : ""))
        .orElse("");
  }

  /** Why an attempt did not pass, with the evidence. */
  static Stream<String> reasons(ScoredAttempt attempt) {
    return !attempt.outcome().equals(Outcome.Completed.NORMALLY)
        ? Stream.of(attempt.outcome().describe())
        : attempt.empty()
            ? Stream.of("gave no answer")
            : attempt
                .items()
                .filter(item -> item.matters() && (item.unmet() || item.lost()))
                .map(
                    item ->
                        item.label()
                            + " ("
                            + item.verdict().status()
                            + "): "
                            + item.verdict().detail());
  }

  private static Stream<String> shortcomings(ScoredAttempt attempt) {
    if (!attempt.outcome().equals(Outcome.Completed.NORMALLY)) {
      return Stream.of(
          attempt.outcome() instanceof Outcome.Errored ? "errored" : attempt.outcome().describe());
    }
    if (attempt.empty()) {
      return Stream.of("gave no answer");
    }
    return attempt
        .items()
        .filter(item -> item.failed() && item.matters())
        .map(
            item ->
                "failed "
                    + (item.ruling() == null
                        ? Words.excerpt(item.label(), 40)
                        : '"' + Words.excerpt(item.label(), 40) + '"'));
  }

  /** The cases, with those that lost a score or did worst first. */
  private List<Map.Entry<String, Tally>> byConcern() {
    String first = plan.conditions().getFirst().name();
    String last = candidate();
    var concern = new HashMap<String, Double>();
    Map<String, Tally> byCase = result.all().byCase();
    byCase.forEach(
        (id, tally) -> {
          double after = requireNonNullElse(tally.under(last).score(), 1.0);
          double drop = Math.max(0, requireNonNullElse(tally.under(first).score(), 0.0) - after);
          concern.put(
              id, tally.count(attempt -> mark(attempt) == '!') > 0 ? -100 : after - 10 * drop);
        });
    return byCase.entrySet().stream()
        .sorted(Comparator.comparingDouble(entry -> concern.getOrDefault(entry.getKey(), 0.0)))
        .toList();
  }

  String gate() {
    Gate gate = plan.analysis().gate();
    if (result.comparisons().isEmpty() && !gate.declared()) {
      return "";
    }
    String name = "Gate " + Words.of(gate.policy()) + ": ";
    if (plan.execution().shard() != null) {
      return name + "left to `assay merge`.\n";
    }
    if (!result.gateReasons().isEmpty()) {
      return name
          + style.bad("blocked")
          + ", since "
          + Printable.line(String.join("; ", result.gateReasons()))
          + ".\n";
    }
    String margin = Figures.points(gate.margin(), 0).replace("+", "") + " points";
    boolean proven =
        result.comparisons().stream()
            .filter(comparison -> comparison.sides().gated())
            .allMatch(
                comparison ->
                    comparison.conclusion() instanceof Comparison.Measured measured
                        && measured.forGate().safety(gate.margin()) == Safety.PASS);
    if (result.comparisons().stream().noneMatch(comparison -> comparison.sides().gated())) {
      return name + "not blocked.\n";
    }
    return name
        + (proven
            ? "pass; harm of " + margin + " or more is ruled out.\n"
            : "undecided, so not blocked; harm is neither shown nor ruled out.\n");
  }

  String spent() {
    Spend generation = result.all().where(attempt -> attempt.slot().reuse() == null).generation();
    Spend judging = result.all().judging();
    if (generation.cost() == null && generation.tokens() == null && judging.calls() == 0) {
      return "";
    }
    return "Spent: "
        + (generation.calls() == 0 ? "no agent call" : spent(generation, "agent call"))
        + (judging.calls() == 0 ? "" : "; " + spent(judging, "judge call"))
        + ".\n";
  }

  private static String spent(Spend spend, String noun) {
    return Words.count(spend.calls(), noun)
        + " ("
        + Figures.cost(spend)
        + (spend.tokens() == null ? "" : ", " + Figures.tokens(spend.tokens()) + " tokens")
        + ")";
  }
}
