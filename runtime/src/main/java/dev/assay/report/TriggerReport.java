package dev.assay.report;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.assay.compare.Collision;
import dev.assay.compare.RunResult;
import dev.assay.compare.TriggerRates;
import dev.assay.stats.Estimate;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How well the agent picks the skills. The intervals are over similar queries. */
public record TriggerReport(
    @Nullable Estimate recall,
    @Nullable Estimate falseTriggerRate,
    @JsonPropertyDescription("Null for several skills.") @Nullable Estimate precision,
    @JsonPropertyDescription("Each skill under test.") List<TriggerRates.OfSkill> skills,
    @JsonPropertyDescription(
            "The skills that are loaded for another's queries, the largest share first.")
        List<Collision> collisions,
    List<Query> queries,
    @JsonPropertyDescription("The queries and rates that are shown to be wrong.")
        List<String> failures) {
  /** One query. */
  public record Query(
      String id,
      String text,
      boolean shouldTrigger,
      @JsonPropertyDescription("The skills that claim it; any of them is right.")
          List<String> expected,
      @JsonPropertyDescription("The skills that it should not load.") List<String> unwanted,
      @JsonPropertyDescription(
              "The attempts that loaded an expected skill or, if there is none, an unwanted one.")
          int loaded,
      @JsonPropertyDescription("Those that show whether the skill was loaded.") int attempts,
      @JsonPropertyDescription("How often each other skill was loaded first.")
          Map<String, Long> rivals,
      @Nullable Double rate,
      @JsonPropertyDescription("False only if it is shown to be wrong.") @Nullable Boolean passed,
      @JsonPropertyDescription("Whether it is on the wrong side, and that may be chance.")
          boolean doubtful,
      @JsonPropertyDescription(
              "The attempts that asked it again; only passed and doubtful count them.")
          TriggerRates.@Nullable Again again) {}

  static TriggerReport of(RunResult result) {
    TriggerRates triggers = result.triggers();
    return new TriggerReport(
        triggers.rates().recall(),
        triggers.rates().falseTriggerRate(),
        triggers.rates().precision(),
        triggers.skills(),
        triggers.collisions(),
        triggers.queries().stream()
            .map(
                one ->
                    new Query(
                        one.id(),
                        one.text(),
                        one.shouldTrigger(),
                        one.expected(),
                        one.unwanted(),
                        one.loaded(),
                        one.attempts(),
                        one.rivals(),
                        one.rate(),
                        one.attempts() == 0 ? null : one.finding() != TriggerRates.Finding.WRONG,
                        one.finding() == TriggerRates.Finding.DOUBTFUL,
                        one.again()))
            .toList(),
        triggers.failures());
  }
}
