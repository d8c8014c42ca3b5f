package dev.assay.api;

import static java.util.Objects.requireNonNullElse;

import dev.assay.agents.Agents;
import dev.assay.check.Grade;
import dev.assay.compare.HistoryLine;
import dev.assay.compare.RunResult;
import dev.assay.files.Disk;
import dev.assay.plan.Plan;
import dev.assay.process.RecentAnswers;
import dev.assay.render.Page;
import dev.assay.render.ReportInput;
import dev.assay.render.RunSummary;
import dev.assay.report.ReportBuilder;
import dev.assay.report.RunReport;
import dev.assay.runs.RunRecords;
import dev.assay.runs.StoredRunFiles;
import dev.assay.session.ProcessContext;
import dev.assay.session.SavedSuite;
import dev.assay.session.Session;
import dev.assay.store.History;
import dev.assay.store.RunFolder;
import dev.assay.store.Store;
import dev.assay.value.Fingerprint;
import dev.assay.value.NextStep;
import dev.assay.value.Problem;
import dev.assay.value.Problems;
import dev.assay.value.RunId;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One run in the store: opens its records, and turns them into a report, a page and a line of
 * history.
 */
record StoredRun(Assay assay, Store store, RunFolder folder, RecentAnswers answers) {
  /** The most earlier runs that a page lists. */
  private static final int MOST_EARLIER_RUNS = 20;

  /** A result may change with Assay's own rules. */
  private static final String RULES = Assay.version() + " " + Grade.VERSION;

  /** A run that shares nothing with others. */
  StoredRun(Assay assay, Store store, RunFolder folder) {
    this(assay, store, folder, new RecentAnswers());
  }

  /** Work that adds records to the run. */
  interface LockedWork<T> {
    T on(RunRecords records) throws IOException;
  }

  ProcessContext context() {
    return assay.context();
  }

  /** Opens the records under the latest grading. It needs no lock, and writes nothing. */
  RunRecords read() throws IOException {
    return RunRecords.read(store, folder, Agents.parsers(), null);
  }

  /** Opens the plan and the gradings, and no attempt. */
  RunRecords unloaded() throws IOException {
    return RunRecords.unloaded(store, folder, Agents.parsers());
  }

  /**
   * Changes whenever the result may have: with the run's records, those of the runs that it reuses,
   * and Assay's own rules.
   */
  String stamp(Collection<RunId> reused) throws IOException {
    var parts = new ArrayList<>(List.of(folder.stamp()));
    for (RunId id : new TreeSet<>(reused)) {
      parts.add(store.run(id).stamp());
    }
    return Fingerprint.of("stamp", parts, RULES).brief();
  }

  /** Whether some process is working on the run, or on its set, in which it may wait its turn. */
  boolean isBusy(@Nullable RunId set) throws IOException {
    return folder.isLocked() || (set != null && store.set(set).isLocked());
  }

  /** Opens the records in order to add to them. The caller holds the run's lock. */
  RunRecords openForWriting() throws IOException {
    return RunRecords.openForWriting(store, folder, Agents.parsers());
  }

  <T> T locked(LockedWork<T> work) throws IOException {
    try (var _ = folder.lock()) {
      return work.on(openForWriting());
    }
  }

  Session session(Plan plan) {
    return new Session(context(), store, SavedSuite.file(plan, store), answers);
  }

  /**
   * Builds the run's report, and updates its page and the suite's history. {@code stop} is what
   * ended the work early, if anything did.
   */
  RunReport saveReport(RunRecords records, List<Problem> stop) {
    return saveReport(records, records.result(), stop, _ -> {});
  }

  /** The same, for a result that is at hand, and with an addition to the report. */
  RunReport saveReport(
      RunRecords records, RunResult result, List<Problem> stop, Consumer<ReportBuilder> addition) {
    assay.report(records.damage());
    var builder =
        Reports.of(records, result)
            .stoppedBy(Stream.concat(stop.stream(), addToHistory(result).stream()).toList());
    addition.accept(builder);
    RunReport report = builder.page(folder.report().toString()).build();
    return writePage(records, result, report) ? report : builder.page(null).build();
  }

  /**
   * Adds the result to the suite's history, if the plan asks for that. A failure is given back, and
   * not thrown, since the result that was paid for must still be shown.
   */
  private List<Problem> addToHistory(RunResult result) {
    Plan plan = result.plan();
    if (!plan.execution().record()) {
      return List.of();
    }
    History history = History.of(SavedSuite.file(plan, store), plan.origin().suite());
    try {
      if (!result.shortfalls().isEmpty()) {
        assay.listener().message("The result goes into the history once it is whole.");
      } else if (history.add(HistoryLine.of(result))) {
        assay.listener().message("Recorded in " + history.file());
      }
      return List.of();
    } catch (IOException e) {
      return List.of(
          Problem.stop(
              "the result could not be added to " + history.file() + ": " + Disk.describe(e),
              NextStep.of(NextStep.Command.RESUME, plan.run())
                  .between("The run is safe. ", " tries again, and spends nothing.")));
    }
  }

  /**
   * Writes the run's page, and says whether that worked. The page can be made again, so a failure
   * is only a warning.
   */
  boolean writePage(RunRecords records, RunResult result, RunReport report) {
    try {
      folder.writeReport(new Page(List.of(input(records, result, report)), false)::writeMasked);
      folder.summarise(RunSummary.of(result, report, stamp(result.plan().reusedRuns())));
      return true;
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      assay.listener().problem(pageNotWritten(e));
      return false;
    }
  }

  static Problem pageNotWritten(Throwable cause) {
    return Problem.warning(
        null,
        "the report could not be written: "
            + requireNonNullElse(cause.getMessage(), cause.toString()),
        "`assay report` tries again.");
  }

  /** All that a document can show of the run. */
  ReportInput input(RunRecords records) throws IOException {
    RunResult result = records.result();
    return input(records, result, Reports.of(records, result).build());
  }

  private ReportInput input(RunRecords records, RunResult result, RunReport report)
      throws IOException {
    Plan plan = records.plan();
    // Each run's summary is read, since opening the runs themselves would verify all their
    // attempts.
    List<RunSummary> earlier =
        store.runsThatMayBeOf(plan.origin().fileFromStore()).stream()
            .takeWhile(other -> !other.equals(plan.run()))
            .toList()
            .reversed()
            .stream()
            .limit(10L * MOST_EARLIER_RUNS)
            .flatMap(id -> store.run(id).summary(RunSummary.class).stream())
            .filter(one -> one.suiteFile().equals(plan.origin().fileFromStore()))
            .limit(MOST_EARLIER_RUNS)
            .toList();
    return new ReportInput(
        report,
        result,
        new StoredRunFiles(records),
        earlier,
        SavedSuite.history(
            SavedSuite.file(plan, store), plan.origin().suite(), context(), new Problems()));
  }
}
