package dev.assay.plan;

import dev.assay.stats.Method;
import dev.assay.suite.Case;
import dev.assay.suite.Condition;
import dev.assay.suite.Gate;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Another tool's results, one by one. Its own summaries are never read.
 *
 * @param conditions with the baseline first
 * @param judge who graded, if the source says
 */
public record Imported(
    String name,
    List<Arm> conditions,
    Method method,
    Gate gate,
    @Nullable String model,
    @Nullable String judge,
    List<Result> results) {
  /** A condition, under the name that the source gives it. */
  public record Arm(String name, @Nullable String baseline, Condition.Role role) {}

  /**
   * One attempt.
   *
   * @param files the absolute path of the folder of what it produced
   * @param source the record that it was read from, as JSON
   */
  public record Result(
      String caseId,
      String task,
      Case.Label label,
      String condition,
      Work work,
      List<Statement> statements,
      @Nullable String files,
      String source) {}

  /** What the agent did. Whatever the source does not say is null. */
  public record Work(
      @Nullable String answer,
      @Nullable String error,
      @Nullable Long tokens,
      @Nullable Duration duration) {}

  /** A statement that was graded. */
  public record Statement(
      String text, boolean met, String evidence, @Nullable Integer score, double weight) {}

  /**
   * The statement that stands for a whole judgment, and that a suite's own rubric item replaces.
   */
  public static final String JUDGMENT = "The judge passed the answer.";

  /** The statement that stands for the source's own checks, and that a suite's checks replace. */
  public static final String CHECKS = "The answer passed its quick checks.";
}
