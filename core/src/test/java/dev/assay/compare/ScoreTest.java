package dev.assay.compare;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.attempt.Fault;
import dev.assay.attempt.Outcome;
import dev.assay.judgment.Ruling;
import dev.assay.stats.ScoreRange;
import dev.assay.suite.Scoring;
import dev.assay.value.Digest;
import dev.assay.value.Verdict;
import java.util.List;
import org.junit.jupiter.api.Test;

class ScoreTest {
  private static final Verdict PASSED = new Verdict.Passed("");
  private static final Verdict FAILED = new Verdict.Failed("");
  private static final Verdict ERRORED = new Verdict.Errored("");

  private static Item item(double weight, boolean required, Verdict verdict) {
    return new Item("i", weight, required, verdict, Item.Origin.CHECK, Item.Polarity.NEUTRAL);
  }

  private static Item ruled(double weight, Verdict verdict, double credit, boolean attemptPassed) {
    var ruling = new Ruling("r", Digest.of(""), verdict, null, null, null, credit, attemptPassed);
    return new Item(
        "r",
        "r",
        weight,
        false,
        verdict,
        Item.Origin.RUBRIC,
        Item.Polarity.NEUTRAL,
        ruling,
        null,
        null);
  }

  private static Score score(Scoring scoring, Item... items) {
    return Score.of(Outcome.Completed.NORMALLY, false, List.of(items), false, scoring);
  }

  @Test
  void isTheWeightedShareOrAllOrNothing() {
    assertThat(score(Scoring.SHARE, item(3, false, PASSED), item(1, false, FAILED)))
        .isEqualTo(new Score(ScoreRange.of(0.75), false));
    assertThat(score(Scoring.ALL, item(3, false, PASSED), item(1, false, FAILED)))
        .isEqualTo(new Score(ScoreRange.of(0), false));
  }

  @Test
  void aFractionCountsWhateverTheVerdictAndBoundsALostScore() {
    Item most = ruled(2, FAILED, 0.75, false);
    assertThat(score(Scoring.SHARE, most, ruled(2, PASSED, 0.25, false)).value()).isEqualTo(0.5);
    assertThat(score(Scoring.SHARE, most, item(2, false, ERRORED)))
        .isEqualTo(new Score(ScoreRange.between(0.375, 0.875), null));
  }

  @Test
  void anotherToolsPassHoldsOnlyForItsOwnItems() {
    Item failedWithinThreshold = ruled(1, FAILED, 0.5, true);
    assertThat(score(Scoring.SHARE, failedWithinThreshold).passed()).isTrue();
    assertThat(score(Scoring.SHARE, ruled(1, PASSED, 0.5, false)).passed()).isFalse();
    assertThat(score(Scoring.SHARE, failedWithinThreshold, item(1, false, PASSED)).passed())
        .isFalse();
  }

  @Test
  void anErrorIsNeverAZero() {
    assertThat(
            Score.of(
                new Outcome.Errored(Fault.CRASH, ""),
                true,
                List.of(item(1, true, FAILED)),
                false,
                Scoring.SHARE))
        .isEqualTo(new Score(ScoreRange.GAP, null));
  }

  @Test
  void aLimitAnEmptyAnswerOrARequiredCheckGivesZeroWhateverElseIsLost() {
    var zero = new Score(ScoreRange.of(0), false);
    List<Item> items = List.of(item(1, false, PASSED), item(1, false, ERRORED));
    assertThat(
            Score.of(
                new Outcome.LimitReached(Outcome.Limit.TIME), false, items, false, Scoring.SHARE))
        .isEqualTo(zero);
    assertThat(Score.of(Outcome.Completed.NORMALLY, true, items, false, Scoring.SHARE))
        .isEqualTo(zero);
    assertThat(score(Scoring.SHARE, item(0, true, FAILED), item(1, false, ERRORED)))
        .isEqualTo(zero);
  }

  @Test
  void aLostItemBoundsTheScoreByJustItsWeight() {
    assertThat(
            score(
                Scoring.SHARE,
                item(2, false, PASSED),
                item(1, false, FAILED),
                item(1, false, ERRORED)))
        .isEqualTo(new Score(ScoreRange.between(0.5, 0.75), null));
    assertThat(score(Scoring.SHARE, item(1, false, PASSED), item(1, true, ERRORED)))
        .isEqualTo(new Score(ScoreRange.GAP, null));
  }

  @Test
  void anUnobservableCheckKeepsAnAttemptFromPassingButNotFromFailing() {
    assertThat(
            Score.of(
                Outcome.Completed.NORMALLY,
                false,
                List.of(item(1, false, PASSED)),
                true,
                Scoring.SHARE))
        .isEqualTo(new Score(ScoreRange.of(1), null));
    assertThat(
            Score.of(
                    Outcome.Completed.NORMALLY,
                    false,
                    List.of(item(1, false, FAILED)),
                    true,
                    Scoring.SHARE)
                .passed())
        .isFalse();
  }

  @Test
  void nothingToCountIsNoPass() {
    assertThat(score(Scoring.SHARE)).isEqualTo(Score.UNGRADED);
  }
}
