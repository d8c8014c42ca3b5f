package dev.assay.authoring;

import static java.util.Objects.requireNonNullElse;

import dev.assay.compare.Spend;
import dev.assay.plan.Budget;
import dev.assay.plan.CostEstimate;
import dev.assay.render.EstimateText;
import dev.assay.value.ProblemException;
import dev.assay.value.Usd;
import dev.assay.value.Words;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One budget for all the runs and drafts of a command. */
final class CommandBudget {
  private final Budget whole;
  private final BooleanSupplier interrupted;
  private Spend spent = Spend.NOTHING;
  private int launched;
  private boolean callsAreAttempts;

  /** The attempts that later steps need. */
  private int reserved;

  /** The cost of one attempt with its judging; null until some run has shown it. */
  private @Nullable Usd perAttempt;

  /** The same by the sizes of the inputs. It is shown until then, and no limit rests on it. */
  private CostEstimate estimatePerAttempt = CostEstimate.NOTHING;

  CommandBudget(Budget whole, BooleanSupplier interrupted) {
    this.whole = whole;
    this.interrupted = interrupted;
  }

  /** The budget of a command that makes no attempts, whose limit is then one on its calls. */
  static CommandBudget ofCalls(Budget whole, BooleanSupplier interrupted) {
    var budget = new CommandBudget(whole, interrupted);
    budget.callsAreAttempts = true;
    return budget;
  }

  void chargeDraft(Spend call) {
    charge(call, callsAreAttempts ? 1 : 0);
  }

  void charge(Spend spend, int attempts) {
    spent = spent.plus(spend);
    launched += attempts;
    if (spend.unpriced() == 0) {
      learnPrice(spend.cost(), attempts);
    }
  }

  void learnPrice(@Nullable Usd cost, int attempts) {
    if (cost != null && attempts > 0) {
      perAttempt = cost.times(1.0 / attempts);
    }
  }

  void learnEstimate(CostEstimate ofAttempt) {
    estimatePerAttempt = ofAttempt;
  }

  /** So many attempts in words, with their cost or else an estimate of it. */
  String price(int attempts) {
    return Words.count(attempts, "attempt")
        + (perAttempt == null
            ? new EstimateText(estimatePerAttempt.times(attempts)).afterCalls()
            : ", about " + perAttempt.times(attempts));
  }

  /** Keeps so many attempts for the steps after the next one. */
  void reserve(int attempts) {
    reserved = attempts;
  }

  boolean covers(int attempts) {
    return coversCount(attempts)
        && (whole.maxCost() == null
            || perAttempt == null
            || paid().plus(perAttempt.times(attempts)).amount() <= whole.maxCost().amount() + 1e-9);
  }

  private boolean coversCount(int attempts) {
    return whole.maxAttempts() == null || launched + attempts <= whole.maxAttempts();
  }

  /**
   * Refuses a paid step of so many attempts, unless those that are reserved can follow it. Free
   * steps do not ask, so a command that is resumed needs only what it still lacks.
   */
  void require(int attempts) {
    int needed = attempts + reserved;
    if (!covers(needed)) {
      throw new ProblemException(
          (coversCount(needed)
                  ? "--max-cost is " + whole.maxCost()
                  : "--max-attempts is " + whole.maxAttempts())
              + ", and reaching a verdict takes "
              + (spent.calls() == 0 ? "" : "another ")
              + price(needed),
          (spent.calls() == 0 ? "Nothing was spent." : "What was paid for is kept.")
              + " Raise the limit, or pass --repeats for a smaller test that can show less.");
    }
  }

  private Usd paid() {
    return requireNonNullElse(spent.cost(), new Usd(0));
  }

  Spend spent() {
    return spent;
  }

  /**
   * The budget that is left. Throws if there is none, or if the user has interrupted the command.
   */
  Budget left() {
    double money = whole.maxCost() == null ? 1 : whole.maxCost().amount() - paid().amount();
    if (money <= 0
        || (whole.maxAttempts() != null && launched >= whole.maxAttempts())
        || interrupted.getAsBoolean()) {
      throw new ProblemException(
          interrupted.getAsBoolean() ? "interrupted" : "stopped by the budget",
          "Your files are as they were. Run the same command again to go on from here.");
    }
    return new Budget(
        whole.maxCost() == null ? null : new Usd(money),
        whole.maxAttempts() == null ? null : whole.maxAttempts() - launched);
  }
}
