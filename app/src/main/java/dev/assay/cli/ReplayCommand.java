package dev.assay.cli;

import dev.assay.compare.Item;
import dev.assay.compare.RunResult;
import dev.assay.compare.ScoredAttempt;
import dev.assay.engine.Ledger;
import dev.assay.plan.Grading;
import dev.assay.store.RunFolder;
import dev.assay.store.Store;
import dev.assay.suite.Criteria;
import dev.assay.value.Durations;
import dev.assay.value.Problems;
import dev.assay.value.Words;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code assay replay}: today's checks on saved attempts, with no model, network or process. */
@Command(
    description = "Applies today's checks to a run's saved attempts. Calls no model.",
    footer = {"", "Example: assay replay last"})
final class ReplayCommand implements Callable<Integer> {
  private final Surroundings around;

  @Mixin RunName name = new RunName();

  @Mixin CommonOptions options = new CommonOptions();

  ReplayCommand(Surroundings around) {
    this.around = around;
  }

  @Override
  public Integer call() throws IOException {
    long started = System.nanoTime();
    Store store = options.store(around);
    RunFolder run = name.in(store);
    try (var _ = run.lock()) {
      Ledger ledger = Ledger.resume(store, run, Wiring.parsers());
      Grading old = ledger.grading();
      var problems = new Problems();
      Map<String, Criteria> criteria = SavedSuite.criteria(ledger, store, around, problems);
      around.terminal().report(problems.all());
      RunResult before = ledger.result();
      ledger.adopt(old.next(around.now(), "replay", criteria));
      RunResult result = ledger.result();
      long changed =
          IntStream.range(0, result.all().size())
              .mapToLong(
                  i -> changes(before.all().attempts().get(i), result.all().attempts().get(i)))
              .sum();
      Duration took = Duration.ofNanos(System.nanoTime() - started);
      if (!options.json()) {
        around
            .terminal()
            .out()
            .println(
                "Replayed "
                    + Words.count(result.all().usable(), "attempt")
                    + " in "
                    + Durations.describe(took)
                    + " with 0 model calls; "
                    + Words.count(changed, "check result")
                    + " changed since grade "
                    + old.number()
                    + ", which `assay show "
                    + ledger.plan().run()
                    + " --grade "
                    + old.number()
                    + options.storeOption()
                    + "` still shows.");
      }
      return new ResultPrinter(around, options)
          .conclude(
              ledger,
              result,
              List.of(),
              json ->
                  json.putObject("replay")
                      .put("durationMs", took.toMillis())
                      .put("modelCalls", 0)
                      .put("changed", changed));
    }
  }

  /**
   * How many of an attempt's checks are new, gone, or have another status. An edited check with no
   * id of its own is both new and gone, and counts once.
   */
  private static long changes(ScoredAttempt before, ScoredAttempt after) {
    if (!after.outcome().usable()) {
      return 0;
    }
    var gone = new HashMap<String, String>();
    before.checks().forEach(check -> gone.put(check.id(), check.verdict().status()));
    long changed = 0;
    long added = 0;
    for (Item check : after.checks()) {
      String was = gone.remove(check.id());
      added += was == null ? 1 : 0;
      changed += (was == null || was.equals(check.verdict().status())) ? 0 : 1;
    }
    return changed + Math.max(added, gone.size());
  }
}
