package dev.assay.compare;

import static dev.assay.testing.FakeEvidence.answer;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.assay.check.Grade;
import dev.assay.judgment.Judgment;
import dev.assay.judgment.Review;
import dev.assay.judgment.Ruling;
import dev.assay.plan.Plan;
import dev.assay.plan.Slot;
import dev.assay.stats.Anytime;
import dev.assay.stats.Effect;
import dev.assay.stats.Method;
import dev.assay.suite.Gate;
import dev.assay.suite.RubricItem;
import dev.assay.suite.Scoring;
import dev.assay.testing.TestValues;
import dev.assay.testing.TestValues.PlanBuilder;
import dev.assay.value.Digest;
import dev.assay.value.RunId;
import dev.assay.value.Verdict;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Audits, and rulings that were picked by hand. A run has 10 cases, 3 repeats and 3 items. */
class AuditTest {
  private static final int RULINGS = 180;
  private static final Labels PASSES_THE_SKILL = new BySide(0, 100);
  private static final Labels FAILS_THE_SKILL = new BySide(100, 0);
  private static final Labels PASSES_ALL = new BySide(100, 100);

  /** An item's score out of 100, of which 0 and 100 are a plain no and yes. Null skips it. */
  private interface Labels extends BiFunction<Slot, String, Integer> {}

  private record BySide(int baseline, int candidate) implements Labels {
    @Override
    public Integer apply(Slot slot, String item) {
      return isCandidate(slot) ? candidate : baseline;
    }
  }

  private static final class Run {
    final Plan plan;
    final Map<Slot, RecordedAttempt> attempts = new LinkedHashMap<>();
    RunId auditedIn = TestValues.RUN;

    Run(Labels judge) {
      this(plan(_ -> {}), 0, judge);
    }

    Run(Plan plan, long salt, Labels judge) {
      this.plan = plan;
      for (Slot slot : plan.slots()) {
        RecordedAttempt made = TestValues.recorded(plan, slot, answer("Done."));
        Digest seal = Digest.of(salt + slot.id());
        var grade = new Grade(1, seal, seal, made.grade().checks(), made.grade().conduct());
        List<Ruling> rulings =
            rubric().stream().map(item -> ruling(item, judge.apply(slot, item.text()))).toList();
        attempts.put(
            slot,
            RecordedAttempt.of(made.attempt(), made.path(), grade)
                .with(
                    new Judgment(
                        1,
                        seal,
                        TestValues.PERFORMER,
                        null,
                        0,
                        rulings,
                        null,
                        null,
                        List.of(),
                        List.of(),
                        List.of())));
      }
    }

    private static Ruling ruling(RubricItem item, int score) {
      return new Ruling(
          item.id(),
          Ruling.question(item, null, TestValues.PERFORMER),
          Verdict.of(score >= 50, ""),
          null,
          null,
          null,
          score % 100 == 0 ? null : score / 100.0,
          null);
    }

    List<RubricItem> rubric() {
      return plan.grading().of("c0").rubric();
    }

    RunResult result() {
      return RunResult.of(
          plan,
          plan.grading(),
          attempts.entrySet().stream()
              .map(one -> new SlotHistory(one.getKey(), List.of(one.getValue())))
              .toList());
    }

    RunResult audit(int size, Labels person) {
      for (AuditUnit unit : AuditDraw.of(result().all(), size).units()) {
        for (Item item : unit.items()) {
          Integer score = person.apply(unit.attempt().slot(), item.label());
          if (score != null) {
            Digest question = Review.questionOf(RubricItem.of(item.label()), null);
            add(
                unit.attempt().slot(),
                null,
                new Review.Audit(item.id(), question, score >= 50, score, auditedIn, size));
          }
        }
      }
      return result();
    }

    RunResult adjudicate(Labels person, BiPredicate<Slot, String> picked) {
      for (Slot slot : plan.slots()) {
        rubric().stream()
            .filter(item -> picked.test(slot, item.text()))
            .forEach(
                item ->
                    add(
                        slot,
                        Review.Adjudication.of(item, null, person.apply(slot, item.text()) >= 50),
                        null));
      }
      return result();
    }

    private void add(Slot slot, Review.Adjudication ruling, Review.Audit answer) {
      var review =
          new Review(1, Digest.of(""), "ada", Instant.EPOCH, true, ruling, "", answer, null);
      attempts.put(slot, attempts.get(slot).with(review));
    }
  }

  private static Plan plan(Consumer<PlanBuilder> change) {
    var plan = new PlanBuilder();
    plan.cases = 10;
    plan.judge = TestValues.PERFORMER;
    plan.criteria = TestValues.criteria(List.of(), "a", "b", "c");
    return plan.with(change).build();
  }

  private static boolean isCandidate(Slot slot) {
    return !slot.condition().equals("task-only");
  }

  private static Comparison.Measured measured(RunResult result) {
    return result.comparisons().getFirst().measured().orElseThrow();
  }

  private static Effect effect(RunResult result) {
    return result.comparisons().getFirst().effect().orElseThrow();
  }

  /** Labels that follow these but for a share, and stay as they were first drawn. */
  private static Labels flipped(Labels labels, double share, SplittableRandom random) {
    var drawn = new HashMap<String, Integer>();
    return (slot, item) ->
        drawn.computeIfAbsent(
            slot.id() + item,
            _ ->
                random.nextDouble() < share
                    ? 100 - labels.apply(slot, item)
                    : labels.apply(slot, item));
  }

  @Test
  void anAuditCorrectsAJudgeThatFavoursOneSide() {
    RunResult result = new Run(PASSES_THE_SKILL).audit(40, (_, _) -> 0);
    Comparison.Measured measured = measured(result);
    assertThat(measured.judgeError().judgeAlone().estimate()).isEqualTo(1);
    assertThat(measured.estimate()).isCloseTo(0, within(1e-9));
    assertThat(effect(result)).isEqualTo(Effect.INCONCLUSIVE);
    assertThat(measured.similarCases().effect(0.1)).isEqualTo(Effect.INCONCLUSIVE);
    SideAudit side = SideAudit.of(result.all().under("skill")).orElseThrow();
    assertThat(List.of(side.tooKind(0.05).estimate(), side.tooHarsh(0.05).estimate()))
        .containsExactly(1.0, 0.0);
    assertThat(result.all().under("skill").score()).isEqualTo(1);
  }

  @Test
  void aSampleWithNoDisagreementStillWidensTheInterval() {
    RunResult result = new Run(PASSES_ALL).audit(30, PASSES_ALL);
    double variance = 0;
    for (String side : List.of("task-only", "skill")) {
      double ruled = SideAudit.of(result.all().under(side)).orElseThrow().ruled();
      variance += 2 * (1 / (ruled * ruled) - 1.0 / (90 * 90));
    }
    assertThat(measured(result).theseCases().upper())
        .isCloseTo(1.959964 * Math.sqrt(variance + 2.0 / 900), within(1e-6));
    assertThat(measured(result).judgeError().judgeAlone().theseCases().withinMargin(0.1)).isTrue();
    assertThat(effect(result)).isEqualTo(Effect.INCONCLUSIVE);
  }

  @ParameterizedTest
  @EnumSource(Scoring.class)
  void anAuditOfEverythingGivesThePersonsOwnFigures(Scoring scoring) {
    var random = new SplittableRandom(1);
    Labels person = flipped(PASSES_ALL, 0.2, random);
    Plan plan = plan(one -> one.scoring = scoring);
    Comparison.Measured own = measured(new Run(plan, 0, person).result());
    Comparison.Measured audited =
        measured(new Run(plan, 0, flipped(person, 0.3, random)).audit(RULINGS, person));
    assertThat(audited.estimate()).isCloseTo(own.estimate(), within(1e-9));
    assertThat(audited.theseCases().lower()).isCloseTo(own.theseCases().lower(), within(1e-9));
    assertThat(audited.theseCases().upper()).isCloseTo(own.theseCases().upper(), within(1e-9));
  }

  @Test
  void whereEveryItemMustPassWholeAttemptsAreDrawn() {
    // No one ruling of an attempt that the judge failed throughout would change its score.
    RunResult result =
        new Run(plan(one -> one.scoring = Scoring.ALL), 0, PASSES_THE_SKILL).audit(60, PASSES_ALL);
    assertThat(measured(result).estimate()).isCloseTo(0, within(1e-9));
  }

  @Test
  void fractionsAreCorrectedByTheirDifference() {
    RunResult result =
        new Run((slot, _) -> isCandidate(slot) ? 90 : 60)
            .audit(40, (slot, _) -> isCandidate(slot) ? 70 : 65);
    assertThat(measured(result).estimate()).isCloseTo(0.05, within(1e-9));
    assertThat(SideAudit.of(result.all().under("skill")).orElseThrow().tooKind(0.05).estimate())
        .isCloseTo(0.2, within(1e-9));
  }

  @Test
  void skippingTheJudgesMistakesGainsNothing() {
    Labels judge = (slot, item) -> isCandidate(slot) || item.equals("a") ? 100 : 0;
    RunResult result =
        new Run(judge)
            .audit(
                100,
                (slot, item) ->
                    isCandidate(slot) && !item.equals("a") ? null : judge.apply(slot, item));
    assertThat(SideAudit.of(result.all().under("skill")).orElseThrow().skipped()).isPositive();
    assertThat(effect(result)).isEqualTo(Effect.INCONCLUSIVE);
  }

  @Property(tries = 15, seed = "1")
  void aLargerSampleExtendsTheSameOneUnderAnyJudge(
      @ForAll long salt, @ForAll @IntRange(min = 1, max = RULINGS) int size) {
    Plan plan = plan(_ -> {});
    List<String> all = ranks(AuditDraw.of(new Run(plan, salt, PASSES_ALL).result().all(), RULINGS));
    var run = new Run(plan, salt, FAILS_THE_SKILL);
    assertThat(ranks(AuditDraw.of(run.result().all(), size)))
        .startsWith(all.subList(0, size).toArray(String[]::new));
    AuditDraw again = AuditDraw.of(run.audit(size, PASSES_ALL).all(), null);
    assertThat(List.of(again.size(), again.open())).containsExactly(size, 0);
  }

  private static List<String> ranks(AuditDraw draw) {
    return draw.units().stream().map(AuditUnit::rank).toList();
  }

  @Test
  void theSizeThatIsAdvisedSettlesTheVerdict() {
    Labels truth = (slot, item) -> isCandidate(slot) && item.equals("a") ? 100 : 0;
    var run = new Run(truth);
    RunResult small = run.audit(14, truth);
    assertThat(effect(small)).isEqualTo(Effect.INCONCLUSIVE);
    int size =
        AuditDraw.of(small.all(), null)
            .sizeFor(measured(small).judgeError().audit().shareToSettle());
    assertThat(size).isBetween(20, 90);
    assertThat(effect(run.audit(size, truth))).isEqualTo(Effect.HELPS);
  }

  @ParameterizedTest
  @CsvSource({"true,INCONCLUSIVE", "false,HELPS"})
  void answersOnTheBaselineAloneCountOnlyInTheRunThatAsked(boolean here, Effect effect) {
    var run = new Run(PASSES_THE_SKILL);
    run.auditedIn = here ? TestValues.RUN : new RunId("20250101-000000-000000");
    assertThat(effect(run.audit(40, (slot, _) -> isCandidate(slot) ? null : 0))).isEqualTo(effect);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          6   | false | skill is shown to hurt without the audit, which does not rule that out
          20  | true  | skill is shown to hurt without the audit, which does not rule that out
          180 | true  |
          """)
  void harmBlocksUntilTheAuditRulesItOut(int size, boolean judgeIsWrong, String reason) {
    Labels judge = (slot, item) -> isCandidate(slot) && item.equals("a") ? 0 : 100;
    RunResult result = new Run(judge).audit(size, judgeIsWrong ? PASSES_ALL : judge);
    assertThat(String.join("", result.gateReasons())).isEqualTo(reason == null ? "" : reason);
  }

  @Test
  void anAuditCanShowHarmAndAScoreBelowTheLeast() {
    Plan plan = plan(one -> one.gate = new Gate(Gate.Policy.BLOCK_HARM, 0.1, 0.8, null, true));
    assertThat(new Run(plan, 0, PASSES_ALL).audit(40, FAILS_THE_SKILL).gateReasons())
        .containsExactly(
            "skill is shown to hurt", "the audit shows skill to score below the min-score of 0.8");
  }

  @Test
  void harmThatOnlyTheAuditShowsConfirmsNoStrayFall() {
    Plan plan = plan(one -> one.gate = new Gate(Gate.Policy.BLOCK_HARM, 0.1, null, null, true));
    Labels judge =
        (slot, item) ->
            isCandidate(slot)
                    && slot.caseId().equals("c0")
                    && slot.repeat() == 1
                    && item.equals("a")
                ? 0
                : 100;
    RunResult result = new Run(plan, 0, judge).audit(40, FAILS_THE_SKILL);
    assertThat(result.gateReasons()).containsExactly("skill is shown to hurt");
    assertThat(result.comparisons().getFirst().regressions().found())
        .noneMatch(Regression::confirmed);
  }

  @Test
  void anAuditDoesNotReopenARunThatStoppedAsDecided() {
    var run = new Run(plan(one -> one.method = Method.UNTIL_DECIDED), 0, PASSES_THE_SKILL);
    run.attempts.keySet().removeIf(slot -> slot.repeat() > 1);
    RunResult result = run.audit(20, PASSES_ALL);
    assertThat(effect(result)).isEqualTo(Effect.INCONCLUSIVE);
    assertThat(result.stopping()).contains(new Stopping(Anytime.Stop.DECIDED, 1));
    assertThat(result.shortfalls()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"false,0.12", "true,0.4"})
  void pickingRulingsByHandGivesNoFalseHelps(boolean alsoTheBaselinesPasses, double before) {
    var random = new SplittableRandom(1);
    Plan plan = plan(_ -> {});
    List<Comparison.Measured> runs =
        IntStream.range(0, 200)
            .mapToObj(
                salt -> {
                  Labels truth = flipped(PASSES_ALL, 0.4, random);
                  Labels judge = flipped(truth, 0.15, random);
                  return measured(
                      new Run(plan, salt, judge)
                          .adjudicate(
                              truth,
                              (slot, item) ->
                                  isCandidate(slot)
                                      ? judge.apply(slot, item) == 0
                                      : alsoTheBaselinesPasses && judge.apply(slot, item) == 100));
                })
            .toList();
    assertThat(shareThatHelp(runs.stream().map(Comparison.Measured::asScored).toList()))
        .isGreaterThan(before);
    assertThat(shareThatHelp(runs)).isLessThan(0.035);
    assertThat(runs).allMatch(one -> one.judgeError().handPicks().oneSided());
  }

  private static double shareThatHelp(List<Comparison.Measured> runs) {
    return runs.stream().filter(one -> one.theseCases().effect(0.1) == Effect.HELPS).count()
        / (double) runs.size();
  }

  @Test
  void handPicksCannotOpenTheGateUnlessTheyAreAllTheRulings() {
    Plan plan = plan(one -> one.gate = new Gate(Gate.Policy.REQUIRE_GAIN, 0.1, null, null, true));
    var run = new Run(plan, 0, (_, _) -> 0);
    assertThat(run.adjudicate(PASSES_THE_SKILL, (slot, _) -> isCandidate(slot)).gateReasons())
        .containsExactly("skill is not shown to help");
    assertThat(run.adjudicate(PASSES_THE_SKILL, (_, _) -> true).gateReasons()).isEmpty();
    assertThat(
            new Run(FAILS_THE_SKILL)
                .adjudicate(PASSES_ALL, (slot, _) -> isCandidate(slot))
                .gateReasons())
        .containsExactly("skill is shown to hurt by the judge's rulings");
    assertThat(
            new Run(PASSES_ALL)
                .adjudicate(FAILS_THE_SKILL, (slot, _) -> isCandidate(slot))
                .gateReasons())
        .containsExactly("skill is shown to hurt with the rulings that were picked by hand");
  }

  @Test
  void handPicksClearACriterionOnlyIfTheyCoverItsCaseOnBothSides() {
    BiPredicate<Slot, String> broken =
        (slot, item) -> slot.caseId().equals("c0") && item.equals("a");
    Plan plan =
        plan(
            one -> {
              one.repeats = 6;
              one.gate = new Gate(Gate.Policy.BLOCK_HARM, 0.1, null, null, true);
            });
    var run =
        new Run(plan, 0, (slot, item) -> isCandidate(slot) && broken.test(slot, item) ? 0 : 100);
    assertThat(run.adjudicate(PASSES_ALL, broken.and((slot, _) -> isCandidate(slot))).gateReasons())
        .containsExactly("skill is shown to break a criterion in 1 case");
    assertThat(run.adjudicate(PASSES_ALL, broken).gateReasons()).isEmpty();
  }
}
