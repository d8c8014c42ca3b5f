package dev.assay.stats;

/** Bounds on a difference in score. Every decision is a function of these bounds alone. */
public record Interval(double lower, double upper) {
  /** The interval that rules nothing out, since a difference in score always lies within it. */
  public static final Interval WHOLE = new Interval(-1, 1);

  static final double EPSILON = 1e-9;

  public Effect effect(double margin) {
    if (lower > EPSILON) {
      return Effect.HELPS;
    }
    if (upper < -EPSILON) {
      return Effect.HURTS;
    }
    return withinMargin(margin) ? Effect.NO_MEANINGFUL_DIFFERENCE : Effect.INCONCLUSIVE;
  }

  public boolean withinMargin(double margin) {
    return lower > -margin + EPSILON && upper < margin - EPSILON;
  }

  public Safety safety(double margin) {
    if (lower > -margin + EPSILON) {
      return Safety.PASS;
    }
    return upper < -EPSILON ? Safety.FAIL : Safety.UNDECIDED;
  }

  /** The smallest interval within [-1, 1] that holds both. */
  public Interval span(Interval other) {
    return new Interval(
        Math.clamp(Math.min(lower, other.lower), -1, 1),
        Math.clamp(Math.max(upper, other.upper), -1, 1));
  }
}
