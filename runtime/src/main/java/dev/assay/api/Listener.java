package dev.assay.api;

import dev.assay.attempt.Outcome;
import dev.assay.compare.Progress;
import dev.assay.plan.Forecast;
import dev.assay.plan.SetForecast;
import dev.assay.render.Text;
import dev.assay.value.AttemptId;
import dev.assay.value.Problem;

/**
 * Hears how the work goes. Calls may come from several threads, and an exception from one does not
 * stop a run. Texts may quote a suite or an agent.
 */
public interface Listener {
  Listener SILENT = new Listener() {};

  /** A warning or a note, or an error that does not end the operation. */
  default void problem(Problem problem) {}

  /** A line on what is being done. */
  default void message(String line) {}

  /** What a run is about to generate, judge and reuse. */
  default void planned(Forecast forecast) {}

  /** The same, for several suites. */
  default void planned(SetForecast forecast) {}

  default void progress(Progress progress) {}

  /** An attempt has been stored. If it errored, another try may follow. */
  default void attemptEnded(AttemptId attempt, Outcome outcome, boolean willRetry) {}

  /** No more progress follows, until other work begins. */
  default void progressEnded() {}

  /** The result of one step of an operation that has several, such as a proposed edit. */
  default void step(Text result) {}
}
