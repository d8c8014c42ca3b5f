package dev.assay.compare;

import dev.assay.attempt.Call;
import dev.assay.value.Usd;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What an attempt uses up. */
public enum Resource {
  TOKENS,
  COST_USD,
  DURATION_MS;

  public @Nullable Double of(ScoredAttempt attempt) {
    Call call = attempt.attempt().call();
    Optional<Double> amount =
        switch (this) {
          case TOKENS -> Optional.ofNullable(call.usage().tokens()).map(Long::doubleValue);
          case COST_USD -> Optional.ofNullable(call.usage().costUsd()).map(Usd::amount);
          case DURATION_MS ->
              Optional.ofNullable(call.duration()).map(duration -> (double) duration.toMillis());
        };
    return amount.orElse(null);
  }
}
