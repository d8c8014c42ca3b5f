package dev.assay.stats;

/** How the candidate's attempt fared against the baseline's. */
public enum PairOutcome {
  WIN,
  LOSS,
  TIE,
  NO_RESULT;

  /** Joins the outcomes of the two orders. A side wins only if it wins in both. */
  public PairOutcome and(PairOutcome swapped) {
    if (this == NO_RESULT || swapped == NO_RESULT) {
      return NO_RESULT;
    }
    return this == swapped ? this : TIE;
  }

  /** Whether one side won in this order, and the other side in the other. */
  public boolean flips(PairOutcome swapped) {
    return isDecisive() && swapped.isDecisive() && this != swapped;
  }

  public boolean isDecisive() {
    return this == WIN || this == LOSS;
  }
}
