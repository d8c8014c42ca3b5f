package dev.assay.api;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.compare.RunResult;
import dev.assay.files.Disk;
import dev.assay.format.Records;
import dev.assay.plan.RunSet;
import dev.assay.render.RunListing;
import dev.assay.render.RunSummary;
import dev.assay.report.ReportBuilder;
import dev.assay.runs.RunRecords;
import dev.assay.store.Store;
import dev.assay.value.Json;
import dev.assay.value.ProblemException;
import dev.assay.value.RunId;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Every run and set of a store, from their summaries. A run is opened only if its own is stale. */
final class StoreListing {
  /** How long one listing goes on opening runs. The rest wait for the next. */
  private static final Duration PATIENCE = Duration.ofMillis(700);

  private final Assay assay;
  private final Store store;
  private final Map<RunId, RunSummary> summaries = new HashMap<>();

  StoreListing(Assay assay, Store store) {
    this.assay = assay;
    this.store = store;
  }

  /** Newest first. {@code unread} counts the runs that are not listed yet. */
  ObjectNode json() throws IOException {
    ObjectNode json = Json.object().put("store", assay.context().name(store.root()));
    ArrayNode runs = json.putArray("runs");
    ArrayNode damaged = json.putArray("damaged");
    long opening = 0;
    int unread = 0;
    for (RunId id : store.runs().reversed()) {
      var run = new StoredRun(assay, store, store.run(id));
      try {
        RunSummary summary = current(id, run);
        if (summary == null && opening < PATIENCE.toNanos()) {
          long start = System.nanoTime();
          summary = open(run);
          opening += System.nanoTime() - start;
        }
        if (summary == null) {
          unread++;
        } else {
          summaries.put(id, summary);
          runs.add(row(run, summary));
        }
      } catch (ProblemException | IOException e) {
        damaged.add(id + ": " + e.getMessage());
      }
    }
    ArrayNode sets = json.putArray("sets");
    for (RunId id : store.sets().reversed()) {
      try {
        sets.add(row(store.set(id).read()));
      } catch (ProblemException | IOException e) {
        damaged.add(id + ": " + e.getMessage());
      }
    }
    return json.put("unread", unread);
  }

  /** The summary that is in memory or beside the run, unless the run has changed since. */
  private @Nullable RunSummary current(RunId id, StoredRun run) throws IOException {
    RunSummary known = summaries.get(id);
    if (isCurrent(known, run)) {
      return known;
    }
    RunSummary saved = run.folder().summary(RunSummary.class).orElse(null);
    return isCurrent(saved, run) ? saved : null;
  }

  private static boolean isCurrent(@Nullable RunSummary summary, StoredRun run) throws IOException {
    RunListing listing = summary == null ? null : summary.listing();
    return listing != null && listing.stamp().equals(run.stamp(listing.reuses()));
  }

  private static RunSummary open(StoredRun run) throws IOException {
    String stamp = run.stamp(run.folder().plan().reusedRuns());
    RunRecords records = run.read();
    RunResult result = records.result();
    var summary =
        RunSummary.of(result, new ReportBuilder(result, records.gradings()).build(), stamp);
    if (Files.isWritable(run.folder().path()) && !run.folder().isLocked()) {
      run.folder().summarise(summary);
    }
    return summary;
  }

  private ObjectNode row(StoredRun run, RunSummary summary) throws IOException {
    RunListing listing = requireNonNull(summary.listing());
    var row = (ObjectNode) Records.tree(listing);
    row.remove(List.of("stamp", "reuses"));
    return row.put("run", summary.run().text())
        .put("created", summary.created().toString())
        .put("file", nameOf(summary.suiteFile()))
        .put("result", summary.result())
        .put("live", !listing.whole() && run.isBusy(listing.set()));
  }

  private ObjectNode row(RunSet set) {
    return Json.object()
        .put("run", set.id().text())
        .put("created", set.created().toString())
        .put("against", set.against())
        .put("members", set.members().size())
        .set("targets", Records.tree(set.targets().stream().map(this::nameOf).toList()));
  }

  /** A path from the store, as the user would type it. */
  String nameOf(String fromStore) {
    return Disk.relative(
        assay.context().workingFolder(), store.root().resolve(fromStore).normalize());
  }
}
