package dev.assay.compare;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.assay.attempt.Outcome;
import dev.assay.attempt.UserCalls;
import dev.assay.judgment.Judgment;
import dev.assay.plan.Factor;
import dev.assay.plan.Plan;
import dev.assay.plan.PlannedCondition;
import dev.assay.suite.Delivery;
import dev.assay.suite.Plugin;
import dev.assay.value.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Says when a result may be about the harness and not about the guidance. */
final class CaveatFinder {
  private CaveatFinder() {}

  static List<String> of(Sides sides, List<Difference> differences) {
    var caveats = new ArrayList<String>();
    // If the agents lacked their files or tools, the other caveats would only distract from that.
    if (sides.both().mostLackedInputs()
        || MissingTools.of(sides.plan(), sides.both()).isPresent()) {
      return caveats;
    }
    Tally after =
        sides
            .candidateAttempts()
            .where(attempt -> attempt.attempt().provenance().treatment().offersSkill())
            .where(attempt -> !attempt.attempt().provenance().treatment().worksWithoutSkills());
    Integer used = after.skillUsed();
    caveats.addAll(ofSelection(sides.plan()));
    caveats.addAll(ofPlugin(sides.plan(), sides.candidate()));
    if (used != null && used * 2 <= after.skillSeen() && !sides.plan().kind().triggers()) {
      caveats.add(
          "the skill was "
              + (used == 0 ? "never" : "seldom")
              + " used ("
              + used
              + " of "
              + after.skillSeen()
              + " attempts), so this says little about its content"
              + (sides.plan().comparesVersions(sides.candidate())
                      || sides.plan().conditions().stream().anyMatch(sides::isForcedBy)
                      || after.count(
                              attempt ->
                                  attempt.attempt().provenance().treatment().delivery()
                                      == Delivery.FORCED)
                          > 0
                  ? ""
                  : "; --diagnose tests that"));
    }
    loadedInstead(after).ifPresent(caveats::add);
    if (sides.baselineAttempts().reused() > 0) {
      caveats.add(
          sides.baselineAttempts().reused()
              + " of the baseline's "
              + Words.count(sides.baselineAttempts().size(), "attempt")
              + " are reused, and any luck in them is in every verdict that reuses them; --fresh"
              + " REASON samples again");
    }
    if (!sides.samePerformer()
        && differences.stream()
            .anyMatch(difference -> Factor.GUIDANCE.contains(difference.factor()))) {
      caveats.add(
          "the agent or model differs as well as the guidance, and either may be the cause");
    }
    Tally both = sides.both();
    caveats.addAll(sides.plan().kind().triggers() ? List.of() : of(both));
    if (sides.samePerformer()) {
      varied("models", Comparability.counts(both, Comparability::models)).ifPresent(caveats::add);
      varied("agent versions", Comparability.counts(both, Comparability::version))
          .ifPresent(caveats::add);
    }
    return caveats;
  }

  /** Says why the difference is not that of the two sides' scores, which leave such cases out. */
  static Optional<String> ofUnscoredCases(Sides counted) {
    var gaps = new ArrayList<String>();
    BiConsumer<PlannedCondition, Tally> note =
        (condition, attempts) -> {
          long cases = attempts.byCase().values().stream().filter(one -> one.scored() == 0).count();
          if (cases > 0) {
            gaps.add(Words.count(cases, "case") + " under " + condition.name());
          }
        };
    note.accept(counted.baseline(), counted.baselineAttempts());
    note.accept(counted.candidate(), counted.candidateAttempts());
    return gaps.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "there is no score for "
                + String.join(" and ", gaps)
                + ". That is no failure: the difference takes each at 50%, its interval allows"
                + " for any score, and the conditions' own scores leave them out");
  }

  /** Names the other installed skills that were loaded where the one under test was not. */
  private static Optional<String> loadedInstead(Tally offered) {
    Map<String, Long> others =
        offered.where(attempt -> Boolean.FALSE.equals(attempt.skillUsed())).attempts().stream()
            .flatMap(
                attempt ->
                    attempt.skillsLoaded().stream()
                        .filter(
                            name ->
                                attempt.attempt().provenance().treatment().companions().stream()
                                    .anyMatch(other -> other.name().equals(name)))
                        .limit(1))
            .collect(groupingBy(name -> name, TreeMap::new, counting()));
    return others.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "another skill was loaded in its place in "
                + others.values().stream().mapToLong(Long::longValue).sum()
                + " of "
                + Words.count(offered.skillSeen(), "attempt")
                + ": "
                + Words.some(
                    others.entrySet().stream()
                        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                        .map(other -> other.getKey() + " (" + other.getValue() + ")")
                        .toList()));
  }

  /** Names the parts of a plugin that a condition's agent could not take. */
  private static List<String> ofPlugin(Plan plan, PlannedCondition condition) {
    return plan.cases().values().stream()
        .flatMap(planned -> Stream.ofNullable(planned.treatment(condition.name()).plugin()))
        .filter(plugin -> !plugin.leftOut().isEmpty())
        .map(
            plugin ->
                "the "
                    + condition.performer().agent().kind()
                    + " agent ran without the plugin's "
                    + Plugin.Part.words(plugin.leftOut())
                    + ", so this says nothing about them")
        .distinct()
        .toList();
  }

  /** The caveats on how the cases came to be these. */
  static List<String> ofSelection(Plan plan) {
    var caveats = new ArrayList<String>();
    List<String> tunedOn = plan.background().tunedOn();
    if (plan.analysis().tuned()) {
      caveats.add(
          "the guidance was tuned on these very cases, so this says little about any others");
    } else if (!tunedOn.isEmpty()) {
      caveats.add(
          "the guidance was tuned on "
              + tunedOn.size()
              + " of these "
              + Words.count(plan.cases().size(), "case")
              + ", which flatters it: "
              + Words.some(tunedOn));
    }
    if (plan.background().onlyFailed()) {
      caveats.add(
          "this is no fair comparison, since --failed picks the cases that did badly, and some of"
              + " them do better by luck alone");
    }
    return caveats;
  }

  /** The caveats that need no baseline. */
  static List<String> of(Tally tally) {
    var caveats = new ArrayList<String>();
    BiConsumer<Predicate<ScoredAttempt>, String> note =
        (test, what) -> {
          Tally hit = tally.where(test);
          if (hit.size() > 0) {
            caveats.add(
                hit.size()
                    + " of "
                    + Words.count(tally.size(), "attempt")
                    + " "
                    + what.formatted(split(hit, tally)));
          }
        };
    note.accept(ScoredAttempt::timedOut, "timed out%s, which scores 0; --timeout allows longer");
    note.accept(
        attempt -> reached(attempt, Outcome.Limit.TURNS),
        "reached the turn limit%s, which scores 0");
    note.accept(
        attempt -> reached(attempt, Outcome.Limit.OUTPUT),
        "reached the output limit%s, which scores 0");
    List<String> tools =
        tally.attempts().stream()
            .flatMap(attempt -> refused(attempt).stream())
            .distinct()
            .sorted()
            .toList();
    note.accept(
        attempt -> !refused(attempt).isEmpty(),
        "had tool calls refused%s: "
            + Words.some(tools).replace("%", "%%")
            + "; the task may need more --access");
    note.accept(
        attempt -> attempt.blocked() == Judgment.Blocked.LACKED_TOOLS && refused(attempt).isEmpty(),
        "lacked a tool that the task needed%s");
    note.accept(
        attempt ->
            attempt.outcome().usable() && attempt.attempt().userEnded(UserCalls.Ending.MAX_TURNS),
        "still waited for the simulated user at its max-turns%s, and what was there by then is"
            + " graded");
    note.accept(
        attempt ->
            attempt.attempt().userEnded(UserCalls.Ending.FINISHED)
                && attempt.blocked() == Judgment.Blocked.ASKED_USER,
        "ended on a question that the simulated user left unanswered%s");
    note.accept(
        attempt ->
            attempt.attempt().user() == null
                && attempt.automaticReplies() > 0
                && attempt.blocked() != Judgment.Blocked.ASKED_USER,
        "asked a question, and went on after the automatic reply%s; --on-question gives a real"
            + " answer");
    note.accept(
        attempt ->
            attempt.attempt().user() == null && attempt.blocked() == Judgment.Blocked.ASKED_USER,
        "stopped to ask a question%s; --on-question gives an answer");
    List<String> secrets =
        tally.attempts().stream()
            .flatMap(attempt -> attempt.attempt().call().masked().stream())
            .distinct()
            .sorted()
            .toList();
    note.accept(
        attempt -> !attempt.attempt().call().masked().isEmpty(),
        "had a secret masked in the store and for the judge%s: "
            + Words.some(secrets).replace("%", "%%"));
    note.accept(
        attempt -> attempt.outcome().equals(new Outcome.Completed(true)),
        "had the answer filtered or refused by the provider%s");
    note.accept(
        attempt -> attempt.rubric().stream().anyMatch(Item::overruled),
        "had the judge overruled by a person%s");
    note.accept(
        attempt ->
            attempt.rubric().stream()
                .flatMap(item -> Stream.ofNullable(item.ruling()))
                .anyMatch(ruling -> !attempt.recorded().judgmentOf(ruling).unread().isEmpty()),
        "had files that the judge could not read%s");
    if (!tally.mostLackedInputs()) {
      note.accept(
          attempt -> attempt.blocked() == Judgment.Blocked.LACKED_INPUTS,
          "lacked the inputs to do the task%s; --fixture supplies them");
    }
    return caveats;
  }

  private static String split(Tally hit, Tally all) {
    List<String> conditions =
        all.attempts().stream().map(attempt -> attempt.slot().condition()).distinct().toList();
    return conditions.size() < 2
        ? ""
        : conditions.stream()
            .map(name -> name + " " + hit.under(name).size())
            .collect(joining(", ", " (", ")"));
  }

  private static boolean reached(ScoredAttempt attempt, Outcome.Limit limit) {
    return attempt.outcome().equals(new Outcome.LimitReached(limit));
  }

  private static List<String> refused(ScoredAttempt attempt) {
    return requireNonNullElse(attempt.refusedTools(), List.of());
  }

  private static Optional<String> varied(String what, Map<String, Long> counts) {
    return counts.size() < 2
        ? Optional.empty()
        : Optional.of(
            "attempts ran on different "
                + what
                + ": "
                + Words.some(
                    counts.entrySet().stream()
                        .map(count -> count.getKey() + " (" + count.getValue() + ")")
                        .toList()));
  }
}
