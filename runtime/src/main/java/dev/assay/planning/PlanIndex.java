package dev.assay.planning;

import dev.assay.plan.Plan;
import dev.assay.plan.PlannedCondition;
import dev.assay.plan.Slot;
import dev.assay.value.Digest;
import dev.assay.value.Fingerprint;
import dev.assay.value.Stored;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a search for reusable attempts must know of a plan in order to pass it over. It is derived
 * from the plan, and kept beside it.
 *
 * @param design a key that is equal for plans that draw and test their attempts in the same way
 * @param attempts for the key of each input, a key of the attempts that the plan reuses for it, or
 *     {@link #OWN} if it makes any itself
 */
@Stored("PlanIndex")
record PlanIndex(String design, boolean reuses, Map<String, String> attempts) {
  static final String OWN = "";

  PlanIndex {
    attempts = Collections.unmodifiableMap(new TreeMap<>(attempts));
  }

  /** Takes the digest of the input of each of the plan's groups. */
  static PlanIndex of(Plan plan, Map<SlotGroup, Digest> inputs) {
    var slots = new HashMap<Digest, List<Slot>>();
    for (Slot slot : plan.slots()) {
      slots.computeIfAbsent(inputs.get(SlotGroup.of(slot)), _ -> new ArrayList<>()).add(slot);
    }
    var attempts = new TreeMap<String, String>();
    for (Digest input : inputs.values()) {
      attempts.put(keyOf(input), attemptsIn(slots.getOrDefault(input, List.of())));
    }
    Plan.Analysis analysis = plan.analysis();
    return new PlanIndex(
        keyOf(
            Fingerprint.of(
                "design",
                plan.kind(),
                plan.conditions().stream().map(PlannedCondition::name).toList(),
                plan.execution().repeats(),
                plan.reserve().reusing(List.of()),
                analysis)),
        !plan.reusedRuns().isEmpty(),
        attempts);
  }

  private static String attemptsIn(List<Slot> slots) {
    var seals = new ArrayList<String>();
    for (Slot slot : slots) {
      if (slot.reuse() == null) {
        return OWN;
      }
      seals.add(slot.reuse().seal().hex());
    }
    seals.sort(null);
    return seals.isEmpty() ? OWN : keyOf(Fingerprint.of("attempts", seals));
  }

  static String keyOf(Digest digest) {
    return digest.hex().substring(0, 16);
  }

  /** Whether this plan reuses, for the input with this key, the very attempts that another does. */
  boolean reusesTheSame(PlanIndex other, String input) {
    String ours = attempts.getOrDefault(input, OWN);
    return !ours.equals(OWN) && ours.equals(other.attempts.get(input));
  }
}
