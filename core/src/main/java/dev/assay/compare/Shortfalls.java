package dev.assay.compare;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.assay.attempt.Outcome;
import dev.assay.check.Masks;
import dev.assay.plan.Grading;
import dev.assay.plan.Plan;
import dev.assay.plan.Slot;
import dev.assay.suite.Agent;
import dev.assay.value.Problem;
import dev.assay.value.Problems;
import dev.assay.value.Verdict;
import dev.assay.value.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Names what keeps a run from being a whole result, and what was left out of it by design. */
final class Shortfalls {
  private static final String RUN_AGAIN =
      "Only an attempt's first checks and probes see its secrets. `assay run` makes such attempts"
          + " anew.";

  private Shortfalls() {}

  /** Any of these makes the run's exit code 2. */
  static List<Problem> errors(Plan plan, Grading grading, Tally all, List<Comparison> comparisons) {
    var errors = new Problems();
    String resume = "`assay resume " + plan.run() + "`";
    Set<Slot> settled =
        all.attempts().stream()
            .filter(attempt -> attempt.outcome().settles())
            .map(ScoredAttempt::slot)
            .collect(toSet());
    long waiting =
        RunResult.due(plan, all, comparisons).stream()
            .filter(slot -> !settled.contains(slot))
            .count();
    Optional<MissingTools> missing = MissingTools.of(plan, all);
    String notRun = waiting > 0 ? ", so the other " + waiting + " were not run" : "";
    if (missing.isPresent()) {
      errors.error(null, missing.get().finding() + notRun, missing.get().cure());
    } else if (all.mostLackedInputs()) {
      errors.error(
          null,
          all.lackedInputs()
              + " of "
              + all.usable()
              + " attempts lacked the inputs to do the task"
              + notRun,
          "Run again with --fixture DIR, a folder that holds the repository or files which the"
              + " tasks speak of. If they need none, give an empty one.");
    } else if (waiting > 0) {
      errors.error(
          null,
          "the run is unfinished: "
              + waiting
              + " of "
              + Words.count(plan.slots().size(), "attempt")
              + " still to make",
          resume + " finishes it, and repeats nothing.");
    }
    causes(
            all.attempts().stream()
                .filter(attempt -> attempt.outcome() instanceof Outcome.Errored)
                .map(attempt -> attempt.outcome().describe()))
        .forEach(
            (cause, count) ->
                errors.error(
                    null,
                    Words.count(count, "attempt") + " errored: " + cause,
                    "An error is not a score. Once the cause is fixed, "
                        + resume
                        + " tries again."));
    Tally unscored = all.where(attempt -> attempt.outcome().usable() && attempt.score().lost());
    lostItems(
            unscored,
            attempt ->
                attempt.checks().stream()
                    .filter(item -> item.origin() == Item.Origin.PROBE)
                    .toList())
        .forEach(
            (cause, count) ->
                errors.error(
                    null,
                    "a probe left " + Words.count(count, "attempt") + " without a score: " + cause,
                    cause.equals(Masks.COULD_SWAY)
                        ? RUN_AGAIN
                        : "`assay probe "
                            + plan.run()
                            + "` runs the probes again, and calls no model."));
    lostItems(
            unscored,
            attempt ->
                attempt.checks().stream()
                    .filter(item -> item.origin() != Item.Origin.PROBE)
                    .toList())
        .forEach(
            (cause, count) ->
                errors.error(
                    null,
                    Words.count(count, "attempt") + " could not be checked: " + cause,
                    cause.equals(Masks.COULD_SWAY)
                        ? RUN_AGAIN
                        : "Fix the check, then run `assay replay " + plan.run() + "`."));
    lostItems(unscored, ScoredAttempt::rubric)
        .forEach(
            (cause, count) ->
                errors.error(
                    null,
                    "the judge left "
                        + Words.count(count, "attempt")
                        + " without a score: "
                        + cause,
                    "`assay judge "
                        + plan.run()
                        + (grading.callableJudge() == null ? " --export" : "")
                        + "` asks for just the missing items; the attempts are kept."));
    boolean onlySaving =
        all.scored() == 0 && grading.judgeDeclined() && !plan.analysis().gate().declared();
    if (!errors.hasErrors() && all.scored() == 0 && !onlySaving) {
      errors.error(
          null,
          "nothing was graded",
          "Add checks and run `assay replay "
              + plan.run()
              + "`, or have a rubric judged with `assay judge "
              + plan.run()
              + "`.");
    }
    if (!errors.hasErrors() && !onlySaving && plan.execution().shard() == null) {
      comparisons.stream().flatMap(Shortfalls::withheld).forEach(errors::add);
    }
    return errors.all();
  }

  static Stream<Problem> withheld(Comparison comparison) {
    return comparison.conclusion() instanceof Comparison.Withheld(String reason)
        ? Stream.of(
            Problem.error(
                null, "the verdict on " + comparison.candidate() + " is withheld: " + reason, null))
        : Stream.empty();
  }

  /** What does not count, though nothing went wrong. */
  static List<String> leftOut(Plan plan, Grading grading, Tally all) {
    var notes = new ArrayList<String>();
    int items =
        grading.criteria().values().stream().mapToInt(criteria -> criteria.rubric().size()).sum();
    if (grading.judge() == null && items > 0) {
      boolean needsName = !(plan.conditions().getFirst().performer().agent() instanceof Agent.Cli);
      notes.add(
          Words.count(items, "rubric item")
              + " unrun and left out of the scores; to have the rubric judged: assay judge "
              + plan.run()
              + (needsName ? " --judge claude" : "")
              + ", or --export");
    }
    all.attempts().stream()
        .flatMap(ScoredAttempt::items)
        .filter(item -> item.unrun(Verdict.Why.UNOBSERVABLE))
        .map(
            item ->
                "the check "
                    + item.id()
                    + " is unrun and left out in every condition: "
                    + item.verdict().detail())
        .distinct()
        .forEach(notes::add);
    List<String> unpaired =
        !plan.imported()
            ? List.of()
            : all.byCase().entrySet().stream()
                .filter(
                    ofCase ->
                        plan.conditions().stream()
                            .anyMatch(
                                condition -> ofCase.getValue().under(condition.name()).size() == 0))
                .map(Map.Entry::getKey)
                .toList();
    if (!unpaired.isEmpty()) {
      notes.add(
          "not run under every condition, and compared only where they were: "
              + Words.some(unpaired));
    }
    Set<String> ungraded = all.where(attempt -> attempt.score().sample() == null).byCase().keySet();
    if (!ungraded.isEmpty()) {
      notes.add(
          Words.count(ungraded.size(), "case")
              + " ungraded, with nothing to count: "
              + Words.some(ungraded));
    }
    return notes;
  }

  private static Map<String, Long> lostItems(
      Tally tally, Function<ScoredAttempt, List<Item>> items) {
    return causes(
        tally.attempts().stream()
            .flatMap(
                attempt ->
                    items.apply(attempt).stream()
                        .filter(item -> item.lost() && item.matters())
                        .limit(1))
            .map(item -> item.verdict().detail()));
  }

  /** The commonest causes by name, and the rest together. */
  private static Map<String, Long> causes(Stream<String> causes) {
    var named = new LinkedHashMap<String, Long>();
    causes.collect(groupingBy(cause -> cause, TreeMap::new, counting())).entrySet().stream()
        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
        .forEachOrdered(
            cause ->
                named.merge(
                    named.size() < 3
                        ? cause.getKey()
                        : "other causes, which `assay show` lists by case",
                    cause.getValue(),
                    Long::sum));
    return named;
  }
}
