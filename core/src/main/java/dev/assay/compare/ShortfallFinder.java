package dev.assay.compare;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.assay.attempt.Evidence;
import dev.assay.attempt.Outcome;
import dev.assay.check.MaskEffect;
import dev.assay.plan.Grading;
import dev.assay.plan.Plan;
import dev.assay.plan.Slot;
import dev.assay.suite.CheckLabel;
import dev.assay.suite.Delivery;
import dev.assay.value.NextStep;
import dev.assay.value.RunId;
import dev.assay.value.Verdict;
import dev.assay.value.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Names what keeps a run from being a whole result, and what was left out of it by design. */
final class ShortfallFinder {
  private static final String RUN_AGAIN =
      "Only an attempt's first checks and probes see its secrets. `assay run` makes such attempts"
          + " anew.";

  private ShortfallFinder() {}

  /** What keeps the run from being a whole result. Any of these makes its exit code 2. */
  static List<Shortfall> find(FollowUpResolver.Resolved run, Grading grading) {
    Plan plan = run.plan();
    List<Comparison> comparisons = run.comparisons();
    Tally all = run.all().plus(run.followUps().dueAttempts());
    var errors = new ArrayList<Shortfall>();
    NextStep resume = NextStep.of(NextStep.Command.RESUME, plan.run());
    NextStep replay = NextStep.of(NextStep.Command.REPLAY, plan.run());
    unfinished(plan, run.all(), comparisons, resume)
        .or(() -> followUpsToMake(run.followUps(), resume))
        .ifPresent(errors::add);
    // Only the other tool can make an imported attempt again.
    NextStep[] retry =
        plan.imported()
            ? new NextStep[0]
            : new NextStep[] {resume.between("Once the cause is fixed, ", " tries again.")};
    causes(
            all.attempts().stream()
                .filter(attempt -> attempt.outcome() instanceof Outcome.Errored)
                .map(attempt -> attempt.outcome().describe()))
        .forEach(
            (cause, count) ->
                errors.add(
                    Shortfall.of(
                        Words.count(count, "attempt") + " errored",
                        cause,
                        "An error is not a score.",
                        retry)));
    errors.addAll(unscored(plan, grading, all));
    errors.addAll(PreferenceShortfalls.undecided(plan, comparisons));
    boolean onlySaving =
        all.scored() == 0 && grading.judgeDeclined() && !plan.analysis().gate().declared();
    if (errors.isEmpty() && Comparison.nothingGraded(all, comparisons) && !onlySaving) {
      errors.add(
          Shortfall.of(
              "nothing was graded",
              null,
              null,
              replay.between("Add checks and run ", ","),
              NextStep.of(NextStep.Command.JUDGE, plan.run())
                  .between("or have a rubric judged with ", ".")));
    }
    if (errors.isEmpty() && !onlySaving && plan.execution().shard() == null) {
      errors.addAll(withheld(comparisons, null));
      errors.addAll(PreferenceShortfalls.withheld(comparisons));
      if (comparisons.isEmpty()) {
        Unmeasured.criteria(plan, grading, all)
            .filter(why -> !why.deferred())
            .ifPresent(
                why ->
                    errors.add(
                        shortfall("too little was graded to pass or fail the run", why, null)));
      }
    }
    List<String> unread = plan.background().unread();
    if (!unread.isEmpty()) {
      errors.add(
          Shortfall.of(
              "the queries of " + Words.count(unread.size(), "skill") + " could not be read",
              Words.some(unread),
              "`assay lint` names the mistakes. Put them right, and run again."));
    }
    return errors.stream().distinct().toList();
  }

  private static Optional<Shortfall> unfinished(
      Plan plan, Tally all, List<Comparison> comparisons, NextStep resume) {
    Set<Slot> settled =
        all.attempts().stream()
            .filter(attempt -> attempt.outcome().countsAsResult())
            .map(ScoredAttempt::slot)
            .collect(toSet());
    long waiting =
        RunResult.due(plan, all, comparisons).stream()
            .filter(slot -> !settled.contains(slot))
            .count();
    Optional<MissingTools> missing = MissingTools.of(plan, all);
    String notRun = waiting > 0 ? ", so the other " + waiting + " were not run" : "";
    if (missing.isPresent()) {
      return Optional.of(
          Shortfall.of(missing.get().finding() + notRun, null, missing.get().remedy()));
    }
    // The engine stops on the first round alone, so reused later rounds must not hide why it did.
    Tally lacking =
        (waiting > 0 && !all.mostLackedInputs())
            ? all.where(attempt -> attempt.slot().repeat() == 1)
            : all;
    if (lacking.mostLackedInputs()) {
      return Optional.of(
          Shortfall.of(
              lacking.lackedInputs()
                  + " of "
                  + lacking.usable()
                  + " attempts lacked the inputs to do the task"
                  + notRun,
              null,
              "Run again with --fixture DIR, a folder that holds the repository or files which the"
                  + " tasks speak of. If they need none, give an empty one."));
    }
    return waiting == 0
        ? Optional.empty()
        : Optional.of(
            Shortfall.of(
                "the run is unfinished",
                waiting + " of " + Words.count(plan.slots().size(), "attempt") + " still to make",
                null,
                resume.between("", " finishes it, and repeats nothing.")));
  }

  private static Optional<Shortfall> followUpsToMake(FollowUps followUps, NextStep resume) {
    Set<Slot> settled =
        followUps.attempts().attempts().stream()
            .filter(attempt -> attempt.outcome().countsAsResult())
            .map(ScoredAttempt::slot)
            .collect(toSet());
    List<Slot> waiting = followUps.due().stream().filter(slot -> !settled.contains(slot)).toList();
    return waiting.stream()
        .findFirst()
        .map(
            first ->
                Shortfall.of(
                    first.stage() == Slot.Stage.ANEW
                        ? "the reused attempts are still to be checked"
                        : "what looks wrong is still to be confirmed",
                    Words.count(waiting.size(), "fresh attempt") + " to make",
                    null,
                    resume.between("", " makes them, and repeats nothing.")));
  }

  /** The step that has a rubric judged which was left unrun. */
  static NextStep judging(Plan plan, Grading grading) {
    return grading.judgeDeclined()
        ? NextStep.of(NextStep.Command.JUDGE, plan.run()).between("", " judges the saved attempts.")
        : NextStep.of(NextStep.Command.JUDGE, plan.run(), "--judge", "claude")
            .between("", " judges the saved attempts; --export lets someone else do it.");
  }

  /** The usable attempts that a probe, a check or the judge left without a score. */
  private static List<Shortfall> unscored(Plan plan, Grading grading, Tally all) {
    Tally unscored =
        all.where(attempt -> attempt.outcome().usable() && attempt.score().isMissing());
    NextStep probe =
        NextStep.of(NextStep.Command.PROBE, plan.run())
            .between("", " runs the probes again, and calls no model.");

    NextStep judge =
        (grading.callableJudge() == null
                ? NextStep.of(NextStep.Command.JUDGE, plan.run(), "--export")
                : NextStep.of(NextStep.Command.JUDGE, plan.run()))
            .between("", " asks for just the missing items; the attempts are kept.");
    var errors = new ArrayList<Shortfall>();
    missingItems(unscored, item -> item.origin() == Item.Origin.PROBE)
        .forEach(
            (cause, count) ->
                errors.add(
                    regradable(
                        "a probe left " + Words.count(count, "attempt") + " without a score",
                        cause,
                        probe)));
    missingItems(unscored, item -> item.origin() == Item.Origin.CHECK || item.automatic())
        .forEach(
            (cause, count) ->
                errors.add(
                    unchecked(
                        Words.count(count, "attempt") + " could not be checked",
                        cause,
                        plan.run())));
    Predicate<Item> unread = item -> item.ruling() != null && item.ruling().restsOnUnread();
    missingItems(unscored, unread)
        .forEach(
            (cause, count) ->
                errors.add(
                    Shortfall.of(
                        "a rubric item has no score in " + Words.count(count, "attempt"),
                        cause,
                        "Name a judge that takes pictures, have a probe keep the file's text, or"
                            + " rule on the item with `assay adjudicate`.",
                        judge)));
    missingItems(unscored, unread.negate().and(item -> item.origin() == Item.Origin.RUBRIC))
        .forEach(
            (cause, count) ->
                errors.add(
                    plan.origin().file().equals(plan.origin().importedFrom())
                            && grading.number() == 1
                        ? Shortfall.of(
                            "the source left " + Words.count(count, "attempt") + " without a score",
                            cause,
                            "Score them there, and import again.")
                        : Shortfall.of(
                            "the judge left " + Words.count(count, "attempt") + " without a score",
                            cause,
                            null,
                            judge)));
    return errors;
  }

  /** Where a document is the cause, the check needs no fixing. */
  private static Shortfall unchecked(String summary, String cause, RunId run) {
    NextStep replay = NextStep.of(NextStep.Command.REPLAY, run);
    if (cause.contains(Evidence.Unreadable.SAYING)) {
      return Shortfall.of(
          summary,
          cause,
          "docs/judge.md#what-is-read says what is read. A probe can grade any other file.");
    }
    return regradable(
        summary,
        cause,
        cause.contains(Evidence.ReaderFailedException.SAYING)
            ? replay.between("", " reads it again, and calls no model.")
            : replay.between("Fix the check, then run ", "."));
  }

  /**
   * A shortfall whose advice is to grade again. That cannot help where the text that is needed has
   * been masked.
   */
  private static Shortfall regradable(String summary, String cause, NextStep again) {
    return cause.equals(MaskEffect.REASON)
        ? Shortfall.of(summary, cause, RUN_AGAIN)
        : Shortfall.of(summary, cause, null, again);
  }

  /**
   * The comparisons that decide nothing. The hint is for those that bring no advice of their own.
   */
  static List<Shortfall> withheld(List<Comparison> comparisons, @Nullable String hint) {
    var errors = new ArrayList<Shortfall>();
    for (Comparison one : comparisons) {
      if (one.conclusion() instanceof Comparison.NoVerdict why && !one.restsOnPreference()) {
        errors.add(shortfall("the verdict on " + one.candidate() + " is withheld", why, hint));
      } else if (one.missedTheEdit() && one.untested() && !one.hasForcedTwin(comparisons)) {
        boolean told =
            one.sides().plan().cases().values().stream()
                .allMatch(
                    planned -> planned.treatment(one.candidate()).delivery() == Delivery.FORCED);
        errors.add(
            Shortfall.of(
                "the edit is untested, since the skill was never loaded under " + one.candidate(),
                null,
                told
                    ? "The agent was told to use it. Check that it can read the skill, or put the"
                        + " skill into the task with the condition skill-inlined."
                    : "Compare the versions under the condition skill-forced."));
      }
    }
    return errors;
  }

  static Shortfall shortfall(String summary, Comparison.NoVerdict why, @Nullable String hint) {
    return Shortfall.of(
        summary,
        why.reason(),
        why.hint() == null && why.next().isEmpty() ? hint : why.hint(),
        why.next().toArray(NextStep[]::new));
  }

  /** What does not count, though nothing went wrong. */
  static List<String> leftOut(Plan plan, Grading grading, Tally all) {
    var notes = new ArrayList<String>();
    int items =
        grading.criteria().values().stream().mapToInt(criteria -> criteria.rubric().size()).sum();
    if (grading.judge() == null && items > 0) {
      notes.add(
          Words.count(items, "rubric item")
              + " unrun and left out of the scores; to have the rubric judged: "
              + judging(plan, grading).commandLine("")
              + ", or --export");
    }
    all.attempts().stream()
        .flatMap(ScoredAttempt::items)
        .filter(item -> item.unrun(Verdict.Why.UNOBSERVABLE))
        .map(
            item ->
                "the check "
                    + CheckLabel.brief(item.label(), 40)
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
    if (!ungraded.isEmpty() && grading.prefer() == null) {
      notes.add(
          Words.count(ungraded.size(), "case")
              + " ungraded, with nothing to count: "
              + Words.some(ungraded));
    }
    return notes;
  }

  private static Map<String, Long> missingItems(Tally tally, Predicate<Item> kind) {
    return causes(
        tally.attempts().stream()
            .flatMap(
                attempt ->
                    attempt
                        .items()
                        .filter(kind)
                        .filter(item -> item.isMissing() && item.matters())
                        .limit(1))
            .map(item -> item.verdict().detail()));
  }

  /** The commonest causes by name, and the rest together. */
  static Map<String, Long> causes(Stream<String> causes) {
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
