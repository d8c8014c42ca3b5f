package dev.assay.api;

import dev.assay.attempt.Attempt;
import dev.assay.compare.Projection;
import dev.assay.execution.EngineEvent;
import dev.assay.execution.ProgressCounter;
import dev.assay.plan.Plan;
import dev.assay.plan.Slot;
import dev.assay.render.ForecastText;
import dev.assay.value.RunId;
import dev.assay.value.Words;
import java.util.List;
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

  /** Says what the rest of a run will take, and asks whether it may go on if that is much. */
  boolean mayGoOn(Plan plan, Projection rest) {
    if (rest.large() && !assay.approvals().assumeYes()) {
      return mayGoOn(rest);
    }
    tell(plan, null, rest);
    return true;
  }

  /** The same for work that is known to be large. */
  boolean mayGoOn(Projection rest) {
    Approvals approvals = assay.approvals();
    if (approvals.canAsk() && !approvals.assumeYes()) {
      return approvals.ask(Question.Kind.SPENDING, ForecastText.rest(rest) + " Go on?");
    }
    assay.listener().message(ForecastText.rest(rest));
    return true;
  }

  /** Says what the rest of a run will take, if the calls so far have shown their cost or tokens. */
  void tell(Plan plan, @Nullable String suite, Projection rest) {
    if (!plan.simulated() && (rest.cost() != null || rest.tokens() != null)) {
      assay.listener().message((suite == null ? "" : suite + ": ") + ForecastText.rest(rest));
    }
  }
}
