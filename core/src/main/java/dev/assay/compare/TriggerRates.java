package dev.assay.compare;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.assay.plan.Plan;
import dev.assay.stats.Rates;
import dev.assay.suite.Query;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Whether the agent picks the skill when it should, and only then. */
public record TriggerRates(List<OfQuery> queries, Rates.Triggering rates) {
  /**
   * One query.
   *
   * @param attempts those that show whether the skill was loaded, which no error does
   * @param rivals how often each other skill was loaded first
   */
  public record OfQuery(
      String id,
      String text,
      boolean shouldTrigger,
      int loaded,
      int attempts,
      Map<String, Long> rivals) {
    public @Nullable Double rate() {
      return attempts == 0 ? null : (double) loaded / attempts;
    }

    /** A query counts as triggering if at least half of its attempts do. */
    public boolean wrong() {
      return attempts > 0 && (loaded * 2 >= attempts) != shouldTrigger;
    }
  }

  public static TriggerRates of(Plan plan, Tally all) {
    Map<String, Tally> byCase = all.byCase();
    List<OfQuery> queries =
        plan.cases().values().stream()
            .map(
                planned -> {
                  Tally tally = byCase.getOrDefault(planned.id(), new Tally(List.of()));
                  return new OfQuery(
                      planned.id(),
                      planned.task().text(),
                      Query.shouldTrigger(plan.grading().of(planned.id())),
                      requireNonNullElse(tally.skillUsed(), 0),
                      tally.skillSeen(),
                      tally.attempts().stream()
                          .flatMap(attempt -> attempt.skillsLoaded().stream().limit(1))
                          .filter(name -> !planned.testedSkills().contains(name))
                          .collect(groupingBy(name -> name, TreeMap::new, counting())));
                })
            .toList();
    return new TriggerRates(
        queries,
        Rates.triggering(rates(queries, true), rates(queries, false), plan.analysis().alpha()));
  }

  private static List<Double> rates(List<OfQuery> queries, boolean should) {
    return queries.stream()
        .filter(query -> query.shouldTrigger == should)
        .flatMap(query -> Stream.ofNullable(query.rate()))
        .toList();
  }
}
