package dev.assay.api;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.compare.TwoRuns;
import dev.assay.format.Records;
import dev.assay.plan.Plan;
import dev.assay.render.Document;
import dev.assay.render.GuidanceDiffs;
import dev.assay.render.OverviewPage;
import dev.assay.render.ReportInput;
import dev.assay.render.RunData;
import dev.assay.report.ReportBuilder;
import dev.assay.runs.ComparedFiles;
import dev.assay.runs.ReviewQuestion;
import dev.assay.runs.ReviewQueue;
import dev.assay.runs.ReviewRecorder;
import dev.assay.runs.RunRecords;
import dev.assay.runs.Sightings;
import dev.assay.runs.StoredRunFiles;
import dev.assay.store.Store;
import dev.assay.value.Digest;
import dev.assay.value.Fingerprint;
import dev.assay.value.ProblemException;
import dev.assay.value.RunId;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One person's use of the store through the page. It records what they are shown, and from that
 * alone decides whether a review of theirs is blind. One thread at a time may use it.
 */
public final class ReviewSession {
  private static final int MOST_OPEN_RUNS = 4;

  private final Assay assay;
  private final Store store;
  private final String reviewer;
  private final StoreListing listing;
  private final LinkedHashMap<RunId, OpenRun> open = new LinkedHashMap<>(8, 0.75f, true);

  /** The audit's questions that were answered since the reviewer last saw a result. */
  private final Set<String> sitting = new HashSet<>();

  /**
   * Data for the page. Nothing counts as shown until it is written.
   *
   * @param version changes whenever the data does
   */
  public record View(String version, Document data) {}

  /** Which of a run's queues. {@code size} is that of an audit, or null for the usual one. */
  public record QueueName(String run, ReviewQueue.Kind kind, @Nullable Integer size) {}

  /** {@code by} is null for the user's login name. */
  public ReviewSession(Assay assay, @Nullable String by) throws IOException {
    this.assay = assay;
    store = assay.context().store();
    reviewer = new Reviewer(by, false).at(assay.context()).name();
    if (reviewer.isBlank()) {
      throw new ProblemException("the reviewer has no name", null);
    }
    listing = new StoreListing(assay, store);
    // This refuses a store with no runs, which is most often the wrong folder.
    store.findRunOrSet("last");
  }

  public String reviewer() {
    return reviewer;
  }

  /** A secret that only the store's owner can work out, and that outlasts this session. */
  public String key() throws IOException {
    String salt =
        Files.isWritable(store.root()) ? store.cachedSalt() : UUID.randomUUID().toString();
    return Fingerprint.of("page", salt).hex().substring(0, 32);
  }

  /** Every run and set in brief. */
  public View store() throws IOException {
    String json = listing.json().toString();
    return showing(Digest.of(json).hex(), out -> out.write(json));
  }

  /** A run with its attempts, or the overview of a set. */
  public View runOrSet(String name) throws IOException {
    RunId id = store.findRunOrSet(name);
    return store.set(id).exists() ? overview(id) : run(open(id.text()));
  }

  private View run(OpenRun run) throws IOException {
    boolean live = run.isInProgress();
    RunRecords records = run.records();
    return showing(
        run.stamp() + live,
        out -> {
          see(records);
          Plan plan = records.plan();
          out.write(
              "{\"live\":%s,\"file\":%s,\"set\":%s,\"run\":"
                  .formatted(
                      live,
                      Records.tree(listing.nameOf(plan.origin().fileFromStore())),
                      Records.tree(plan.background().set())));
          new RunData(run.stored().input(records)).writeTo(out);
          out.write("}");
        });
  }

  private View overview(RunId id) throws IOException {
    StoredSet set = StoredSet.open(assay, id);
    var stamps = new ArrayList<String>();
    boolean busy = set.folder().isLocked();
    for (RunId run : set.set().runs()) {
      stamps.add(store.run(run).stamp());
      busy |= store.run(run).isLocked();
    }
    boolean live = busy;
    return showing(
        Fingerprint.of("set", stamps, live).hex(),
        out -> out.write(OverviewPage.served(set.report(), live).toString()));
  }

  /** The later run of a request against an earlier one. Its {@code laterRun} must be set. */
  public View compare(String earlier, CompareRequest request) throws IOException {
    OpenRun first = open(earlier);
    OpenRun second = open(Objects.requireNonNull(request.laterRun()));
    RunRecords before = first.records();
    RunRecords after = second.records();
    return showing(
        first.stamp() + second.stamp(),
        out -> {
          TwoRuns both = RunComparer.join(before, after, request);
          see(before);
          see(after);
          new RunData(
                  new ReportInput(
                      ReportBuilder.of(both, after.gradings()).build(),
                      both.result(),
                      new ComparedFiles(before, after),
                      List.of(),
                      List.of()))
              .writeTo(out);
        });
  }

  /** How the guidance that two runs tested differs. */
  public Document guidance(String earlier, String later) throws IOException {
    RunRecords after = stored(later).unloaded();
    return GuidanceDiffs.between(
        store.find(earlier).plan(), after.plan(), new StoredRunFiles(after));
  }

  /**
   * Records a ruling or, with no item, feedback, on an attempt that the reviewer has before them.
   */
  public void review(
      String run, String attempt, @Nullable String item, ReviewQuestion.Answer answer)
      throws IOException {
    open(run)
        .add(
            records -> {
              var recorder = new ReviewRecorder(records);
              if (item == null) {
                recorder.feedback(recorder.find(attempt), answer.text(), signature(false));
              } else {
                recorder.overrule(recorder.find(attempt), item, answer, signature(false));
              }
            });
  }

  /** The ids of a queue's questions, and how many each other queue has. It shows no result. */
  public ObjectNode queue(QueueName name) throws IOException {
    return queueView(name).json();
  }

  /** One question with what the judge saw, and nothing else. */
  public ObjectNode question(QueueName name, String id) throws IOException {
    return queueView(name).question(id);
  }

  /** The conditions and the judge's verdict behind a question. No later answer to it is blind. */
  public ObjectNode reveal(QueueName name, String id) throws IOException {
    return queueView(name).reveal(id);
  }

  /** Records an answer, or feedback if it is only text. */
  public ObjectNode answer(QueueName name, String id, ReviewQuestion.Answer answer)
      throws IOException {
    open(name.run).add(_ -> queueView(name).record(id, answer));
    return question(name, id);
  }

  /** Brings the saved pages up to date with the reviews, which takes too long to do after each. */
  public void savePages() throws IOException {
    for (OpenRun run : open.values()) {
      run.savePage();
    }
  }

  private QueueView queueView(QueueName name) throws IOException {
    return new QueueView(open(name.run), name, signature(false), sitting);
  }

  private ReviewRecorder.Signature signature(boolean blind) {
    return new Reviewer(reviewer, blind).at(assay.context());
  }

  /** Whoever has seen a result could steer it by changing their answers in an audit. */
  private View showing(String version, Document data) {
    return new View(
        version,
        out -> {
          sitting.clear();
          data.writeTo(out);
        });
  }

  private void see(RunRecords records) throws IOException {
    new Sightings(records, reviewer).add(records.slots());
  }

  private StoredRun stored(String name) throws IOException {
    boolean exact = RunId.isValid(name) && store.run(new RunId(name)).exists();
    return new StoredRun(assay, store, exact ? store.run(new RunId(name)) : store.find(name));
  }

  private OpenRun open(String name) throws IOException {
    StoredRun stored = stored(name);
    RunId id = new Run(stored).id();
    OpenRun run = open.get(id);
    if (run == null) {
      if (open.size() == MOST_OPEN_RUNS) {
        open.pollFirstEntry().getValue().savePage();
      }
      run = new OpenRun(stored);
      open.put(id, run);
    }
    return run;
  }
}
