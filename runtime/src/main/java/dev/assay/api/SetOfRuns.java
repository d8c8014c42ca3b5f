package dev.assay.api;

import dev.assay.dispatch.Cluster;
import dev.assay.plan.JudgeOverrides;
import dev.assay.render.Document;
import dev.assay.render.ReportFormat;
import dev.assay.report.RunReport;
import dev.assay.report.SetReport;
import dev.assay.value.NextStep;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.RunId;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The stored runs that one command made of several suites. A suite that cannot be worked on is
 * named in the result, and does not keep the others back.
 */
public final class SetOfRuns implements RunOrSet {
  private final Assay assay;
  private final RunId id;

  SetOfRuns(Assay assay, RunId id) {
    this.assay = assay;
    this.id = id;
  }

  @Override
  public RunId id() {
    return id;
  }

  @Override
  public SetReport report() throws IOException {
    return StoredSet.open(assay, id).report();
  }

  @Override
  public SetReport resume(Limits limits, WorkOptions options) throws IOException {
    return locked(stored -> new SetResumption(stored, options).finish(_ -> true, limits));
  }

  @Override
  public SetReport resume(Limits limits, WorkOptions options, Workers workers) throws IOException {
    try (Cluster cluster = workers.connect(assay.context())) {
      return new SetSubmission(StoredSet.open(assay, id), workers, cluster).follow(limits, options);
    }
  }

  /** Finishes one of the runs, within the budget of all. */
  RunReport resumeOnly(RunId run, Limits limits, WorkOptions options, @Nullable Workers workers)
      throws IOException {
    StoredSet stored = StoredSet.open(assay, id);
    if (workers == null) {
      try (var _ = stored.folder().lock()) {
        new SetResumption(stored, options).finish(run::equals, limits);
      }
    } else {
      try (Cluster cluster = workers.connect(assay.context())) {
        new SetSubmission(stored, workers, cluster).follow(run::equals, limits, options);
      }
    }
    return stored.reportOf(run);
  }

  @Override
  public SetReport replay() throws IOException {
    return locked(
        stored -> regrade(stored, stored.set().runs(), NextStep.Command.REPLAY, Run::replay));
  }

  @Override
  public SetReport probe(WorkOptions options) throws IOException {
    return locked(
        stored ->
            regrade(
                stored,
                having(stored, run -> new Regrader(run).hasProbes(), Regrader.NO_PROBE),
                NextStep.Command.PROBE,
                run -> run.probe(options)));
  }

  @Override
  public SetReport judge(JudgeOverrides judge, WorkOptions options) throws IOException {
    return locked(
        stored ->
            regrade(
                stored,
                having(
                    stored,
                    run -> new Regrader(run).checkJudge(judge, options),
                    Regrader.NO_RUBRIC),
                NextStep.Command.JUDGE,
                run -> run.judge(judge, options)));
  }

  /** One file with the overview and each suite's result. */
  public Document document(ReportFormat format, boolean redact) throws IOException {
    return format.of(StoredSet.open(assay, id).input(), redact);
  }

  private interface Work {
    void on(StoredSet stored) throws IOException;
  }

  private interface Regrading {
    RunReport of(Run run) throws IOException;
  }

  private SetReport locked(Work work) throws IOException {
    StoredSet stored = StoredSet.open(assay, id);
    try (var _ = stored.folder().lock()) {
      work.on(stored);
      return stored.saveReport();
    }
  }

  /** The runs that have such work. Whatever is wrong with the others is said before it begins. */
  private List<RunId> having(StoredSet stored, StoredSet.Work<Boolean> test, Problem none)
      throws IOException {
    var found = new ArrayList<RunId>();
    for (RunId run : stored.set().runs()) {
      if (stored.check(run, test).orElse(false)) {
        found.add(run);
      }
    }
    if (found.isEmpty()) {
      throw new ProblemException(stored.refusals().isEmpty() ? List.of(none) : stored.refusals());
    }
    assay.report(stored.refusals());
    return found;
  }

  private void regrade(
      StoredSet stored, List<RunId> runs, NextStep.Command command, Regrading regrading)
      throws IOException {
    var failures = new FailureCount(stored, command);
    for (RunId run : runs) {
      if (assay.context().cancelled().getAsBoolean() || failures.stopsTheRest()) {
        return;
      }
      stored
          .attempt(run, one -> regrading.of(new Run(one)))
          .filter(_ -> command == NextStep.Command.JUDGE)
          .ifPresent(failures::count);
    }
  }
}
