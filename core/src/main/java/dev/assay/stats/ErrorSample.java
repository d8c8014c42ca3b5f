package dev.assay.stats;

import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * A random sample of a judge's rulings, from which its error in all of them is estimated. Every
 * amount is a part of the mean score. See docs/statistics.md.
 *
 * @param undrawn the weight of each ruling outside the sample
 */
public record ErrorSample(List<Drawn> drawn, List<Double> undrawn) {
  /** One ruling that is too kind and one that is too harsh, so that no sample looks certain. */
  private static final int PADDING = 2;

  /**
   * One ruling in the sample.
   *
   * @param low the least that a person's ruling adds to the judge's; exact if it is {@code known}
   * @param high the most
   */
  public record Drawn(double weight, double low, double high, boolean known) {}

  public ErrorSample {
    drawn = List.copyOf(drawn);
    undrawn = List.copyOf(undrawn);
  }

  /** Whether there are rulings, and nothing is known of their errors. */
  public boolean unsampled() {
    return sum(Drawn::weight) == 0 && whole() > 0;
  }

  /** The sum of the errors that a person has found. */
  private double found() {
    return sum(one -> one.known ? one.low : 0);
  }

  /** The correction for the rulings on which no person has ruled. */
  public Correction remainder() {
    double whole = whole();
    double sampled = sum(Drawn::weight);
    if (sampled == 0) {
      return new Correction(0, -whole, whole, 0);
    }
    double scale = whole / sampled;
    return new Correction(
        scale * sum(likely()) - found(),
        scale * sum(Drawn::low) - found(),
        scale * sum(Drawn::high) - found(),
        variance(scale, Math.max(squares(Drawn::low), squares(Drawn::high))));
  }

  /**
   * The same, if this share of all rulings had been ruled on, none skipped, and with errors like
   * those so far.
   */
  public Correction remainderAt(double share) {
    double sampled = sum(Drawn::weight);
    if (sampled == 0) {
      return Correction.NONE;
    }
    double growth = Math.max(1, share * whole() / sampled);
    double estimate = remainder().estimate();
    return new Correction(
        estimate,
        estimate,
        estimate,
        variance(whole() / sampled / growth, growth * squares(likely())));
  }

  /**
   * A skipped ruling is taken to be like the others, as far as the judge's leaves room for that.
   */
  private ToDoubleFunction<Drawn> likely() {
    double known = sum(one -> one.known ? one.weight : 0);
    double rate = known == 0 ? 0 : found() / known;
    return one -> Math.clamp(rate * one.weight, one.low, one.high);
  }

  /**
   * The padding weighs as a ruling that is picked by its weight, so heavy ones are not overlooked.
   */
  private double variance(double scale, double squares) {
    double rest = undrawn.stream().mapToDouble(weight -> weight).sum();
    double typical =
        rest == 0 ? 0 : undrawn.stream().mapToDouble(weight -> weight * weight).sum() / rest;
    return Math.max(0, scale * scale - 1) * (squares + PADDING * typical * typical);
  }

  private double squares(ToDoubleFunction<Drawn> error) {
    double rate = sum(error) / sum(Drawn::weight);
    return sum(one -> Math.pow(error.applyAsDouble(one) - rate * one.weight, 2));
  }

  private double whole() {
    return sum(Drawn::weight) + undrawn.stream().mapToDouble(weight -> weight).sum();
  }

  private double sum(ToDoubleFunction<Drawn> term) {
    return drawn.stream().mapToDouble(term).sum();
  }
}
