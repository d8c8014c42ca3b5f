package dev.assay.render;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.format.Records;
import dev.assay.plan.CostEstimate;
import dev.assay.plan.Forecast;
import dev.assay.plan.Plan;
import dev.assay.plan.Range;
import dev.assay.plan.RunSet;
import dev.assay.plan.SetForecast;
import dev.assay.stats.Method;
import dev.assay.value.Json;
import dev.assay.value.RunId;
import dev.assay.value.Usd;
import dev.assay.value.Words;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What a set of runs will do, with a line for each suite. */
public record SetForecastText(SetForecast forecast) {
  public String text() {
    RunSet set = forecast.set();
    var text = new StringBuilder(heading()).append('\n');
    if (!forecast.suites().isEmpty()) {
      text.append(table()).append(bill()).append(correction()).append(tooSmall());
    }
    leftOut(RunSet.State.NO_CASES, "No cases", text);
    leftOut(RunSet.State.BROKEN, "Broken, and not run", text);
    leftOut(RunSet.State.REMOVED, "Removed since " + set.against(), text);
    return text.toString();
  }

  private String heading() {
    RunSet set = forecast.set();
    long unchanged = in(RunSet.State.UNCHANGED).size();
    return Printable.line(
        Words.count(forecast.suites().size(), "suite")
            + " to run"
            + (set.shard() == null ? "" : " in shard " + set.shard())
            + (set.against() == null ? "" : " against " + set.against())
            + (unchanged == 0 ? "" : "; " + unchanged + " unchanged"));
  }

  private Table table() {
    Map<RunId, String> names = new HashMap<>();
    in(RunSet.State.PLANNED)
        .forEach(member -> names.put(requireNonNull(member.run()), member.name()));
    boolean sameAgents =
        forecast.suites().stream().map(SetForecastText::agents).distinct().count() == 1;
    var table = new Table("llrrrrrrrrr");
    table.row(
        "",
        "agent",
        "cases",
        "repeats",
        "generate",
        "reuse",
        "probe",
        "judge",
        "cost",
        "estimate",
        "detectable");
    for (Forecast suite : forecast.suites()) {
      Plan plan = suite.plan();
      Double effect = new ForecastText(suite).detectable();
      table.row(
          requireNonNull(names.get(plan.run())),
          sameAgents ? "" : agents(suite),
          Integer.toString(plan.cases().size()),
          Integer.toString(plan.execution().repeats()),
          Integer.toString(suite.total(Forecast.Work::generate)),
          Figures.ifAny(suite.total(Forecast.Work::reuse)),
          Figures.ifAny(suite.total(Forecast.Work::probe)),
          Figures.ifAny(suite.total(Forecast.Work::judge)),
          suite.measuredCost() == null ? Figures.NONE : String.valueOf(suite.cost()),
          estimateCell(suite),
          effect != null
              ? Words.count(Math.round(effect * 100), "point")
              : isTooSmall(suite) ? "too small" : Figures.NONE);
    }
    return table.withoutBlankColumns();
  }

  /** Blank where earlier runs show the cost. */
  private static String estimateCell(Forecast suite) {
    if (!needsEstimate(suite)) {
      return "";
    }
    Range usd = suite.estimate().usd();
    return usd == null ? "unknown" : EstimateText.dollars(usd);
  }

  private static boolean needsEstimate(Forecast suite) {
    return suite.measuredCost() == null && !suite.estimate().isEmpty();
  }

  /** The estimate of the suites whose cost no run shows, and the total with the others. */
  private String estimate() {
    List<Forecast> unmeasured =
        forecast.suites().stream().filter(SetForecastText::needsEstimate).toList();
    CostEstimate estimate = CostEstimate.sum(unmeasured.stream().map(Forecast::estimate));
    double measured =
        forecast.suites().stream()
            .flatMap(suite -> Stream.ofNullable(suite.measuredCost()))
            .mapToDouble(Usd::amount)
            .sum();
    Usd limit = forecast.set().budget().maxCost();
    if (unmeasured.isEmpty() || measured == 0) {
      return new EstimateText(estimate).text("Estimated cost", limit);
    }
    Range usd = estimate.usd();
    return new EstimateText(estimate)
            .text("Estimated cost of " + Words.count(unmeasured.size(), "suite"), limit)
        + "The others cost about "
        + new Usd(measured)
        + " going by their last runs"
        + (usd == null
            ? ""
            : ", which makes "
                + EstimateText.dollars(usd.plus(new Range(measured, measured)))
                + " in all")
        + ".\n";
  }

  private static String agents(Forecast suite) {
    return suite.plan().conditions().stream()
        .map(condition -> condition.performer().toString())
        .distinct()
        .collect(joining(", "));
  }

  private String bill() {
    int generate = forecast.total(Forecast.Work::generate);
    int judge = forecast.total(Forecast.Work::judge);
    Forecast.FollowUps more = forecast.followUps();
    if (generate + judge + forecast.total(Forecast.Work::probe) + more.total() == 0) {
      return "Every attempt is there already, and graded, so nothing is spent.\n";
    }
    boolean simulated = forecast.suites().stream().allMatch(suite -> suite.plan().simulated());
    List<String> agents =
        forecast.suites().stream().map(SetForecastText::agents).distinct().toList();
    Usd cost = forecast.cost();
    return Printable.line(
            Words.count(generate, "agent call")
                + (agents.size() == 1 ? " on " + agents.getFirst() : "")
                + ForecastText.userCalls(forecast.total(Forecast.Work::userCalls), judge > 0)
                + (judge == 0 ? "" : " and " + Words.count(judge, "judge call"))
                + ", "
                + forecast.set().parallel()
                + " at once"
                + (simulated || cost == null ? "" : ", about " + cost + " going by the last runs")
                + ".")
        + "\n"
        + estimate()
        + (more.total() == 0
            ? ""
            : "At worst "
                + Words.count(more.total(), "more attempt")
                + ForecastText.costOfFollowUps(
                    simulated ? null : more.costUsd(), forecast.estimateOfFollowUps())
                + ", if every suite calls for all its follow-ups.\n");
  }

  private String correction() {
    return forecast.suites().stream()
        .map(suite -> suite.plan().analysis())
        .filter(analysis -> analysis.among() != null)
        .findFirst()
        .map(
            analysis ->
                "The "
                    + analysis.among()
                    + " suites that compare share one error rate of "
                    + Words.percent(analysis.alpha())
                    + ", so each detects less than it would alone.\n")
        .orElse("");
  }

  private static boolean isTooSmall(Forecast suite) {
    Plan plan = suite.plan();
    return plan.conditions().size() > 1
        && plan.analysis().intervals() == Method.FIXED
        && suite.hasScores()
        && suite.detectable() == null;
  }

  private String tooSmall() {
    long small = forecast.suites().stream().filter(SetForecastText::isTooSmall).count();
    return small == 0
        ? ""
        : "In "
            + Words.count(small, "suite")
            + " even a large effect may not show. Add cases or --repeats, or run fewer at once.\n";
  }

  private void leftOut(RunSet.State state, String heading, StringBuilder text) {
    List<String> names = in(state).stream().map(RunSet.Member::name).toList();
    if (!names.isEmpty()) {
      text.append(Printable.line(heading + ": " + Words.some(names) + ".")).append('\n');
    }
  }

  private List<RunSet.Member> in(RunSet.State state) {
    return forecast.set().members().stream().filter(member -> member.state() == state).toList();
  }

  ObjectNode json(boolean saved) {
    RunSet set = forecast.set();
    ObjectNode json =
        Json.object()
            .put("format", 1)
            .put("run", saved ? set.id().text() : null)
            .put("status", "planned")
            .put(
                "planned",
                forecast.suites().stream().mapToInt(suite -> suite.plan().slots().size()).sum())
            .put("generate", forecast.total(Forecast.Work::generate))
            .put("reuse", forecast.total(Forecast.Work::reuse))
            .put("probe", forecast.total(Forecast.Work::probe))
            .put("judge", forecast.total(Forecast.Work::judge))
            .put("prefer", forecast.total(Forecast.Work::prefer))
            .put("userCalls", forecast.total(Forecast.Work::userCalls));
    json.set("costUsd", Records.tree(forecast.cost()));
    json.set("estimate", new EstimateText(forecast.estimate()).json());
    json.set("worstCase", Records.tree(forecast.followUps()));
    json.withObjectProperty("worstCase")
        .set("estimate", new EstimateText(forecast.estimateOfFollowUps()).json());
    JsonLists.add(
        json,
        "overview",
        set.members().stream()
            .map(member -> (ObjectNode) Records.tree(member))
            .map(member -> saved ? member : member.putNull("run")));
    JsonLists.add(
        json,
        "suites",
        forecast.suites().stream().map(suite -> new ForecastText(suite).json(saved)));
    return json;
  }
}
