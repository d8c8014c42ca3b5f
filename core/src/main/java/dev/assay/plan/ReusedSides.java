package dev.assay.plan;

import static java.util.Comparator.naturalOrder;
import static java.util.Comparator.nullsLast;
import static java.util.stream.Collectors.groupingBy;

import dev.assay.value.RunId;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Finds the comparisons whose two sides were made in different runs, between which the model may
 * have changed. A change hits the sides of a case alike if they were made together.
 */
public final class ReusedSides {
  /** Null stands for this run, which is the newest. */
  private static final Comparator<@Nullable RunId> OLDEST_FIRST = nullsLast(naturalOrder());

  private final Map<String, Set<String>> olderByCandidate = new HashMap<>();
  private final Set<Slot> atRisk = new HashSet<>();

  public ReusedSides(Plan plan) {
    if (plan.slots().stream().anyMatch(slot -> slot.reuse() != null)) {
      plan.slots().stream()
          .collect(groupingBy(Slot::caseId, groupingBy(Slot::condition)))
          .values()
          .forEach(byCondition -> addCase(plan, byCondition));
    }
  }

  /** The sides of this candidate's comparison that are the older one in some case. */
  public List<String> older(String candidate) {
    return List.copyOf(olderByCandidate.getOrDefault(candidate, Set.of()));
  }

  /**
   * The reused slots that a preference would set against attempts of another run. A fresh round
   * compares only scores, which can stay the same while the model moves.
   */
  public static Set<Slot> uncheckable(Plan plan) {
    return plan.grading().prefer() == null ? Set.of() : Set.copyOf(new ReusedSides(plan).atRisk);
  }

  /** Whether this is a reused attempt that must be replaced if an older side has moved. */
  boolean isAtRisk(Slot slot) {
    return atRisk.contains(slot);
  }

  private void addCase(Plan plan, Map<String, List<Slot>> byCondition) {
    byCondition.forEach(
        (baseline, ofBaseline) -> {
          List<String> candidates = plan.candidatesOf(baseline);
          for (String candidate : candidates) {
            List<Slot> ofCandidate = byCondition.getOrDefault(candidate, List.of());
            int order = Arrays.compare(runs(ofBaseline), runs(ofCandidate), OLDEST_FIRST);
            if (order != 0) {
              olderByCandidate
                  .computeIfAbsent(candidate, _ -> new TreeSet<>())
                  .add(order < 0 ? baseline : candidate);
              // A fresh round shows that something moved, and not when, so no reuse is safe then.
              addReused(ofBaseline);
              candidates.forEach(name -> addReused(byCondition.getOrDefault(name, List.of())));
            }
          }
        });
  }

  private void addReused(List<Slot> slots) {
    slots.stream().filter(slot -> slot.reuse() != null).forEach(atRisk::add);
  }

  private static @Nullable RunId[] runs(List<Slot> slots) {
    return slots.stream()
        .map(slot -> slot.reuse() == null ? null : slot.reuse().run())
        .sorted(OLDEST_FIRST)
        .toArray(RunId[]::new);
  }
}
