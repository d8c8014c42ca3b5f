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
import dev.assay.store.RunFolder;
import dev.assay.store.Store;
import dev.assay.value.Problem;
import dev.assay.value.RunId;
import java.io.IOException;
import java.util.List;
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
  private final AtomicBoolean claimed = new AtomicBoolean();

  /** What the planning has opened. The cluster is null unless workers make the attempts. */
  record Resources(Store store, Session session, @Nullable Cluster cluster)
      implements AutoCloseable {
    @Override
    public void close() throws IOException {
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

  RunReport execute() throws IOException {
    return once(
        () -> {
          RunReport unchanged = unchanged();
          if (unchanged != null) {
            return unchanged;
          }
          assay.listener().planned(forecast);
          return resources.cluster == null
              ? executeHere(null, forecast.plan().execution().budget())
              : executeOnWorkers(resources.cluster);
        });
  }

  /** Runs the plan under another budget, or else finishes a stored run of the same inputs. */
  RunReport executeTrial(@Nullable RunId runToResume, Budget budget) throws IOException {
    return once(() -> executeHere(runToResume, budget));
  }

  Preview preview(boolean save) throws IOException {
    RunReport unchanged = unchanged();
    if (save && unchanged == null) {
      resources.store.save(forecast.plan());
    }
    return new Preview(forecast, save && unchanged == null, unchanged);
  }

  private interface Execution {
    RunReport run() throws IOException;
  }

  private RunReport once(Execution execution) throws IOException {
    if (!claim()) {
      throw new IllegalStateException("this plan has been executed or closed; make another");
    }
    try (resources) {
      return execution.run();
    }
  }

  /** Only the first caller gets the resources, so no other can close them under a paid attempt. */
  private boolean claim() {
    assay.forget(this);
    return !claimed.getAndSet(true);
  }

  private RunReport executeHere(@Nullable RunId runToResume, Budget budget) throws IOException {
    obtainConsent.run();
    Store store = resources.store;
    RunFolder folder = runToResume != null ? store.run(runToResume) : store.save(forecast.plan());
    var run = new StoredRun(assay, store, folder);
    try (var _ = folder.lock()) {
      RunRecords records =
          runToResume != null
              ? run.openForWriting()
              : RunRecords.openForWriting(store, forecast.plan(), Agents.parsers());
      List<Problem> stopReasons =
          new LocalWork(assay, resources.session, records)
              .runRemaining(records.plan().execution().parallel(), budget);
      return run.saveReport(records, stopReasons);
    }
  }

  private RunReport executeOnWorkers(Cluster cluster) throws IOException {
    Plan plan = forecast.plan();
    var run = new StoredRun(assay, resources.store, resources.store.save(plan));
    return new Submission(run, requireNonNull(request.workers()), cluster)
        .follow(
            RunRecords.unloaded(run.store(), run.folder(), Agents.parsers()),
            plan.execution().parallel(),
            plan.execution().budget(),
            false);
  }

  /** The whole result if the guidance is the same as at the request's git ref; otherwise null. */
  private @Nullable RunReport unchanged() {
    Plan plan = forecast.plan();
    String ref = request.against();
    return ref != null && plan.changesNothing() ? ReportBuilder.unchanged(plan, ref) : null;
  }

  /** Gives up a plan that is not executed. One that is under way is left to finish. */
  @Override
  public void close() throws IOException {
    if (claim()) {
      resources.close();
    }
  }
}
