package dev.assay.planning;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.assay.plan.Plan;
import dev.assay.store.RunFolder;
import dev.assay.value.Digest;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Tells, from its index alone, that an earlier run can add nothing to what newer ones have offered
 * a draft. So a long history costs little more than its last run. Runs come newest first.
 */
final class RedundantRuns {
  private final Map<String, Digest> inputsByKey = new HashMap<>();

  /** The keys of each case's inputs, if the draft could reuse an earlier run's follow-ups. */
  private final Collection<List<String>> casesToFollowUp;

  private final List<Opened> opened = new ArrayList<>();

  private record Opened(PlanIndex index, Instant planned, boolean settlesVersion) {}

  /** How the search stands. */
  record Needs(Predicate<Digest> wanted, Predicate<Digest> filled, boolean lastVersion) {}

  RedundantRuns(Plan draft, Map<SlotGroup, Digest> inputs) {
    inputs.values().forEach(input -> inputsByKey.put(PlanIndex.keyOf(input), input));
    casesToFollowUp =
        draft.conditions().size() == 1 && !draft.onlyTriggers()
            ? List.of()
            : inputs.entrySet().stream()
                .collect(
                    groupingBy(
                        input -> input.getKey().caseId(),
                        mapping(input -> PlanIndex.keyOf(input.getValue()), toList())))
                .values();
  }

  /**
   * Takes note of a run whose attempts have been offered.
   *
   * @param settlesVersion whether the search for the last version can do without the runs that it
   *     repeats
   */
  void opened(PlanIndex index, Plan plan, RunFolder run, boolean settlesVersion)
      throws IOException {
    // The store's clock may not be ours.
    Instant saved = run.planSaved();
    opened.add(
        new Opened(index, saved.isBefore(plan.created()) ? saved : plan.created(), settlesVersion));
  }

  /** The run must be none that made an attempt which has been offered. */
  boolean include(PlanIndex index, RunFolder run, Needs needs) throws IOException {
    var wanted = new ArrayList<String>();
    boolean filled = true;
    for (String key : index.attempts().keySet()) {
      Digest input = inputsByKey.get(key);
      if (input != null && needs.wanted.test(input)) {
        wanted.add(key);
        filled &= needs.filled.test(input);
      }
    }
    if (!needs.lastVersion && (wanted.isEmpty() || (filled && !index.reuses()))) {
      return true;
    }
    // Follow-ups are handed on only between runs that have all the same attempts at a case.
    boolean whole =
        needs.lastVersion
            || casesToFollowUp.stream().anyMatch(index.attempts().keySet()::containsAll);
    return isRepeated(index, run, whole ? index.attempts().keySet() : wanted, needs.lastVersion);
  }

  /**
   * Whether a newer run of the same design reused the same attempts for these inputs. When it was
   * planned, it took over the judgments, reviews and follow-ups that this run had by then.
   */
  private boolean isRepeated(
      PlanIndex index, RunFolder run, Collection<String> inputs, boolean forVersion)
      throws IOException {
    for (Opened newer : opened.reversed()) {
      if ((newer.settlesVersion || !forVersion)
          && newer.index.design().equals(index.design())
          && inputs.stream().allMatch(input -> index.reusesTheSame(newer.index, input))
          && run.lastChanged().isBefore(newer.planned)) {
        return true;
      }
    }
    return false;
  }
}
