package dev.assay.render;

import dev.assay.report.Result;
import dev.assay.report.RunReport;
import dev.assay.report.SetReport;

/** A result for the terminal, in the two parts that its problems stand between. */
public interface ResultText extends Printout {
  static ResultText of(Result result) {
    return switch (result) {
      case RunReport run -> new Summary(run);
      case SetReport set -> new Overview(set);
    };
  }

  /** All but the last line. */
  String findings(Style style);

  /** The line that a result ends with. */
  String next(Style style);

  /** A line on what a replay did. */
  String replayed(Style style);

  /** Whether no run was needed, since the guidance is the same as at a git ref. */
  boolean unchanged();

  @Override
  default String text(Style style) {
    return findings(style) + next(style);
  }
}
