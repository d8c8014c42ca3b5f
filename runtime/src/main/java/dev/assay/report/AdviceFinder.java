package dev.assay.report;

import static java.util.Objects.requireNonNullElse;

import dev.assay.compare.Comparison;
import dev.assay.compare.JudgeError;
import dev.assay.compare.Regression;
import dev.assay.compare.Resource;
import dev.assay.compare.RunResult;
import dev.assay.compare.ScoredAttempt;
import dev.assay.compare.SinceLast;
import dev.assay.compare.Spend;
import dev.assay.compare.Tally;
import dev.assay.plan.Plan;
import dev.assay.stats.Effect;
import dev.assay.stats.Intervals;
import dev.assay.stats.Method;
import dev.assay.stats.Power;
import dev.assay.stats.Safety;
import dev.assay.value.NextStep;
import dev.assay.value.Problem;
import dev.assay.value.Usd;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Picks the one thing to do after a result: first to finish it, then to look at what is wrong, and
 * then to settle what is open.
 */
record AdviceFinder(
    RunResult result, List<Problem> problems, @Nullable SinceLast sinceLast, boolean acrossRuns) {
  /** Beyond this, more cases are a better buy than more repeats. */
  private static final int MOST_REPEATS = 20;

  /** A score at which the cases leave no room to gain. */
  private static final double CEILING = 0.95;

  Advice find() {
    return finishing()
        .or(this::harm)
        .or(new PreferenceAdvice(result)::find)
        .orElseGet(() -> plan().onlyTriggers() ? onTriggers() : onVerdict());
  }

  private Optional<Advice> finishing() {
    if (!problems.isEmpty()) {
      return Optional.of(
          problems.stream()
              .filter(problem -> !problem.advice("").isEmpty())
              .findFirst()
              .map(problem -> remedy(problem.hint(), problem.next()))
              .orElseGet(() -> say("Remove the cause of the error, and run again.")));
    }
    if (plan().execution().shard() != null) {
      return Optional.of(
          say("Gather the stores of all the shards, and join them with `assay merge`."));
    }
    if (Comparison.nothingGraded(result.all(), result.comparisons())) {
      return Optional.of(run(NextStep.Command.JUDGE, "Have the saved attempts judged: ", null));
    }
    return result.comparisons().stream()
        .filter(_ -> result.status() == RunResult.Status.PASSED)
        .filter(one -> !one.restsOnPreference())
        .flatMap(one -> one.withheld().stream())
        .map(why -> remedy(why.hint(), why.next()))
        .findFirst();
  }

  private Advice remedy(@Nullable String hint, List<NextStep> next) {
    if (next.isEmpty()) {
      return say(requireNonNullElse(hint, "Remove the cause, and run again."));
    }
    NextStep step = next.getFirst();
    return priced(
        step.sentence(""),
        step,
        switch (step.command()) {
          case RESUME -> attemptsLacking();
          case REPLAY, PROBE, AUDIT, SHOW -> Integer.valueOf(0);
          case JUDGE -> null;
        });
  }

  /** Null if only judgments are lacking, or the slots are another run's. */
  private @Nullable Integer attemptsLacking() {
    int due = result.due().size() + result.followUps().due().size();
    int lacking = due - result.all().usable() - result.followUps().dueAttempts().usable();
    return lacking > 0 ? lacking : null;
  }

  private Optional<Advice> harm() {
    List<Comparison> gated = gated();
    return broken(gated)
        .map(
            caseId ->
                show(
                    plan().imported()
                        ? "Read what broke: "
                        : "Mend what broke, or name it under `gate.accept` in assay.yaml if you"
                            + " meant it. To read it:  ",
                    caseId))
        .or(
            () ->
                gated.stream()
                    .filter(AdviceFinder::hurts)
                    .findFirst()
                    .map(
                        one ->
                            one.overturnedByAudit()
                                ? show(
                                    "Read where you and the judge differ most: ", mostDisputed(one))
                                : show("Read the case that fell furthest: ", furthestFall(one))))
        .or(
            () ->
                Optional.ofNullable(sinceLast)
                    .map(SinceLast::comparison)
                    .filter(one -> hurts(one) || one.regressions().blocks())
                    .map(
                        one ->
                            show(
                                "Undo the edit, or read the case that it cost most:  ",
                                furthestFall(one))));
  }

  private static boolean hurts(Comparison comparison) {
    return comparison.effect().equals(Optional.of(Effect.HURTS))
        && comparison.safety().equals(Optional.of(Safety.FAIL));
  }

  private static Optional<String> broken(List<Comparison> comparisons) {
    return comparisons.stream()
        .flatMap(one -> one.regressions().found().stream())
        .filter(Regression::confirmed)
        .map(Regression::caseId)
        .findFirst();
  }

  private Advice onTriggers() {
    if (plan().choosesAmongSkills()) {
      return result.gateReasons().isEmpty()
          ? say(
              "Nothing is shown to be wrong. `assay run` tests whether the skills' content helps.")
          : say(
              "Reword the descriptions of the skills that are wrong or collide, or let `assay"
                  + " improve SKILL --description --with DIR` try.");
    }
    return result.gateReasons().isEmpty()
        ? say("Nothing is shown to be wrong. `assay run` tests whether the skill's content helps.")
        : say("Reword the skill's description, or let `assay improve SKILL --description` try.");
  }

  private Advice onVerdict() {
    List<Comparison> gated = gated();
    if (plan().background().onlyFailed()) {
      return failures(gated.isEmpty() ? result.all() : gated.getLast().sides().candidateAttempts())
          .orElseGet(() -> say("Run the whole suite, for a fair comparison."));
    }
    if (gated.isEmpty()) {
      return failures(result.all())
          .orElseGet(() -> say("No attempt failed. Add the cases that you expect to be hardest."));
    }
    Optional<Comparison> suspect =
        gated.stream().filter(one -> !one.regressions().casesToConfirm().isEmpty()).findFirst();
    if (suspect.isPresent()) {
      return onSuspects(suspect.get());
    }
    Comparison best =
        gated.stream()
            .max(Comparator.comparingDouble(one -> one.measured().orElseThrow().estimate()))
            .orElseThrow();
    Comparison first = gated.stream().filter(Comparison::neverLoaded).findFirst().orElse(best);
    Effect effect = first.effect().orElseThrow();
    boolean open =
        !result.gateReasons().isEmpty() && first.safety().equals(Optional.of(Safety.UNDECIDED));
    if (effect == Effect.NEVER_LOADED) {
      return say(
          "Reword the skill's description so that the agent loads it. `assay triggers` tests that"
              + " alone.");
    }
    Optional<NextStep> audit =
        effect == Effect.INCONCLUSIVE && !acrossRuns
            ? AuditAdvice.on(first, result)
            : Optional.empty();
    if (audit.isPresent()) {
      return remedy(null, List.of(audit.get()));
    }
    if (!result.gateReasons().isEmpty() && !open && effect != Effect.INCONCLUSIVE) {
      return failures(first.sides().candidateAttempts())
          .orElseGet(() -> say("Meet what the gate asks, or change the suite's `gate`."));
    }
    return effect == Effect.HELPS ? onGain(first) : onNoGain(first, effect);
  }

  private Advice onSuspects(Comparison comparison) {
    List<String> cases = comparison.regressions().casesToConfirm();
    if (plan().imported() || acrossRuns) {
      return show(
          "Read the case that may have broken: ",
          comparison.regressions().found().stream()
              .filter(one -> one.state() == Regression.State.SUSPECTED)
              .map(Regression::caseId)
              .findFirst()
              .orElse(cases.getFirst()));
    }
    int planned = plan().execution().fresh() == null ? 0 : plan().slots().size();
    return priced(
        "Run again without --no-confirm, to test the suspects on fresh attempts.",
        null,
        planned + 2 * plan().confirmations() * cases.size());
  }

  private Advice onGain(Comparison comparison) {
    return failures(comparison.sides().candidateAttempts())
        .orElseGet(
            () ->
                say(
                    comparison.cases() < Intervals.FEWEST_TO_GENERALISE
                        ? "Keep it, and add cases: it takes "
                            + Intervals.FEWEST_TO_GENERALISE
                            + " to say anything of other tasks."
                        : "Keep it, and test later edits with --against."));
  }

  private Advice onNoGain(Comparison comparison, Effect effect) {
    boolean versions = plan().gatesRegressions(comparison.sides().candidate());
    if (!versions
        && requireNonNullElse(comparison.sides().baselineAttempts().score(), 0.0) >= CEILING) {
      return say("Add harder cases, since the baseline does these well already.");
    }
    if (effect == Effect.INCONCLUSIVE) {
      return moreEvidence(comparison);
    }
    return failures(comparison.sides().candidateAttempts())
        .orElseGet(() -> say("Nothing is shown to have broken, so there is nothing to mend."));
  }

  /** The size that would find the difference that is seen, or the margin if that is larger. */
  private Advice moreEvidence(Comparison comparison) {
    Plan plan = plan();
    if (plan.imported() || plan.analysis().method() == Method.UNTIL_DECIDED) {
      return say("Add cases or repeats to settle it.");
    }
    Comparison.Measured measured = comparison.measured().orElseThrow();
    // The estimate below knows nothing of the judge's error, and would promise too much.
    JudgeError error = measured.judgeError();
    if (error != null && error.audit() != null) {
      return say("Add cases or repeats to settle it, and then extend the audit to them.");
    }
    double noise = Power.seenNoiseIn(comparison.scores());
    boolean topsUp = plan.execution().fresh() == null && !acrossRuns;
    Integer needed =
        Power.repeatsNeeded(
            comparison.cases(),
            Math.max(Math.abs(measured.estimate()), plan.analysis().gate().margin()),
            noise,
            topsUp ? measured.alpha() / 2 : measured.alpha(),
            plan.analysis().suites());
    if (needed == null || needed > MOST_REPEATS) {
      return say("Add cases to settle it, since these would take very many repeats.");
    }
    int repeats = Math.max(needed, comparison.rounds() + 1);
    return priced(
        (acrossRuns ? "Run both versions" : "Run")
            + " again with --repeats "
            + repeats
            + " to settle it.",
        null,
        (repeats - (topsUp ? comparison.rounds() : 0))
            * plan.cases().size()
            * plan.conditions().size());
  }

  private Optional<Advice> failures(Tally attempts) {
    return attempts.byCase().entrySet().stream()
        .filter(
            one ->
                one.getValue().count(attempt -> Boolean.FALSE.equals(attempt.score().passed())) > 0)
        .min(Comparator.comparingDouble(one -> requireNonNullElse(one.getValue().score(), 1.0)))
        .map(one -> show("Read the case that does worst: ", one.getKey()));
  }

  private static String furthestFall(Comparison comparison) {
    Map<String, Tally> before = comparison.sides().baselineAttempts().byCase();
    return comparison.sides().candidateAttempts().byCase().entrySet().stream()
        .min(
            Comparator.comparingDouble(
                one ->
                    requireNonNullElse(one.getValue().score(), 1.0)
                        - requireNonNullElse(
                            before.getOrDefault(one.getKey(), Tally.EMPTY).score(), 0.0)))
        .orElseThrow()
        .getKey();
  }

  private static String mostDisputed(Comparison comparison) {
    return comparison.sides().both().byCase().entrySet().stream()
        .max(Comparator.comparingInt(one -> one.getValue().count(ScoredAttempt::disputedInAudit)))
        .orElseThrow()
        .getKey();
  }

  private List<Comparison> gated() {
    return result.comparisons().stream()
        .filter(one -> one.sides().gated() && one.effect().isPresent())
        .toList();
  }

  private Advice show(String before, String caseId) {
    return run(NextStep.Command.SHOW, before, 0, caseId);
  }

  private Advice run(
      NextStep.Command command, String before, @Nullable Integer attempts, String... options) {
    NextStep step = NextStep.of(command, plan().run(), options).between(before, "");
    return priced(step.sentence(""), step, attempts);
  }

  private static Advice say(String text) {
    return new Advice(text, null, null, null);
  }

  private Advice priced(String text, @Nullable NextStep step, @Nullable Integer attempts) {
    Double each = plan().simulated() ? null : result.all().mean(AdviceFinder::costOf);
    return new Advice(
        text,
        step,
        attempts,
        attempts == null
            ? null
            : attempts == 0 ? new Usd(0) : each == null ? null : new Usd(each * attempts));
  }

  /** With its judgment, whichever run paid for them. */
  private static @Nullable Double costOf(ScoredAttempt attempt) {
    Number own = Resource.COST_USD.of(attempt);
    Usd judging =
        Spend.of(attempt.recorded().judgments().stream().flatMap(one -> one.calls().stream()))
            .cost();
    return own == null ? null : own.doubleValue() + (judging == null ? 0 : judging.amount());
  }

  private Plan plan() {
    return result.plan();
  }
}
