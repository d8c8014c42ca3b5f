package dev.assay.api;

import dev.assay.agents.Agents;
import dev.assay.plan.RunSet;
import dev.assay.render.Document;
import dev.assay.render.Printout;
import dev.assay.render.ReportFormat;
import dev.assay.render.ReportInput;
import dev.assay.render.RunList;
import dev.assay.report.ReportBuilder;
import dev.assay.report.Result;
import dev.assay.report.RunReport;
import dev.assay.runs.Merger;
import dev.assay.runs.RunRecords;
import dev.assay.session.ProcessContext;
import dev.assay.store.Pruning;
import dev.assay.store.Store;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.RunId;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** The runs of a store. */
public final class Runs {
  private final Assay assay;

  Runs(Assay assay) {
    this.assay = assay;
  }

  /**
   * Lists at most so many, newest first. A run that cannot be read goes to the listener, and does
   * not hide the others.
   */
  public RunList list(int most) throws IOException {
    Store store = assay.context().store();
    List<Listed> all = newestFirst(store);
    var rows = new ArrayList<RunList.Row>();
    int unreadable = 0;
    for (Listed listed : all.subList(0, Math.min(most, all.size()))) {
      var reports = new ArrayList<RunReport>();
      for (RunId id : listed.runs) {
        try {
          RunRecords records = new StoredRun(assay, store, store.run(id)).read();
          reports.add(new ReportBuilder(records.result(), records.gradings()).brief().build());
        } catch (ProblemException e) {
          assay.report(e.problems());
          unreadable++;
        }
      }
      if (listed.set != null || !reports.isEmpty()) {
        rows.add(new RunList.Row(listed.set, reports));
      }
    }
    List<RunId> unfinished = store.unfinished();
    if (!unfinished.isEmpty()) {
      assay
          .listener()
          .problem(
              Problem.note(
                  "a merge or import has not finished "
                      + Words.some(unfinished.stream().map(RunId::text).toList())
                      + "; if it was killed, `assay runs --prune` removes what it left"));
    }
    return new RunList(store.root(), rows, unreadable, Math.max(0, all.size() - most));
  }

  /** A run on its own, or a set with those of its runs that are still there. */
  private record Listed(@Nullable RunSet set, List<RunId> runs) {}

  private List<Listed> newestFirst(Store store) throws IOException {
    var listed = new ArrayList<Listed>();
    var inSets = new HashSet<RunId>();
    for (RunId id : store.runsAndSets().reversed()) {
      try {
        if (store.set(id).exists()) {
          RunSet set = store.set(id).read();
          inSets.addAll(set.runs());
          listed.add(
              new Listed(set, set.runs().stream().filter(run -> store.run(run).exists()).toList()));
        } else if (!inSets.contains(id)) {
          listed.add(new Listed(null, List.of(id)));
        }
      } catch (ProblemException e) {
        // Its runs are then listed one by one.
        assay.report(e.problems());
      }
    }
    return listed;
  }

  /**
   * One or several runs as a file to share. With {@code redact}, tasks, answers, files, quotes and
   * reasons are left out.
   */
  public Document document(List<RunId> ids, ReportFormat format, boolean redact)
      throws IOException {
    Store store = assay.context().store();
    var inputs = new ArrayList<ReportInput>();
    for (RunId id : new LinkedHashSet<>(ids)) {
      var run = new StoredRun(assay, store, store.find(id.text()));
      RunRecords records = run.read();
      assay.report(records.damage());
      inputs.add(run.input(records));
    }
    return format.of(inputs, redact);
  }

  /** The same, for names as {@link Assay#runOrSet} takes them. A set must stand alone. */
  public Document documentOf(List<String> names, ReportFormat format, boolean redact)
      throws IOException {
    if (names.size() == 1 && assay.runOrSet(names.getFirst()) instanceof SetOfRuns set) {
      return set.document(format, redact);
    }
    var ids = new ArrayList<RunId>();
    for (String name : names) {
      ids.add(assay.run(name).id());
    }
    return document(ids, format, redact);
  }

  /** Joins the shards in other stores into one run, or one set of runs, of this store. */
  public Result merge(List<Path> stores) throws IOException {
    ProcessContext context = assay.context();
    Store store = context.store();
    List<Store> sources = stores.stream().map(context::resolve).map(store::at).toList();
    var merger = new Merger(store, Agents.parsers());
    RunId id = RunId.of(context.now(), new Random());
    Optional<RunSet> set = merger.mergeSets(sources, id);
    if (set.isPresent()) {
      var stored = new StoredSet(assay, set.get(), Map.of());
      for (RunId run : set.get().runs()) {
        stored.attempt(run, one -> one.locked(records -> one.saveReport(records, List.of())));
      }
      return stored.saveReport();
    }
    var run = new StoredRun(assay, store, merger.merge(sources, id));
    return run.locked(records -> run.saveReport(records, List.of()));
  }

  /**
   * Turns another tool's results into a run. Calls no model.
   *
   * @param baseline the configuration to compare with; null if its name says so
   * @param suite whose criteria grade the answers; null for those of the source
   */
  public RunReport importResults(Path source, @Nullable String baseline, @Nullable Path suite)
      throws IOException {
    return importResults(source, baseline, suite, Map.of());
  }

  /**
   * The same, for a source with names of its own.
   *
   * @param columns a table's names for {@code case}, {@code condition}, {@code repeat} and {@code
   *     score}; for Harbor, {@code score} names the reward
   */
  public RunReport importResults(
      Path source, @Nullable String baseline, @Nullable Path suite, Map<String, String> columns)
      throws IOException {
    return new ResultImport(assay).run(source, baseline, suite, columns);
  }

  /**
   * Removes, if the user agrees, the runs whose last attempt is older than this and that no later
   * run reuses.
   */
  public Printout prune(Duration age) throws IOException {
    ProcessContext context = assay.context();
    Approvals approvals = assay.approvals();
    Store store = context.store();
    Pruning listed = Pruning.of(store, context.now(), age);
    boolean asks = !approvals.assumeYes() && !listed.runs().isEmpty();
    if (asks && !approvals.canAsk()) {
      throw new ProblemException(
          "this would remove " + describe(listed) + " for good, and nobody could be asked",
          "Pass --yes.");
    }
    boolean agreed =
        !asks || approvals.ask(Question.Kind.REMOVAL, "Remove " + describe(listed) + " for good?");
    Pruning done =
        agreed
            ? listed.carryOut(context.now(), age)
            : new Pruning(store, List.of(), listed.reused(), List.of(), List.of());
    return Printout.of(
        () -> new Pruned(1, done.blobs().size(), done.runs(), done.unfinished(), done.reused()),
        _ ->
            (agreed ? "Removed " + describe(done) + "." : "Nothing was removed.")
                + (done.reused().isEmpty()
                    ? ""
                    : " Kept "
                        + Words.count(done.reused().size(), "old run")
                        + " that later ones reuse.")
                + "\n");
  }

  private record Pruned(
      int format,
      int removedBlobs,
      List<RunId> removed,
      List<RunId> removedUnfinished,
      List<RunId> keptForReuse) {}

  private static String describe(Pruning pruning) {
    return Words.count(pruning.runs().size(), "run")
        + (pruning.unfinished().isEmpty()
            ? ""
            : ", " + Words.count(pruning.unfinished().size(), "unfinished folder"))
        + " and "
        + Words.count(pruning.blobs().size(), "blob");
  }
}
