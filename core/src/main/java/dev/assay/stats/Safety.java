package dev.assay.stats;

/** Whether an interval rules out harm beyond the margin, shows harm, or does neither. */
public enum Safety {
  PASS,
  FAIL,
  UNDECIDED
}
