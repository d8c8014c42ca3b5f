package dev.assay.render;

import dev.assay.compare.Breakdown;
import dev.assay.compare.Resource;
import dev.assay.compare.Spend;
import dev.assay.report.AgreementReport;
import dev.assay.stats.Estimate;
import dev.assay.stats.Interval;
import dev.assay.value.Durations;
import dev.assay.value.Usd;
import dev.assay.value.Words;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.function.DoubleFunction;
import org.jspecify.annotations.Nullable;

/** Numbers as people read them. What was not measured is a dash, and never a zero. */
public final class Figures {
  static final String NONE = "–";

  private Figures() {}

  /** Only a perfect score shows as 100%, and only a zero as 0%. */
  static String percent(@Nullable Double share) {
    return share == null ? NONE : Words.percent(share);
  }

  public static String tokens(@Nullable Number count) {
    if (count == null) {
      return NONE;
    }
    double n = count.doubleValue();
    return n < 1000
        ? Long.toString(Math.round(n))
        : n < 999_950
            ? String.format(Locale.ROOT, "%.1fk", n / 1e3)
            : String.format(Locale.ROOT, "%.1fM", n / 1e6);
  }

  /** A total, marked as a lower bound if some calls reported no cost. */
  public static String cost(Spend spend) {
    return spend.cost() == null
        ? "cost not reported"
        : (spend.unpriced() > 0 ? "at least " : "")
            + spend.cost()
            + (spend.estimated() ? " estimated" : "");
  }

  static String ifAny(int count) {
    return count == 0 ? "" : Integer.toString(count);
  }

  static String rate(@Nullable Estimate rate) {
    return rate == null
        ? NONE
        : percent(rate.estimate())
            + " ("
            + percent(rate.lower())
            + " to "
            + percent(rate.upper())
            + ")";
  }

  static String agreement(AgreementReport counts) {
    Estimate kappa = counts.kappa();
    return "agree on "
        + (counts.bothPass() + counts.bothFail())
        + " of "
        + counts.total()
        + " (both met "
        + counts.bothPass()
        + ", neither "
        + counts.bothFail()
        + ", only the judge "
        + counts.onlyJudge()
        + ", only the person "
        + counts.onlyPerson()
        + ")"
        + (kappa == null
            ? ""
            : String.format(
                Locale.ROOT,
                "; kappa %.2f (%.2f to %.2f)",
                kappa.estimate(),
                kappa.lower(),
                kappa.upper()));
  }

  static String name(Resource resource) {
    return switch (resource) {
      case TOKENS -> "tokens";
      case COST_USD -> "cost";
      case DURATION_MS -> "time";
    };
  }

  static String amount(Resource resource, double amount) {
    return switch (resource) {
      case TOKENS -> tokens(amount);
      case COST_USD -> new Usd(amount).toString();
      case DURATION_MS -> Durations.describe(Duration.ofMillis(Math.round(amount)));
    };
  }

  static String change(Breakdown.Use use) {
    return change(use.resource(), use.difference());
  }

  static String change(Resource resource, @Nullable Estimate change) {
    DoubleFunction<String> signed =
        value -> (value < 0 ? "−" : "+") + amount(resource, Math.abs(value));
    return change == null
        ? NONE
        : signed.apply(change.estimate())
            + " ("
            + signed.apply(change.lower())
            + " to "
            + signed.apply(change.upper())
            + ")";
  }

  static String time(Instant instant) {
    return DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm 'UTC'", Locale.ROOT)
        .withZone(ZoneOffset.UTC)
        .format(instant);
  }

  /** With as many decimals as it takes not to show as 100%. */
  public static String level(double alpha) {
    return BigDecimal.valueOf((1 - alpha) * 100)
            .setScale(
                Math.clamp((long) Math.ceil(-Math.log10(alpha) - 1e-9) - 2, 2, 12),
                RoundingMode.HALF_UP)
            .stripTrailingZeros()
            .toPlainString()
        + "%";
  }

  /** Whole points, with decimals added until the printed bounds give the same verdict. */
  public static String bounds(Interval interval, double margin) {
    int decimals = 0;
    while (decimals < 7 && !saysTheSame(interval, decimals, margin)) {
      decimals++;
    }
    return points(interval.lower(), decimals) + " to " + points(interval.upper(), decimals);
  }

  /** A difference in score with its interval, as in: +12 points (95% interval +2 to +22). */
  static String difference(double estimate, double alpha, Interval interval, double margin) {
    return points(estimate, 0)
        + " points ("
        + level(alpha)
        + " interval "
        + bounds(interval, margin)
        + ")";
  }

  public static String points(double difference, int decimals) {
    BigDecimal points = rounded(difference, decimals);
    return (points.signum() > 0 ? "+" : points.signum() < 0 ? "−" : "")
        + points.abs().toPlainString();
  }

  private static boolean saysTheSame(Interval exact, int decimals, double margin) {
    var printed =
        new Interval(
            rounded(exact.lower(), decimals).doubleValue() / 100,
            rounded(exact.upper(), decimals).doubleValue() / 100);
    return printed.effect(margin) == exact.effect(margin)
        && printed.safety(margin) == exact.safety(margin)
        && printed.withinMargin(margin) == exact.withinMargin(margin);
  }

  private static BigDecimal rounded(double difference, int decimals) {
    return BigDecimal.valueOf(difference * 100).setScale(decimals, RoundingMode.HALF_UP);
  }
}
