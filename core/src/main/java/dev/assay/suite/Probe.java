package dev.assay.suite;

import dev.assay.value.FileTree;
import dev.assay.value.Stored;
import dev.assay.value.Words;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A command that is run on a copy of the agent's final workspace.
 *
 * @param needs earlier probes that must pass first, and whose copy this one shares
 * @param results the named results that it prints, each of which is a check of its own
 * @param source the absolute path of the folder that its files come from
 * @param threshold the number at which a result is met; null for 1
 * @param readsEvidence whether its command or script names the evidence file's variable
 */
@Stored("Probe")
public record Probe(
    String id,
    Run launch,
    List<String> needs,
    List<String> results,
    double weight,
    boolean required,
    @Nullable String source,
    @Nullable Double threshold,
    boolean readsEvidence) {
  /** The variable that holds the path of the evidence file. */
  public static final String EVIDENCE = "ASSAY_EVIDENCE";

  /**
   * An ending that a probe's file loses when it is laid over the workspace. It keeps a project's
   * own test runner from finding the hidden tests where they are kept.
   */
  public static final String HIDDEN = ".hidden";

  public Probe {
    needs = List.copyOf(needs);
    results = List.copyOf(results);
  }

  /** Whether it was written to grade, and is not just any command that tests the work. */
  public boolean isGrader() {
    return launch.scored || readsEvidence;
  }

  /** The weight of its own check. A scored probe earns nothing just for printing its results. */
  public double ownWeight() {
    return launch.scored && !results.isEmpty() ? 0 : weight;
  }

  /** What people know it by: the id that they gave it, or else its command. */
  public String label() {
    List<String> command = launch.command;
    boolean shellLine = command.size() == 3 && command.get(1).equals("-c");
    return CheckLabel.isGenerated(id)
        ? "probe " + Words.quote(shellLine ? command.getLast() : String.join(" ", command))
        : id;
  }

  /**
   * All that decides what the probe does.
   *
   * @param files laid over the copy first
   * @param keep patterns of files to keep afterwards
   * @param scored whether only what it prints counts, so that any exit code but 0 is an error
   */
  @Stored("Run")
  public record Run(
      List<String> command,
      FileTree files,
      Duration timeout,
      boolean network,
      Map<String, String> env,
      List<String> keep,
      boolean scored) {
    public Run {
      command = List.copyOf(command);
      env = Collections.unmodifiableMap(new TreeMap<>(env));
      keep = List.copyOf(keep);
    }
  }
}
