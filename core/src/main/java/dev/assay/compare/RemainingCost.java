package dev.assay.compare;

import static java.util.Objects.requireNonNullElse;

import dev.assay.attempt.Call;
import dev.assay.attempt.Usage;
import dev.assay.plan.Range;
import dev.assay.value.Usd;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What further attempts are likely to cost, going by what some like them did, with their judging.
 *
 * @param made how many attempts it goes by
 * @param paid what those cost
 * @param likely what the rest costs at the same mean
 * @param partial whether some of their calls reported no cost, and so are in no figure
 */
public record RemainingCost(int made, Usd paid, Usd likely, Range usd, boolean partial) {
  /** A few attempts that cost alike do not show that all will, so no less variation is assumed. */
  private static final double LEAST_VARIATION = 0.3;

  /** However many there are, errors and retries are not evenly spread. */
  private static final double LEAST_FACTOR = 1.15;

  /** Null if this run has paid no known cost for these attempts. */
  static @Nullable RemainingCost of(Tally done, int remaining) {
    return of(
        done.attempts().stream()
            .filter(attempt -> attempt.slot().reuse() == null)
            .map(attempt -> attempt.tries().flatMap(RemainingCost::calls).toList())
            .toList(),
        remaining);
  }

  /** The same, from the calls of each attempt. */
  static @Nullable RemainingCost of(List<List<Call>> attempts, int remaining) {
    double paid = 0;
    double squares = 0;
    double ifCached = 0;
    boolean known = false;
    boolean partial = false;
    for (List<Call> calls : attempts) {
      double own = 0;
      for (Call call : calls) {
        Usd cost = call.usage().costUsd();
        if (cost == null) {
          partial |= call.outcome().usable();
        } else {
          known = true;
          own += cost.amount();
          ifCached += cost.amount() * shareIfCached(call.usage());
        }
      }
      paid += own;
      squares += own * own;
    }
    if (!known) {
      return null;
    }
    int made = attempts.size();
    double variation = paid == 0 ? 0 : Math.sqrt(Math.max(0, made * squares / (paid * paid) - 1));
    // The standard error of the difference between the mean so far and that of the rest, times
    // about Student's t for 95%.
    double error =
        (2 + 5.0 / made)
            * Math.max(variation, LEAST_VARIATION)
            * Math.sqrt(1.0 / made + 1.0 / remaining);
    double factor = Math.max(LEAST_FACTOR, 1 + error);
    return new RemainingCost(
        made,
        new Usd(paid),
        new Usd(paid * remaining / made),
        new Range(ifCached / factor, paid * factor).times((double) remaining / made),
        partial);
  }

  private static Stream<Call> calls(RecordedAttempt recorded) {
    return Stream.concat(
        recorded.attempt().calls().stream(),
        recorded.judgments().stream().flatMap(judgment -> judgment.calls().stream()));
  }

  /**
   * Later rounds send the same tasks, which a provider may then have in its cache. The weights are
   * the usual prices relative to that of input.
   */
  private static double shareIfCached(Usage usage) {
    double output = 5.0 * requireNonNullElse(usage.outputTokens(), 0L);
    long input = requireNonNullElse(usage.inputTokens(), 0L);
    long read = requireNonNullElse(usage.cacheReadTokens(), 0L);
    long written = requireNonNullElse(usage.cacheWriteTokens(), 0L);
    double asPaid = output + input + 0.1 * read + 1.25 * written;
    return asPaid == 0 ? 1 : (output + 0.1 * (input + read + written)) / asPaid;
  }
}
