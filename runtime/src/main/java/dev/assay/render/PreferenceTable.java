package dev.assay.render;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.assay.report.CaseReport;
import dev.assay.report.ComparisonReport;
import dev.assay.report.PreferenceReport;
import dev.assay.report.RunReport;
import dev.assay.stats.PairOutcome;
import dev.assay.value.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The outcome of each pair, by case.
 *
 * @param redact whether cases are shown by their ids, and without the judge's reasons
 */
record PreferenceTable(RunReport report, boolean redact) {

  static final String LEGEND = "+ won  − lost  = tied  ! no result";

  private static final int MOST_CASES = 40;
  private static final int MOST_MARKS = 10;

  /** A heading and the cases, those that lost most first if not all fit; empty with no pairs. */
  List<List<String>> rows() {
    var heading = new ArrayList<>(List.of("preference"));
    var columns = new ArrayList<Map<String, List<PreferenceReport.Pair>>>();
    for (ComparisonReport comparison : report.comparisons()) {
      if (comparison.preference() != null && !comparison.preference().pairs().isEmpty()) {
        heading.add(comparison.candidate());
        columns.add(
            comparison.preference().pairs().stream()
                .collect(groupingBy(PreferenceReport.Pair::caseId)));
      }
    }
    if (columns.isEmpty()) {
      return List.of();
    }
    heading.add("");
    Function<CaseReport, Stream<PreferenceReport.Pair>> lost =
        one ->
            columns.stream()
                .flatMap(column -> column.getOrDefault(one.id(), List.of()).stream())
                .filter(
                    pair ->
                        pair.outcome() == PairOutcome.LOSS
                            || pair.outcome() == PairOutcome.NO_RESULT);
    List<CaseReport> cases =
        report.cases().size() <= MOST_CASES
            ? report.cases()
            : report.cases().stream()
                .sorted(Comparator.comparingLong(one -> -lost.apply(one).count()))
                .limit(MOST_CASES)
                .toList();
    var rows = new ArrayList<List<String>>(List.of(heading));
    for (CaseReport one : cases) {
      var row = new ArrayList<>(List.of(Words.excerpt(redact ? one.id() : one.label(), 40)));
      columns.forEach(column -> row.add(marks(column.getOrDefault(one.id(), List.of()))));
      row.add(
          lost.apply(one).findFirst().filter(_ -> !redact).map(PreferenceTable::remark).orElse(""));
      rows.add(row);
    }
    return rows;
  }

  /** The line that counts the cases which have no row; empty if all have one. */
  String rest() {
    int hidden = report.cases().size() - MOST_CASES;
    return hidden > 0 ? "… and " + hidden + " more that lost no more often" : "";
  }

  String text(Style style) {
    List<List<String>> rows = rows();
    if (rows.isEmpty()) {
      return "";
    }
    var table = new Table("");
    rows.forEach(table::row);
    return table
        + (rest().isEmpty() ? "" : "  " + rest() + "\n")
        + style.dim("  " + LEGEND)
        + "\n\n";
  }

  /** The pairs of one case with the judge's reasons, for the terminal. */
  static String ofCase(
      String caseId, String baseline, String candidate, PreferenceReport preference) {
    var text = new StringBuilder();
    for (PreferenceReport.Pair pair : preference.pairs()) {
      if (pair.caseId().equals(caseId)) {
        text.append('\n')
            .append(
                Printable.line(
                    "Repeat "
                        + pair.repeat()
                        + ", "
                        + candidate
                        + " against "
                        + baseline
                        + ": "
                        + outcome(pair)
                        + (pair.detail() == null ? "" : " (" + pair.detail() + ")")))
            .append('\n');
        pair.orders()
            .forEach(
                order ->
                    text.append("  ")
                        .append(Printable.line(reason(order, baseline, candidate)))
                        .append('\n'));
      }
    }
    return text.toString();
  }

  static String outcome(PreferenceReport.Pair pair) {
    return switch (pair.outcome()) {
      case WIN -> "won";
      case LOSS -> "lost";
      case TIE -> pair.flipped() ? "tied, since the choice flipped with the order" : "tied";
      case NO_RESULT -> "no result";
    };
  }

  static String reason(PreferenceReport.Order order, String baseline, String candidate) {
    return "With "
        + (order.candidateFirst() ? candidate : baseline)
        + " as A, the judge chose "
        + (order.outcome() == PairOutcome.WIN
            ? candidate
            : order.outcome() == PairOutcome.LOSS ? baseline : "neither")
        + ": "
        + order.reason();
  }

  private static String marks(List<PreferenceReport.Pair> pairs) {
    Stream<String> marks = pairs.stream().map(pair -> mark(pair.outcome()));
    return pairs.size() <= MOST_MARKS
        ? marks.collect(joining())
        : pairs.stream()
            .collect(groupingBy(PreferenceReport.Pair::outcome, TreeMap::new, counting()))
            .entrySet()
            .stream()
            .map(count -> mark(count.getKey()) + count.getValue())
            .collect(joining(" "));
  }

  private static String mark(PairOutcome outcome) {
    return switch (outcome) {
      case WIN -> "+";
      case LOSS -> "−";
      case TIE -> "=";
      case NO_RESULT -> "!";
    };
  }

  private static String remark(PreferenceReport.Pair pair) {
    return Words.excerpt(
        pair.detail() != null
            ? pair.detail()
            : "with the baseline as A: " + pair.orders().getFirst().reason(),
        80);
  }
}
