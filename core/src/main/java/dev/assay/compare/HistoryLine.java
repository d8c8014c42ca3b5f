package dev.assay.compare;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.assay.judgment.Ruling;
import dev.assay.plan.Plan;
import dev.assay.plan.Prefer;
import dev.assay.plan.Revision;
import dev.assay.stats.PairOutcome;
import dev.assay.stats.Passes;
import dev.assay.suite.User;
import dev.assay.value.Digest;
import dev.assay.value.Fingerprint;
import dev.assay.value.RunId;
import dev.assay.value.Stored;
import dev.assay.value.Verdict;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One line of a suite's history. Rates and scores run from 0 to 1.
 *
 * @param suiteDigest changes with the tasks, fixtures, criteria and judge
 */
@Stored("HistoryLine")
public record HistoryLine(
    RunId run,
    Instant created,
    String suite,
    Digest suiteDigest,
    @Nullable Revision revision,
    boolean simulated,
    List<OfCondition> conditions) {
  /** One condition, with its figures over all cases and for each. */
  @Stored("OfCondition")
  public record OfCondition(
      String name,
      String agent,
      @Nullable String model,
      Means all,
      Map<String, Means> cases,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Preferred preference) {

    public OfCondition {
      requireNonNull(name);
      requireNonNull(agent);
      requireNonNull(all);
    }
  }

  /** A condition's share of wins minus its share of losses against its baseline. */
  @Stored("Preferred")
  public record Preferred(
      int wins, int losses, int ties, double estimate, double lower, double upper) {

    private static @Nullable Preferred of(String condition, RunResult result) {
      for (Comparison comparison : result.comparisons()) {
        Preference preference = comparison.preference();
        Preference.Figures figures = preference == null ? null : preference.figures();
        if (preference != null && figures != null && comparison.candidate().equals(condition)) {
          return new Preferred(
              preference.count(PairOutcome.WIN),
              preference.count(PairOutcome.LOSS),
              preference.count(PairOutcome.TIE),
              figures.estimate(),
              figures.interval().lower(),
              figures.interval().upper());
        }
      }
      return null;
    }
  }

  /** Means for one attempt, and null where nothing was measured. */
  @Stored("Means")
  public record Means(
      int attempts,
      @Nullable Double score,
      @Nullable Double passRate,
      @Nullable Double judgeScore,
      @Nullable Long tokens,
      @Nullable Long durationMs) {
    static Means of(Tally tally) {
      Passes passes = tally.passes();
      return new Means(
          tally.size(),
          rounded(tally.score()),
          passes.graded() == 0 ? null : rounded((double) passes.passed() / passes.graded()),
          rounded(tally.mean(Means::judged)),
          whole(tally.mean(Resource.TOKENS::of)),
          whole(tally.mean(Resource.DURATION_MS::of)));
    }

    /** A scored item counts with its score, and any other as 1 or 0. */
    private static @Nullable Double judged(ScoredAttempt attempt) {
      OptionalDouble mean =
          attempt.rubric().stream()
              .flatMap(item -> Stream.ofNullable(item.ruling()))
              .filter(Ruling::hasVerdict)
              .mapToDouble(
                  ruling ->
                      ruling.score() != null
                          ? ruling.score() / 100.0
                          : ruling.verdict() instanceof Verdict.Passed ? 1 : 0)
              .average();
      return mean.isPresent() ? mean.getAsDouble() : null;
    }

    private static @Nullable Double rounded(@Nullable Double value) {
      return value == null ? null : Math.round(value * 1e4) / 1e4;
    }

    private static @Nullable Long whole(@Nullable Double value) {
      return value == null ? null : Math.round(value);
    }
  }

  public HistoryLine {
    conditions = List.copyOf(conditions);
    requireNonNull(run);
    requireNonNull(created);
    requireNonNull(suiteDigest);
  }

  /** Changes with the tasks, fixtures, criteria and judge. */
  public static Digest suiteDigest(RunResult result) {
    Plan plan = result.plan();
    var cases = new TreeMap<String, Digest>();
    plan.cases()
        .forEach(
            (id, planned) ->
                cases.put(
                    id,
                    Fingerprint.of(
                        "case",
                        planned.task().mapUser(User::withoutSite),
                        planned.fixture(),
                        result.grading().of(id).digest())));
    Digest suite =
        Fingerprint.of("suite", cases, result.grading().judge(), plan.analysis().scoring());
    Prefer prefer = result.grading().prefer();
    return prefer == null ? suite : Fingerprint.of("prefer", suite, prefer.question());
  }

  public static HistoryLine of(RunResult result) {
    Plan plan = result.plan();
    return new HistoryLine(
        plan.run(),
        plan.created(),
        plan.origin().suite(),
        suiteDigest(result),
        plan.origin().revision(),
        plan.simulated(),
        plan.conditions().stream()
            .map(
                condition -> {
                  Tally tally = result.all().under(condition.name());
                  var byCase = new LinkedHashMap<String, Means>();
                  tally.byCase().forEach((id, ofCase) -> byCase.put(id, Means.of(ofCase)));
                  Set<String> served = Comparability.counts(tally, Comparability::models).keySet();
                  return new OfCondition(
                      condition.name(),
                      condition.performer().agent().kind(),
                      served.isEmpty() ? condition.performer().model() : String.join(", ", served),
                      Means.of(tally),
                      byCase,
                      Preferred.of(condition.name(), result));
                })
            .toList());
  }

  /** What makes this entry's figures unlike those of the one before. */
  public List<String> changesSince(HistoryLine earlier) {
    Function<HistoryLine, Set<String>> models =
        entry ->
            entry.conditions.stream()
                .map(condition -> condition.agent + " " + condition.model)
                .collect(toSet());
    return Stream.concat(
            Stream.of("suite").filter(_ -> !suiteDigest.equals(earlier.suiteDigest)),
            Stream.of("model").filter(_ -> !models.apply(this).equals(models.apply(earlier))))
        .toList();
  }
}
