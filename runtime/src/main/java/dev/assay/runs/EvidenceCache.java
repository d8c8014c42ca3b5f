package dev.assay.runs;

import dev.assay.attempt.Attempt;
import java.util.IdentityHashMap;
import java.util.Optional;

/**
 * A cache, limited in size, of evidence that has been verified and parsed. Grading and the report
 * then need not read it again.
 */
final class EvidenceCache {
  /** What a seal and a transcript take in memory besides the text. */
  private static final long OVERHEAD = 1500;

  private static final long LARGEST = 1 << 20;

  private final IdentityHashMap<Attempt, StoredEvidence> known = new IdentityHashMap<>();
  private long room = Math.min(Runtime.getRuntime().maxMemory() / 5, 200L << 20);

  synchronized void offer(StoredEvidence evidence) {
    long size = OVERHEAD + evidence.textSize();
    if (size <= Math.min(room, LARGEST)) {
      room -= size;
      known.put(evidence.attempt(), evidence);
    }
  }

  synchronized Optional<StoredEvidence> of(Attempt attempt) {
    return Optional.ofNullable(known.get(attempt));
  }
}
