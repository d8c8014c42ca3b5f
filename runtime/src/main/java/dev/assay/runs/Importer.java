package dev.assay.runs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;

import dev.assay.attempt.Attempt;
import dev.assay.attempt.Call;
import dev.assay.attempt.Change;
import dev.assay.attempt.Fault;
import dev.assay.attempt.Outcome;
import dev.assay.attempt.ProcessStatus;
import dev.assay.attempt.Provenance;
import dev.assay.attempt.Transcript;
import dev.assay.attempt.Transport;
import dev.assay.attempt.Usage;
import dev.assay.document.FileContents;
import dev.assay.files.Disk;
import dev.assay.judgment.Judgment;
import dev.assay.judgment.Ruling;
import dev.assay.masking.MaskedFolder;
import dev.assay.plan.Background;
import dev.assay.plan.Budget;
import dev.assay.plan.Grading;
import dev.assay.plan.Imported;
import dev.assay.plan.Plan;
import dev.assay.plan.PlannedCase;
import dev.assay.plan.PlannedCondition;
import dev.assay.plan.Reserve;
import dev.assay.plan.RunKind;
import dev.assay.plan.Slot;
import dev.assay.plan.Treatment;
import dev.assay.runner.AssayEventsParser;
import dev.assay.runner.CallFiles;
import dev.assay.runner.EventWriter;
import dev.assay.runner.Parsers;
import dev.assay.secret.KeyFiles;
import dev.assay.secret.Secrets;
import dev.assay.stats.Method;
import dev.assay.store.RunFolder;
import dev.assay.store.Staging;
import dev.assay.store.Store;
import dev.assay.store.StoredCriteria;
import dev.assay.suite.Access;
import dev.assay.suite.Agent;
import dev.assay.suite.AgentAndModel;
import dev.assay.suite.Case;
import dev.assay.suite.Criteria;
import dev.assay.suite.Delivery;
import dev.assay.suite.RubricItem;
import dev.assay.suite.Scoring;
import dev.assay.suite.Task;
import dev.assay.value.AttemptId;
import dev.assay.value.Digest;
import dev.assay.value.FileTree;
import dev.assay.value.RunId;
import dev.assay.value.Verdict;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Saves another tool's results as a run. Their verdicts become an outside judge's, with no quotes.
 */
public final class Importer {
  private static final AgentAndModel JUDGE = new AgentAndModel(new Agent.Outside(), null);
  private static final Treatment UNKNOWN =
      new Treatment(null, List.of(), List.of(), Delivery.AVAILABLE, null, false, null);
  private static final long LARGEST_FILE = 64L << 20;

  /** Attempts written at once. Most of the time goes in waiting for the disk to sync. */
  private static final int WRITERS = 16;

  private final Imported source;
  private final Map<String, Case> known;
  private final Map<Slot, Imported.Result> results = new LinkedHashMap<>();
  private final Map<String, List<Imported.Result>> byCase;

  /**
   * Takes the cases of the suite that the results came from, if there is one; their criteria then
   * apply.
   */
  public Importer(Imported source, List<Case> cases) {
    this.source = source;
    known = cases.stream().collect(toMap(Case::id, evalCase -> evalCase));
    byCase =
        source.results().stream()
            .collect(groupingBy(Imported.Result::caseId, LinkedHashMap::new, toList()));
    var repeats = new HashMap<List<String>, Integer>();
    source
        .results()
        .forEach(
            result ->
                results.put(
                    new Slot(
                        result.caseId(),
                        result.condition(),
                        repeats.merge(
                            List.of(result.caseId(), result.condition()), 1, Integer::sum),
                        null),
                    result));
  }

  public RunFolder save(Store store, Plan.Origin origin, Instant now, Parsers parsers)
      throws IOException {
    store.create();
    Plan plan = plan(store, origin, now);
    store.blobs().putFilesOf(plan.grading().criteria().values());
    RunRecords records = RunRecords.read(store, plan, parsers);
    // Nothing says what the other tool's agent could reach.
    Secrets secrets = store.secrets().outputMasker(true);
    Secrets inCriteria = store.secrets().inputMasker();
    RunFolder run = store.run(plan.run());
    try (var _ = store.begin(plan.run())) {
      SlotPool.run(
          plan.slots(),
          WRITERS,
          () -> false,
          slot -> save(records, run, slot, secrets, inCriteria));
      // With its plan saved last, a run that is half imported does not exist.
      return store.save(plan);
    }
  }

  private void save(
      RunRecords records, RunFolder run, Slot slot, Secrets secrets, Secrets inCriteria)
      throws IOException {
    Plan plan = records.plan();
    Imported.Result result = requireNonNull(results.get(slot));
    var id = new AttemptId(slot.id(), 1);
    Staging staging = run.stageAttempt(id, secrets);
    Attempt attempt = attempt(plan, slot, id, result, staging.files(), records.store().contents());
    Digest seal = new AttemptSealing(records, slot, staging, attempt).commit().seal().digest();
    List<Ruling> rulings = rulings(plan.grading().of(slot.caseId()), result, inCriteria);
    if (!rulings.isEmpty()) {
      var judge =
          new AgentAndModel(new Agent.Outside(), requireNonNullElse(source.judge(), "imported"));
      run.judgments(id)
          .stage(1, secrets)
          .commit(
              RunRecords.JUDGMENT,
              new Judgment(
                  1,
                  seal,
                  judge,
                  plan.created(),
                  0,
                  rulings,
                  null,
                  null,
                  List.of(),
                  List.of(),
                  List.of()));
    }
  }

  private Plan plan(Store store, Plan.Origin origin, Instant now) throws IOException {
    Secrets secrets = store.secrets().inputMasker();
    var cases = new LinkedHashMap<String, PlannedCase>();
    var criteria = new TreeMap<String, Criteria>();
    byCase.forEach(
        (id, all) -> {
          // An attempt that errored early may not have recorded its task.
          Task task =
              Task.of(
                  all.stream()
                      .map(Imported.Result::task)
                      .filter(text -> !text.isEmpty())
                      .findFirst()
                      .orElse(""),
                  Access.WRITE);
          cases.put(
              id,
              new PlannedCase(
                  id,
                  secrets.mask(all.getFirst().label()),
                  secrets.mask(task),
                  task.wording(),
                  null,
                  source.conditions().stream().collect(toMap(Imported.Arm::name, _ -> UNKNOWN)),
                  false));
          criteria.put(id, known.containsKey(id) ? known.get(id).criteria() : stated(all));
        });
    boolean judged =
        source.results().stream()
            .anyMatch(
                result ->
                    !rulings(requireNonNull(criteria.get(result.caseId())), result, Secrets.NONE)
                        .isEmpty());
    boolean whole = results.size() == cases.size() * source.conditions().size() * rounds();
    return new Plan(
        RunId.of(now, new Random()),
        now,
        RunKind.ORDINARY,
        origin,
        new Plan.Execution(
            0, rounds(), 4, Access.READ, Plan.SandboxMode.AUTO, Budget.NONE, null, false),
        new Plan.Analysis(
            Scoring.SHARE,
            source.gate(),
            Plan.Analysis.ALPHA,
            whole ? source.method() : Method.FIXED,
            false),
        source.conditions().stream()
            .map(
                arm ->
                    new PlannedCondition(
                        arm.name(),
                        arm.baseline(),
                        arm.role(),
                        new AgentAndModel(new Agent.Outside(), source.model()),
                        null,
                        null))
            .toList(),
        cases,
        new Grading(
            1,
            now,
            "import",
            judged ? JUDGE : null,
            false,
            Digest.of(""),
            new StoredCriteria(store).of(criteria)),
        List.copyOf(results.keySet()),
        List.of(),
        store.secrets().withheld(),
        Reserve.NONE,
        Background.NONE);
  }

  private int rounds() {
    return results.keySet().stream().mapToInt(Slot::repeat).max().orElseThrow();
  }

  /** Every statement that any attempt was graded on, so that one which lacks some has no score. */
  private static Criteria stated(List<Imported.Result> all) {
    var rubric = new LinkedHashMap<String, RubricItem>();
    all.stream()
        .flatMap(result -> result.statements().stream())
        .forEach(
            statement ->
                rubric.putIfAbsent(
                    statement.text().strip(),
                    new RubricItem(
                        RubricItem.idFor(statement.text()),
                        statement.text(),
                        null,
                        statement.weight(),
                        false,
                        false)));
    return new Criteria(
        List.of(), List.of(), List.copyOf(rubric.values()), null, null, false, Map.of());
  }

  /** The source's verdicts as rulings, with these secrets masked as they are in the criteria. */
  private static List<Ruling> rulings(Criteria criteria, Imported.Result result, Secrets masked) {
    var byText = new HashMap<String, Imported.Statement>();
    result.statements().forEach(one -> byText.putIfAbsent(masked.mask(one.text()).strip(), one));
    Imported.Statement whole = criteria.rubric().size() == 1 ? byText.get(Imported.JUDGMENT) : null;
    var rulings = new ArrayList<Ruling>();
    for (RubricItem item : criteria.rubric()) {
      Imported.Statement statement = byText.getOrDefault(item.text().strip(), whole);
      if (statement != null) {
        rulings.add(
            new Ruling(
                item.id(),
                Ruling.question(item, criteria.reference(), JUDGE),
                (item.threshold() != null && statement.score() != null)
                    ? Verdict.of(
                        statement.score() >= item.threshold(), statement.verdict().detail())
                    : statement.verdict(),
                null,
                null,
                statement.score(),
                statement.credit(),
                result.passed()));
      }
    }
    return rulings;
  }

  private Attempt attempt(
      Plan plan,
      Slot slot,
      AttemptId id,
      Imported.Result result,
      MaskedFolder folder,
      FileContents contents)
      throws IOException {
    Imported.Work work = result.work();
    folder.write("source.json", result.source().getBytes(UTF_8));
    folder.write(CallFiles.INPUT, result.task().getBytes(UTF_8));
    try (OutputStream out = folder.open(CallFiles.OUTPUT, true)) {
      var events = new EventWriter(out);
      events.emit(EventWriter.of("start").put("traced", false));
      events.message(requireNonNullElse(work.answer(), ""));
      events.end("completed");
    }
    Imported.Tokens tokens = work.tokens();
    var usage =
        new Usage(tokens.input(), tokens.output(), tokens.cached(), null, null, work.cost(), false);
    var call =
        new Call(
            plan.created(),
            work.duration(),
            work.error() == null
                ? Outcome.Completed.NORMALLY
                : new Outcome.Errored(Fault.CRASH, work.error().strip()),
            ProcessStatus.of(ProcessStatus.End.UNKNOWN),
            Transport.UNKNOWN,
            usage,
            Transcript.Identity.UNKNOWN,
            List.of());
    return ProvenanceBuilder.attemptWithoutCall(
            plan,
            slot,
            id,
            AssayEventsParser.NAME,
            new Provenance.Confinement(Access.WRITE, Access.SHELL, "unknown", List.of()),
            "(unknown)",
            null)
        .withCallAndChanges(call, files(result, folder.in(StoredEvidence.FILES), contents));
  }

  private static List<Change> files(
      Imported.Result result, MaskedFolder folder, FileContents contents) throws IOException {
    var changes = new ArrayList<Change>();
    if (result.files() != null) {
      Path root = Path.of(result.files());
      try (Stream<Path> all =
          Files.find(
              root,
              50,
              (_, attributes) -> attributes.isRegularFile() && attributes.size() <= LARGEST_FILE)) {
        for (Path file :
            all.filter(found -> !found.equals(root.resolve("response.md"))).sorted().toList()) {
          String path = Disk.relative(root, file);
          byte[] content = Files.readAllBytes(file);
          boolean kept = !KeyFiles.isOne(path, content);
          if (kept) {
            contents.copy(file, folder, path);
          }
          changes.add(
              new Change(
                  path,
                  null,
                  kept
                      ? new FileTree.Regular(Digest.of(content), content.length, false, null)
                      : new FileTree.Opaque("it is a key file"),
                  kept));
        }
      }
    }
    return changes;
  }
}
