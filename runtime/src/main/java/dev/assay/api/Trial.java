package dev.assay.api;

import dev.assay.suite.Suite;
import dev.assay.value.ProblemException;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A run that compares versions of some guidance, as one step of {@code improve} or {@code ablate}.
 *
 * @param suite with those versions as its conditions, and only the cases to run
 * @param finalTest whether it confirms an edit, and so reuses nothing and is never reused
 * @param tuned whether the guidance was made to fit these very cases
 * @param fresh why it reuses no attempt although the request allows that; null if it may
 */
public record Trial(Suite suite, boolean finalTest, boolean tuned, @Nullable String fresh) {
  /**
   * Refuses the options that choose a run's cases, conditions or place, since a trial chooses those
   * itself.
   */
  public static void check(RunRequest request) {
    Stream.of(
            Map.entry("ids", !request.ids().isEmpty()),
            Map.entry("tags", !request.tags().isEmpty()),
            Map.entry("cases", request.cases() != null),
            Map.entry("conditions", !request.conditions().isEmpty()),
            Map.entry("skills", !request.skills().isEmpty()),
            Map.entry("against", request.against() != null),
            Map.entry("diagnose", request.diagnose()),
            Map.entry("untilDecided", request.untilDecided()),
            Map.entry("prefer", request.prefer() != null),
            Map.entry("record", request.record()),
            Map.entry("shard", request.shard() != null),
            Map.entry("workers", request.workers() != null))
        .filter(Map.Entry::getValue)
        .findFirst()
        .ifPresent(
            option -> {
              throw new ProblemException(
                  "this operation plans its own runs, so the request cannot set " + option.getKey(),
                  null);
            });
  }
}
