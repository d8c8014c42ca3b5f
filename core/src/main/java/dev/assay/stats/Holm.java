package dev.assay.stats;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.stream.IntStream;

/** Holm's procedure, stated on intervals, for several candidates at once. */
public final class Holm {
  private Holm() {}

  /** Gives each comparison the level at which its interval is to be computed and shown. */
  public static List<Double> levels(
      List<DoubleFunction<Interval>> comparisons, double alpha, double margin) {
    var levels = new ArrayList<>(Collections.nCopies(comparisons.size(), alpha));
    var open = new ArrayList<>(IntStream.range(0, comparisons.size()).boxed().toList());
    boolean closedSome = true;
    while (closedSome && !open.isEmpty()) {
      double level = alpha / open.size();
      open.forEach(index -> levels.set(index, level));
      closedSome =
          open.removeIf(
              index -> {
                Effect effect = comparisons.get(index).apply(level).effect(margin);
                return effect == Effect.HELPS || effect == Effect.HURTS;
              });
    }
    return List.copyOf(levels);
  }

  /** Adjusts p-values, and keeps their order. */
  static List<Double> adjusted(List<Double> raw) {
    var adjusted = new ArrayList<>(raw);
    double top = 0;
    int open = raw.size();
    for (int index :
        IntStream.range(0, raw.size()).boxed().sorted(Comparator.comparing(raw::get)).toList()) {
      top = Math.max(top, Math.min(1, open-- * raw.get(index)));
      adjusted.set(index, top);
    }
    return adjusted;
  }
}
