package dev.assay.render;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.compare.RunResult;
import dev.assay.format.Records;
import dev.assay.plan.RunSet;
import dev.assay.report.ConditionReport;
import dev.assay.report.GateReport;
import dev.assay.report.RunReport;
import dev.assay.report.SetReport;
import dev.assay.value.Json;
import dev.assay.value.RunId;
import dev.assay.value.Words;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The runs of a store, newest first.
 *
 * @param rows a set of runs takes one
 * @param unreadable how many runs are left out because they are damaged
 * @param older how many are left out because they were not asked for
 */
public record RunList(Path store, List<Row> rows, int unreadable, int older) implements Printout {
  private static final List<String> KEYS =
      List.of(
          "run",
          "suite",
          "created",
          "simulated",
          "imported",
          "status",
          "planned",
          "shard",
          "fresh",
          "comparisons");

  /**
   * One run, or a set of them.
   *
   * @param reports brief ones, without their attempts
   */
  public record Row(@Nullable RunSet set, List<RunReport> reports) {}

  /** Every run that is listed, also those of sets. */
  public List<RunReport> reports() {
    return rows.stream().flatMap(row -> row.reports.reversed().stream()).toList();
  }

  @Override
  public String text(Style style) {
    if (rows.size() + unreadable == 0) {
      return Printable.line("There are no runs in " + store + ".") + "\n";
    }
    var table = new Table("llrll");
    table.row("run", "suite", "attempts", "status", "result");
    rows.forEach(
        row ->
            table.row(
                row.set == null ? cells(row.reports.getFirst()) : cells(row.set, row.reports)));
    return table + (older > 0 ? "  … and " + older + " older; --all lists them\n" : "");
  }

  private static List<String> cells(RunReport report) {
    return List.of(
        String.valueOf(report.run()),
        Words.excerpt(report.suite(), 30),
        attempts(List.of(report)),
        status(report),
        new Headline(report, false).brief()
            + (report.simulated() ? " (simulated)" : report.imported() ? " (imported)" : "")
            + (report.fresh() == null ? "" : "; afresh: " + Words.excerpt(report.fresh(), 60)));
  }

  private static List<String> cells(RunSet set, List<RunReport> reports) {
    Map<String, Long> statuses =
        reports.stream().collect(groupingBy(RunList::status, TreeMap::new, counting()));
    return List.of(
        set.id().text(),
        Words.count(set.runs().size(), "suite"),
        attempts(reports),
        switch (statusOf(set, reports)) {
          case NO_RESULT -> "incomplete";
          case FAILED -> "failed";
          case PASSED -> set.shard() == null ? "not blocked" : "deferred";
        },
        statuses.entrySet().stream()
                .map(one -> one.getValue() + " " + one.getKey())
                .collect(joining(", "))
            + (reports.stream().anyMatch(RunReport::simulated) ? " (simulated)" : ""));
  }

  private static RunResult.Status statusOf(RunSet set, List<RunReport> reports) {
    return reports.size() < set.runs().size()
        ? RunResult.Status.NO_RESULT
        : SetReport.of(set, reports, List.of(), null).status();
  }

  private static String attempts(List<RunReport> reports) {
    List<ConditionReport> all =
        reports.stream().flatMap(report -> report.conditions().stream()).toList();
    return all.stream().mapToInt(ConditionReport::usable).sum()
        + "/"
        + all.stream().mapToLong(one -> one.attempts() + one.unrun()).sum();
  }

  /** An exit code of 0 may say only that nothing blocks, which is not to have passed. */
  static String status(RunReport report) {
    return switch (report.status()) {
      case NO_RESULT -> "incomplete";
      case FAILED -> "failed";
      case PASSED ->
          report.gate().blocked() == null
              ? "deferred"
              : report.total(ConditionReport::passed) == 0
                      || report.gate().state() == GateReport.State.UNDECIDED
                  ? "not blocked"
                  : "passed";
    };
  }

  @Override
  public ObjectNode json() {
    ObjectNode json = Json.object().put("format", 1);
    JsonLists.add(json, "runs", reports().stream().map(RunList::entry));
    JsonLists.add(
        json,
        "folders",
        rows.stream()
            .flatMap(row -> Stream.ofNullable(row.set).map(set -> entry(set, row.reports))));
    return json;
  }

  private static ObjectNode entry(RunSet set, List<RunReport> reports) {
    ObjectNode entry =
        Json.object()
            .put("run", set.id().text())
            .put("created", set.created().toString())
            .put("status", Words.of(statusOf(set, reports)));
    JsonLists.texts(entry, "runs", set.runs().stream().map(RunId::text).toList());
    return entry;
  }

  private static ObjectNode entry(RunReport report) {
    ObjectNode entry = ((ObjectNode) Records.tree(report)).retain(KEYS);
    // A null breakdown would read as a withheld verdict.
    entry.path("comparisons").forEach(comparison -> ((ObjectNode) comparison).remove("breakdown"));
    return entry
        .put("attempts", report.total(ConditionReport::attempts))
        .put("passed", report.total(ConditionReport::passed));
  }
}
