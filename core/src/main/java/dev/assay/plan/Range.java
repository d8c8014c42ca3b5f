package dev.assay.plan;

import java.util.function.ToDoubleFunction;

/** The two ends of an estimated amount, such as of tokens or US dollars. */
public record Range(double low, double high) {
  public static final Range ZERO = new Range(0, 0);

  /** One end, for which every assumption is taken at its cheapest or at its dearest. */
  public enum End {
    LOW,
    HIGH;

    public double of(double low, double high) {
      return this == LOW ? low : high;
    }

    /** Prose has about 4 bytes of UTF-8 to a token. Code, JSON and most other scripts have less. */
    public double tokens(long bytes) {
      return bytes / of(5, 3);
    }
  }

  public static Range of(ToDoubleFunction<End> amount) {
    return new Range(amount.applyAsDouble(End.LOW), amount.applyAsDouble(End.HIGH));
  }

  public Range plus(Range other) {
    return new Range(low + other.low, high + other.high);
  }

  public Range times(double factor) {
    return new Range(low * factor, high * factor);
  }
}
