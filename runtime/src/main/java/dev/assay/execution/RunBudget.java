package dev.assay.execution;

import static java.util.Objects.requireNonNullElse;

import dev.assay.attempt.Call;
import dev.assay.compare.Spend;
import dev.assay.compare.Tally;
import dev.assay.plan.Budget;
import dev.assay.runner.Runner;
import dev.assay.runner.Traits;
import dev.assay.runs.RunRecords;
import dev.assay.suite.AgentAndModel;
import dev.assay.suite.Models;
import dev.assay.value.NextStep;
import dev.assay.value.Problem;
import dev.assay.value.Problems;
import dev.assay.value.RunId;
import dev.assay.value.Usd;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a run within its budget by refusing to start calls. A call that is under way is always
 * finished, since it is paid for.
 */
public final class RunBudget {
  private final Budget budget;
  private final RunId run;
  private double spent;

  /**
   * The cost in US dollars of the costliest step so far. It is NaN until one is known, so no sum
   * with it is under the cap.
   */
  private double highestCost = Double.NaN;

  private int launched;
  private int underWay;
  private boolean unpriced;
  private @Nullable Problem refusal;

  public RunBudget(Budget budget, RunRecords records) {
    this.budget = budget;
    run = records.plan().run();
    if (!budget.equals(Budget.NONE)) {
      Tally all = records.result().everything();
      spent = requireNonNullElse(all.spent().cost(), new Usd(0)).amount();
      launched = all.made();
    }
  }

  /** The budget of a set, whose runs have spent so much in so many tries. */
  public RunBudget(Budget budget, RunId set, Spend spentSoFar, int tries) {
    this.budget = budget;
    run = set;
    spent = requireNonNullElse(spentSoFar.cost(), new Usd(0)).amount();
    launched = tries;
  }

  /** A limit that can be kept only if costs are known. */
  public enum CostLimit {
    MAX_COST("--max-cost", "--max-attempts limits any agent."),
    GATE("the gate's max-cost-increase", "Without a cost, the limit must go.");

    private final String words;
    private final String alternative;

    CostLimit(String words, String alternative) {
      this.words = words;
      this.alternative = alternative;
    }
  }

  /** Reports an agent or a judge whose cost could not be counted. */
  public static void requirePrice(
      AgentAndModel performer, Runner runner, Models models, CostLimit limit, Problems problems) {
    boolean priced = performer.model() != null && models.price(performer.model()).isPresent();
    if (!runner.traits().can(Traits.Ability.SHOWS_COST)
        && !(runner.traits().can(Traits.Ability.SHOWS_TOKENS) && priced)) {
      problems.error(
          null,
          limit.words + " needs the cost of the agent " + performer + ", which cannot be known",
          (runner.traits().can(Traits.Ability.SHOWS_TOKENS)
                  ? "Name a model that has a price in `assay models`, or add its price there. "
                  : "")
              + limit.alternative);
    }
  }

  /** Says whether an attempt may start. If it may, {@link #runAndRecordCost} must follow. */
  boolean reserveAttempt() throws InterruptedIOException {
    return reserve(true);
  }

  /** The same for a judgment, which the limit on attempts does not count. */
  boolean reserveJudgment() throws InterruptedIOException {
    return reserve(false);
  }

  private synchronized boolean reserve(boolean attempt) throws InterruptedIOException {
    // Near the cap, and until one call has shown what they cost, calls go one at a time.
    while (budget.maxCost() != null
        && underWay > 0
        && !(spent + underWay * highestCost < budget.maxCost().amount())) {
      try {
        wait();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException("interrupted while waiting for the budget");
      }
    }
    Optional<Problem> reason = whyNot(attempt);
    if (reason.isPresent()) {
      refusal = reason.get();
      return false;
    }
    launched += attempt ? 1 : 0;
    underWay++;
    return true;
  }

  /** Why an attempt, or else a judgment, would be refused now. */
  public synchronized Optional<Problem> whyNot(boolean attempt) {
    String reason =
        unpriced
            ? "a call did not report its cost, so --max-cost cannot be kept"
            : outOfMoney()
                ? new Usd(spent) + " is spent, and --max-cost is " + budget.maxCost()
                : (attempt && outOfAttempts()) ? "--max-attempts is " + budget.maxAttempts() : null;
    return Optional.ofNullable(reason)
        .map(why -> Problem.stop("stopped by the budget: " + why, resumeHint()));
  }

  private NextStep resumeHint() {
    NextStep.Command resume = NextStep.Command.RESUME;
    if (unpriced) {
      return NextStep.of(resume, run, "--no-limit", "--max-attempts", "N")
          .between("", " goes on under another limit.");
    }
    NextStep higher =
        outOfMoney()
            ? NextStep.of(resume, run, "--max-cost", "USD")
            : NextStep.of(resume, run, "--max-attempts", "N");
    return higher.between(
        "Nothing is lost. ",
        " goes on under a higher limit for the whole run, and --no-limit under none.");
  }

  /** Work that calls an agent. */
  interface Paid<T> {
    Optional<T> make() throws IOException;
  }

  <T> Optional<T> runAndRecordCost(Paid<T> work, Function<T, List<Call>> callsOf)
      throws IOException {
    List<Call> calls = List.of();
    try {
      Optional<T> made = work.make();
      calls = made.map(callsOf).orElse(calls);
      return made;
    } finally {
      recordCost(calls);
    }
  }

  private synchronized void recordCost(List<Call> calls) {
    Usd cost = Spend.of(calls.stream()).cost();
    if (cost != null) {
      spent += cost.amount();
      highestCost =
          Double.isNaN(highestCost) ? cost.amount() : Math.max(highestCost, cost.amount());
    }
    unpriced |=
        budget.maxCost() != null
            && calls.stream()
                .anyMatch(call -> call.outcome().usable() && call.usage().costUsd() == null);
    underWay--;
    notifyAll();
  }

  /** Whether a call has been refused for a reason that holds for judgments too. */
  synchronized boolean refusesJudgments() {
    return refusal != null && (unpriced || outOfMoney());
  }

  public synchronized Optional<Problem> refusal() {
    return Optional.ofNullable(refusal);
  }

  private boolean outOfMoney() {
    return budget.maxCost() != null && spent >= budget.maxCost().amount() - 1e-12;
  }

  private boolean outOfAttempts() {
    return budget.maxAttempts() != null && launched >= budget.maxAttempts();
  }

  /** Whether a reason to stop is one of this budget's refusals. */
  public synchronized boolean caused(Problem stop) {
    return refusal != null && stop.next().stream().anyMatch(step -> step.run().equals(run));
  }
}
