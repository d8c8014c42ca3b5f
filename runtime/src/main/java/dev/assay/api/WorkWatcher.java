package dev.assay.api;

import static java.util.stream.Collectors.joining;

import dev.assay.attempt.Attempt;
import dev.assay.compare.Projection;
import dev.assay.execution.EngineEvent;
import dev.assay.execution.ProgressCounter;
import dev.assay.plan.Slot;
import dev.assay.render.Figures;
import dev.assay.render.ForecastText;
import dev.assay.value.Durations;
import dev.assay.value.RunId;
import dev.assay.value.Words;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Passes an engine's events to the listener, and asks the user whether large work may go on. */
record WorkWatcher(Assay assay, ProgressCounter counter) {
  /**
   * One event at a time, so that the listener never sees the counts go backwards.
   *
   * @param suite the name that a message starts with, if several suites are at work
   */
  synchronized void forward(RunId run, @Nullable String suite, EngineEvent event) {
    String prefix = suite == null ? "" : suite + ": ";
    if (event instanceof EngineEvent.Tried tried) {
      Attempt attempt = tried.recorded().attempt();
      assay.listener().attemptEnded(attempt.id(), attempt.outcome(), tried.willRetry());
    }
    if (event instanceof EngineEvent.FollowingUp(List<Slot> slots)) {
      assay.listener().message(prefix + ForecastText.followingUp(slots));
    }
    if (event instanceof EngineEvent.Comparing(int pairs)) {
      assay
          .listener()
          .message(prefix + "Comparing " + Words.count(pairs, "pair") + ", each in both orders.");
    }
    counter.accept(run, event);
    assay.listener().progress(counter.progress());
  }

  boolean mayGoOn(Projection rest) {
    Approvals approvals = assay.approvals();
    if (approvals.assumeYes() || !rest.large()) {
      return true;
    }
    String figures =
        Stream.of(
                rest.tokens() == null ? null : Figures.tokens(rest.tokens()) + " tokens",
                rest.cost() == null ? null : rest.cost().toString(),
                rest.time() == null ? null : Durations.describe(rest.time()))
            .filter(Objects::nonNull)
            .collect(joining(", "));
    String forecast =
        "Going by those so far, the other "
            + Words.count(rest.remaining(), "attempt")
            + " will take about "
            + figures
            + ".";
    if (approvals.canAsk()) {
      return approvals.ask(Question.Kind.SPENDING, forecast + " Go on?");
    }
    assay.listener().message(forecast);
    return true;
  }
}
