package dev.assay.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.assay.compare.RunResult;
import dev.assay.plan.RunSet;
import dev.assay.value.Problem;
import dev.assay.value.RunId;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The result of several suites that were run together. */
public record SetReport(
    @JsonPropertyDescription("The version of these keys.") int format,
    @JsonPropertyDescription("Null if nothing was stored, since no guidance has changed.")
        @Nullable RunId run,
    Instant created,
    @JsonPropertyDescription("As the exit code.") RunResult.Status status,
    @JsonPropertyDescription("The git ref whose guidance is the baseline.")
        @Nullable String against,
    @JsonPropertyDescription("Such as 1/3, if this is only a shard.") @Nullable String shard,
    Spending spend,
    @JsonPropertyDescription("What stopped the command, and what is wrong with each suite.")
        List<Problem> problems,
    List<RunSet.Member> overview,
    @JsonPropertyDescription("The result of each suite that has a run.") List<RunReport> suites,
    @JsonPropertyDescription("The HTML page that this command wrote.")
        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable String page)
    implements Result {

  /**
   * Sums up a set.
   *
   * @param suites the result of each of the set's runs
   * @param stop what ended the command early
   */
  public static SetReport of(
      RunSet set, List<RunReport> suites, List<Problem> stop, @Nullable String page) {
    List<Problem> problems = SuiteProblems.of(set, suites, stop);
    return new SetReport(
        1,
        set.unchanged() ? null : set.id(),
        set.created(),
        problems.stream().anyMatch(Problem::isError) || any(suites, RunResult.Status.NO_RESULT)
            ? RunResult.Status.NO_RESULT
            : set.shard() == null && any(suites, RunResult.Status.FAILED)
                ? RunResult.Status.FAILED
                : RunResult.Status.PASSED,
        set.against(),
        Objects.toString(set.shard(), null),
        suites.stream().map(RunReport::spend).reduce(Spending.NOTHING, Spending::plus),
        problems,
        set.members(),
        suites,
        page);
  }

  private static boolean any(List<RunReport> suites, RunResult.Status status) {
    return suites.stream().anyMatch(suite -> suite.status() == status);
  }
}
