package dev.assay.compare;

import static dev.assay.testing.FakeEvidence.answer;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.assay.attempt.Fault;
import dev.assay.attempt.Outcome;
import dev.assay.check.TextRule;
import dev.assay.check.TraceRule;
import dev.assay.judgment.Choice;
import dev.assay.judgment.Judgment;
import dev.assay.plan.Factor;
import dev.assay.plan.Plan;
import dev.assay.plan.PlannedCondition;
import dev.assay.plan.Prefer;
import dev.assay.plan.Reserve;
import dev.assay.plan.Slot;
import dev.assay.suite.AgentAndModel;
import dev.assay.suite.Gate;
import dev.assay.testing.FakeEvidence;
import dev.assay.testing.TestValues;
import dev.assay.testing.TestValues.PlanBuilder;
import dev.assay.value.Digest;
import dev.assay.value.RunId;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A side is written as a 1 or a 0 for each attempt, case by case, repeated as far as needed. */
class SkillFindingTest {
  private final PlanBuilder builder = new PlanBuilder().with(plan -> plan.cases = 6);

  private Plan among(int suites) {
    Plan plan = builder.build();
    return plan.with(plan.analysis().sharedAmong(suites), plan.reserve(), plan.background());
  }

  private static char at(String side, Slot slot) {
    int index = Integer.parseInt(slot.caseId().substring(1)) * 3 + slot.repeat() - 1;
    return side.charAt(index % side.length());
  }

  /** An attempt may also be E, an error; whether it loads the skill may be ?, unknown. */
  private Function<Slot, FakeEvidence> agent(String before, String after, String loads) {
    return slot -> {
      boolean baseline = slot.condition().equals(builder.conditions.getFirst());
      char result = at(baseline ? before : after, slot);
      FakeEvidence evidence = answer(result == '1' ? "good" : "bad");
      if (result == 'E') {
        return evidence.ended(new Outcome.Errored(Fault.PROVIDER, "503"));
      }
      char loaded = slot.condition().equals("task-only") ? '0' : at(loads, slot);
      return loaded == '?' ? evidence : evidence.called(loaded == '1' ? "skill:greeter" : "read:a");
    };
  }

  private static SkillFinding finding(RunResult result) {
    return SkillFinding.of(result.comparisons().getFirst()).orElse(null);
  }

  private SkillFinding finding(int suites, String before, String after, String loads) {
    return finding(TestValues.result(among(suites), agent(before, after, loads)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          task-only | skill         | 6  | 40 | 0      | 1          | 1          | EARNS_ITS_PLACE
          task-only | skill         | 6  | 1  | 110    | 1          | 1          | EARNS_ITS_PLACE
          task-only | skill         | 6  | 40 | 110    | 1          | 1          | TOO_LITTLE_EVIDENCE
          task-only | skill         | 6  | 40 | 1      | 0          | 1          | HURTS
          task-only | skill         | 6  | 40 | 1      | 1          | 1          | NOT_NEEDED
          task-only | skill         | 6  | 40 | 1      | 1          | ?          | NOT_NEEDED
          task-only | skill         | 3  | 40 | 1      | 1          | 1          | TOO_LITTLE_EVIDENCE
          task-only | skill         | 30 | 40 | 111110 | 111110     | 1          | TOO_LITTLE_EVIDENCE
          task-only | skill         | 20 | 40 | 1111111110 | 1      | 1          | TOO_LITTLE_EVIDENCE
          task-only | skill         | 6  | 40 | 0      | 0          | 1          | FAILS_EITHER_WAY
          task-only | skill         | 30 | 40 | 0      | 0000000001 | 1          | TOO_LITTLE_EVIDENCE
          task-only | skill         | 30 | 40 | 111000 | 111000     | 1          | NO_MEANINGFUL_DIFFERENCE
          task-only | skill         | 10 | 40 | 111000 | 111000     | 1          | TOO_LITTLE_EVIDENCE
          task-only | skill         | 6  | 40 | 1      | 1          | 0          | NOT_FOUND
          task-only | skill         | 10 | 40 | 0      | 0          | 0000000001 | NOT_FOUND
          task-only | skill         | 6  | 40 | 10     | 10         | 01         | TOO_LITTLE_EVIDENCE
          task-only | skill         | 6  | 40 | 10     | 10         | ?          | TOO_LITTLE_EVIDENCE
          task-only | skill         | 6  | 40 | 10     | 10         | 0?         | TOO_LITTLE_EVIDENCE
          task-only | skill         | 3  | 40 | 0      | 0          | 0          | TOO_LITTLE_EVIDENCE
          task-only | skill         | 6  | 40 | 0      | 1          | 0          | EARNS_ITS_PLACE
          task-only | skill-forced  | 6  | 40 | 0      | 0          | 0          | TOO_LITTLE_EVIDENCE
          task-only | skill-inlined | 6  | 40 | 10     | 10         | 0          | TOO_LITTLE_EVIDENCE
          task-only | skill         | 30 | 40 | 1      | 1E         | 1          | TOO_LITTLE_EVIDENCE
          task-only | skill         | 30 | 40 | 0      | 000000000E | 1          | TOO_LITTLE_EVIDENCE
          task-only | skill         | 30 | 40 | 0      | 000000000E | 0          | TOO_LITTLE_EVIDENCE
          task-only | skill         | 6  | 40 | 1      | E          | 1          |
          skill@v1  | skill         | 6  | 40 | 0      | 1          | 1          | IMPROVED
          skill@v1  | skill         | 6  | 40 | 1      | 0          | 1          | HURTS
          skill@v1  | skill         | 10 | 40 | 1      | 1          | 1          | TOO_LITTLE_EVIDENCE
          skill@v1  | skill         | 10 | 1  | 1      | 1          | 1          | NO_MEANINGFUL_DIFFERENCE
          skill@v1  | skill         | 25 | 40 | 1      | 1          | 1          | NO_MEANINGFUL_DIFFERENCE
          skill@v1  | skill         | 6  | 40 | 1      | 1          | 0          | NOT_FOUND
          prompt    | skill         | 6  | 40 | 0      | 1          | ?          | IMPROVED
          """)
  void aFindingIsGivenOnlyIfItIsShown(
      String baseline,
      String candidate,
      int cases,
      int suites,
      String before,
      String after,
      String loads,
      SkillFinding expected) {
    builder.conditions = List.of(baseline, candidate);
    builder.cases = cases;
    assertThat(finding(suites, before, after, loads)).isEqualTo(expected);
  }

  @Test
  void anotherModelNeitherEarnsItsPlaceNorIsNeedless() {
    Plan plan = among(1);
    PlannedCondition skill = plan.condition("skill");
    var other =
        new PlannedCondition(
            "skill",
            "task-only",
            skill.role(),
            new AgentAndModel(TestValues.CLAUDE, "n"),
            null,
            null);
    Plan models = plan.with(List.of(plan.condition("task-only"), other), plan.slots());
    assertThat(finding(TestValues.result(models, agent("0", "1", "1"))))
        .isEqualTo(SkillFinding.IMPROVED);
    assertThat(finding(TestValues.result(models, agent("1", "1", "0"))))
        .isEqualTo(SkillFinding.TOO_LITTLE_EVIDENCE);
  }

  @Test
  void aSkillThatItsCasesForbidIsNotMissing() {
    builder.criteria =
        TestValues.criteria(
            List.of(
                TestValues.check(new TextRule.Contains("good")),
                TestValues.not(TestValues.check(new TraceRule.SkillUsed(null, false)))));
    assertThat(finding(40, "1", "1", "0")).isEqualTo(SkillFinding.TOO_LITTLE_EVIDENCE);
  }

  @Test
  void checksAloneDoNotShowASkillNeedlessWhileItsRubricIsUnrun() {
    builder.criteria = TestValues.criteria(builder.criteria.checks(), "It is polite.");
    assertThat(finding(40, "1", "1", "1")).isEqualTo(SkillFinding.TOO_LITTLE_EVIDENCE);
  }

  @Test
  void aGainThatBreaksACriterionUnderADeclaredGateHasBroken() {
    builder.cases = 30;
    builder.gate = new Gate(Gate.Policy.BLOCK_HARM, 0.1, null, null, true);
    builder.reserve = new Reserve(true, true, List.of(), List.of());
    RunResult result =
        TestValues.result(
            among(40),
            slot ->
                answer(
                    slot.caseId().equals("c0") == slot.condition().equals("skill")
                        ? "bad"
                        : "good"));
    assertThat(finding(result)).isEqualTo(SkillFinding.BROKE);
    assertThat(result.status()).isEqualTo(RunResult.Status.FAILED);
  }

  @Test
  void twoRunsAreComparedAtTheWholeErrorRateAndASinceLastAtItsShare() {
    RunResult first = TestValues.result(among(40), agent("0", "0", "1"));
    builder.skill = "Say Hello.";
    Plan edited = among(40).copiedAs(new RunId("20260102-000000-000000"));
    List<SlotHistory> made =
        edited.slots().stream()
            .map(
                slot -> {
                  RecordedAttempt one = TestValues.recorded(edited, slot, answer("good"));
                  return new SlotHistory(
                      slot,
                      List.of(
                          RecordedAttempt.of(one.attempt(), "later/" + slot.id(), one.grade())));
                })
            .filter(history -> history.slot().condition().equals("skill"))
            .toList();
    RunResult second = RunResult.of(edited, edited.grading(), made);
    Comparison asked =
        TwoRuns.of(first, second, null, Factor.GUIDANCE).result().comparisons().getFirst();
    Comparison shown = SinceLast.of(first, second).orElseThrow().comparison();
    assertThat(asked.measured().orElseThrow().alpha()).isEqualTo(0.05);
    assertThat(shown.measured().orElseThrow().alpha()).isCloseTo(0.05 / 40, within(1e-12));
  }

  /** The pairs are written as the attempts are: 1 is won, 0 is lost and = is tied. */
  @ParameterizedTest
  @CsvSource({
    ",,10,1,EARNS_ITS_PLACE",
    ",,6,1,TOO_LITTLE_EVIDENCE",
    ",,6,0,HURTS",
    ",,10,10,TOO_LITTLE_EVIDENCE",
    "1,1,6,=,NOT_NEEDED",
    "1,1,6,1,TOO_LITTLE_EVIDENCE",
    "1,1,25,1,EARNS_ITS_PLACE",
    "1,1,10,0,HURTS",
    "0,1,10,0,TOO_LITTLE_EVIDENCE"
  })
  void aPreferenceDecidesAloneAndIsNeverOverlookedBesideScores(
      String before, String after, int cases, String pairs, SkillFinding expected) {
    builder.cases = cases;
    builder.judge = TestValues.PERFORMER;
    if (before == null) {
      builder.criteria = TestValues.criteria(List.of());
    }
    Plan plan = among(40);
    var agent = before == null ? agent("0", "1", "1") : agent(before, after, "1");
    List<SlotHistory> made =
        plan.slots().stream()
            .map(
                slot -> {
                  boolean judged = slot.condition().equals("skill");
                  RecordedAttempt one = TestValues.recorded(plan, slot, agent.apply(slot));
                  return new SlotHistory(
                      slot, List.of(judged ? compared(one, slot, at(pairs, slot)) : one));
                })
            .toList();
    RunResult result =
        RunResult.of(plan, plan.grading().preferring(Prefer.of("Better?", null)), made);
    assertThat(finding(result)).isEqualTo(expected);
    assertThat(result.status())
        .isEqualTo(pairs.equals("0") ? RunResult.Status.FAILED : RunResult.Status.PASSED);
  }

  private static RecordedAttempt compared(RecordedAttempt attempt, Slot slot, char outcome) {
    var baseline = new Slot(slot.caseId(), "task-only", slot.repeat(), null);
    List<Choice.Winner> winners = List.of(Choice.Winner.B, Choice.Winner.A);
    return attempt
        .with(
            choice(slot, baseline, outcome == '=' ? Choice.Winner.TIE : winners.get(outcome - '0')))
        .with(
            choice(
                baseline, slot, outcome == '=' ? Choice.Winner.TIE : winners.get('1' - outcome)));
  }

  private static Judgment choice(Slot first, Slot second, Choice.Winner winner) {
    Digest question =
        Choice.question(
            "Better?", null, TestValues.PERFORMER, Digest.of(first.id()), Digest.of(second.id()));
    return new Judgment(
        1,
        question,
        TestValues.PERFORMER,
        null,
        1,
        List.of(),
        null,
        null,
        List.of(),
        List.of(),
        List.of(),
        new Choice(question, winner, "", 1, 1));
  }
}
