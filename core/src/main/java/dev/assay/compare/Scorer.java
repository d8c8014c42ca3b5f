package dev.assay.compare;

import static java.util.Objects.requireNonNullElse;

import dev.assay.attempt.Outcome;
import dev.assay.check.Conduct;
import dev.assay.check.Grade;
import dev.assay.check.ProbeVerdicts;
import dev.assay.check.ReadOnlyCheck;
import dev.assay.judgment.Judgment;
import dev.assay.judgment.Review;
import dev.assay.judgment.Ruling;
import dev.assay.plan.Grading;
import dev.assay.plan.Plan;
import dev.assay.plan.PlannedCase;
import dev.assay.plan.PlannedCondition;
import dev.assay.plan.Slot;
import dev.assay.plan.Treatment;
import dev.assay.suite.AgentAndModel;
import dev.assay.suite.Check;
import dev.assay.suite.Criteria;
import dev.assay.suite.Delivery;
import dev.assay.suite.Probe;
import dev.assay.suite.RubricItem;
import dev.assay.value.Verdict;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Scores the attempts of one case. What is left out is left out in every condition. */
final class Scorer {
  private final Plan plan;
  private final Grading grading;
  private final PlannedCase planned;
  private final Criteria criteria;
  private final Map<String, String> labels = new HashMap<>();
  private final Set<String> unobservable;
  private boolean baselineHasSkill = true;

  /** Takes a way to label checks, since wording them costs more than scoring does. */
  Scorer(
      Plan plan,
      Grading grading,
      PlannedCase planned,
      List<SlotHistory> histories,
      Function<Check, String> label) {
    this.plan = plan;
    this.grading = grading;
    this.planned = planned;
    criteria = grading.of(planned.id());
    criteria.checks().forEach(check -> labels.put(check.id(), label.apply(check)));
    for (PlannedCondition condition : plan.conditions()) {
      baselineHasSkill &=
          condition.baseline() != null || !planned.treatment(condition.name()).skills().isEmpty();
    }
    var unseen = new HashSet<String>();
    for (SlotHistory history : histories) {
      Grade grade = history.tries().getLast().grade();
      for (Grade.Result result : grade == null ? List.<Grade.Result>of() : grade.checks()) {
        if (result.verdict() instanceof Verdict.Unrun unrun
            && unrun.why() == Verdict.Why.UNOBSERVABLE
            && labels.containsKey(result.id())) {
          unseen.add(result.id());
        }
      }
    }
    unobservable = Set.copyOf(unseen);
  }

  ScoredAttempt score(SlotHistory history) {
    RecordedAttempt last = history.tries().getLast();
    List<Item> checks =
        Stream.concat(
                checkItems(last).stream(),
                criteria.probes().stream().flatMap(probe -> probeItems(probe, last)))
            .toList();
    List<Item> rubric = criteria.rubric().stream().map(item -> rubricItem(item, last)).toList();
    List<Item> counted =
        Stream.concat(
                checks.stream().filter(item -> !unobservable.contains(item.id())),
                grading.judge() == null ? Stream.empty() : rubric.stream())
            .filter(Item::matters)
            .toList();
    boolean hasUnobservableCheck =
        checks.stream().anyMatch(item -> item.matters() && unobservable.contains(item.id()));
    Conduct conduct = last.grade() == null ? null : last.grade().conduct();
    // A query is only about whether the skill was loaded, so neither an answer nor an end is asked
    // of it.
    boolean isTriggerQuery = plan.kind().triggers() && last.attempt().outcome().usable();
    Score score =
        Score.of(
            isTriggerQuery ? Outcome.Completed.NORMALLY : last.attempt().outcome(),
            !isTriggerQuery && conduct != null && conduct.empty(),
            counted,
            hasUnobservableCheck,
            plan.analysis().scoring());
    UnaryOperator<Item> explained =
        Score.negativesCount(counted, item -> !item.unmet())
            ? item -> item
            : Scorer::withNoCreditNote;
    return new ScoredAttempt(
        history.slot(),
        last,
        history.tries().subList(0, history.tries().size() - 1),
        checks.stream().map(explained).toList(),
        rubric.stream().map(explained).toList(),
        score,
        skillUsed(history.slot(), conduct),
        isTriggerQuery ? null : blocked(last, score, wasExpected(checks, score)),
        plan.analysis().scoring(),
        unobservable,
        AuditedItem.of(last.reviews(), criteria, rubric));
  }

  private List<Item> checkItems(RecordedAttempt recorded) {
    var verdicts = new HashMap<String, Verdict>();
    if (recorded.grade() != null) {
      recorded.grade().checks().forEach(result -> verdicts.put(result.id(), result.verdict()));
    }
    Verdict none = new Verdict.Unrun(Verdict.Why.PENDING, "the attempt has no result to check");
    return criteria.checks().stream()
        .map(
            check ->
                new Item(
                    check.id(),
                    labels.getOrDefault(check.id(), check.id()),
                    check.weightWhen(baselineHasSkill),
                    check.required(),
                    verdicts.getOrDefault(check.id(), none),
                    ReadOnlyCheck.is(check) ? Item.Origin.AUTOMATIC_CHECK : Item.Origin.CHECK,
                    check.rule().needsSkill() && !check.negated()
                        ? Item.Polarity.NEUTRAL
                        : polarity(check.forbids()),
                    null,
                    null,
                    null))
        .toList();
  }

  /** The probe's own check, then its named results. Only those that it declares are counted. */
  private Stream<Item> probeItems(Probe probe, RecordedAttempt recorded) {
    Grade grade = recorded.grade();
    String skipped =
        grade == null
            ? "the attempt has no result to probe"
            : grade.whyNotProbed(recorded.attempt(), criteria);
    Verdict unrun =
        skipped == null
            ? null
            : new Verdict.Unrun(grade == null ? Verdict.Why.PENDING : Verdict.Why.BLOCKED, skipped);
    var probing = new ProbeVerdicts(criteria, unrun == null ? recorded.observations() : List.of());
    Stream<Item> results =
        probing.results(probe).entrySet().stream()
            .map(
                result -> {
                  String id = probe.id() + "." + result.getKey();
                  boolean declared = probe.results().contains(result.getKey());
                  return new Item(
                      id,
                      probe.label() + "." + result.getKey(),
                      declared ? probe.weight() : 0,
                      declared && probe.required(),
                      requireNonNullElse(unrun, result.getValue()),
                      Item.Origin.PROBE,
                      polarity(false),
                      null,
                      null,
                      probing.degree(probe, result.getKey()));
                });
    return Stream.concat(
        Stream.of(
            new Item(
                probe.id(),
                probe.label(),
                probe.ownWeight(),
                probe.required(),
                unrun != null ? unrun : probing.verdict(probe),
                Item.Origin.PROBE,
                polarity(false),
                null,
                null,
                probing.degree(probe))),
        results);
  }

  private Item rubricItem(RubricItem item, RecordedAttempt recorded) {
    AgentAndModel judge = grading.judge();
    Ruling ruling =
        judge == null
            ? null
            : Judgment.ruling(
                    recorded.judgments(), Ruling.question(item, criteria.reference(), judge))
                .orElse(null);
    Review review =
        judge == null
            ? null
            : Review.of(recorded.reviews(), item, criteria.reference()).orElse(null);
    Verdict verdict =
        review != null
            ? Verdict.of(review.met(), review.text().isBlank() ? "no reason given" : review.text())
            : ruling != null ? ruling.verdict() : verdictWithoutRuling(recorded);
    return new Item(
        item.id(),
        item.text(),
        item.weight(),
        false,
        verdict,
        Item.Origin.RUBRIC,
        polarity(
            item.forbids()
                || (ruling != null
                    && ruling.basis() == Ruling.Basis.ABSENCE
                    && ruling.verdict() instanceof Verdict.Passed)),
        ruling,
        review,
        item.scored() ? degree(ruling, review) : null);
  }

  /** The judge's score as a share, or a person's where the judge has given none. */
  private static @Nullable Double degree(@Nullable Ruling ruling, @Nullable Review review) {
    Integer score =
        ruling != null && ruling.score() != null
            ? ruling.score()
            : review == null ? null : review.score();
    return score == null ? null : score / 100.0;
  }

  private Item.Polarity polarity(boolean forbids) {
    return !criteria.needsPositive()
        ? Item.Polarity.NEUTRAL
        : forbids ? Item.Polarity.NEGATIVE : Item.Polarity.POSITIVE;
  }

  /** Says why an item that is met adds nothing to the score. */
  private static Item withNoCreditNote(Item item) {
    if (item.polarity() != Item.Polarity.NEGATIVE
        || !(item.verdict() instanceof Verdict.Passed(String detail))) {
      return item;
    }
    return new Item(
        item.id(),
        item.label(),
        item.weight(),
        item.required(),
        new Verdict.Passed(detail + "; it earns nothing, since no positive criterion is met"),
        item.origin(),
        item.polarity(),
        item.ruling(),
        item.adjudication(),
        item.degree());
  }

  private Verdict verdictWithoutRuling(RecordedAttempt recorded) {
    if (grading.judge() == null) {
      return new Verdict.Unrun(Verdict.Why.BY_DESIGN, "no judge was asked");
    }
    if (recorded.grade() == null) {
      return new Verdict.Unrun(Verdict.Why.PENDING, "the attempt has no result to judge");
    }
    if (!worthJudging(recorded)) {
      return new Verdict.Unrun(Verdict.Why.BY_DESIGN, "the attempt scores 0 whatever a judge says");
    }
    boolean judgedBefore =
        recorded.judgments().stream().anyMatch(judgment -> !judgment.rulings().isEmpty());
    return new Verdict.Unrun(
        Verdict.Why.PENDING,
        judgedBefore ? "out of date: the rubric or the judge has changed" : "not judged yet");
  }

  private static boolean worthJudging(RecordedAttempt recorded) {
    return recorded.grade() != null && recorded.grade().canScoreAboveZero(recorded.attempt());
  }

  private @Nullable Boolean skillUsed(Slot slot, @Nullable Conduct conduct) {
    Treatment treatment = planned.treatment(slot.condition());
    if (conduct == null
        || conduct.skillsLoaded() == null
        || planned.testedSkills().isEmpty()
        || treatment.delivery() == Delivery.INLINED) {
      return null;
    }
    return !Collections.disjoint(
        conduct.skillsLoaded(),
        treatment.skills().isEmpty() ? planned.testedSkills() : treatment.skillNames());
  }

  /**
   * Whether the answer is what the suite's author asked for, by a check that wants something to be
   * there.
   */
  private boolean wasExpected(List<Item> checks, Score score) {
    return Boolean.TRUE.equals(score.passed())
        && IntStream.range(0, criteria.checks().size())
            .anyMatch(i -> checks.get(i).matters() && criteria.checks().get(i).asksForContent());
  }

  private Judgment.@Nullable Blocked blocked(
      RecordedAttempt recorded, Score score, boolean expected) {
    if (recorded.grade() == null) {
      return null;
    }
    Conduct conduct = recorded.grade().conduct();
    if (conduct.foundNothing() && !expected) {
      return Judgment.Blocked.LACKED_INPUTS;
    }
    if (planned.defaultAccess()
        && !Boolean.TRUE.equals(score.passed())
        && MissingTools.accessWanted(recorded).isPresent()) {
      return Judgment.Blocked.LACKED_TOOLS;
    }
    for (Judgment judgment : recorded.judgments().reversed()) {
      if (judgment.rulings().stream().anyMatch(Ruling::hasVerdict)) {
        return judgment.blocked();
      }
    }
    return (conduct.asked() && !expected) ? Judgment.Blocked.ASKED_USER : null;
  }
}
