package dev.assay.compare;

import dev.assay.stats.Estimate;
import org.jspecify.annotations.Nullable;

/**
 * What lies behind a verdict that people's rulings bear on.
 *
 * @param judgeAlone the figures with no person's ruling in place of the judge's
 * @param asScored those from the attempts' scores, in which adjudications count
 */
public record JudgeError(
    Comparison.Measured judgeAlone,
    Comparison.Measured asScored,
    @Nullable HandPicks handPicks,
    @Nullable Audit audit) {

  /**
   * What an audit says of a difference.
   *
   * @param onTheseAttempts the corrected difference, with an interval for the judge's error alone
   * @param shareToSettle the share of all rulings that would likely give a verdict; null if there
   *     is one, or if all of them would not
   */
  public record Audit(Estimate onTheseAttempts, @Nullable Double shareToSettle) {}
}
