package dev.assay.compare;

import static dev.assay.testing.FakeEvidence.answer;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.check.TraceRule;
import dev.assay.plan.Grading;
import dev.assay.plan.Plan;
import dev.assay.plan.PlannedCase;
import dev.assay.plan.QueryLevels;
import dev.assay.plan.Reserve;
import dev.assay.plan.RunKind;
import dev.assay.plan.Slot;
import dev.assay.plan.Treatment;
import dev.assay.stats.Passes;
import dev.assay.suite.Criteria;
import dev.assay.suite.Delivery;
import dev.assay.testing.TestValues;
import dev.assay.testing.TestValues.PlanBuilder;
import dev.assay.value.Digest;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Trigger queries of 40 skills, five each: query i should load skill i / 5. */
class SeveralSkillsTest {
  private static Plan plan(boolean confirms) {
    var builder = new PlanBuilder();
    builder.cases = 200;
    builder.kind = new RunKind(true, false, false);
    builder.conditions = List.of("skill");
    Plan one = builder.build();
    var all =
        new Treatment(
            null,
            IntStream.range(0, 40)
                .mapToObj(i -> new Treatment.SkillSnapshot("s" + i, Digest.of(""), null, "", null))
                .toList(),
            List.of(),
            Delivery.AVAILABLE,
            null,
            false,
            null);
    var cases = new LinkedHashMap<String, PlannedCase>();
    var criteria = new HashMap<String, Criteria>();
    for (PlannedCase query : one.cases().values()) {
      cases.put(
          query.id(),
          new PlannedCase(
              query.id(),
              query.label(),
              query.task(),
              query.wording(),
              null,
              Map.of("skill", all),
              false));
      criteria.put(
          query.id(),
          TestValues.criteria(
              List.of(
                  TestValues.weighted(
                      TestValues.check(new TraceRule.SkillUsed(owner(query.id()), false)),
                      1,
                      false))));
    }
    return new Plan(
        one.run(),
        one.created(),
        one.kind(),
        one.origin(),
        one.execution(),
        one.analysis(),
        one.conditions(),
        cases,
        new Grading(1, Instant.EPOCH, "run", null, true, Digest.of(""), criteria),
        one.slots(),
        List.of(),
        one.withheld(),
        new Reserve(confirms, false, List.of(), List.of()),
        one.background());
  }

  private static String owner(String query) {
    return "s" + Integer.parseInt(query.substring(1)) / 5;
  }

  private static RunResult run(boolean confirms, Predicate<Slot> taken) {
    return TestValues.result(
        plan(confirms),
        slot -> answer("").called("skill:" + (taken.test(slot) ? "other" : owner(slot.caseId()))));
  }

  @ParameterizedTest
  @CsvSource({"1,true,0,PASSED", "2,true,0,PASSED", "3,true,10,FAILED", "3,false,0,PASSED"})
  void aCollisionIsShownAtOnceAndBlocksOnlyWhenConfirmed(
      int taken, boolean confirms, int askedAgain, RunResult.Status status) {
    RunResult result =
        run(
            confirms,
            slot -> slot.caseId().equals("c0") && (slot.stage() != null || slot.repeat() <= taken));
    assertThat(result.triggers().collisions())
        .singleElement()
        .extracting(Collision::expected, Collision::loaded, Collision::taken, Collision::attempts)
        .containsExactly("s0", "other", taken, 15);
    assertThat(result.followUps().attempts().size()).isEqualTo(askedAgain);
    assertThat(result.status()).isEqualTo(status);
  }

  @Test
  void aSkillThatLosesMostOfItsQueriesFailsWithoutConfirmation() {
    assertThat(
            run(false, slot -> owner(slot.caseId()).equals("s7") && !slot.caseId().equals("c35"))
                .gateReasons())
        .containsExactly("s7 was loaded in only 3 of the 15 attempts that should load it");
  }

  /** Every query is right just half of the time, and every skill three times in four. */
  @Test
  void theExactChancesOfAllFalseFailuresAddUpToLessThanAlpha() {
    Plan plan = plan(true);
    QueryLevels levels = QueryLevels.of(plan);
    int attempts = 3 + plan.confirmations();
    double ofQuery =
        IntStream.rangeClosed(0, attempts)
            .mapToObj(right -> new Passes(right, attempts))
            .filter(levels::showsWrong)
            .mapToDouble(right -> right.chanceOfSoFew(0.5))
            .max()
            .orElseThrow();
    double ofRate =
        IntStream.rangeClosed(0, 15)
            .mapToDouble(right -> new Passes(right, 15).chanceOfSoFew(0.75))
            .filter(chance -> chance <= levels.rate())
            .max()
            .orElseThrow();
    assertThat(200 * ofQuery + 2 * 40 * ofRate).isBetween(0.01, 0.05);
  }
}
