package dev.assay.compare;

import static dev.assay.testing.FakeEvidence.answer;
import static dev.assay.testing.TestValues.check;
import static dev.assay.testing.TestValues.criteria;
import static dev.assay.testing.TestValues.not;
import static dev.assay.testing.TestValues.weighted;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.attempt.Fault;
import dev.assay.attempt.Outcome;
import dev.assay.check.ReadOnlyCheck;
import dev.assay.check.TextRule;
import dev.assay.check.TraceRule;
import dev.assay.stats.ScoreRange;
import dev.assay.suite.Access;
import dev.assay.suite.Check;
import dev.assay.suite.Criteria;
import dev.assay.suite.Scoring;
import dev.assay.testing.FakeEvidence;
import dev.assay.testing.TestValues;
import dev.assay.testing.TestValues.PlanBuilder;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Which of a case's criteria count in an attempt's score. */
class ScorerTest {
  private static final Check GOOD = check(new TextRule.Contains("good"));
  private static final Check POLITE = check(new TextRule.Contains("please"));
  private static final Check SKILL_USED = check(new TraceRule.SkillUsed(null, false));
  private static final Score ZERO = new Score(ScoreRange.of(0), false);

  private static Arguments row(String name, Criteria criteria, FakeEvidence done, Score score) {
    return Arguments.argumentSet(name, criteria, done, score);
  }

  static Stream<Arguments> rows() {
    Criteria good = criteria(List.of(GOOD));
    return Stream.of(
        row(
            "checks count by weight",
            criteria(List.of(weighted(GOOD, 3, false), POLITE)),
            answer("good"),
            new Score(ScoreRange.of(0.75), false)),
        row(
            "a failed required check gives zero",
            criteria(List.of(GOOD, weighted(POLITE, 0, true))),
            answer("good"),
            ZERO),
        row(
            "an empty answer gives zero though its negative checks hold",
            criteria(List.of(not(GOOD))),
            answer(" "),
            ZERO),
        row(
            "an empty answer counts if a file changed",
            criteria(List.of(not(GOOD))),
            answer("").wrote("a", ""),
            new Score(ScoreRange.of(1), true)),
        row(
            "a change without write access gives zero",
            ReadOnlyCheck.addedTo(good, Access.READ),
            answer("good").wrote("a", ""),
            ZERO),
        row(
            "changing nothing earns nothing",
            ReadOnlyCheck.addedTo(criteria(List.of(GOOD, POLITE)), Access.READ),
            answer("good"),
            new Score(ScoreRange.of(0.5), false)),
        row(
            "loading the skill earns nothing against a baseline without it",
            criteria(List.of(GOOD, SKILL_USED)),
            answer("bad").called("skill:greeter"),
            ZERO),
        row(
            "a check that cannot be observed is left out and prevents a pass",
            criteria(List.of(GOOD, weighted(SKILL_USED, 1, false))),
            answer("good"),
            new Score(ScoreRange.of(1), null)),
        row(
            "a rubric with no judge is left out",
            criteria(List.of(GOOD), "Is kind."),
            answer("good"),
            new Score(ScoreRange.of(1), true)),
        row(
            "a limit gives zero",
            good,
            answer("good").ended(new Outcome.LimitReached(Outcome.Limit.TIME)),
            ZERO),
        row(
            "a crash gives no score",
            good,
            answer("good").ended(new Outcome.Errored(Fault.CRASH, "boom")),
            new Score(ScoreRange.GAP, null)));
  }

  @ParameterizedTest
  @MethodSource("rows")
  void scoresAnAttempt(Criteria criteria, FakeEvidence done, Score expected) {
    assertThat(score(new PlanBuilder().with(plan -> plan.criteria = criteria), done))
        .isEqualTo(expected);
  }

  @Test
  void aRubricThatIsNotJudgedYetLeavesARange() {
    var plan = new PlanBuilder();
    plan.criteria = criteria(List.of(GOOD), "Is kind.");
    plan.judge = TestValues.PERFORMER;
    assertThat(score(plan, answer("good"))).isEqualTo(new Score(ScoreRange.between(0.5, 1), null));
  }

  @Test
  void allOrNothingScoringGivesNoShare() {
    var plan = new PlanBuilder();
    plan.criteria = criteria(List.of(GOOD, POLITE));
    plan.scoring = Scoring.ALL;
    assertThat(score(plan, answer("good"))).isEqualTo(ZERO);
  }

  private static Score score(PlanBuilder plan, FakeEvidence done) {
    plan.cases = 1;
    plan.repeats = 1;
    return TestValues.result(
            plan.build(), slot -> slot.condition().equals("skill") ? done : answer("other"))
        .all()
        .under("skill")
        .attempts()
        .getFirst()
        .score();
  }
}
