package dev.assay.render;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.compare.Projection;
import dev.assay.compare.RemainingCost;
import dev.assay.format.Records;
import dev.assay.plan.CostEstimate;
import dev.assay.plan.Forecast;
import dev.assay.plan.Plan;
import dev.assay.plan.Range;
import dev.assay.plan.Slot;
import dev.assay.report.Design;
import dev.assay.stats.Method;
import dev.assay.value.Durations;
import dev.assay.value.Json;
import dev.assay.value.Usd;
import dev.assay.value.Words;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a plan will do, and why. */
public record ForecastText(Forecast forecast) {
  public String text() {
    Plan plan = forecast.plan();
    var text =
        new StringBuilder(Headline.design(plan.origin().suite(), Design.of(plan))).append('\n');
    int generate = forecast.total(Forecast.Work::generate);
    int judge = forecast.total(Forecast.Work::judge);
    int prefer = forecast.total(Forecast.Work::prefer);
    forecast
        .notes()
        .forEach(note -> text.append("Note: ").append(Printable.line(note)).append(".\n"));
    if (generate + judge + forecast.total(Forecast.Work::probe) + forecast.followUps().total()
        == 0) {
      return text.append("Every attempt is there already, and graded, so nothing is spent.\n")
          .toString();
    }
    var table = new Table("lrrrrl");
    table.row("", "generate", "reuse", "probe", "judge", "why");
    forecast
        .work()
        .forEach(
            work ->
                table.row(
                    work.condition(),
                    Integer.toString(work.generate()),
                    Figures.ifAny(work.reuse()),
                    Figures.ifAny(work.probe()),
                    Figures.ifAny(work.judge()),
                    work.why().entrySet().stream()
                        .map(
                            why ->
                                why.getKey()
                                    + (work.why().size() > 1 ? " (" + why.getValue() + ")" : ""))
                        .collect(joining("; "))));
    return text.append(table.withoutBlankColumns())
        .append(plan.analysis().method() == Method.UNTIL_DECIDED ? "At most " : "")
        .append(Words.count(generate, "agent call"))
        .append(userCalls(forecast.total(Forecast.Work::userCalls), judge > 0))
        .append(judge == 0 ? "" : " and " + Words.count(judge, "judge call"))
        .append(
            prefer == 0
                ? ""
                : " (" + (prefer == judge ? "" : prefer + " ") + "to compare pairs in both orders)")
        .append(
            forecast.measuredCost() != null
                ? ", about " + forecast.cost() + " going by the last run.\n"
                : ".\n"
                    + new EstimateText(forecast.estimate())
                        .text("Estimated cost", plan.execution().budget().maxCost()))
        .append(worstCase())
        // A shard's own power would say nothing of the merged run's.
        .append(
            (plan.conditions().size() < 2
                    || plan.execution().shard() != null
                    || !forecast.hasScores())
                ? ""
                : power() + "\n")
        .toString();
  }

  /** The simulated user's place in a list of calls, which the judge's may follow. */
  static String userCalls(int most, boolean judged) {
    return most == 0
        ? ""
        : (judged ? ", " : " and ") + "up to " + Words.count(most, "simulated-user call");
  }

  /** The most that the results could call for besides. */
  private String worstCase() {
    Forecast.FollowUps more = forecast.followUps();
    if (more.total() == 0) {
      return "";
    }
    List<Map.Entry<Integer, String>> parts =
        Stream.of(
                Map.entry(
                    more.confirm(),
                    forecast.plan().onlyTriggers()
                        ? "to ask doubtful queries again"
                        : "to confirm suspected regressions"),
                Map.entry(more.anew(), "if the reused attempts are out of date"),
                Map.entry(more.forced(), "if the skill is never loaded"))
            .filter(part -> part.getKey() > 0)
            .toList();
    return "At worst "
        + Words.count(more.total(), "more attempt")
        + costOfFollowUps(
            forecast.plan().simulated() ? null : more.costUsd(), forecast.estimateOfFollowUps())
        + (parts.size() == 1
            ? ", " + parts.getFirst().getValue()
            : parts.stream()
                .map(part -> part.getKey() + " " + part.getValue())
                .collect(joining(", ", ": ", "")))
        + (more.confirm() > 0 && !forecast.plan().kind().finalTest()
            ? "; --no-confirm skips the confirming"
            : "")
        + (more.due() == 0 ? "" : ". At least " + more.due() + " will be made")
        + ".\n";
  }

  static String costOfFollowUps(@Nullable Usd measured, CostEstimate estimate) {
    Range usd = estimate.usd();
    if (measured != null) {
      return " (about " + measured + ")";
    }
    return usd == null || estimate.isEmpty()
        ? ""
        : " (estimated at " + EstimateText.dollars(usd) + ")";
  }

  /** What the rest of a run will take, going by the attempts that it has made. */
  public static String rest(Projection rest) {
    RemainingCost range = rest.range();
    String figures =
        Stream.of(
                rest.tokens() == null ? null : Figures.tokens(rest.tokens()) + " tokens",
                rest.cost() == null || range != null ? null : rest.cost().toString(),
                rest.time() == null ? null : Durations.describe(rest.time()))
            .filter(Objects::nonNull)
            .collect(joining(", "));
    String others = "the other " + Words.count(rest.remaining(), "attempt");
    if (range == null) {
      return "Going by those so far, " + others + " will take about " + figures + ".";
    }
    return "Going by "
        + Words.count(range.made(), "attempt")
        + " that cost "
        + range.paid()
        + ", "
        + others
        + " will cost about "
        + range.likely()
        + " ("
        + EstimateText.dollars(range.usd())
        + ")"
        + (range.partial() ? ", besides calls that report no cost" : "")
        + (figures.isEmpty() ? "" : ", and take about " + figures)
        + ".";
  }

  /** Says why more attempts are made than the plan has. */
  public static String followingUp(List<Slot> slots) {
    Slot.Stage stage = slots.getFirst().stage();
    String why =
        stage == null
            ? "The skill was never loaded, so both versions are run again with it forced"
            : switch (stage) {
              case CONFIRM -> "Testing what looks wrong on fresh attempts";
              case ANEW ->
                  slots.stream().allMatch(slot -> slot.repeat() == 1)
                      ? "Checking the reused attempts on one fresh round"
                      : "The reused attempts are out of date, so they are made anew";
            };
    return why + ": " + Words.count(slots.size(), "more attempt") + ".";
  }

  private String power() {
    Method method = forecast.plan().analysis().method();
    if (method != Method.FIXED) {
      Integer fixed = forecast.repeatsFor(0.3);
      return method == Method.TOPPED_UP
          ? "This adds to a result that has been seen, so it is topped up and gets a "
              + Figures.level(forecast.plan().analysis().level())
              + " interval; --fresh REASON avoids that."
          : "It stops once the verdict is clear."
              + (fixed == null
                  ? ""
                  : " To detect 30 points, allow a cap of " + 2 * fixed + " repeats.");
    }
    Double effect = forecast.detectable();
    Forecast.Pilot pilot = forecast.pilot();
    double aim = effect == null || effect > 0.3 ? 0.3 : forecast.plan().analysis().gate().margin();
    Integer repeats = effect != null && effect <= aim ? null : forecast.repeatsFor(aim);
    return (effect == null
            ? "This run is so small that it may miss a difference of any size"
            : "This run may miss a difference under "
                + Words.count(Math.round(effect * 100), "point"))
        + (pilot == null ? "." : ", going by the last run's scores.")
        + (repeats == null
            ? ""
            : " To find one of " + Math.round(aim * 100) + ", use --repeats " + repeats + ".")
        + (effect != null && pilot != null && pilot.headroom() != null && effect > pilot.headroom()
            ? " The baseline leaves only " + Math.round(pilot.headroom() * 100) + " points to gain."
            : "");
  }

  @Nullable Double detectable() {
    return forecast.plan().analysis().intervals() == Method.FIXED && forecast.hasScores()
        ? forecast.detectable()
        : null;
  }

  public ObjectNode json(boolean saved) {
    Plan plan = forecast.plan();
    ObjectNode json =
        Json.object()
            .put("format", 1)
            .put("run", saved ? plan.run().text() : null)
            .put("suite", plan.origin().suite())
            .put("status", "planned")
            .put("method", Words.of(plan.analysis().method()))
            .put("cases", plan.cases().size())
            .put("repeats", plan.execution().repeats())
            .put("planned", plan.slots().size())
            .put("generate", forecast.total(Forecast.Work::generate))
            .put("reuse", forecast.total(Forecast.Work::reuse))
            .put("probe", forecast.total(Forecast.Work::probe))
            .put("judge", forecast.total(Forecast.Work::judge))
            .put("prefer", forecast.total(Forecast.Work::prefer))
            .put("userCalls", forecast.total(Forecast.Work::userCalls))
            .<ObjectNode>set("costUsd", Records.tree(forecast.cost()))
            .put("detectable", detectable())
            .put("noise", forecast.noise());
    json.set("estimate", new EstimateText(forecast.estimate()).json());
    json.set("worstCase", Records.tree(forecast.followUps()));
    json.withObjectProperty("worstCase")
        .set("estimate", new EstimateText(forecast.estimateOfFollowUps()).json());
    json.set("conditions", Records.tree(forecast.work()));
    JsonLists.texts(json, "notes", forecast.notes());
    JsonLists.texts(json, "warnings", plan.warnings());
    return json;
  }
}
