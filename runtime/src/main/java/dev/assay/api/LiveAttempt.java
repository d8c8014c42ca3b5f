package dev.assay.api;

import static java.util.stream.Collectors.joining;

import dev.assay.attempt.Outcome;
import dev.assay.compare.RecordedAttempt;
import dev.assay.compare.Spend;
import dev.assay.files.Disk;
import dev.assay.plan.CostEstimate;
import dev.assay.plan.Plan;
import dev.assay.plan.Slot;
import dev.assay.render.LiveReport;
import dev.assay.render.LiveReport.Stage;
import dev.assay.render.LiveReport.Step;
import dev.assay.runner.Runners;
import dev.assay.runs.RunRecords;
import dev.assay.store.Store;
import dev.assay.suite.AgentAndModel;
import dev.assay.suite.Suite;
import dev.assay.value.AttemptId;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.RunId;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One agent's part in {@code doctor --live}: an ordinary run of one try, under a time limit. */
final class LiveAttempt implements AutoCloseable {
  /** The attempt's own time limit comes first, since its outcome says more. */
  private static final Duration GRACE = Duration.ofSeconds(2);

  private final LiveAgent agent;
  private final LiveRequest request;
  private final BooleanSupplier interrupted;
  private final Assay assay;
  private @Nullable PlannedRun planned;

  /** What keeps the agent from starting or, if there is a plan all the same, its judge. */
  private List<Problem> obstacles = List.of();

  /** In {@link System#nanoTime}. It also bounds the judge, and the waits for a busy provider. */
  private volatile @Nullable Long deadline;

  LiveAttempt(Assay outer, Path store, LiveAgent agent, LiveRequest request) {
    this.agent = agent;
    this.request = request;
    interrupted = outer.context().cancelled();
    Listener listener =
        new Listener() {
          @Override
          public void problem(Problem problem) {
            if (problem.severity() != Problem.Severity.NOTE) {
              outer.listener().problem(problem);
            }
          }

          @Override
          public void attemptEnded(AttemptId attempt, Outcome outcome, boolean willRetry) {
            startClock();
          }
        };
    assay =
        Assay.open(
            outer.settings().store(store).cancelledWhen(this::mustStop),
            listener,
            new Approvals(outer.approvals().access(), false, null));
  }

  private void startClock() {
    deadline = System.nanoTime() + request.limit().plus(GRACE).toNanos();
  }

  private boolean mustStop() {
    Long end = deadline;
    return interrupted.getAsBoolean() || (end != null && System.nanoTime() - end > 0);
  }

  LiveAgent agent() {
    return agent;
  }

  /** Null if the agent cannot start. */
  @Nullable Plan plan() {
    return planned == null ? null : planned.forecast().plan();
  }

  CostEstimate estimate() {
    return planned == null ? CostEstimate.NOTHING : planned.forecast().estimate();
  }

  /**
   * Plans the run, which is free, and says whether there is one. A judge that cannot work does not
   * keep the agent from its try.
   */
  boolean prepare(LiveSuite suites) {
    obstacles = prepare(suites, agent);
    if (planned == null && agent.judge() != null) {
      List<Problem> own = prepare(suites, agent.withoutJudge());
      obstacles = planned == null ? own : obstacles;
    }
    return planned != null;
  }

  private List<Problem> prepare(LiveSuite suites, LiveAgent wanted) {
    try {
      Suite suite = suites.of(wanted);
      RunRequest run =
          RunRequest.of(Path.of(suite.file()))
              .timeout(request.limit())
              .sandbox(request.sandbox())
              .maxAttempts(1)
              .noConfirm(true)
              .fresh("this is a live check")
              .build();
      planned =
          new RunPlanner(assay, run, new Trial(suite, false, false, null))
              .plan(RunPlanner.Use.RUN_NOW);
      return List.of();
    } catch (IOException | UncheckedIOException | ProblemException e) {
      return problems(e);
    }
  }

  /** Makes the attempt and has it judged. This is what spends. */
  LiveReport.Tried run(Runners runners) {
    if (planned == null) {
      return tried(null, onlyFirst(failed(Stage.ANSWERS, obstacles)), Spend.NOTHING);
    }
    RunId id = planned.forecast().plan().run();
    try {
      startClock();
      Spend spend = planned.execute().spend().total();
      Store store = assay.context().store();
      return tried(id, steps(new StoredRun(assay, store, store.run(id)).read(), runners), spend);
    } catch (IOException | UncheckedIOException | ProblemException e) {
      return tried(id, onlyFirst(failed(Stage.ANSWERS, problems(e))), Spend.NOTHING);
    }
  }

  private List<Step> steps(RunRecords records, Runners runners) throws IOException {
    Slot slot = records.slots().getFirst();
    RecordedAttempt recorded = records.last(slot).orElse(null);
    if (recorded == null) {
      return Stream.of(Stage.values())
          .map(stage -> Step.unrun(stage, LiveSteps.INTERRUPTED))
          .toList();
    }
    var steps =
        new LiveSteps(
            agent,
            recorded,
            records.evidence(slot, recorded.attempt().id()).transcript(),
            request.limit(),
            interrupted.getAsBoolean());
    AgentAndModel judge = records.grading().judge();
    return List.of(
        steps.answers(),
        steps.skill(),
        steps.tool(),
        obstacles.isEmpty()
            ? steps.judge(judge == null ? null : runners.of(judge))
            : failed(Stage.JUDGE, obstacles));
  }

  private static List<Step> onlyFirst(Step first) {
    return Stream.of(Stage.values())
        .map(stage -> stage == first.name() ? first : Step.unrun(stage, LiveSteps.NOT_ANSWERED))
        .toList();
  }

  private static List<Problem> problems(Exception failure) {
    return switch (failure) {
      case ProblemException known -> known.problems().stream().filter(Problem::isError).toList();
      case IOException io -> List.of(Problem.error(null, Disk.describe(io), null));
      default -> List.of(Problem.error(null, String.valueOf(failure.getMessage()), null));
    };
  }

  private static Step failed(Stage stage, List<Problem> problems) {
    String advice =
        problems.stream()
            .map(problem -> problem.advice(""))
            .distinct()
            .collect(joining(" "))
            .strip();
    return Step.failed(
        stage,
        LiveReport.Cause.SET_UP,
        problems.stream().map(Problem::message).collect(joining("; ")),
        advice.isEmpty() ? "Fix that, and try again." : advice);
  }

  private LiveReport.Tried tried(@Nullable RunId run, List<Step> steps, Spend spend) {
    Plan plan = plan();
    AgentAndModel performer =
        plan == null ? agent.performer() : plan.conditions().getFirst().performer();
    return new LiveReport.Tried(
        performer.agent().kind(),
        performer.model(),
        agent.condition(),
        run,
        steps,
        spend.calls(),
        spend.time() == null ? null : spend.time().toMillis(),
        spend.tokens(),
        spend.cost(),
        spend.estimated(),
        spend.unpriced());
  }

  @Override
  public void close() throws IOException {
    if (planned != null) {
      planned.close();
    }
  }
}
