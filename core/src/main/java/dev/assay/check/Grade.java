package dev.assay.check;

import static java.util.stream.Collectors.toSet;

import dev.assay.attempt.Attempt;
import dev.assay.attempt.Change;
import dev.assay.attempt.Evidence;
import dev.assay.attempt.Litter;
import dev.assay.attempt.Outcome;
import dev.assay.suite.Check;
import dev.assay.suite.Criteria;
import dev.assay.suite.Rule;
import dev.assay.value.Digest;
import dev.assay.value.Fingerprint;
import dev.assay.value.Stored;
import dev.assay.value.Verdict;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The checks of one grading, applied to one attempt.
 *
 * @param seal the seal of the attempt that was graded
 * @param grader the digest of the checks and of the code that applied them
 */
@Stored("Grade")
public record Grade(int number, Digest seal, Digest grader, List<Result> checks, Conduct conduct) {
  /** Raised when a change to a check or a parser could alter a result. */
  private static final int VERSION = 2;

  public Grade {
    checks = List.copyOf(checks);
  }

  /** The verdict of one check. */
  @Stored("Result")
  public record Result(String id, Verdict verdict) {}

  /**
   * Applies checks to an attempt.
   *
   * @param testedSkills the skills that the case gets in any condition
   */
  public static Grade of(
      int number, Digest seal, Criteria criteria, Evidence evidence, List<String> testedSkills) {
    List<Check> checks = criteria.checks();
    List<Change> counted = Litter.without(criteria.ignore(), evidence);
    Conduct conduct = Conduct.of(evidence, counted);
    var checker = new Checker(evidence, counted, conduct, testedSkills);
    return new Grade(
        number,
        seal,
        Fingerprint.of("grader", VERSION, checks, criteria.ignore()),
        checks.stream().map(check -> new Result(check.id(), checker.apply(check))).toList(),
        conduct);
  }

  /** Why probes are not run on this attempt, or null if they are. */
  public @Nullable String whyNotProbed(Attempt attempt, Criteria criteria) {
    if (!worthJudging(attempt)) {
      return "the attempt scores 0 whatever a probe finds";
    }
    Set<String> guards =
        criteria.checks().stream()
            .filter(check -> check.required() && check.rule() instanceof Rule.OnFiles)
            .map(Check::id)
            .collect(toSet());
    return checks.stream()
        .filter(result -> guards.contains(result.id) && result.verdict instanceof Verdict.Failed)
        .findFirst()
        .map(result -> "the required check " + result.id + " failed")
        .orElse(null);
  }

  /** An attempt that scores 0 whatever a judge says is not worth the judge's fee. */
  public boolean worthJudging(Attempt attempt) {
    return attempt.outcome() instanceof Outcome.Completed && !conduct.empty();
  }
}
