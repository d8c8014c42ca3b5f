package dev.assay.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.compare.Across;
import dev.assay.compare.Comparison;
import dev.assay.compare.Diagnosis;
import dev.assay.compare.RunResult;
import dev.assay.compare.ScoredAttempt;
import dev.assay.compare.Spend;
import dev.assay.compare.Tally;
import dev.assay.format.Records;
import dev.assay.judgment.Explanation;
import dev.assay.plan.Grading;
import dev.assay.plan.Plan;
import dev.assay.plan.PlannedCondition;
import dev.assay.stats.Agreement;
import dev.assay.stats.Interval;
import dev.assay.value.Json;
import dev.assay.value.Problem;
import dev.assay.value.Usd;
import dev.assay.value.Words;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The JSON result of docs/commands.md. Keys are only ever added, and the unmeasured is null. */
public final class ResultJson {
  private ResultJson() {}

  /**
   * Builds the result.
   *
   * @param listed which attempts to list; the figures are always those of the whole run
   */
  public static ObjectNode of(
      RunResult result, List<Grading> gradings, Predicate<ScoredAttempt> listed) {
    Plan plan = result.plan();
    ObjectNode json = head(result);
    json.put("seed", plan.execution().seed()).put("grade", result.grading().number());
    add(
        json,
        "grades",
        gradings.stream()
            .map(
                grading ->
                    Json.object()
                        .put("number", grading.number())
                        .put("created", grading.created().toString())
                        .put("command", grading.command())));
    ObjectNode gate =
        json.putObject("gate")
            .put("policy", Words.of(plan.analysis().gate().policy()))
            .put("blocked", !result.gateReasons().isEmpty());
    texts(gate, "reasons", result.gateReasons());
    texts(json, "errors", result.errors().stream().map(Problem::message).toList());
    texts(json, "caveats", result.caveats());
    texts(json, "leftOut", result.leftOut());
    texts(json, "unconfined", result.unconfined());
    texts(json, "warnings", plan.warnings());
    json.putObject("spend")
        .<ObjectNode>set(
            "generation",
            spend(result.all().where(attempt -> attempt.slot().reuse() == null).generation()))
        .set("judging", spend(result.all().judging()));
    add(
        json,
        "conditions",
        plan.conditions().stream().map(condition -> condition(condition, result)));
    add(
        json,
        "comparisons",
        result.comparisons().stream()
            .map(
                comparison ->
                    comparison(comparison, plan.analysis())
                        .<ObjectNode>set(
                            "diagnosis",
                            Records.tree(
                                Diagnosis.of(comparison, result.comparisons()).orElse(null)))
                        .setAll(new Breakdowns(comparison).json())));
    json.set("agreement", agreement(result.all().agreement()));
    add(
        json,
        "rubricFeedback",
        result.all().rubricFeedback().entrySet().stream()
            .map(
                remarks ->
                    Json.object()
                        .put("case", remarks.getKey())
                        .set("remarks", Records.tree(remarks.getValue()))));
    json.set("stopped", Records.tree(result.stopping().orElse(null)));
    if (plan.onlyTriggers()) {
      json.set("triggers", new TriggerReport(result).json());
    }
    add(json, "attempts", result.all().attempts().stream().filter(listed).map(AttemptJson::of));
    return json;
  }

  public static ObjectNode of(Across across, List<Grading> gradings) {
    ObjectNode json =
        of(across.result(), gradings, _ -> true).set("runs", Records.tree(across.runs()));
    json.withArrayProperty("conditions")
        .forEach(
            condition ->
                ((ObjectNode) condition)
                    .set("run", Records.tree(across.runOf().get(condition.path("name").asText()))));
    return json;
  }

  /**
   * Several runs in the shape of one: the last, with the others' conditions, comparisons and
   * attempts before its own.
   */
  public static ObjectNode of(List<Exhibit> runs) {
    List<ObjectNode> all =
        runs.stream().map(run -> of(run.result(), run.gradings(), _ -> true)).toList();
    ObjectNode json = all.getLast();
    if (all.size() == 1) {
      return json;
    }
    for (String key : List.of("conditions", "comparisons", "attempts")) {
      List<ObjectNode> items =
          all.stream()
              .flatMap(
                  run ->
                      run.path(key)
                          .valueStream()
                          .map(item -> ((ObjectNode) item).<ObjectNode>set("run", run.get("run"))))
              .toList();
      add(json, key, items.stream());
    }
    List<RunResult> results = runs.stream().map(Exhibit::result).toList();
    texts(json, "runs", results.stream().map(run -> run.plan().run().text()).toList());
    texts(
        json,
        "errors",
        results.stream().flatMap(run -> run.errors().stream()).map(Problem::message).toList());
    List<String> reasons =
        results.stream()
            .flatMap(
                run -> run.gateReasons().stream().map(reason -> run.plan().run() + ": " + reason))
            .toList();
    texts(json.withObjectProperty("gate").put("blocked", !reasons.isEmpty()), "reasons", reasons);
    return json.put(
        "status",
        Words.of(
            results.stream()
                .map(RunResult::standing)
                .max(Comparator.naturalOrder())
                .orElseThrow()));
  }

  public static ObjectNode explained(ObjectNode json, List<Explanation> explanations) {
    add(json, "explanations", explanations.stream().map(ResultJson::explanation));
    return json;
  }

  static ObjectNode explanation(Explanation one) {
    return Json.object()
        .put("case", one.caseId())
        .put("a", one.shownFirst())
        .put("b", one.shownSecond())
        .put("text", one.text())
        .put("costUsd", dollars(one.call().usage().costUsd()));
  }

  static JsonNode agreement(Agreement counts) {
    return counts.total() == 0
        ? Records.tree(null)
        : ((ObjectNode) Records.tree(counts)).set("kappa", Records.tree(counts.kappa(0.05)));
  }

  /** The result of --against when the guidance is the same, and so no run was made. */
  public static ObjectNode unchanged(Plan plan) {
    ObjectNode json =
        Json.object()
            .put("format", 1)
            .putNull("run")
            .put("suite", plan.origin().suite())
            .put("status", "passed")
            .put("unchanged", true);
    json.putObject("gate")
        .put("policy", Words.of(plan.analysis().gate().policy()))
        .put("blocked", false)
        .putArray("reasons");
    Stream.of("conditions", "comparisons", "attempts").forEach(json::putArray);
    return json;
  }

  /** A run as one of a list. */
  static ObjectNode brief(RunResult result) {
    ObjectNode json = head(result);
    json.remove("format");
    add(
        json,
        "comparisons",
        result.comparisons().stream()
            .map(comparison -> comparison(comparison, result.plan().analysis())));
    return json.put("attempts", result.all().size()).put("passed", result.all().passed());
  }

  private static ObjectNode head(RunResult result) {
    Plan plan = result.plan();
    return Json.object()
        .put("format", 1)
        .put("run", plan.run().text())
        .put("suite", plan.origin().suite())
        .put("created", plan.created().toString())
        .put("simulated", plan.simulated())
        .put("imported", plan.imported())
        .put("status", Words.of(result.standing()))
        .put("planned", plan.slots().size())
        .put("shard", Objects.toString(plan.execution().shard(), null))
        .put("fresh", plan.execution().fresh());
  }

  private static ObjectNode condition(PlannedCondition condition, RunResult result) {
    Tally tally = result.all().under(condition.name());
    Spend spend = tally.generation();
    return Json.object()
        .put("name", condition.name())
        .put("agent", condition.performer().agent().kind())
        .put("model", condition.performer().model())
        .put("attempts", tally.size())
        .put("scored", tally.scored())
        .put("errored", tally.errored())
        .put("passed", tally.passed())
        .put("score", tally.score())
        .put("skillUsed", tally.skillUsed())
        .put(
            "unrun",
            Math.max(
                0,
                result.due().stream()
                        .filter(slot -> slot.condition().equals(condition.name()))
                        .count()
                    - tally.size()))
        .put("reused", tally.reused())
        .put("retries", tally.retries())
        .put("refusedCalls", tally.refusedCalls())
        .put("tokens", spend.tokens())
        .put("costUsd", dollars(spend.cost()))
        .put("costEstimated", spend.estimated())
        .put("unpricedCalls", spend.unpriced());
  }

  private static ObjectNode comparison(Comparison comparison, Plan.Analysis analysis) {
    double margin = analysis.gate().margin();
    Comparison.Measured measured =
        comparison.conclusion() instanceof Comparison.Measured found ? found : null;
    ObjectNode json =
        Json.object()
            .put("baseline", comparison.baseline())
            .put("candidate", comparison.candidate())
            .put("estimate", measured == null ? null : Double.valueOf(measured.estimate()))
            .put("method", Words.of(analysis.method()))
            .put("alpha", measured == null ? analysis.alpha() : measured.alpha())
            .put("margin", margin)
            .put("baselineReused", comparison.baselineReused())
            .put(
                "withheld",
                comparison.conclusion() instanceof Comparison.Withheld(String reason)
                    ? reason
                    : null)
            .put("gated", comparison.sides().gated())
            .put("cases", comparison.cases())
            .put("rounds", comparison.rounds());
    json.set(
        "theseCases",
        interval(measured == null ? null : measured.theseCases(), margin)
            .put("gate", measured == null ? null : Words.of(measured.forGate().safety(margin))));
    json.set("similarCases", interval(measured == null ? null : measured.similarCases(), margin));
    texts(json, "caveats", comparison.caveats());
    return json;
  }

  private static ObjectNode interval(@Nullable Interval interval, double margin) {
    if (interval == null) {
      return Json.object()
          .putNull("lower")
          .putNull("upper")
          .putNull("verdict")
          .putNull("withinMargin");
    }
    return Json.object()
        .put("lower", interval.lower())
        .put("upper", interval.upper())
        .put("verdict", Words.of(interval.effect(margin)))
        .put("withinMargin", interval.withinMargin(margin));
  }

  private static ObjectNode spend(Spend spend) {
    return Json.object()
        .put("calls", spend.calls())
        .put("tokens", spend.tokens())
        .put("costUsd", dollars(spend.cost()))
        .put("costEstimated", spend.estimated())
        .put("unpricedCalls", spend.unpriced())
        .put("durationMs", millis(spend.time()));
  }

  static @Nullable Double dollars(@Nullable Usd cost) {
    return cost == null ? null : cost.amount();
  }

  static @Nullable Long millis(@Nullable Duration duration) {
    return duration == null ? null : duration.toMillis();
  }

  static void add(ObjectNode json, String key, Stream<ObjectNode> items) {
    items.forEachOrdered(json.putArray(key)::add);
  }

  static void texts(ObjectNode json, String key, Collection<String> texts) {
    texts.forEach(json.putArray(key)::add);
  }
}
