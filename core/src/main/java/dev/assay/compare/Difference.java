package dev.assay.compare;

import dev.assay.plan.Factor;

/**
 * An input that is not the same on both sides of a comparison.
 *
 * @param declared whether it is what the comparison is about
 */
public record Difference(Factor factor, String detail, boolean declared) {
  /** Whether it could explain the result in place of the declared factor. */
  public boolean confounds() {
    return !declared
        && factor != Factor.CASES
        && factor != Factor.REVISION
        && factor != Factor.DIRTY;
  }
}
