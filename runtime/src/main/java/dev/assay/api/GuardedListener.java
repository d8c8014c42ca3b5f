package dev.assay.api;

import dev.assay.attempt.Outcome;
import dev.assay.compare.Progress;
import dev.assay.plan.Forecast;
import dev.assay.plan.SetForecast;
import dev.assay.render.Text;
import dev.assay.value.AttemptId;
import dev.assay.value.Problem;

/** Keeps a listener's own failure from ending work that is being paid for. */
record GuardedListener(Listener listener) implements Listener {
  @Override
  public void problem(Problem problem) {
    guard(() -> listener.problem(problem));
  }

  @Override
  public void message(String line) {
    guard(() -> listener.message(line));
  }

  @Override
  public void planned(Forecast forecast) {
    guard(() -> listener.planned(forecast));
  }

  @Override
  public void planned(SetForecast forecast) {
    guard(() -> listener.planned(forecast));
  }

  @Override
  public void progress(Progress progress) {
    guard(() -> listener.progress(progress));
  }

  @Override
  public void attemptEnded(AttemptId attempt, Outcome outcome, boolean willRetry) {
    guard(() -> listener.attemptEnded(attempt, outcome, willRetry));
  }

  @Override
  public void progressEnded() {
    guard(() -> listener.progressEnded());
  }

  @Override
  public void step(Text result) {
    guard(() -> listener.step(result));
  }

  private static void guard(Runnable call) {
    try {
      call.run();
    } catch (RuntimeException | AssertionError e) {
      // A listener only watches, and there is nobody else to tell.
    }
  }
}
