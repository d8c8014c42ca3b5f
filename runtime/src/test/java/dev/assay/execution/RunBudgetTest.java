package dev.assay.execution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.assay.attempt.Call;
import dev.assay.attempt.Fault;
import dev.assay.attempt.Outcome;
import dev.assay.attempt.ProcessStatus;
import dev.assay.attempt.Transcript;
import dev.assay.attempt.Transport;
import dev.assay.attempt.Usage;
import dev.assay.plan.Budget;
import dev.assay.runner.Parsers;
import dev.assay.runs.RunRecords;
import dev.assay.testing.TestValues;
import dev.assay.value.Problem;
import dev.assay.value.Usd;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunBudgetTest {
  @TempDir Path store;

  private RunBudget runBudget(Double maxCost, Integer maxAttempts) throws IOException {
    return new RunBudget(
        new Budget(maxCost == null ? null : new Usd(maxCost), maxAttempts),
        RunRecords.read(TestValues.store(store), TestValues.plan(), new Parsers(Map.of())));
  }

  /** Ends a call that was admitted. It has a cost in dollars, is "unpriced", or is a "crash". */
  private static void finish(RunBudget runBudget, String cost) throws IOException {
    var call =
        new Call(
            Instant.EPOCH,
            Duration.ZERO,
            cost.equals("crash")
                ? new Outcome.Errored(Fault.CRASH, "")
                : Outcome.Completed.NORMALLY,
            ProcessStatus.exited(0),
            Transport.UNKNOWN,
            cost.matches("[\\d.]+")
                ? new Usage(null, null, null, null, null, new Usd(Double.parseDouble(cost)), false)
                : Usage.UNKNOWN,
            Transcript.Identity.UNKNOWN,
            List.of());
    runBudget.runAndRecordCost(() -> Optional.of(call), List::of);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
              |   | 9 9 unpriced      | 3 |
              | 2 | 1 unpriced 1      | 2 | --max-attempts is 2
              | 2 | crash crash 1     | 2 | --max-attempts is 2
          1   |   | 0.5 0.49 0.5      | 3 |
          1   |   | 0.5 0.5 0.5       | 2 | $1.00 is spent, and --max-cost is $1.00
          1   |   | 3 0.1             | 1 | $3.00 is spent, and --max-cost is $1.00
          0.8 |   | 0.7 0.1 0.1       | 2 | $0.80 is spent, and --max-cost is $0.80
          1   |   | unpriced 0.1      | 1 | a call did not report its cost, so --max-cost cannot be kept
          1   |   | crash 0.1         | 2 |
          9   | 1 | 1 1               | 1 | --max-attempts is 1
          """)
  void attemptsStartUntilALimitIsReached(
      Double maxCost, Integer maxAttempts, String costs, int expected, String reason)
      throws IOException {
    RunBudget runBudget = runBudget(maxCost, maxAttempts);
    int started = 0;
    for (String cost : costs.split(" ", -1)) {
      if (runBudget.reserveAttempt()) {
        finish(runBudget, cost);
        started++;
      }
    }
    assertThat(started).isEqualTo(expected);
    assertThat(runBudget.refusal().map(Problem::message))
        .isEqualTo(Optional.ofNullable(reason).map(text -> "stopped by the budget: " + text));
  }

  @Test
  void aJudgmentCountsAgainstTheCostAndNotAgainstTheAttempts() throws IOException {
    RunBudget runBudget = runBudget(1.0, 1);
    assertThat(runBudget.reserveJudgment()).isTrue();
    finish(runBudget, "0.4");
    assertThat(runBudget.reserveAttempt()).isTrue();
    finish(runBudget, "0.4");
    assertThat(runBudget.reserveAttempt()).isFalse();
    assertThat(runBudget.reserveJudgment()).isTrue();
    finish(runBudget, "0.4");
    assertThat(runBudget.reserveJudgment()).isFalse();
  }

  @ParameterizedTest
  @CsvSource({",,false", "1,,true", "1,0.1,false", "1,0.5,true"})
  void aSecondCallWaitsWhileTheFirstCouldUseUpTheBudget(
      Double maxCost, String earlier, boolean waits) throws IOException {
    RunBudget runBudget = runBudget(maxCost, null);
    if (earlier != null) {
      assertThat(runBudget.reserveAttempt()).isTrue();
      finish(runBudget, earlier);
    }
    assertThat(runBudget.reserveAttempt()).isTrue();
    // An interrupted thread throws as soon as it waits, which shows the wait without a timer.
    Thread.currentThread().interrupt();
    Throwable thrown = catchThrowable(() -> runBudget.reserveAttempt());
    assertThat(Thread.interrupted()).isTrue();
    assertThat(thrown instanceof InterruptedIOException).isEqualTo(waits);
  }
}
