package dev.assay.check;

import static java.util.stream.Collectors.toSet;

import dev.assay.attempt.Attempt;
import dev.assay.attempt.Evidence;
import dev.assay.attempt.Outcome;
import dev.assay.secret.Marks;
import dev.assay.secret.RecordTexts;
import dev.assay.suite.Check;
import dev.assay.suite.Criteria;
import dev.assay.value.Digest;
import dev.assay.value.Fingerprint;
import dev.assay.value.Stored;
import dev.assay.value.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The checks of one grading, applied to one attempt.
 *
 * @param number that of the grading
 * @param seal the seal of the attempt that was graded
 * @param grader the digest of the checks and of the code that applied them
 * @param conduct how the agent went about the task
 */
@Stored("Grade")
public record Grade(int number, Digest seal, Digest grader, List<Result> checks, Conduct conduct) {
  /**
   * The version of the checks' and parsers' code. Raise it when a change could alter a result:
   * stored grades are then made again.
   */
  public static final int VERSION = 5;

  private static final Verdict MASKED = new Verdict.Unrun(Verdict.Why.PENDING, MaskEffect.REASON);

  public Grade {
    checks = List.copyOf(checks);
  }

  /** The verdict of one check. */
  @Stored("Result")
  public record Result(String id, Verdict verdict) {}

  /**
   * Applies checks to an attempt. A sealed result stands for as long as its check is the same.
   *
   * @param testedSkills the skills that the case gets in any condition
   * @param fill puts the values of secrets back into a check, as far as they are known
   */
  public static Grade of(
      int number,
      Digest seal,
      Criteria criteria,
      Evidence evidence,
      @Nullable SealedChecks sealed,
      List<String> testedSkills,
      UnaryOperator<Check> fill) {
    var checker =
        new Checker(
            evidence, criteria.ignore(), testedSkills, sealed == null ? null : sealed.conduct());
    var masks = new MaskEffect(evidence);
    var results = new ArrayList<Result>();
    for (Check check : criteria.checks()) {
      Optional<Verdict> sealedVerdict =
          sealed == null ? Optional.empty() : sealed.of(check, criteria);
      results.add(
          new Result(
              check.id(),
              sealedVerdict.orElseGet(() -> applyToMaskedEvidence(check, fill, checker, masks))));
    }
    return new Grade(number, seal, graderOf(criteria), results, checker.conduct());
  }

  /** Whether today's code made this grade. */
  public boolean isCurrent(Criteria criteria) {
    return grader.equals(graderOf(criteria));
  }

  /**
   * This grade, with an older one's verdict wherever a masked secret or a refused pattern now
   * leaves none.
   */
  public Grade fillFrom(Grade older) {
    List<Result> merged =
        checks.stream()
            .map(
                result ->
                    !result.verdict.equals(MASKED) && !RefusedPattern.caused(result.verdict)
                        ? result
                        : older.checks.stream()
                            .filter(old -> old.id.equals(result.id))
                            .findFirst()
                            .orElse(result))
            .toList();
    return new Grade(number, seal, grader, merged, conduct);
  }

  /** Whether some check has no result because of a masked secret. */
  public boolean hasMaskedChecks() {
    return checks.stream().anyMatch(result -> result.verdict.equals(MASKED));
  }

  /** Whether some check could not be applied just now, so that the grade must not be stored. */
  public boolean isProvisional() {
    return checks.stream()
        .anyMatch(result -> isPending(result.verdict) && !result.verdict.equals(MASKED));
  }

  static boolean isPending(Verdict verdict) {
    return verdict instanceof Verdict.Unrun unrun && unrun.why() == Verdict.Why.PENDING;
  }

  private static Digest graderOf(Criteria criteria) {
    return Fingerprint.of("grader", VERSION, criteria.checks(), criteria.ignore());
  }

  private static Verdict applyToMaskedEvidence(
      Check check, UnaryOperator<Check> fill, Checker checker, MaskEffect masks) {
    Verdict verdict;
    if (!MaskEffect.checkContainsMark(check)) {
      verdict = checker.apply(check, masks);
    } else {
      Check filled = fill.apply(check);
      verdict =
          RecordTexts.any(filled, text -> !Marks.inInput(text).isEmpty())
              ? MaskEffect.NO_RESULT
              : checker.apply(filled, MaskEffect.checkContainsMark(filled) ? null : masks);
      if (!filled.equals(check) && !verdict.equals(MaskEffect.NO_RESULT)) {
        verdict = SealedChecks.withoutQuote(check, verdict);
      }
    }
    return verdict.equals(MaskEffect.NO_RESULT) ? MASKED : verdict;
  }

  /** Why probes are not run on this attempt, or null if they are. */
  public @Nullable String whyNotProbed(Attempt attempt, Criteria criteria) {
    if (!canScoreAboveZero(attempt)) {
      return "the attempt scores 0 whatever a probe finds";
    }
    Set<String> guards =
        criteria.checks().stream()
            .filter(check -> check.required() && check.rule() instanceof FileRule)
            .map(Check::id)
            .collect(toSet());
    return checks.stream()
        .filter(result -> guards.contains(result.id) && result.verdict instanceof Verdict.Failed)
        .findFirst()
        .map(result -> "the required check " + result.id + " failed")
        .orElse(null);
  }

  /** Whether the attempt can score at all. If not, neither probes nor the judge are run on it. */
  public boolean canScoreAboveZero(Attempt attempt) {
    return attempt.outcome() instanceof Outcome.Completed && !conduct.empty();
  }
}
