package dev.assay.compare;

import dev.assay.attempt.Evidence;
import dev.assay.check.Grade;
import dev.assay.judgment.Explanation;
import dev.assay.plan.Treatment;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The files of a run that a report shows beside its results: evidence, images, earlier grades and
 * guidance.
 */
public interface RunFiles {
  /** An attempt's evidence; empty if it is damaged. */
  Optional<Evidence> evidence(ScoredAttempt attempt);

  /**
   * The images that the agent made or a probe kept, by name, as far as they are no larger than
   * this.
   */
  Map<String, byte[]> images(ScoredAttempt attempt, long largest);

  /** The attempt's grade under each earlier grading. */
  List<Grade> earlierGrades(ScoredAttempt attempt);

  /** The texts of a treatment's prompt and skills, by path. */
  Map<String, String> guidance(Treatment treatment);

  List<Explanation> explanations();
}
