package dev.assay.render;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.assay.report.AttemptReport;
import dev.assay.report.CaseReport;
import dev.assay.report.ComparisonReport;
import dev.assay.report.ConditionReport;
import dev.assay.report.ItemReport;
import dev.assay.report.RunReport;
import dev.assay.stats.CaseFlag;
import dev.assay.suite.Condition;
import dev.assay.value.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The terminal's table of cases: a mark for each attempt, and the commonest reason for failure. */
final class CaseTable {
  private static final int MOST_CASES = 40;
  private static final int MOST_MARKS = 10;

  private final RunReport report;
  private final Map<String, List<AttemptReport>> attemptsByCase;
  private final int rounds;

  /** The condition whose failures the reader wants to know of. */
  private final String candidate;

  CaseTable(RunReport report) {
    this.report = report;
    attemptsByCase = report.attempts().stream().collect(groupingBy(AttemptReport::caseId));
    rounds = report.attempts().stream().mapToInt(AttemptReport::repeat).max().orElse(1);
    candidate =
        report.conditions().reversed().stream()
            .filter(condition -> condition.role() == Condition.Role.TESTED)
            .findFirst()
            .orElse(report.conditions().getLast())
            .name();
  }

  String text(Style style) {
    Set<String> shown =
        worstFirst().stream().limit(MOST_CASES).map(CaseReport::id).collect(toSet());
    Map<String, CaseFlag.Flag> flags = flags();
    var table = new Table("");
    table.row(
        Stream.concat(Stream.of("case"), report.conditions().stream().map(ConditionReport::name))
            .toList());
    for (CaseReport one : report.cases()) {
      if (shown.contains(one.id())) {
        var row =
            new ArrayList<>(
                List.of(
                    Words.excerpt(
                        one.label(),
                        style.columns() == 0 ? 40 : Math.clamp(style.columns() / 3, 16, 40))));
        one.results().forEach(result -> row.add(cell(one, result)));
        row.add(
            switch (flags.getOrDefault(one.id(), CaseFlag.Flag.NONE)) {
                  case REGRESSED -> "regressed: ";
                  case CHECK -> "worth a look: ";
                  case NONE -> "";
                }
                + remark(one));
        table.row(row);
      }
    }
    int hidden = report.cases().size() - shown.size();
    String legend =
        "  ● passed  ○ failed"
            + (any(report.attempts(), AttemptReport.Standing.NO_SCORE) ? "  ! no score" : "")
            + (any(report.attempts(), AttemptReport.Standing.NOT_FULLY_GRADED)
                ? "  · not fully graded"
                : "");
    return table
        + (hidden > 0
            ? "  … and " + hidden + " more that did no worse; --format json has them all\n"
            : "")
        + style.dim(legend)
        + "\n";
  }

  /** The worst flag that any candidate in the gate has on each case. */
  private Map<String, CaseFlag.Flag> flags() {
    var flags = new HashMap<String, CaseFlag.Flag>();
    report.comparisons().stream()
        .filter(ComparisonReport::gated)
        .flatMap(comparison -> comparison.caseChanges().stream())
        .filter(one -> one.flag() != CaseFlag.Flag.NONE)
        .forEach(one -> flags.merge(one.id(), one.flag(), (a, b) -> a.compareTo(b) < 0 ? a : b));
    return flags;
  }

  private String cell(CaseReport one, CaseReport.Result result) {
    boolean counted = rounds > MOST_MARKS;
    String marks =
        counted
            ? count(one, result)
            : attempts(one, result.condition()).stream().map(CaseTable::mark).collect(joining());
    int width = counted ? Integer.toString(rounds).length() * 2 + 1 : rounds;
    return String.format(
        Locale.ROOT, "%-" + width + "s %4s", marks, Figures.percent(result.score()));
  }

  /** An attempt with no score has not failed, so it is counted apart. */
  private String count(CaseReport one, CaseReport.Result result) {
    long unscored =
        attempts(one, result.condition()).stream()
            .filter(attempt -> attempt.standing() == AttemptReport.Standing.NO_SCORE)
            .count();
    return ((result.scored() == 0 ? "" : result.passed() + "/" + result.scored())
            + (unscored == 0 ? "" : " !" + unscored))
        .strip();
  }

  private static String mark(AttemptReport attempt) {
    return switch (attempt.standing()) {
      case PASSED -> "●";
      case FAILED -> "○";
      case NO_SCORE -> "!";
      case NOT_FULLY_GRADED -> "·";
    };
  }

  /** Of several candidates, the one that did worst is named. */
  private String remark(CaseReport one) {
    List<String> candidates =
        report.comparisons().stream()
            .filter(ComparisonReport::gated)
            .map(ComparisonReport::candidate)
            .toList();
    if (candidates.size() < 2) {
      return reason(one, candidate);
    }
    String worst =
        Collections.min(
            candidates,
            Comparator.comparingDouble(name -> requireNonNullElse(one.under(name).score(), -1.0)));
    String reason = reason(one, worst);
    return reason.isEmpty() ? "" : worst + " " + reason;
  }

  /** The commonest reason for which a condition's attempts fell short. */
  private String reason(CaseReport one, String condition) {
    List<AttemptReport> own = attempts(one, condition);
    return own.stream()
        .flatMap(CaseTable::shortcomings)
        .collect(groupingBy(reason -> reason, LinkedHashMap::new, counting()))
        .entrySet()
        .stream()
        .max(Map.Entry.comparingByValue())
        .map(
            reason ->
                reason.getKey()
                    + (own.size() > 1 ? " (" + reason.getValue() + " of " + own.size() + ")" : ""))
        .orElse("");
  }

  private static Stream<String> shortcomings(AttemptReport attempt) {
    if (attempt.last().outcome() == AttemptReport.Ending.ERRORED) {
      return Stream.of("errored");
    }
    if (attempt.rubric().stream().anyMatch(item -> item.status() == ItemReport.Status.ERRORED)) {
      return Stream.of("no ruling from the judge");
    }
    if (attempt.last().detail() != null || attempt.empty()) {
      return attempt.reasons().stream();
    }
    return attempt
        .items()
        .filter(item -> item.status() == ItemReport.Status.FAILED && item.counts())
        .map(
            item ->
                (item.credit() != null ? "partly met " : "failed ")
                    + Printable.criterion(item.label(), 40));
  }

  /** Cases that lack a score come first, then those that fell furthest or scored lowest. */
  private List<CaseReport> worstFirst() {
    Map<String, Double> rank =
        report.cases().stream()
            .collect(
                toMap(
                    CaseReport::id,
                    one -> {
                      double after = requireNonNullElse(one.under(candidate).score(), 1.0);
                      double drop =
                          Math.max(
                              0, requireNonNullElse(one.results().getFirst().score(), 0.0) - after);
                      return any(attempts(one), AttemptReport.Standing.NO_SCORE)
                          ? -100
                          : after - 10 * drop;
                    }));
    return report.cases().stream()
        .sorted(Comparator.comparingDouble(one -> rank.getOrDefault(one.id(), 0.0)))
        .toList();
  }

  private List<AttemptReport> attempts(CaseReport one) {
    return attemptsByCase.getOrDefault(one.id(), List.of());
  }

  private List<AttemptReport> attempts(CaseReport one, String condition) {
    return attempts(one).stream().filter(attempt -> attempt.condition().equals(condition)).toList();
  }

  private static boolean any(List<AttemptReport> attempts, AttemptReport.Standing standing) {
    return attempts.stream().anyMatch(attempt -> attempt.standing() == standing);
  }
}
