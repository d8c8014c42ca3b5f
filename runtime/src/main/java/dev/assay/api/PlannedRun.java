package dev.assay.api;

import static java.util.Objects.requireNonNull;

import dev.assay.agents.Agents;
import dev.assay.dispatch.Cluster;
import dev.assay.plan.Budget;
import dev.assay.plan.Forecast;
import dev.assay.plan.Plan;
import dev.assay.render.Preview;
import dev.assay.report.ReportBuilder;
import dev.assay.report.RunReport;
import dev.assay.runs.RunRecords;
import dev.assay.session.Session;
import dev.assay.store.Store;
import dev.assay.suite.Condition;
import dev.assay.value.RunId;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * A run that is ready to start, and is not in the store yet. It holds a temporary folder until it
 * is executed or closed, and can be executed once.
 */
public final class PlannedRun implements AutoCloseable {
  private final Assay assay;
  private final RunRequest request;
  private final Forecast forecast;
  private final Resources resources;
  private final Runnable obtainConsent;
  private final AtomicBoolean used = new AtomicBoolean();
  private final AtomicBoolean closed = new AtomicBoolean();

  /** What the planning has opened. The cluster is null unless workers make the attempts. */
  record Resources(Store store, Session session, @Nullable Cluster cluster) {
    void close() throws IOException {
      try (session) {
        if (cluster != null) {
          cluster.close();
        }
      }
    }
  }

  PlannedRun(
      Assay assay,
      RunRequest request,
      Forecast forecast,
      Resources resources,
      Runnable obtainConsent) {
    this.assay = assay;
    this.request = request;
    this.forecast = forecast;
    this.resources = resources;
    this.obtainConsent = obtainConsent;
  }

  /** The plan, and what it will generate, judge, reuse and cost. */
  public Forecast forecast() {
    return forecast;
  }

  /**
   * Runs the plan as one of several under a common budget.
   *
   * @param begun a stored run of the same inputs to finish in its place, if there is one
   * @param budget for that whole run, in place of the request's
   */
  public RunReport execute(@Nullable RunId begun, Budget budget) throws IOException {
    start();
    return executeHere(begun, budget);
  }

  RunReport execute() throws IOException {
    start();
    RunReport unchanged = unchanged();
    if (unchanged != null) {
      return unchanged;
    }
    assay.listener().planned(forecast);
    Plan plan = forecast.plan();
    if (resources.cluster == null) {
      return executeHere(null, plan.execution().budget());
    }
    var run = new StoredRun(assay, resources.store, resources.store.save(plan));
    return new Submission(run, requireNonNull(request.workers()), resources.cluster)
        .follow(
            RunRecords.unloaded(run.store(), run.folder(), Agents.parsers()),
            plan.execution().parallel(),
            plan.execution().budget(),
            false);
  }

  Preview preview(boolean save) throws IOException {
    RunReport unchanged = unchanged();
    if (save && unchanged == null) {
      resources.store.save(forecast.plan());
    }
    return new Preview(forecast, save && unchanged == null, unchanged);
  }

  private void start() {
    if (used.getAndSet(true) || closed.get()) {
      throw new IllegalStateException("this plan has been executed or closed; make another");
    }
  }

  private RunReport executeHere(@Nullable RunId begun, Budget budget) throws IOException {
    obtainConsent.run();
    Store store = resources.store;
    var run =
        new StoredRun(assay, store, begun != null ? store.run(begun) : store.save(forecast.plan()));
    try (var _ = run.folder().lock()) {
      RunRecords records =
          begun != null
              ? run.openForWriting()
              : RunRecords.resume(store, forecast.plan(), Agents.parsers());
      return run.publish(
          records,
          new LocalWork(assay, resources.session, records)
              .finish(records.plan().execution().parallel(), budget));
    }
  }

  /** The whole result if the guidance is the same as at the request's git ref; otherwise null. */
  private @Nullable RunReport unchanged() {
    Plan plan = forecast.plan();
    String ref = request.against();
    if (ref == null) {
      return null;
    }
    boolean same =
        plan.conditions().stream()
            .filter(
                condition ->
                    condition.baseline() != null && condition.role() == Condition.Role.TESTED)
            .allMatch(
                condition ->
                    plan.cases().values().stream()
                        .allMatch(
                            planned ->
                                planned
                                    .treatment(condition.name())
                                    .equals(
                                        planned.treatment(requireNonNull(condition.baseline())))));
    return same ? ReportBuilder.unchanged(plan, ref) : null;
  }

  @Override
  public void close() throws IOException {
    if (!closed.getAndSet(true)) {
      assay.forget(this);
      resources.close();
    }
  }
}
