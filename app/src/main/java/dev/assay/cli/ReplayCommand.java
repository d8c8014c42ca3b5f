package dev.assay.cli;

import static java.util.stream.Collectors.toSet;

import dev.assay.compare.RunResult;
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
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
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
      Set<List<String>> before = verdicts(ledger.result());
      ledger.adopt(old.next(around.now(), "replay", criteria));
      RunResult result = ledger.result();
      Set<List<String>> after = verdicts(result);
      long changed =
          Stream.concat(
                  before.stream().filter(verdict -> !after.contains(verdict)),
                  after.stream().filter(verdict -> !before.contains(verdict)))
              .map(verdict -> verdict.subList(0, 2))
              .distinct()
              .count();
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
                    + "` still shows.");
      }
      return new ResultPrinter(around, options)
          .conclude(
              ledger,
              List.of(),
              json ->
                  json.putObject("replay")
                      .put("durationMs", took.toMillis())
                      .put("modelCalls", 0)
                      .put("changed", changed));
    }
  }

  /** The attempt, check and status of every result. */
  private static Set<List<String>> verdicts(RunResult result) {
    return result.all().attempts().stream()
        .filter(attempt -> attempt.outcome().usable())
        .flatMap(
            attempt ->
                attempt.checks().stream()
                    .map(
                        check ->
                            List.of(attempt.slot().id(), check.id(), check.verdict().status())))
        .collect(toSet());
  }
}
