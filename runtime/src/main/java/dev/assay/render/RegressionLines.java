package dev.assay.render;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.assay.compare.Regression;
import dev.assay.report.ComparisonReport;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;

/**
 * The criteria that fell in one comparison, a line for each.
 *
 * @param caseName gives what a case is shown as
 * @param redact whether criteria are shown by their ids, and not by what they say
 * @param sinceLast whether the baseline is the last version, and not the run's own
 */
record RegressionLines(
    ComparisonReport comparison,
    UnaryOperator<String> caseName,
    boolean redact,
    boolean sinceLast) {
  /** Lines for each state, and cases in a line. What broke gets ten times as many. */
  private static final int MOST = 4;

  List<Headline.Line> lines() {
    var lines = new ArrayList<Headline.Line>();
    for (Regression.State state : Regression.State.values()) {
      int most = state == Regression.State.CONFIRMED ? 10 * MOST : MOST;
      List<List<Regression>> criteria =
          List.copyOf(
              comparison.regressions().stream()
                  .filter(one -> one.state() == state)
                  .collect(
                      groupingBy(
                          one -> List.of(one.criterion(), one.label()),
                          LinkedHashMap::new,
                          toList()))
                  .values());
      if (state == comparison.fallInTotal()) {
        lines.add(line(state, "the fall in the total."));
      }
      criteria.stream().limit(most).forEach(same -> lines.add(line(state, describe(same, most))));
      if (criteria.size() > most) {
        lines.add(line(state, (criteria.size() - most) + " more, which --format json lists."));
      }
    }
    return lines;
  }

  private static Headline.Line line(Regression.State state, String text) {
    String rest = " " + Printable.line(text);
    return switch (state) {
      case CONFIRMED -> new Headline.Line("Broke:", Headline.Tone.BAD, rest, true);
      case SUSPECTED ->
          Headline.Line.remark("Suspected, not confirmed:", Headline.Tone.DOUBTFUL, rest);
      case CLEARED -> Headline.Line.remark("Suspected, then cleared:", Headline.Tone.PLAIN, rest);
      case ACCEPTED ->
          Headline.Line.remark("Fell, as the suite accepts:", Headline.Tone.PLAIN, rest);
      case NOTED -> Headline.Line.remark("Fell, perhaps by chance:", Headline.Tone.PLAIN, rest);
    };
  }

  private String describe(List<Regression> same, int most) {
    Regression first = same.getFirst();
    Regression.Counts planned =
        same.stream().map(Regression::planned).reduce(Regression.Counts::plus).orElseThrow();
    return (redact ? first.criterion() : Printable.criterion(first.label(), 120))
        + ", in "
        + String.join(
            ", ",
            same.stream()
                .limit(most)
                .map(one -> caseName.apply(one.caseId()).replaceFirst("\\.$", ""))
                .toList())
        + (same.size() > most ? " and " + (same.size() - most) + " more" : "")
        + (sinceLast ? ". That version " : ". The baseline ")
        + (planned.fractions() ? "scored " : "met it in ")
        + count(planned.metBefore(), planned.before(), planned)
        + (sinceLast ? ", this one " : ", the candidate ")
        + (planned.fractions() ? "" : "in ")
        + count(planned.metAfter(), planned.after(), planned)
        + same.stream()
            .map(Regression::fresh)
            .filter(Objects::nonNull)
            .reduce(Regression.Counts::plus)
            .map(
                fresh ->
                    "; on fresh attempts, "
                        + count(fresh.metBefore(), fresh.before(), fresh)
                        + " and "
                        + count(fresh.metAfter(), fresh.after(), fresh))
            .orElse("")
        + ".";
  }

  private static String count(double met, int attempts, Regression.Counts of) {
    return of.fractions() && attempts > 0
        ? Figures.percent(met / attempts)
        : Math.round(met) + " of " + attempts;
  }
}
