package dev.assay.stats;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How often a person and a judge said the same. */
public record Agreement(int bothPass, int onlyPerson, int onlyJudge, int bothFail) {
  /** Whether each of the two found one item met. */
  public record Pair(boolean person, boolean judge) {}

  public static Agreement of(Stream<Pair> pairs) {
    int[] counts = new int[4];
    pairs.forEachOrdered(pair -> counts[(pair.judge ? 0 : 1) + (pair.person ? 0 : 2)]++);
    return new Agreement(counts[0], counts[1], counts[2], counts[3]);
  }

  public int total() {
    return bothPass + onlyPerson + onlyJudge + bothFail;
  }

  /** Cohen's kappa; null if chance alone would give full agreement. */
  public @Nullable Estimate kappa(double alpha) {
    if (total() == 0 || chance() > 1 - Interval.EPSILON) {
      return null;
    }
    // Without one more in each cell, a few labels that all agree would look certain.
    var padded = new Agreement(bothPass + 1, onlyPerson + 1, onlyJudge + 1, bothFail + 1);
    double half = Intervals.normalQuantile(1 - alpha / 2) * padded.standardError();
    return new Estimate(
        plain(),
        Math.max(-1, Math.min(plain(), padded.plain() - half)),
        Math.min(1, Math.max(plain(), padded.plain() + half)));
  }

  private double share(int count) {
    return (double) count / total();
  }

  private double chance() {
    return share(bothPass + onlyPerson) * share(bothPass + onlyJudge)
        + share(bothFail + onlyJudge) * share(bothFail + onlyPerson);
  }

  private double plain() {
    return (share(bothPass + bothFail) - chance()) / (1 - chance());
  }

  private double standardError() {
    double person = share(bothPass + onlyPerson);
    double judge = share(bothPass + onlyJudge);
    double rest = 1 - plain();
    double variance =
        share(bothPass) * Math.pow(1 - (person + judge) * rest, 2)
            + share(bothFail) * Math.pow(1 - (2 - person - judge) * rest, 2)
            + rest
                * rest
                * (share(onlyPerson) * Math.pow(1 - person + judge, 2)
                    + share(onlyJudge) * Math.pow(1 + person - judge, 2))
            - Math.pow(plain() - chance() * rest, 2);
    return Math.sqrt(Math.max(0, variance) / total()) / (1 - chance());
  }
}
