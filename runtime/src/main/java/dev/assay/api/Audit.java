package dev.assay.api;

import dev.assay.files.FileLocks;
import dev.assay.judgment.Review;
import dev.assay.render.AuditText;
import dev.assay.render.Text;
import dev.assay.report.RunReport;
import dev.assay.runs.AuditQuestions;
import dev.assay.value.ProblemException;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The questions of an audit that lack an answer, numbered from 0. Each answer is stored at once,
 * and can be changed until this is closed. It holds the run's lock until then.
 */
public final class Audit implements AutoCloseable {
  /** What a person needs to know before the first question. */
  public static final String INSTRUCTIONS =
      "Rule on each statement by the evidence alone, which is what the judge saw. A claim that"
          + " something was done is not proof that it was. For a score, 90–100 is excellent, 70–89"
          + " good, 50–69 partial and below 50 poor. A ruling that you skip widens the interval.";

  private final StoredRun run;
  private final FileLocks.Held lock;
  private final AuditQuestions sample;
  private final List<AuditQuestions.Question> open;
  private final Reviewer by;

  private Audit(StoredRun run, FileLocks.Held lock, AuditQuestions sample, Reviewer by) {
    this.run = run;
    this.lock = lock;
    this.sample = sample;
    this.by = by;
    open = sample.open();
  }

  static Audit open(StoredRun run, @Nullable Integer size, @Nullable String by) throws IOException {
    if (by != null && by.isBlank()) {
      throw new ProblemException("the reviewer has no name", null);
    }
    FileLocks.Held lock = run.folder().lock();
    try {
      return new Audit(
          run, lock, AuditQuestions.of(run.openForWriting(), size), new Reviewer(by, true));
    } catch (IOException | RuntimeException e) {
      lock.close();
      throw e;
    }
  }

  /** How many questions there are. */
  public int questions() {
    return open.size();
  }

  /** How many rulings the sample has, with those that were answered before. */
  public int size() {
    return sample.all().size();
  }

  /** The work and the statement, with no condition and nothing that the judge said. */
  public Text question(int index) throws IOException {
    AuditQuestions.Question question = open.get(index);
    return new AuditText(
        (size() - questions() + index + 1) + " of " + size(),
        sample.work(question),
        question.item());
  }

  /** Whether a question takes a score, and not a yes or no. */
  public boolean takesScore(int index) {
    return open.get(index).scored();
  }

  /** Answers a question that takes a yes or no. */
  public void rule(int index, boolean met) throws IOException {
    if (takesScore(index)) {
      throw new ProblemException("this question takes a score", null);
    }
    record(index, sample.answer(open.get(index), met));
  }

  /** Answers a question that takes a score from 0 to 100. */
  public void score(int index, int score) throws IOException {
    if (!takesScore(index) || score < 0 || score > 100) {
      throw new ProblemException(
          takesScore(index) ? "a score is from 0 to 100" : "this question takes a yes or no", null);
    }
    record(index, sample.answer(open.get(index), score));
  }

  private void record(int index, Review.Audit answer) throws IOException {
    sample.record(open.get(index), answer, "", by.at(run.context()));
  }

  /** The result with the answers so far. It also updates the run's page. */
  public RunReport report() {
    return run.saveReport(sample.records(), List.of());
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }
}
