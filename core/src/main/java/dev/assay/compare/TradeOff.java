package dev.assay.compare;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.assay.plan.Plan;
import dev.assay.plan.PlannedCondition;
import dev.assay.plan.Treatment;
import dev.assay.stats.Effect;
import dev.assay.stats.Interval;
import dev.assay.suite.Condition;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** With several models: the cheapest against the best of the others, under the same guidance. */
public record TradeOff(
    @JsonPropertyDescription("The condition that costs least, or else uses the fewest tokens.")
        String baseline,
    @JsonPropertyDescription("The best of the others.") String candidate,
    double estimate,
    @JsonPropertyDescription("Divided among all the pairs from which this one was picked.")
        double alpha,
    Interval interval,
    Effect verdict,
    @JsonPropertyDescription("Null if the agents report neither cost nor tokens.")
        Breakdown.@Nullable Use use) {

  public static Optional<TradeOff> of(RunResult result) {
    Plan plan = result.plan();
    List<String> names = rivals(plan);
    if (names.size() < 2 || !result.shortfalls().isEmpty()) {
      return Optional.empty();
    }
    Tally all = result.all();
    Optional<Resource> resource =
        Stream.of(Resource.COST_USD, Resource.TOKENS)
            .filter(one -> names.stream().allMatch(name -> all.under(name).mean(one::of) != null))
            .findFirst();
    Comparator<String> byScore =
        Comparator.comparingDouble(name -> requireNonNullElse(all.under(name).score(), 0.0));
    String cheapest =
        names.stream()
            .min(
                resource
                    .map(
                        one ->
                            Comparator.<String>comparingDouble(
                                name -> requireNonNull(all.under(name).mean(one::of))))
                    .orElse(byScore))
            .orElseThrow();
    String best = names.stream().filter(name -> !name.equals(cheapest)).max(byScore).orElseThrow();
    Comparison pair =
        ComparisonBuilder.of(plan.between(cheapest, best), result.grading(), all).getFirst();
    double alpha = plan.analysis().level() / (names.size() * (names.size() - 1) / 2.0);
    return pair.measured()
        .filter(_ -> pair.withheld().isEmpty())
        .map(
            measured -> {
              Interval interval = new PairMeasure(pair.sides(), true).theseCases(alpha);
              return new TradeOff(
                  cheapest,
                  best,
                  measured.estimate(),
                  alpha,
                  interval,
                  interval.effect(plan.analysis().gate().margin()),
                  new Breakdown(pair.sides())
                      .uses().stream()
                          .filter(use -> resource.equals(Optional.of(use.resource())))
                          .findFirst()
                          .orElse(null));
            });
  }

  /** One condition for each agent and model that has the guidance of the last, sorted by name. */
  private static List<String> rivals(Plan plan) {
    List<PlannedCondition> tested =
        plan.conditions().stream()
            .filter(
                one ->
                    one.role() == Condition.Role.TESTED && !plan.reserve().forced().contains(one))
            .toList();
    if (tested.isEmpty()) {
      return List.of();
    }
    PlannedCondition last = tested.getLast();
    return Stream.concat(
            Stream.of(last),
            tested.stream()
                .filter(one -> !one.performer().equals(last.performer()))
                .filter(one -> haveSameGuidance(plan, one, last)))
        .map(PlannedCondition::name)
        .sorted()
        .toList();
  }

  private static boolean haveSameGuidance(Plan plan, PlannedCondition one, PlannedCondition other) {
    return plan.cases().values().stream()
        .allMatch(
            planned -> {
              Treatment first = planned.treatment(one.name());
              Treatment second = planned.treatment(other.name());
              return first.hasGuidanceOf(second)
                  && first.companions().equals(second.companions())
                  && first.delivery() == second.delivery();
            });
  }
}
