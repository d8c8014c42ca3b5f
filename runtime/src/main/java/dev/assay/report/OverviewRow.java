package dev.assay.report;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.assay.compare.Regression;
import dev.assay.plan.RunSet;
import dev.assay.stats.Estimate;
import dev.assay.stats.Interval;
import dev.assay.value.RunId;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One skill or suite in the overview of a folder. */
public record OverviewRow(
    String name,
    @JsonPropertyDescription("Its folder or file, from where the run was started.") String path,
    @JsonPropertyDescription("Its result among the suites; null if it has none.")
        @Nullable RunId run,
    @JsonPropertyDescription("How it differs from the git ref.") RunSet.@Nullable Change change,
    Finding finding,
    @JsonPropertyDescription("The condition that the figures are of.") @Nullable String candidate,
    @Nullable String baseline,
    @JsonPropertyDescription("Null if nothing is compared, or there is no result.")
        @Nullable Gain gain,
    @JsonPropertyDescription("Only if nothing is compared: the attempts that passed.")
        @Nullable Count passed,
    @JsonPropertyDescription("The attempts that used the skill, of those that show it.")
        @Nullable Count used,
    @JsonPropertyDescription("The candidate's tokens for one attempt, minus the baseline's.")
        @Nullable Estimate addedTokens,
    @Nullable Spending spend,
    @JsonPropertyDescription("Whether it blocks the gate; null if its gate is deferred.")
        @Nullable Boolean blocks,
    @JsonPropertyDescription("Why it blocks, or has no result.") List<String> reasons,
    @JsonPropertyDescription("The criteria that are shown to have broken.")
        List<Regression> regressions,
    @JsonPropertyDescription("The suite's other gated candidates. None has a worse finding.")
        List<Other> otherCandidates) {

  /** What needs attention comes first, and then the lowest gain. */
  static final Comparator<OverviewRow> ORDER =
      Comparator.comparing((OverviewRow row) -> !row.blocksOnResult())
          .thenComparing(OverviewRow::finding)
          .thenComparingDouble(row -> row.gain == null ? 0 : row.gain.estimate)
          .thenComparing(OverviewRow::name);

  /** What is found of a skill or suite, in the order in which that needs attention. */
  public enum Finding {
    BROKE,
    HURTS,
    /** Nothing is compared. */
    SOME_ATTEMPTS_FAIL,
    /** It could not be read or planned. */
    BROKEN,
    /** It is unfinished, has errors, or has its verdict withheld. */
    NO_RESULT,
    NOT_FOUND,
    FAILS_EITHER_WAY,
    NOT_NEEDED,
    /** Nothing went wrong, but criteria were left unrun, as by --no-judge. */
    NOT_FULLY_GRADED,
    TOO_LITTLE_EVIDENCE,
    NO_CASES,
    NO_MEANINGFUL_DIFFERENCE,
    IMPROVED,
    EARNS_ITS_PLACE,
    /** Nothing is compared. */
    ALL_ATTEMPTS_PASS,
    REMOVED,
    UNCHANGED,
    IN_ANOTHER_SHARD
  }

  /** The candidate minus its baseline, from -1 to 1. */
  public record Gain(
      double estimate,
      double lower,
      double upper,
      @JsonPropertyDescription("One minus the level of the interval, after all corrections.")
          double alpha,
      @JsonPropertyDescription("The smallest difference that matters.") double margin,
      @JsonPropertyDescription("Whether it is the share of pairs won minus lost, and no score.")
          boolean byPreference) {
    public Interval interval() {
      return new Interval(lower, upper);
    }
  }

  /** Some of a condition's attempts. */
  public record Count(int attempts, int of) {}

  /** A candidate that the row's figures are not of. */
  public record Other(String candidate, Finding finding) {}

  /** Whether an error, or the lack of attempts, has left it without a result. */
  public boolean lacksResult() {
    return finding == Finding.BROKEN || finding == Finding.NO_RESULT;
  }

  /** Whether it blocks by what was measured, and not for the lack of that. */
  public boolean blocksOnResult() {
    return Boolean.TRUE.equals(blocks) && !lacksResult();
  }
}
