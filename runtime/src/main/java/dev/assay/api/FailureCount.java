package dev.assay.api;

import dev.assay.report.ConditionReport;
import dev.assay.report.RunReport;
import dev.assay.value.NextStep;
import dev.assay.value.Problem;

/**
 * Stops a set when one suite after another comes to nothing. The cause is then common to them, as a
 * used-up quota is, and going on would only spend more on it.
 */
final class FailureCount {
  private static final int MOST_IN_A_ROW = 3;

  private final StoredSet stored;
  private final NextStep.Command again;
  private int inARow;

  /** {@code again} is the command that goes on with the rest. */
  FailureCount(StoredSet stored, NextStep.Command again) {
    this.again = again;
    this.stored = stored;
  }

  synchronized void count(RunReport report) {
    if (tooMany()) {
      return;
    }
    // Attempts that an earlier command lost say nothing of the judge.
    boolean allErrored =
        again == NextStep.Command.RESUME
            && report.total(ConditionReport::errored) > 0
            && report.total(ConditionReport::usable) == report.total(ConditionReport::reused);
    inARow = allErrored || !report.commandProblems().isEmpty() ? inARow + 1 : 0;
  }

  /** Asked before each further suite, so that the stop is reported only if it keeps one back. */
  synchronized boolean stopsTheRest() {
    if (tooMany()) {
      stored.stoppedBy(
          Problem.stop(
              "no further suite was started, since " + MOST_IN_A_ROW + " in a row ended in errors",
              NextStep.of(again, stored.set().id())
                  .between("Once the cause is fixed, ", " goes on from here.")));
    }
    return tooMany();
  }

  private boolean tooMany() {
    return inARow >= MOST_IN_A_ROW;
  }
}
