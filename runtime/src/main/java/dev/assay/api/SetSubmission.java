package dev.assay.api;

import static java.util.Objects.requireNonNullElse;

import dev.assay.compare.Spend;
import dev.assay.compare.Tally;
import dev.assay.dispatch.Cluster;
import dev.assay.execution.RunBudget;
import dev.assay.plan.Budget;
import dev.assay.render.Headline;
import dev.assay.report.Design;
import dev.assay.report.RunReport;
import dev.assay.report.SetReport;
import dev.assay.runs.OpenWork;
import dev.assay.runs.RunRecords;
import dev.assay.value.NextStep;
import dev.assay.value.Problem;
import dev.assay.value.RunId;
import dev.assay.value.Usd;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Hands the runs of a set to the workers, one after the other, each with what the others have left
 * of the budget.
 */
record SetSubmission(StoredSet stored, Workers workers, Cluster cluster) {
  SetReport follow(Limits limits, WorkOptions options) throws IOException {
    follow(_ -> true, limits, options);
    return stored.saveReport();
  }

  /** Has the wanted runs finished. The others count in the budget. */
  void follow(Predicate<RunId> wanted, Limits limits, WorkOptions options) throws IOException {
    try (var _ = stored.folder().lock()) {
      Budget budget = stored.budget().under(limits);
      stored.budget().remember(budget);
      var used = new HashMap<RunId, Used>();
      for (RunId id : budget.equals(Budget.NONE) ? List.<RunId>of() : stored.set().runs()) {
        used.put(id, Used.of(stored.run(id).read()));
      }
      boolean changed = options.parallel() != null || !limits.equals(Limits.UNCHANGED);
      var failures = new FailureCount(stored, NextStep.Command.RESUME);
      for (RunId id : stored.set().runs().stream().filter(wanted).toList()) {
        if (stored.assay().context().cancelled().getAsBoolean() || failures.stopsTheRest()) {
          return;
        }
        RunRecords records = stored.check(id, StoredRun::read).orElse(null);
        if (records == null) {
          continue;
        }
        boolean begun = Used.of(records).tries > 0;
        used.remove(id);
        Used others = used.values().stream().reduce(Used.NOTHING, Used::plus);
        RunReport report =
            stored
                .attempt(id, run -> submit(run, records, others.leaving(budget), options, changed))
                .orElse(null);
        if (report == null) {
          // The workers may still be spending on it, so what is left for the next is not known.
          return;
        }
        Used now = Used.of(report);
        used.put(id, now);
        Used all = others.plus(now);
        Optional<Problem> usedUp =
            new RunBudget(budget, stored.set().id(), all.spent, all.tries).whyNot(true);
        if (usedUp.isPresent() && !report.commandProblems().isEmpty()) {
          // The workers' own message has only this run's part of the budget.
          stored.attempt(id, run -> run.saveReport(run.read(), List.of()));
          stored.stoppedBy(usedUp.get());
          return;
        }
        if (!begun) {
          failures.count(report);
        }
      }
    }
  }

  private RunReport submit(
      StoredRun run, RunRecords records, Budget left, WorkOptions options, boolean changed)
      throws IOException {
    if (new OpenWork(records).isDone()) {
      return run.saveReport(records, List.of());
    }
    stored
        .assay()
        .listener()
        .message(Headline.design(stored.nameOf(records.plan().run()), Design.of(records.plan())));
    return new Submission(run, workers, cluster)
        .follow(records, options.parallelFor(records.plan()), left, changed);
  }

  /** What has been spent, in so many tries. */
  private record Used(Spend spent, int tries) {
    static final Used NOTHING = new Used(Spend.NOTHING, 0);

    static Used of(RunRecords records) {
      Tally all = records.result().everything();
      return new Used(all.spent(), all.made());
    }

    static Used of(RunReport report) {
      return new Used(report.spend().total(), report.spend().generation().calls());
    }

    Used plus(Used other) {
      return new Used(spent.plus(other.spent), tries + other.tries);
    }

    Budget leaving(Budget budget) {
      return budget.less(requireNonNullElse(spent.cost(), new Usd(0)), tries);
    }
  }
}
