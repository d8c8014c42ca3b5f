package dev.assay.runs;

import static java.util.stream.Collectors.groupingBy;

import dev.assay.attempt.Attempt;
import dev.assay.attempt.Call;
import dev.assay.attempt.Fault;
import dev.assay.attempt.Observation;
import dev.assay.attempt.Provenance;
import dev.assay.attempt.Transcript;
import dev.assay.check.Grade;
import dev.assay.compare.RecordedAttempt;
import dev.assay.compare.RunResult;
import dev.assay.compare.SlotHistory;
import dev.assay.judgment.Explanation;
import dev.assay.judgment.Judgment;
import dev.assay.judgment.Review;
import dev.assay.plan.Grading;
import dev.assay.plan.Plan;
import dev.assay.plan.Slot;
import dev.assay.runner.Parsers;
import dev.assay.secret.KnownSecrets;
import dev.assay.store.Blobs;
import dev.assay.store.RunFolder;
import dev.assay.store.Sealed;
import dev.assay.store.Series;
import dev.assay.store.Store;
import dev.assay.suite.Access;
import dev.assay.value.AttemptId;
import dev.assay.value.Digest;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A run's plan, attempts, grades, judgments and reviews, read from the store and verified. It calls
 * no agent, and can reach none.
 */
public final class RunRecords {
  public static final String JUDGMENT = "judgment.json";
  static final String REVIEW = "review.json";
  public static final String OBSERVATION = "observation.json";
  public static final String EXPLANATION = "explanation.json";

  private final Store store;
  private final RunFolder run;
  private final Parsers parsers;

  private final Plan plan;
  private final List<Slot> slots;
  private final Map<String, List<Slot>> slotsByCase;
  private final UnmaskedInputs unmaskedInputs;
  private final List<Grading> gradings = new ArrayList<>();
  private final Map<String, List<RecordedAttempt>> tries = new ConcurrentHashMap<>();
  private final RunGrades grades;
  private final EvidenceCache evidenceCache = new EvidenceCache();
  private final SideRecords sideRecords;
  private final AtomicLong changes = new AtomicLong();
  private volatile @Nullable Known known;
  private Grading grading;

  /** The result after so many changes. It takes seconds for a large run, and is asked for often. */
  private record Known(long changes, Grading grading, RunResult result) {}

  private RunRecords(Store store, RunFolder run, Plan plan, Parsers parsers, boolean saving)
      throws IOException {
    this.store = store;
    this.run = run;
    this.parsers = parsers;
    sideRecords = new SideRecords(store, run, new Problems());
    grades = new RunGrades(run, plan, store.secrets(), saving);
    this.plan = plan;
    slots = plan.allSlots();
    slotsByCase = slots.stream().collect(groupingBy(Slot::caseId));
    unmaskedInputs = new UnmaskedInputs(plan, store);
    gradings.add(plan.grading());
    gradings.addAll(run.laterGradings());
    grading = gradings.getLast();
  }

  /**
   * Opens a run to look at it, under its latest grading or the one with this number. Writes
   * nothing.
   */
  public static RunRecords read(
      Store store, RunFolder run, Parsers parsers, @Nullable Integer grade) throws IOException {
    var records = new RunRecords(store, run, run.plan(), parsers, false);
    if (grade != null) {
      records.grading =
          records.gradings.stream()
              .filter(grading -> grading.number() == grade)
              .findFirst()
              .orElseThrow(
                  () ->
                      new ProblemException(
                          "this run has no grade " + grade,
                          "It has grades 1 to " + records.gradings.getLast().number() + "."));
    }
    records.load();
    return records;
  }

  /**
   * Opens a run to look at it under another run's criteria and judge, in the cases that both have.
   */
  public static RunRecords readLike(RunRecords other, RunFolder run) throws IOException {
    var records = new RunRecords(other.store, run, run.plan(), other.parsers, false);
    records.grading = records.grading.like(other.grading);
    records.load();
    return records;
  }

  /** Opens a run to add to it. The caller holds its lock. */
  public static RunRecords openForWriting(Store store, RunFolder run, Parsers parsers)
      throws IOException {
    return openForWriting(store, run.plan(), parsers);
  }

  /** The same, for a plan that is at hand. */
  public static RunRecords openForWriting(Store store, Plan saved, Parsers parsers)
      throws IOException {
    var records = new RunRecords(store, store.run(saved.run()), saved, parsers, true);
    records.load();
    return records;
  }

  /** Opens a run of which only the slots that are reloaded are known. Stores no grade. */
  public static RunRecords unloaded(Store store, RunFolder run, Parsers parsers)
      throws IOException {
    return new RunRecords(store, run, run.plan(), parsers, false);
  }

  /** Opens a plan that is at hand. If it is not saved, it has only the attempts that it reuses. */
  public static RunRecords read(Store store, Plan plan, Parsers parsers) throws IOException {
    var records = new RunRecords(store, store.run(plan.run()), plan, parsers, false);
    records.load();
    return records;
  }

  public Plan plan() {
    return plan;
  }

  /** The plan's slots, and then those of its reserve. */
  public List<Slot> slots() {
    return slots;
  }

  public List<Slot> slotsOf(String caseId) {
    return slotsByCase.getOrDefault(caseId, List.of());
  }

  public Digest planDigest() throws IOException {
    return run.planDigest();
  }

  public Grading grading() {
    return grading;
  }

  /** Every grading that the run has had, oldest first. */
  public List<Grading> gradings() {
    return List.copyOf(gradings);
  }

  /** Damaged records whose loss the result does not show by itself. */
  public List<Problem> damage() {
    return sideRecords.damage().all();
  }

  /**
   * Makes new criteria the run's current ones, and grades every attempt by them. The old grades
   * stay.
   */
  public void adopt(Grading next) throws IOException {
    store.blobs().putFilesOf(next.criteria().values());
    run.add(next);
    gradings.add(next);
    grading = next;
    SlotPool.reading(
        slots,
        slot -> {
          var regraded = new ArrayList<RecordedAttempt>();
          for (RecordedAttempt old : tries(slot)) {
            regraded.add(
                old.grade() == null
                    ? old
                    : new RecordedAttempt(
                        old.attempt(),
                        old.path(),
                        grade(slot, evidence(slot, old)),
                        old.observations(),
                        old.judgments(),
                        old.inherited(),
                        old.reviews()));
          }
          setTries(slot, List.copyOf(regraded));
        });
    grades.flush();
  }

  public void adoptIfOther(Grading next) throws IOException {
    if (!next.asksTheSameAs(grading)) {
      adopt(next);
    }
  }

  public RunResult result() {
    Known last = known;
    long now = changes.get();
    if (last == null || last.changes != now || !last.grading.equals(grading)) {
      last = new Known(now, grading, result(plan, grading, slots));
      known = last;
    }
    return last.result;
  }

  private void setTries(Slot slot, List<RecordedAttempt> all) {
    tries.put(slot.id(), all);
    changes.incrementAndGet();
  }

  /** The result of some of the plan's slots. */
  public RunResult resultOf(Plan part, Grading under) {
    return result(part, under, part.allSlots());
  }

  private RunResult result(Plan part, Grading under, List<Slot> all) {
    return RunResult.of(
        part, under, all.stream().map(slot -> new SlotHistory(slot, tries(slot))).toList());
  }

  /** The evidence of a slot's try, verified afresh. */
  public StoredEvidence evidence(Slot slot, AttemptId id) throws IOException {
    Slot.Reuse reuse = slot.reuse();
    var evidence = new StoredEvidence(owningRun(slot).attempt(id), store, parsers);
    if (!evidence.attempt().id().equals(id)
        || (reuse != null && !evidence.seal().equals(reuse.seal()))) {
      throw new IOException(
          owningRun(slot).attemptFolder(id) + " is damaged: it holds another attempt");
    }
    return evidence;
  }

  /** The evidence of a try that has been loaded. Only one with a grade is known to be sound. */
  public StoredEvidence evidence(Slot slot, RecordedAttempt recorded) throws IOException {
    Attempt attempt = recorded.attempt();
    if (recorded.grade() == null) {
      return evidence(slot, attempt.id());
    }
    Optional<StoredEvidence> known = evidenceCache.of(attempt);
    return known.isPresent()
        ? known.get()
        : new StoredEvidence(
            owningRun(slot).knownAttempt(attempt.id()), attempt, null, store, parsers);
  }

  /** The grade that a try got under an earlier grading, if it had been made by then. */
  public Optional<Grade> grade(Slot slot, AttemptId id, Grading under) {
    return grades.stored(slot, id, under);
  }

  public RunFolder run() {
    return run;
  }

  public Blobs blobs() {
    return store.blobs();
  }

  public Store store() {
    return store;
  }

  public KnownSecrets secrets() {
    return store.secrets();
  }

  SideRecords sideRecords() {
    return sideRecords;
  }

  Parsers parsers() {
    return parsers;
  }

  public UnmaskedInputs unmaskedInputs() {
    return unmaskedInputs;
  }

  public List<RecordedAttempt> tries(Slot slot) {
    return tries.getOrDefault(slot.id(), List.of());
  }

  /** What a judge has said of how this run's outputs differ. */
  public List<Explanation> explanations() throws IOException {
    return sideRecords.read(List.of(run.explanations()), EXPLANATION, Explanation.class, _ -> true);
  }

  public Optional<RecordedAttempt> last(Slot slot) {
    return tries(slot).isEmpty() ? Optional.empty() : Optional.of(tries(slot).getLast());
  }

  /** Adds a try that has just been sealed, and grades it. */
  public RecordedAttempt addAndGrade(
      Slot slot, Sealed sealed, Attempt attempt, Transcript transcript) throws IOException {
    var evidence = new StoredEvidence(sealed, attempt, transcript, store, parsers);
    evidenceCache.offer(evidence);
    RecordedAttempt recorded =
        RecordedAttempt.of(evidence.attempt(), sealed.folder().toString(), grade(slot, evidence));
    setTries(slot, Stream.concat(tries(slot).stream(), Stream.of(recorded)).toList());
    grades.flush();
    return recorded;
  }

  /** Adds a probe result, a judgment or a review to the slot's last try. */
  public void updateLastInMemory(Slot slot, UnaryOperator<RecordedAttempt> change) {
    var all = new ArrayList<>(tries(slot));
    all.add(change.apply(all.removeLast()));
    setTries(slot, List.copyOf(all));
  }

  /**
   * The id under which this run stores the judgments, probe results and reviews of a try, its own
   * or a reused one.
   */
  public static AttemptId storedAs(Slot slot, AttemptId id) {
    return new AttemptId(slot.id(), id.number());
  }

  public void load() throws IOException {
    Map<String, List<AttemptId>> bySlot =
        run.attempts().stream().collect(groupingBy(AttemptId::slot));
    SlotPool.reading(slots, slot -> load(slot, bySlot.getOrDefault(slot.id(), List.of())));
    grades.flush();
  }

  /** Reads again what other processes have left of one slot, up to this try. */
  public void reload(Slot slot, int last) throws IOException {
    load(
        slot,
        IntStream.rangeClosed(1, last)
            .mapToObj(number -> new AttemptId(slot.id(), number))
            .filter(run::has)
            .toList());
    grades.flush();
  }

  private void load(Slot slot, List<AttemptId> own) throws IOException {
    var loaded = new ArrayList<RecordedAttempt>();
    for (AttemptId id : slot.reuse() != null ? List.of(slot.reuse().attempt()) : own) {
      loaded.add(load(slot, id));
    }
    setTries(slot, List.copyOf(loaded));
  }

  private RecordedAttempt load(Slot slot, AttemptId id) throws IOException {
    StoredEvidence evidence;
    try {
      evidence = evidence(slot, id);
    } catch (IOException e) {
      Attempt damaged =
          ProvenanceBuilder.attemptWithoutCall(
                  plan,
                  slot,
                  id,
                  "unknown",
                  new Provenance.Confinement(
                      plan.caseOf(slot).task().access(), Access.SHELL, "unknown", List.of()),
                  "",
                  null)
              .withCallAndChanges(
                  Call.withoutRecord(plan.created(), Fault.DAMAGED, String.valueOf(e.getMessage())),
                  List.of());
      return RecordedAttempt.of(damaged, owningRun(slot).attemptFolder(id).toString(), null);
    }
    evidenceCache.offer(evidence);
    Digest seal = evidence.seal();
    List<Series> judged = sideRecords.series(slot, id, RunFolder::judgments);
    Predicate<Judgment> about = judgment -> judgment.seal().equals(seal);
    List<Judgment> judgments =
        sideRecords.read(judged.subList(0, judged.size() - 1), JUDGMENT, Judgment.class, about);
    int inherited = judgments.size();
    judgments.addAll(sideRecords.read(List.of(judged.getLast()), JUDGMENT, Judgment.class, about));
    return new RecordedAttempt(
        evidence.attempt(),
        owningRun(slot).attemptFolder(id).toString(),
        grade(slot, evidence),
        sideRecords.read(
            sideRecords.series(slot, id, RunFolder::observations),
            OBSERVATION,
            Observation.class,
            observation -> observation.seal().equals(seal)),
        judgments,
        inherited,
        sideRecords.read(
            sideRecords.series(slot, id, RunFolder::reviews),
            REVIEW,
            Review.class,
            review -> review.seal().equals(seal)));
  }

  private @Nullable Grade grade(Slot slot, StoredEvidence evidence) throws IOException {
    return grades.of(slot, evidence, grading, grading.number() < gradings.getLast().number());
  }

  private RunFolder owningRun(Slot slot) {
    return slot.reuse() == null ? run : store.run(slot.reuse().run());
  }
}
