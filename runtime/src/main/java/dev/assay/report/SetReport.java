package dev.assay.report;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.assay.compare.RunResult;
import dev.assay.plan.RunSet;
import dev.assay.value.Problem;
import dev.assay.value.RunId;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The result of several suites that were run together. docs/overview.schema.json is generated from
 * this record and those that it holds.
 */
public record SetReport(
    @JsonPropertyDescription("The version of these keys.") int format,
    @JsonPropertyDescription("Null if nothing was stored, since no guidance has changed.")
        @Nullable RunId run,
    Instant created,
    @JsonPropertyDescription("As the exit code.") RunResult.Status status,
    @JsonPropertyDescription("Whether the scripted agent is any suite's agent or judge.")
        boolean simulated,
    @JsonPropertyDescription("The git ref whose guidance is the baseline.")
        @Nullable String against,
    @JsonPropertyDescription("Such as 1/3, if this is only a shard.") @Nullable String shard,
    @JsonPropertyDescription("How many suites share the error rate; 1 if it is not shared.")
        int among,
    Gate gate,
    Spending spend,
    @JsonPropertyDescription("What stopped the command, and what is wrong with each suite.")
        List<Problem> problems,
    @JsonPropertyDescription("Each skill or suite once, with what needs attention first.")
        List<OverviewRow> overview,
    @JsonPropertyDescription("The result of each suite that has a run.") List<RunReport> suites,
    @JsonPropertyDescription("The HTML page that this command wrote.")
        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable String page)
    implements Result {

  /** What the suites' gates say together. A suite without a result never passes. */
  public record Gate(
      @JsonPropertyDescription("Null if it is left to a merge or to a judge.")
          @Nullable Boolean blocked,
      @JsonPropertyDescription("Why it blocks or is deferred, after the name of each skill.")
          List<String> reasons) {
    private static Gate of(RunSet set, List<OverviewRow> rows) {
      if (set.shard() != null) {
        return new Gate(null, List.of("a shard decides nothing until it is merged"));
      }
      List<OverviewRow> blocking =
          rows.stream().filter(row -> Boolean.TRUE.equals(row.blocks())).toList();
      if (!blocking.isEmpty()) {
        return new Gate(true, reasonsOf(blocking));
      }
      List<OverviewRow> deferred = rows.stream().filter(row -> row.blocks() == null).toList();
      return deferred.isEmpty() ? new Gate(false, List.of()) : new Gate(null, reasonsOf(deferred));
    }

    private static List<String> reasonsOf(List<OverviewRow> rows) {
      return rows.stream()
          .flatMap(row -> row.reasons().stream().map(reason -> row.name() + ": " + reason))
          .toList();
    }
  }

  /**
   * Sums up a set.
   *
   * @param suites the result of each of the set's runs
   * @param stop what ended the command early
   */
  public static SetReport of(
      RunSet set, List<RunReport> suites, List<Problem> stop, @Nullable String page) {
    List<Problem> problems = SuiteProblems.of(set, suites, stop);
    List<OverviewRow> rows = rows(set, byRun(suites));
    return new SetReport(
        1,
        set.unchanged() ? null : set.id(),
        set.created(),
        problems.stream().anyMatch(Problem::isError) || any(suites, RunResult.Status.NO_RESULT)
            ? RunResult.Status.NO_RESULT
            : set.shard() == null && any(suites, RunResult.Status.FAILED)
                ? RunResult.Status.FAILED
                : RunResult.Status.PASSED,
        suites.stream().anyMatch(suite -> suite.simulated() || suite.judgeSimulated()),
        set.against(),
        Objects.toString(set.shard(), null),
        suites.stream()
            .flatMap(suite -> Stream.ofNullable(suite.design().among()))
            .reduce(1, Math::max),
        Gate.of(set, rows),
        suites.stream().map(RunReport::spend).reduce(Spending.NOTHING, Spending::plus),
        problems,
        rows,
        suites,
        page);
  }

  /** The suites by the ids that the rows have. */
  public Map<RunId, RunReport> suitesByRun() {
    return byRun(suites);
  }

  private static Map<RunId, RunReport> byRun(List<RunReport> suites) {
    return suites.stream().collect(toMap(suite -> requireNonNull(suite.run()), suite -> suite));
  }

  private static List<OverviewRow> rows(RunSet set, Map<RunId, RunReport> suites) {
    return set.members().stream()
        .map(
            member -> {
              RunReport suite = suites.get(member.run());
              return suite == null
                  ? OverviewRows.withoutRun(member)
                  : OverviewRows.of(member, suite);
            })
        .sorted(OverviewRow.ORDER)
        .toList();
  }

  private static boolean any(List<RunReport> suites, RunResult.Status status) {
    return suites.stream().anyMatch(suite -> suite.status() == status);
  }
}
