package dev.assay.value;

import java.math.BigDecimal;
import java.util.Locale;

/** An amount of US dollars. */
public record Usd(double amount) {
  public Usd {
    if (!Double.isFinite(amount) || amount < 0) {
      throw new IllegalArgumentException("not an amount of money: " + amount);
    }
  }

  /** Adds in decimal, so that totals do not depend on their order. */
  public Usd plus(Usd other) {
    return new Usd(BigDecimal.valueOf(amount).add(BigDecimal.valueOf(other.amount)).doubleValue());
  }

  public Usd times(double factor) {
    return new Usd(amount * factor);
  }

  @Override
  public String toString() {
    return String.format(Locale.ROOT, amount > 0 && amount < 0.01 ? "$%.4f" : "$%.2f", amount);
  }
}
