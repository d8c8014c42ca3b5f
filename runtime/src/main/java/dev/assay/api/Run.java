package dev.assay.api;

import dev.assay.agents.Agents;
import dev.assay.compare.RunResult;
import dev.assay.plan.JudgeOverrides;
import dev.assay.plan.Revision;
import dev.assay.render.Document;
import dev.assay.render.Page;
import dev.assay.render.Printout;
import dev.assay.report.RunReport;
import dev.assay.runs.ReviewQuestion;
import dev.assay.runs.ReviewRecorder;
import dev.assay.runs.RunRecords;
import dev.assay.store.Series;
import dev.assay.value.RunId;
import dev.assay.value.Stored;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A stored run. A method that adds to it takes its lock, and throws a {@link ProblemException} if
 * someone else is working on it.
 */
public final class Run implements RunOrSet {
  private final StoredRun run;

  Run(StoredRun run) {
    this.run = run;
  }

  @Override
  public RunId id() {
    return new RunId(String.valueOf(run.folder().path().getFileName()));
  }

  @Override
  public RunReport report() throws IOException {
    return inspect(null).report();
  }

  /** Opens the run to look at it, under the grading with this number or, for null, the latest. */
  public Inspection inspect(@Nullable Integer gradingNumber) throws IOException {
    return new Inspection(
        run.assay(), RunRecords.read(run.store(), run.folder(), Agents.parsers(), gradingNumber));
  }

  @Override
  public RunReport resume(Limits limits, WorkOptions options) throws IOException {
    Optional<SetOfRuns> set = set();
    return set.isPresent()
        ? set.get().resumeOnly(id(), limits, options, null)
        : new Resumption(run, limits, options).here();
  }

  @Override
  public RunReport resume(Limits limits, WorkOptions options, Workers workers) throws IOException {
    Optional<SetOfRuns> set = set();
    return set.isPresent()
        ? set.get().resumeOnly(id(), limits, options, workers)
        : new Resumption(run, limits, options).on(workers);
  }

  /** The set whose budget this run shares, if it has one in this store. */
  private Optional<SetOfRuns> set() throws IOException {
    return Optional.ofNullable(run.folder().plan().background().set())
        .filter(id -> run.store().set(id).exists())
        .map(id -> new SetOfRuns(run.assay(), id));
  }

  @Override
  public RunReport replay() throws IOException {
    return run.locked(new Regrader(run)::replay);
  }

  @Override
  public RunReport probe(WorkOptions options) throws IOException {
    return run.locked(records -> new Regrader(run).probe(records, options));
  }

  @Override
  public RunReport judge(JudgeOverrides judge, WorkOptions options) throws IOException {
    return run.locked(records -> new Regrader(run).judge(records, judge, options));
  }

  /**
   * A form with the attempts that wait for a judge, blind and shuffled, for someone else to fill
   * in.
   */
  public JudgingForm exportForJudging() throws IOException {
    return new OutsideJudging(run).export();
  }

  /** Takes in such a form, whole or not at all. */
  public RunReport importRulings(Path form, String by) throws IOException {
    return run.locked(records -> new OutsideJudging(run).takeIn(records, form, by));
  }

  /**
   * Records a person's ruling, which counts in place of the judge's.
   *
   * @param item the rubric item's id; null if the case has only one
   */
  public RunReport adjudicate(
      String attempt, @Nullable String item, boolean met, String reason, Reviewer by)
      throws IOException {
    return rule(attempt, item, new ReviewQuestion.Answer(met, null, null, reason), by);
  }

  /** Like the other, with a score out of 100, for an item that is scored or has a threshold. */
  public RunReport adjudicate(
      String attempt, @Nullable String item, int score, String reason, Reviewer by)
      throws IOException {
    return rule(attempt, item, new ReviewQuestion.Answer(null, score, null, reason), by);
  }

  private RunReport rule(
      String attempt, @Nullable String item, ReviewQuestion.Answer answer, Reviewer by)
      throws IOException {
    return run.locked(
        records -> {
          var reviews = new ReviewRecorder(records);
          reviews.overrule(reviews.find(attempt), item, answer, by.at(run.context()));
          return run.saveReport(records, List.of());
        });
  }

  /**
   * Opens the run's audit, to ask a person about a random, blind sample of the judge's rulings.
   *
   * @param size that of the whole sample; null goes on with the one that there is, or takes the
   *     usual
   * @param by null for the user's login name
   */
  public Audit audit(@Nullable Integer size, @Nullable String by) throws IOException {
    return Audit.open(run, size, by);
  }

  /** A form with the questions of that sample that lack an answer. */
  public AuditForm exportAudit(@Nullable Integer size) throws IOException {
    return new AuditFile(run).export(size);
  }

  /** Takes in the answers in such a form, all or none. */
  public RunReport importAudit(Path form, String by) throws IOException {
    return run.locked(records -> new AuditFile(run).takeIn(records, form, by));
  }

  /** Records a person's comment, which affects no score. */
  public RunReport comment(String attempt, String text, Reviewer by) throws IOException {
    return run.locked(
        records -> {
          var reviews = new ReviewRecorder(records);
          reviews.feedback(reviews.find(attempt), text, by.at(run.context()));
          RunResult result = records.result();
          RunReport report = Reports.of(records, result).build();
          run.writePage(records, result, report);
          return report;
        });
  }

  /** Compares two of the run's conditions, or this run with a later one. */
  public RunReport compare(CompareRequest request) throws IOException {
    return new RunComparer(run, request).compare();
  }

  /** The HTML page, as the run now stands. */
  public Document page(boolean redact) throws IOException {
    return new Page(List.of(run.input(run.read())), redact);
  }

  /**
   * Records that the page was made public through a tunnel, which this command started on this
   * port.
   */
  public void recordShare(String url, int port, List<String> command, boolean redacted)
      throws IOException {
    Revision revision = run.folder().plan().origin().revision();
    try (var _ = run.folder().lock()) {
      Series shares = run.folder().shares();
      shares
          .restage(shares.next(), run.store().secrets().outputMasker(true))
          .commit(
              "share.json",
              new Share(
                  run.context().now(),
                  port,
                  command,
                  revision == null ? null : revision.commit(),
                  url,
                  redacted));
    }
  }

  @Stored("Share")
  record Share(
      Instant created,
      int port,
      List<String> command,
      @Nullable String commit,
      String url,
      boolean redacted) {}

  /**
   * Writes the run as the next iteration of a skill-creator workspace; null takes the one beside
   * the skill.
   */
  public Printout exportIteration(@Nullable Path workspace) throws IOException {
    return new IterationExport(run).write(workspace);
  }
}
