package dev.assay.authoring;

import dev.assay.api.Listener;
import dev.assay.attempt.Outcome;
import dev.assay.compare.Progress;
import dev.assay.plan.Forecast;
import dev.assay.render.Text;
import dev.assay.value.AttemptId;
import dev.assay.value.Problem;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Passes each problem on once, since every run of an operation finds the same ones. */
final class OnceListener implements Listener {
  private final Listener listener;
  private final Set<Problem> reported = ConcurrentHashMap.newKeySet();

  OnceListener(Listener listener) {
    this.listener = listener;
  }

  @Override
  public void problem(Problem problem) {
    if (reported.add(problem)) {
      listener.problem(problem);
    }
  }

  @Override
  public void message(String line) {
    listener.message(line);
  }

  @Override
  public void planned(Forecast forecast) {
    listener.planned(forecast);
  }

  @Override
  public void progress(Progress progress) {
    listener.progress(progress);
  }

  @Override
  public void attemptEnded(AttemptId attempt, Outcome outcome, boolean willRetry) {
    listener.attemptEnded(attempt, outcome, willRetry);
  }

  @Override
  public void progressEnded() {
    listener.progressEnded();
  }

  @Override
  public void step(Text result) {
    listener.step(result);
  }
}
