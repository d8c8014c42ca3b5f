package dev.assay.render;

import static java.util.Objects.requireNonNull;

import dev.assay.compare.PeoplesPreference;
import dev.assay.report.ComparisonReport;
import dev.assay.report.PreferenceReport;
import dev.assay.stats.Effect;
import dev.assay.stats.Interval;
import dev.assay.stats.Intervals;
import dev.assay.stats.Safety;
import dev.assay.value.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A comparison's preference, in sentences.
 *
 * @param redact whether the question is left out
 */
record PreferenceLines(ComparisonReport comparison, boolean redact) {

  List<Headline.Line> lines() {
    PreferenceReport preference = comparison.preference();
    return preference == null
        ? List.of()
        : Stream.concat(
                byJudge(preference).stream(),
                Stream.ofNullable(preference.byPeople())
                    .map(people -> byPeople(people, preference)))
            .toList();
  }

  private Headline.Line byPeople(PeoplesPreference people, PreferenceReport preference) {
    return Headline.Line.remark(
        "By people's choices, outside the gate:",
        Headline.Tone.BOLD,
        " %s won %s, lost %s and tied %s of %s%s. The judge agrees on %s of %s."
            .formatted(
                Printable.line(comparison.candidate()),
                people.wins(),
                people.losses(),
                people.ties(),
                Words.count(people.pairs(), "pair"),
                people.estimate() == null
                    ? ""
                    : ", which gives "
                        + Figures.difference(
                            people.estimate(),
                            requireNonNull(preference.alpha()),
                            requireNonNull(people.interval()),
                            comparison.margin()),
                people.agreed(),
                people.judged()));
  }

  private List<Headline.Line> byJudge(PreferenceReport preference) {
    String candidate = Printable.line(comparison.candidate());
    String baseline = Printable.line(comparison.baseline());
    if (preference.withheld() != null) {
      return !preference.alone() && preference.withheld().equals(comparison.withheld())
          ? List.of()
          : List.of(
              new Headline.Line(
                  "No preference between " + candidate + " and " + baseline + ":",
                  Headline.Tone.DOUBTFUL,
                  " " + Printable.line(preference.withheld()) + ".",
                  true));
    }
    var lines =
        new ArrayList<>(
            List.of(verdict(preference, candidate, baseline), counts(preference, candidate)));
    theseCases(preference, candidate, baseline).ifPresent(lines::add);
    if (preference.longerSimplyWins()) {
      lines.add(
          Headline.Line.remark(
              "But",
              Headline.Tone.DOUBTFUL,
              " the longer answer won "
                  + preference.longerWinners()
                  + " of the "
                  + preference.judgedWinners()
                  + " pairs in which the judge chose one, so it may simply favour length."));
    }
    if (JudgeErrorLines.isAudited(comparison)) {
      lines.add(
          Headline.Line.remark(
              "But",
              Headline.Tone.DOUBTFUL,
              " the audit does not correct this preference, which is the same judge's."));
    }
    if (preference.followsOrder()) {
      lines.add(
          Headline.Line.remark(
              "But",
              Headline.Tone.DOUBTFUL,
              " the judge went by the order in nearly every pair, so the ties do not show that the"
                  + " two are alike."));
    }
    if (preference.alone() && comparison.diagnosis() != null) {
      lines.add(
          Headline.Line.remark(
              "Diagnosis:", Headline.Tone.BOLD, " " + comparison.diagnosis().explanation()));
    }
    return lines;
  }

  /** Adds the preference to a few words on the scores, or puts it in their place. */
  static String brief(ComparisonReport comparison, String scores) {
    PreferenceReport preference = comparison.preference();
    if (preference == null || preference.verdict() == null) {
      return scores;
    }
    return (preference.alone() ? "" : scores + ", and ")
        + "by preference "
        + Words.of(preference.verdict()).replace('-', ' ')
        + ", "
        + Figures.points(requireNonNull(preference.estimate()), 0)
        + " ("
        + Figures.bounds(preference.interval(), comparison.margin())
        + ")";
  }

  private Headline.Line verdict(PreferenceReport preference, String candidate, String baseline) {
    Effect effect = requireNonNull(preference.verdict());
    String says =
        switch (effect) {
          case HELPS -> "The judge prefers " + candidate + " to " + baseline;
          case HURTS -> "The judge prefers " + baseline + " to " + candidate;
          case NO_MEANINGFUL_DIFFERENCE ->
              "The judge has no meaningful preference between " + candidate + " and " + baseline;
          case INCONCLUSIVE ->
              "The preference between " + candidate + " and " + baseline + " is inconclusive";
          case NEVER_LOADED ->
              candidate + " was never loaded, so no preference is about its content";
        };
    return new Headline.Line(
        says + ":",
        Headline.toneOf(effect),
        " "
            + Figures.difference(
                requireNonNull(preference.estimate()),
                requireNonNull(preference.alpha()),
                preference.interval(),
                comparison.margin())
            + (preference.cases() < Intervals.FEWEST_TO_GENERALISE
                ? ", as a verdict takes " + Intervals.FEWEST_TO_GENERALISE + " cases"
                : "")
            + (comparison.gated() ? "" : ", outside the gate"),
        true);
  }

  private Headline.Line counts(PreferenceReport preference, String candidate) {
    return Headline.Line.remark(
        redact
            ? "In both orders, "
            : "Asked “"
                + Printable.line(Words.excerpt(preference.question(), 100))
                + "” in both orders, ",
        Headline.Tone.PLAIN,
        candidate
            + " won "
            + preference.wins()
            + ", lost "
            + preference.losses()
            + " and tied "
            + preference.ties()
            + (preference.flips() == 0
                ? ""
                : " (" + preference.flips() + " flipped with the order)")
            + (preference.noResult() == 0
                ? ""
                : "; no result for " + Words.count(preference.noResult(), "pair"))
            + ".");
  }

  /** What the gate's interval shows, where the verdict does not. */
  private Optional<Headline.Line> theseCases(
      PreferenceReport preference, String candidate, String baseline) {
    PreferenceReport.OnTheseCases these = requireNonNull(preference.theseCases());
    var interval = new Interval(these.lower(), these.upper());
    Effect effect = interval.effect(comparison.margin());
    if (effect == preference.verdict() || (effect != Effect.HELPS && effect != Effect.HURTS)) {
      return Optional.empty();
    }
    return Optional.of(
        new Headline.Line(
            "On these very cases it prefers "
                + (effect == Effect.HELPS ? candidate : baseline)
                + ":",
            Headline.toneOf(effect),
            " "
                + Figures.difference(
                    requireNonNull(preference.estimate()),
                    these.alpha(),
                    interval,
                    comparison.margin()),
            these.gate() == Safety.FAIL));
  }
}
