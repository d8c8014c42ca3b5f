package dev.assay.runs;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.assay.compare.RecordedAttempt;
import dev.assay.plan.Slot;
import dev.assay.value.AttemptId;
import dev.assay.value.RunId;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What one reviewer has seen unblinded. It is kept with the run that made an attempt, so it holds
 * in every run that reuses the attempt.
 */
public record Sightings(RunRecords records, String reviewer) {
  /** Call it before the attempts are shown. */
  public void add(List<Slot> slots) throws IOException {
    Map<RunId, List<AttemptId>> byRun =
        slots.stream()
            .filter(slot -> records.last(slot).isPresent())
            .collect(groupingBy(this::maker, mapping(slot -> last(slot).attempt().id(), toList())));
    for (Map.Entry<RunId, List<AttemptId>> run : byRun.entrySet()) {
      // A run that takes no record, as in a store that is read-only, takes no ruling either.
      if (Files.isWritable(records.store().run(run.getKey()).path())) {
        records.store().run(run.getKey()).seen().add(reviewer, run.getValue());
      }
    }
  }

  /**
   * Whether they have neither been shown any attempt at a case, nor reviewed one unblinded. Whoever
   * knows one side's attempts can tell that the rest are the other side's.
   */
  public boolean isBlindTo(String caseId) throws IOException {
    var seen = new HashMap<RunId, Set<AttemptId>>();
    for (Slot slot : records.slotsOf(caseId)) {
      if (records.last(slot).isEmpty()) {
        continue;
      }
      RunId maker = maker(slot);
      if (!seen.containsKey(maker)) {
        seen.put(maker, records.store().run(maker).seen().by(reviewer));
      }
      RecordedAttempt attempt = last(slot);
      if (seen.getOrDefault(maker, Set.of()).contains(attempt.attempt().id())
          || attempt.reviews().stream()
              .anyMatch(one -> !one.blind() && one.by().equals(reviewer))) {
        return false;
      }
    }
    return true;
  }

  private RecordedAttempt last(Slot slot) {
    return records.last(slot).orElseThrow();
  }

  private RunId maker(Slot slot) {
    return slot.reuse() == null ? records.plan().run() : slot.reuse().run();
  }
}
