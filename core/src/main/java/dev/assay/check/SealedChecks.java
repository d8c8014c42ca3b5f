package dev.assay.check;

import dev.assay.attempt.Evidence;
import dev.assay.suite.Check;
import dev.assay.suite.Criteria;
import dev.assay.value.Fingerprint;
import dev.assay.value.Stored;
import dev.assay.value.Verdict;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/**
 * The results of the checks that ran on an attempt before its secrets were masked. They are sealed
 * with it, since they cannot be made again.
 *
 * @param verdicts by the digest of what each check asks
 */
@Stored("SealedChecks")
public record SealedChecks(Map<String, Verdict> verdicts, Conduct conduct) {

  public SealedChecks {
    verdicts = Collections.unmodifiableMap(new TreeMap<>(verdicts));
  }

  /**
   * Applies checks to an attempt before its secrets are masked.
   *
   * @param masked the same attempt as it is stored
   * @param fill puts the values of secrets back into a check
   */
  public static SealedChecks of(
      Criteria criteria,
      Evidence real,
      Evidence masked,
      List<String> testedSkills,
      UnaryOperator<Check> fill) {
    var onReal = new Checker(real, criteria.ignore(), testedSkills, null);
    var onMasked = new Checker(masked, criteria.ignore(), testedSkills, null);
    var verdicts = new HashMap<String, Verdict>();
    for (Check check : criteria.checks()) {
      Check filled = fill.apply(check);
      if (!MaskEffect.checkContainsMark(filled)) {
        verdicts.put(
            key(check, criteria), quotable(check, onReal.apply(filled), onMasked.apply(check)));
      }
    }
    verdicts.values().removeIf(Grade::isPending);
    return new SealedChecks(verdicts, onReal.conduct());
  }

  Optional<Verdict> of(Check check, Criteria criteria) {
    return Optional.ofNullable(verdicts.get(key(check, criteria)));
  }

  /**
   * The verdict without any quote that could show part of a secret. A quote may end in the middle
   * of a secret, where no masking would find it.
   */
  private static Verdict quotable(Check check, Verdict real, Verdict masked) {
    return real.status().equals(masked.status()) ? masked : withoutQuote(check, real);
  }

  static Verdict withoutQuote(Check check, Verdict verdict) {
    boolean passed = verdict instanceof Verdict.Passed;
    return switch (verdict) {
      case Verdict.Passed _, Verdict.Failed _ ->
          Verdict.of(
              passed,
              (passed != check.negated() ? "matched" : "did not match")
                  + " the real text, which holds a secret and is not quoted");
      case Verdict.Errored _ ->
          new Verdict.Errored("it could not be applied to text that holds a secret");
      case Verdict.Unrun _ -> verdict;
    };
  }

  /** The digest of what a check asks. Its id, weight and {@code required} play no part. */
  private static String key(Check check, Criteria criteria) {
    return Fingerprint.of(
            "asked", check.rule(), check.negated(), check.subject(), criteria.ignore())
        .hex();
  }
}
