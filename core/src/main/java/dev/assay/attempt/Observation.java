package dev.assay.attempt;

import dev.assay.value.Digest;
import dev.assay.value.Stored;
import dev.assay.value.Verdict;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What one round of probes found on one attempt. Once sealed, it never changes.
 *
 * @param seal the seal of the attempt
 * @param sandbox what confined the probes, or "none"
 */
@Stored("Observation")
public record Observation(int number, Digest seal, String sandbox, List<Probed> probes) {
  public Observation {
    probes = List.copyOf(probes);
  }

  /**
   * One probe's run.
   *
   * @param summary the command, how it ended, and the end of its output
   * @param results the named results that it printed
   * @param kept the files that were kept, relative to the observation's folder
   */
  @Stored("Probed")
  public record Probed(
      String id,
      Digest definition,
      ProcessStatus process,
      Duration duration,
      String summary,
      Map<String, Verdict> results,
      List<String> kept) {
    public Probed {
      results = Collections.unmodifiableMap(new TreeMap<>(results));
      kept = List.copyOf(kept);
    }
  }
}
