package dev.assay.runs;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.assay.compare.AuditDraw;
import dev.assay.compare.AuditUnit;
import dev.assay.compare.AuditedItem;
import dev.assay.compare.Item;
import dev.assay.compare.RunResult;
import dev.assay.compare.ScoredAttempt;
import dev.assay.judgment.JudgeRequest;
import dev.assay.judgment.Review;
import dev.assay.judgment.Ruling;
import dev.assay.suite.Criteria;
import dev.assay.suite.RubricItem;
import dev.assay.value.Digest;
import dev.assay.value.Fingerprint;
import dev.assay.value.NextStep;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a run's audit asks a person, and the recording of their answers.
 *
 * @param size that of the sample
 * @param all in the order in which they are asked, with those that are answered
 */
public record AuditQuestions(RunRecords records, int size, List<Question> all) {
  /** An item with a score and no threshold is met unless the scoring guide calls it poor. */
  private static final int PASSING_SCORE = 50;

  /**
   * One item of one attempt.
   *
   * @param id tells nothing of the attempt
   * @param scored whether it takes a score, and not a yes or no
   * @param given the answer so far
   */
  public record Question(
      String id,
      ScoredAttempt attempt,
      RubricItem item,
      Digest wording,
      boolean scored,
      Review.@Nullable Audit given) {}

  /** Draws so many rulings; null goes on with the sample that there is, or takes the usual size. */
  public static AuditQuestions of(RunRecords records, @Nullable Integer size) throws IOException {
    if (size != null && size < 1) {
      throw new ProblemException("the size of an audit must be at least 1", null);
    }
    RunResult result = records.result();
    AuditDraw draw = AuditDraw.of(result.all(), size);
    if (draw.units().isEmpty()) {
      throw nothingToAudit(result);
    }
    // This goes by all of a case's attempts, so that the form of a question tells nothing of one.
    Set<List<String>> scored =
        result.all().attempts().stream()
            .flatMap(
                attempt ->
                    attempt.rubric().stream()
                        .filter(AuditQuestions::isByDegrees)
                        .map(item -> List.of(attempt.slot().caseId(), item.id())))
            .collect(toSet());
    var questions =
        new AuditQuestions(
            records,
            draw.size(),
            draw.units().stream()
                .flatMap(
                    unit -> unit.items().stream().map(item -> question(result, unit, item, scored)))
                .toList());
    if (result.plan().imported() && !questions.showAnyWork()) {
      throw new ProblemException(
          "this run was imported with scores and no answers, so there is nothing to rule on", null);
    }
    return questions;
  }

  private static ProblemException nothingToAudit(RunResult result) {
    String message = "no score of this run rests on a judge's ruling, so there is nothing to audit";
    return result.grading().criteria().values().stream().allMatch(one -> one.rubric().isEmpty())
        ? new ProblemException(message, "Only `rubric:` items are judged.")
        : new ProblemException(
            List.of(
                Problem.stop(
                    message,
                    NextStep.of(NextStep.Command.JUDGE, result.plan().run())
                        .between("Have it judged first: ", ""))));
  }

  /** An imported yes or no has a credit too, of 0 or 1. */
  private static boolean isByDegrees(Item item) {
    Ruling ruling = item.ruling();
    return ruling != null
        && ruling.credit() != null
        && (ruling.score() != null || ruling.credit() % 1 != 0);
  }

  private static Question question(
      RunResult result, AuditUnit unit, Item item, Set<List<String>> scored) {
    String caseId = unit.attempt().slot().caseId();
    Criteria criteria = result.grading().of(caseId);
    RubricItem asked =
        criteria.rubric().stream()
            .filter(one -> one.id().equals(item.id()))
            .findFirst()
            .orElseThrow();
    Digest wording = Review.questionOf(asked, criteria.reference());
    AuditedItem audited = unit.attempt().audited().get(item.id());
    return new Question(
        Fingerprint.of("audit question", unit.rank(), item.id(), wording).hex().substring(0, 12),
        unit.attempt(),
        asked,
        wording,
        asked.threshold() != null || scored.contains(List.of(caseId, item.id())),
        audited == null ? null : audited.answer());
  }

  private boolean showAnyWork() throws IOException {
    for (Question question : all) {
      if (work(question).judgeEvidence().parts().stream()
          .anyMatch(part -> !part.text().isBlank())) {
        return true;
      }
    }
    return false;
  }

  /** Those that had no answer when the sample was drawn. */
  public List<Question> open() {
    return all.stream().filter(question -> question.given == null).toList();
  }

  /** What the judge was shown. */
  public JudgeRequest work(Question question) throws IOException {
    return new ShownEvidence(records)
        .asText(
            JudgeRequestBuilder.of(records, question.attempt.slot(), question.attempt.recorded()));
  }

  /** The answer that an item is met, or is not. */
  public Review.Audit answer(Question question, boolean met) {
    return answer(question, met, null);
  }

  /** The answer that an item earns this score out of 100. */
  public Review.Audit answer(Question question, int score) {
    return answer(
        question, score >= requireNonNullElse(question.item.threshold(), PASSING_SCORE), score);
  }

  private Review.Audit answer(Question question, boolean met, @Nullable Integer score) {
    return new Review.Audit(
        question.item.id(), question.wording, met, score, records.plan().run(), size);
  }

  /** Seals an answer. The caller holds the run's lock. */
  public void record(
      Question question, Review.Audit answer, String reason, ReviewRecorder.Signature by)
      throws IOException {
    new ReviewRecorder(records).seal(question.attempt.slot(), null, answer, null, reason, by);
  }
}
