package dev.assay.api;

import dev.assay.render.Preview;
import dev.assay.render.SetPreview;
import dev.assay.report.RunReport;
import dev.assay.report.SetReport;
import dev.assay.session.Installation;
import dev.assay.session.ProcessContext;
import dev.assay.value.Problem;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Assay as a library. The command line, the review server and the authoring commands all work
 * through it.
 *
 * <p>Several threads may use one instance, and several runs may go at once, on one store too. Bad
 * input throws a {@link ProblemException}. A run that fails or is stopped throws nothing, and its
 * {@link RunReport} says so.
 */
public final class Assay implements AutoCloseable {
  private final Settings settings;
  private final Listener listener;
  private final Approvals approvals;
  private final Set<PlannedRun> waiting = ConcurrentHashMap.newKeySet();

  private Assay(Settings settings, Listener listener, Approvals approvals) {
    this.settings = settings;
    this.listener = listener;
    this.approvals = approvals;
  }

  /** Opens the library. Nothing is read or created until an operation needs it. */
  public static Assay open(Settings settings, Listener listener, Approvals approvals) {
    return new Assay(settings, new GuardedListener(listener), approvals);
  }

  /** The version of this build. */
  public static String version() {
    return Installation.version();
  }

  /**
   * Reads the suite, copies its inputs into the store, and throws every mistake that is free to
   * find. No model is called.
   */
  public PlannedRun plan(RunRequest request) throws IOException {
    return keep(new RunPlanner(this, request, null).plan(RunPlanner.Use.RUN_NOW));
  }

  /** The same, for a suite that the caller has put together, and not the request's target. */
  public PlannedTrial plan(RunRequest request, Trial trial) throws IOException {
    Trial.check(request);
    return new PlannedTrial(
        keep(new RunPlanner(this, request, trial).plan(RunPlanner.Use.RUN_NOW)),
        context().store(),
        request.seed() != null);
  }

  /**
   * Makes the attempts of a plan, grades them, and compares its conditions. This is what spends.
   */
  public RunReport execute(PlannedRun plan) throws IOException {
    return plan.execute();
  }

  /**
   * Says what a run would do. It needs no login or consent, and what would spoil the run is only a
   * warning.
   */
  public Preview preview(RunRequest request) throws IOException {
    try (PlannedRun plan = new RunPlanner(this, request, null).plan(RunPlanner.Use.SHOW)) {
      return plan.preview(false);
    }
  }

  /** Stores a plan with its inputs, for {@link Run#resume}. */
  public Preview savePlan(RunRequest request) throws IOException {
    try (PlannedRun plan = new RunPlanner(this, request, null).plan(RunPlanner.Use.SAVE)) {
      return plan.preview(true);
    }
  }

  /** Plans several suites as one piece of work. One that is broken is named, and left out. */
  public PlannedSet plan(SetRequest request) throws IOException {
    return new SetPlanner(this, request, RunPlanner.Use.RUN_NOW).plan();
  }

  /** Runs them, after one consent and under one budget. */
  public SetReport execute(PlannedSet plan) throws IOException {
    return plan.execute();
  }

  /** Says what they would do. */
  public SetPreview preview(SetRequest request) throws IOException {
    return new SetPlanner(this, request, RunPlanner.Use.SHOW).plan().preview(false);
  }

  /** Stores their plans, for {@link SetOfRuns#resume}. */
  public SetPreview savePlan(SetRequest request) throws IOException {
    return new SetPlanner(this, request, RunPlanner.Use.SAVE).plan().preview(true);
  }

  /**
   * Finds a stored run by its id, a unique start of it, {@code last}, or the path of its skill or
   * suite.
   */
  public Run run(String name) throws IOException {
    return new RunFinder(this, context().store()).findOne(name);
  }

  /** Finds a run, or a set of them, in the same way. A folder stands for its latest set. */
  public RunOrSet runOrSet(String name) throws IOException {
    return new RunFinder(this, context().store()).find(name);
  }

  /** The store as a whole. */
  public Runs runs() {
    return new Runs(this);
  }

  /** Suites and skills, apart from any run. */
  public Suites suites() {
    return new Suites(this);
  }

  /** The agents and models that this machine has. */
  public Machine machine() {
    return new Machine(this);
  }

  public Settings settings() {
    return settings;
  }

  public Listener listener() {
    return listener;
  }

  public Approvals approvals() {
    return approvals;
  }

  ProcessContext context() {
    return settings.context();
  }

  void report(List<Problem> problems) {
    problems.forEach(listener::problem);
  }

  private PlannedRun keep(PlannedRun plan) {
    waiting.add(plan);
    return plan;
  }

  void forget(PlannedRun plan) {
    waiting.remove(plan);
  }

  /** Releases the plans that were made and never executed. */
  @Override
  public void close() throws IOException {
    for (PlannedRun plan : List.copyOf(waiting)) {
      plan.close();
    }
  }
}
