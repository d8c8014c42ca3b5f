package dev.assay.check;

import dev.assay.attempt.SimulatorLog;
import dev.assay.attempt.Step;
import dev.assay.attempt.Transcript;
import dev.assay.value.Json;
import dev.assay.value.Stored;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How much work an attempt took.
 *
 * @param programCalls calls of stand-in programs, which are made inside shell calls
 * @param recoveriesAttempted calls that were rejected before anything was sent
 * @param recoveriesVerified those after which the next simulated call, look-ups aside, succeeded
 */
@Stored("Effort")
public record Effort(
    int toolCalls,
    Map<String, Integer> byTool,
    int failedCalls,
    int programCalls,
    int recoveriesAttempted,
    int recoveriesVerified) {
  public Effort {
    byTool = Collections.unmodifiableMap(new TreeMap<>(byTool));
  }

  /** Counts an attempt's calls; null if the agent does not show them. */
  static @Nullable Effort of(Transcript transcript, SimulatorLog log) {
    if (!transcript.traced()) {
      return null;
    }
    List<Step.ToolCall> calls = transcript.toolCalls();
    var byTool = new TreeMap<String, Integer>();
    calls.forEach(call -> byTool.merge(log.plainName(call.name()), 1, Integer::sum));
    int attempted = 0;
    int verified = 0;
    boolean open = false;
    for (SimulatorLog.Entry entry : simulated(calls, log)) {
      boolean rejected = entry.result() == SimulatorLog.Result.REJECTED;
      attempted += rejected ? 1 : 0;
      if (rejected || !entry.lookUp()) {
        verified += open && entry.result() == SimulatorLog.Result.OK ? 1 : 0;
        open = rejected;
      }
    }
    return new Effort(
        calls.size(),
        byTool,
        (int)
            calls.stream()
                .filter(
                    call ->
                        call.status() == Step.Status.FAILED || call.status() == Step.Status.REFUSED)
                .count(),
        (int) log.calls().stream().filter(SimulatorLog.Entry::program).count(),
        attempted,
        verified);
  }

  /**
   * The log, with the calls that the CLI itself rejected, which never arrived, put in their places.
   */
  private static List<SimulatorLog.Entry> simulated(List<Step.ToolCall> calls, SimulatorLog log) {
    var entries = new ArrayList<>(log.calls());
    var matched = new ArrayList<Boolean>(Collections.nCopies(entries.size(), false));
    int after = 0;
    for (Step.ToolCall call : calls) {
      String name = log.plainName(call.name());
      if (!log.tools().contains(name)) {
        continue;
      }
      int at =
          IntStream.range(0, entries.size())
              .filter(
                  i ->
                      !matched.get(i)
                          && entries.get(i).name().equals(name)
                          && Json.same(
                              Json.parseOrMissing(entries.get(i).arguments()), call.arguments()))
              .findFirst()
              .orElse(-1);
      if (at >= 0) {
        matched.set(at, true);
        after = Math.max(after, at + 1);
      } else if (call.status() == Step.Status.FAILED) {
        entries.add(
            after,
            new SimulatorLog.Entry(
                name,
                false,
                call.arguments().toString(),
                SimulatorLog.Result.REJECTED,
                call.result(),
                log.lookUps().contains(name)));
        matched.add(after++, true);
      }
    }
    return entries;
  }
}
