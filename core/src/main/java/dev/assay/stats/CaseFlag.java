package dev.assay.stats;

import java.util.List;
import java.util.stream.IntStream;

/**
 * Whether one case's pass rate fell: Fisher's exact test, with Holm's correction over the cases.
 */
public record CaseFlag(double p, double adjustedP, Flag flag) {
  /**
   * How sure it is that the pass rate fell. Only the first is a finding; the second is a hint, and
   * often chance.
   */
  public enum Flag {
    REGRESSED,
    CHECK,
    NONE
  }

  public static List<CaseFlag> of(List<Passes> before, List<Passes> after, double alpha) {
    List<Double> raw =
        IntStream.range(0, before.size())
            .mapToObj(i -> after.get(i).pOfFallFrom(before.get(i)))
            .toList();
    List<Double> adjusted = Holm.adjusted(raw);
    return IntStream.range(0, raw.size())
        .mapToObj(
            i ->
                new CaseFlag(
                    raw.get(i),
                    adjusted.get(i),
                    adjusted.get(i) <= alpha + Interval.EPSILON
                        ? Flag.REGRESSED
                        : fellByHalf(before.get(i), after.get(i)) ? Flag.CHECK : Flag.NONE))
        .toList();
  }

  public CaseFlag as(Flag other) {
    return new CaseFlag(p, adjustedP, other);
  }

  private static boolean fellByHalf(Passes before, Passes after) {
    return before.graded() > 0
        && after.graded() > 0
        && (double) before.passed() / before.graded() - (double) after.passed() / after.graded()
            >= 0.5 - Interval.EPSILON;
  }
}
