package dev.assay.stats;

/** The verdict of a comparison. */
public enum Effect {
  HELPS,
  HURTS,
  NO_MEANINGFUL_DIFFERENCE,
  INCONCLUSIVE
}
