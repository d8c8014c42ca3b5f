package dev.assay.bench;

import static java.util.Objects.requireNonNull;

import dev.assay.check.Grade;
import dev.assay.compare.AuditDraw;
import dev.assay.compare.AuditUnit;
import dev.assay.compare.Item;
import dev.assay.compare.RecordedAttempt;
import dev.assay.compare.RunResult;
import dev.assay.compare.SlotHistory;
import dev.assay.compare.Tally;
import dev.assay.judgment.Judgment;
import dev.assay.judgment.Review;
import dev.assay.judgment.Ruling;
import dev.assay.plan.Grading;
import dev.assay.plan.Plan;
import dev.assay.plan.RunKind;
import dev.assay.plan.Slot;
import dev.assay.suite.AgentAndModel;
import dev.assay.suite.Condition;
import dev.assay.suite.Criteria;
import dev.assay.suite.RubricItem;
import dev.assay.suite.Scoring;
import dev.assay.value.Digest;
import dev.assay.value.Verdict;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A run whose rulings are given and not asked for. The audit's draw, the scores and the intervals
 * come from the product. Cases, conditions and items are named by their numbers.
 */
final class JudgedRun {
  private final Design design;
  private final Map<Slot, RecordedAttempt> attempts = new LinkedHashMap<>();

  /** Whether an attempt meets an item, by someone's word. */
  interface Labels {
    boolean met(Slot slot, int item);
  }

  /** Which rulings a person acts on. */
  interface Choice {
    boolean takes(Slot slot, int item);
  }

  /** What many runs share. */
  record Design(SyntheticRun run, Grading grading) {
    /** Takes the weights of each case's items. */
    static Design of(
        int conditions,
        int cases,
        int repeats,
        Scoring scoring,
        IntFunction<List<Double>> weights) {
      SyntheticRun usual =
          SyntheticRun.of(
              RunKind.ORDINARY, conditions, cases, repeats, i -> criteria(weights.apply(i)));
      Plan.Analysis old = usual.plan().analysis();
      Plan plan =
          usual
              .unconfirmed(new Plan.Analysis(scoring, old.gate(), old.alpha(), old.method(), false))
              .plan();
      // Outside the gate, whose shuffles would take most of the time.
      plan =
          plan.with(
              plan.conditions().stream()
                  .map(one -> one.named(one.name(), one.baseline(), Condition.Role.DIAGNOSTIC))
                  .toList(),
              plan.slots());
      AgentAndModel judge = plan.conditions().getFirst().performer();
      return new Design(
          new SyntheticRun(plan),
          new Grading(
              1, Instant.EPOCH, "run", judge, false, Digest.of(""), plan.grading().criteria()));
    }

    private static Criteria criteria(List<Double> weights) {
      List<RubricItem> rubric =
          IntStream.range(0, weights.size())
              .mapToObj(
                  i -> new RubricItem("" + i, "Item " + i, null, weights.get(i), false, false))
              .toList();
      return new Criteria(List.of(), List.of(), rubric, null, null, false, Map.of());
    }
  }

  /** The salt stands for all that makes a real attempt's seal its own, and so decides the draw. */
  JudgedRun(Design design, long salt, Labels judge) {
    this.design = design;
    AgentAndModel by = requireNonNull(design.grading.judge());
    for (Slot slot : design.run.plan().slots()) {
      RecordedAttempt made =
          design
              .run
              .history(slot, _ -> List.of(), () -> false, (_, recorded) -> recorded)
              .tries()
              .getLast();
      Grade grade = requireNonNull(made.grade());
      Digest seal = Digest.of(salt + slot.id());
      List<Ruling> rulings =
          rubric(slot).stream()
              .map(
                  item ->
                      new Ruling(
                          item.id(),
                          Ruling.question(item, null, by),
                          Verdict.of(judge.met(slot, Integer.parseInt(item.id())), ""),
                          null,
                          null,
                          null))
              .toList();
      attempts.put(
          slot,
          RecordedAttempt.of(
                  made.attempt(),
                  made.path(),
                  new Grade(1, seal, grade.grader(), List.of(), grade.conduct()))
              .with(
                  new Judgment(
                      1, seal, by, null, 0, rulings, null, null, List.of(), List.of(), List.of())));
    }
  }

  /** The attempts with their scores, which is quicker than the whole result. */
  Tally scored() {
    return new Tally(
        histories().stream()
            .map(one -> RunResult.scoreAlone(design.run.plan(), design.grading, one))
            .toList());
  }

  RunResult result() {
    return RunResult.of(design.run.plan(), design.grading, histories());
  }

  private List<SlotHistory> histories() {
    return attempts.entrySet().stream()
        .map(one -> new SlotHistory(one.getKey(), List.of(one.getValue())))
        .toList();
  }

  /** Has a person answer the questions of an audit of this size that they do not skip. */
  JudgedRun audit(int size, Labels person, Choice answered) {
    for (AuditUnit unit : AuditDraw.of(scored(), size).units()) {
      Slot slot = unit.attempt().slot();
      for (Item item : unit.items()) {
        int index = Integer.parseInt(item.id());
        if (answered.takes(slot, index)) {
          Digest question = Review.questionOf(rubric(slot).get(index), null);
          add(
              slot,
              null,
              new Review.Audit(
                  item.id(),
                  question,
                  person.met(slot, index),
                  null,
                  design.run.plan().run(),
                  size));
        }
      }
    }
    return this;
  }

  /** Has a person adjudicate the rulings that they pick. */
  JudgedRun adjudicate(Labels person, Choice picked) {
    for (Slot slot : design.run.plan().slots()) {
      List<RubricItem> rubric = rubric(slot);
      IntStream.range(0, rubric.size())
          .filter(i -> picked.takes(slot, i))
          .forEach(
              i ->
                  add(
                      slot,
                      Review.Adjudication.of(rubric.get(i), null, person.met(slot, i)),
                      null));
    }
    return this;
  }

  private void add(Slot slot, Review.@Nullable Adjudication ruling, Review.@Nullable Audit answer) {
    attempts.computeIfPresent(
        slot,
        (_, old) ->
            old.with(
                new Review(1, Digest.of(""), "", Instant.EPOCH, true, ruling, "", answer, null)));
  }

  private List<RubricItem> rubric(Slot slot) {
    return design.grading.of(slot.caseId()).rubric();
  }
}
