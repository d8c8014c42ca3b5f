package dev.assay.attempt;

import dev.assay.value.Digest;
import dev.assay.value.Stored;
import dev.assay.value.Verdict;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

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
   * @param degrees the numbers from 0 to 1 among those results
   * @param own the result that a grader printed for itself, or the error that it ended with
   * @param degree the number in that result, if it has one
   * @param given the digest of what the criteria put into its evidence; null if it read none
   */
  @Stored("Probed")
  public record Probed(
      String id,
      Digest definition,
      ProcessStatus process,
      Duration duration,
      String summary,
      Map<String, Verdict> results,
      List<String> kept,
      Map<String, Double> degrees,
      @Nullable Verdict own,
      @Nullable Double degree,
      @Nullable Digest given) {
    public Probed {
      results = Collections.unmodifiableMap(new TreeMap<>(results));
      kept = List.copyOf(kept);
      degrees = Collections.unmodifiableMap(new TreeMap<>(degrees));
    }

    /** This run, as one that holds only while the criteria give the same evidence. */
    public Probed restingOn(Digest evidence) {
      return new Probed(
          id,
          definition,
          process,
          duration,
          summary,
          results,
          kept,
          degrees,
          own,
          degree,
          evidence);
    }
  }
}
