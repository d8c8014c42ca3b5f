package dev.assay.render;

import static java.util.stream.Collectors.joining;

import dev.assay.report.ComparisonReport;
import dev.assay.report.GuidanceOnlyReport;
import dev.assay.stats.Estimate;
import dev.assay.stats.Interval;
import dev.assay.value.Words;
import java.util.List;
import java.util.Optional;

/** Says how much of a difference comes from criteria that only the guidance could satisfy. */
final class GuidanceOnlyLine {
  private static final int MOST_TERMS = 3;

  private GuidanceOnlyLine() {}

  static Optional<Headline.Line> of(ComparisonReport comparison, boolean redact) {
    GuidanceOnlyReport report = comparison.guidanceOnly();
    if (report == null) {
      return Optional.empty();
    }
    boolean one = report.criteria().size() == 1;
    Estimate without = report.without();
    String others =
        without == null
            ? "Nothing else is graded."
            : "On the other criteria alone"
                + (report.casesLeft() < comparison.cases()
                    ? ", in " + Words.count(report.casesLeft(), "case")
                    : "")
                + ": "
                + difference(without, comparison)
                + ".";
    return Optional.of(
        Headline.Line.remark(
            report.criteria().size()
                + (one ? " criterion asks" : " criteria ask")
                + " for what only the guidance tells",
            Headline.Tone.PLAIN,
            (redact ? "" : " (" + terms(report) + ")")
                + (one ? ", and accounts for " : ", and account for ")
                + difference(report.part(), comparison)
                + ". "
                + others));
  }

  private static String terms(GuidanceOnlyReport report) {
    List<String> terms =
        report.criteria().stream().map(GuidanceOnlyReport.Criterion::term).distinct().toList();
    return Printable.line(terms.stream().limit(MOST_TERMS).map(Words::quote).collect(joining(", ")))
        + (terms.size() > MOST_TERMS ? " and " + (terms.size() - MOST_TERMS) + " more" : "");
  }

  private static String difference(Estimate figure, ComparisonReport comparison) {
    return Figures.difference(
        figure.estimate(),
        comparison.alpha(),
        new Interval(figure.lower(), figure.upper()),
        comparison.margin());
  }
}
