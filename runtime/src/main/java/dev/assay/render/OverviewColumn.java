package dev.assay.render;

import static java.util.Objects.requireNonNull;

import dev.assay.compare.Resource;
import dev.assay.compare.Spend;
import dev.assay.report.OverviewRow;
import dev.assay.value.Words;
import java.util.List;
import java.util.stream.Stream;

/** The overview's columns of words and figures, after the name. Every format has the same. */
enum OverviewColumn {
  CHANGE("change"),
  FINDING("finding"),
  GAIN("gain in points"),
  USED("used"),
  TOKENS("tokens added"),
  COST("cost");

  private final String title;

  OverviewColumn(String title) {
    this.title = title;
  }

  /** Those that some row has something to show in. */
  static List<OverviewColumn> filledBy(List<OverviewRow> rows) {
    return Stream.of(values())
        .filter(
            column ->
                rows.stream()
                    .map(column::cell)
                    .anyMatch(cell -> !cell.isEmpty() && !cell.equals(Figures.NONE)))
        .toList();
  }

  String title(List<OverviewRow> rows) {
    return this == GAIN && rows.stream().allMatch(row -> row.gain() == null) ? "attempts" : title;
  }

  /** Whether it stands after the drawing of the interval, and is aligned to the right. */
  boolean isUsage() {
    return this == USED || this == TOKENS || this == COST;
  }

  /** A dash where a suite has run without measuring it, and nothing where none has. */
  String cell(OverviewRow row) {
    String none = row.run() == null ? "" : Figures.NONE;
    return switch (this) {
      case CHANGE -> row.change() == null ? "" : Words.of(row.change().kind());
      case FINDING ->
          FindingWords.of(row.finding()).label() + (row.blocksOnResult() ? ", blocks" : "");
      case GAIN ->
          row.gain() != null
              ? gain(row.gain())
              : row.passed() != null ? count(row.passed()) + " passed" : none;
      case USED -> row.used() == null ? none : count(row.used());
      case TOKENS ->
          row.addedTokens() == null ? none : Figures.change(Resource.TOKENS, row.addedTokens());
      case COST -> row.spend() == null ? none : cost(row);
    };
  }

  static Headline.Tone toneOf(OverviewRow row) {
    return row.blocksOnResult() ? Headline.Tone.BAD : FindingWords.of(row.finding()).tone();
  }

  private static String gain(OverviewRow.Gain gain) {
    return Figures.points(gain.estimate(), 0)
        + " ("
        + Figures.bounds(gain.interval(), gain.margin())
        + ")";
  }

  private static String count(OverviewRow.Count count) {
    return count.attempts() + "/" + count.of();
  }

  private static String cost(OverviewRow row) {
    Spend spend = requireNonNull(row.spend()).total();
    if (spend.cost() == null) {
      return spend.calls() == 0 && !row.lacksResult() ? "reused" : Figures.NONE;
    }
    return (spend.unpriced() > 0 ? "≥" : "") + (spend.estimated() ? "~" : "") + spend.cost();
  }
}
