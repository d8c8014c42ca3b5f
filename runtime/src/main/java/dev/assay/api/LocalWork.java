package dev.assay.api;

import static java.util.stream.Collectors.joining;

import dev.assay.attempt.Attempt;
import dev.assay.compare.Projection;
import dev.assay.execution.Engine;
import dev.assay.execution.EngineEvent;
import dev.assay.execution.ProgressCounter;
import dev.assay.plan.Budget;
import dev.assay.plan.Slot;
import dev.assay.render.Figures;
import dev.assay.render.ForecastText;
import dev.assay.runs.RunRecords;
import dev.assay.session.Session;
import dev.assay.value.Durations;
import dev.assay.value.Problem;
import dev.assay.value.Words;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Runs the engine in this process, and passes its progress to the listener. The caller holds the
 * run's lock. Each method gives what stopped the work early, if anything did.
 */
record LocalWork(Assay assay, Session session, RunRecords records) {
  private interface EngineTask {
    Optional<Problem> on(Engine engine) throws IOException;
  }

  /** Does whatever the plan still lacks. */
  List<Problem> runRemaining(int wanted, Budget budget) throws IOException {
    int parallel = records.plan().serial() ? 1 : wanted;
    if (parallel < wanted) {
      assay
          .listener()
          .problem(
              Problem.note("attempts run one at a time, since each one resets the application"));
    }
    // This comes before the budget is counted, which must include what a killed process spent.
    session.steps(records).recover();
    return runWithProgress(parallel, budget, engine -> engine.run(parallel, this::mayGoOn));
  }

  List<Problem> judge(int parallel) throws IOException {
    return runWithProgress(parallel, Budget.NONE, engine -> engine.judge(parallel));
  }

  List<Problem> probe(int parallel) throws IOException {
    return runWithProgress(
        parallel,
        Budget.NONE,
        engine -> {
          engine.probe(parallel);
          return Optional.empty();
        });
  }

  private List<Problem> runWithProgress(int parallel, Budget budget, EngineTask task)
      throws IOException {
    var counter = new ProgressCounter(parallel, false);
    try {
      return task
          .on(session.engine(records, budget, event -> forwardEvent(event, counter)))
          .stream()
          .toList();
    } finally {
      assay.listener().progressEnded();
    }
  }

  /** One event at a time, so that the listener never sees the counts go backwards. */
  private synchronized void forwardEvent(EngineEvent event, ProgressCounter counter) {
    if (event instanceof EngineEvent.Tried tried) {
      Attempt attempt = tried.recorded().attempt();
      assay.listener().attemptEnded(attempt.id(), attempt.outcome(), tried.willRetry());
    }
    if (event instanceof EngineEvent.FollowingUp(List<Slot> slots)) {
      assay.listener().message(ForecastText.followingUp(slots));
    }
    if (event instanceof EngineEvent.Comparing(int pairs)) {
      assay
          .listener()
          .message("Comparing " + Words.count(pairs, "pair") + ", each in both orders.");
    }
    counter.accept(event);
    assay.listener().progress(counter.progress());
  }

  private boolean mayGoOn(Projection rest) {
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
