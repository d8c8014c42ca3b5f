package dev.assay.authoring;

import static java.util.Objects.requireNonNullElse;

import dev.assay.compare.Spend;
import dev.assay.plan.Budget;
import dev.assay.value.ProblemException;
import dev.assay.value.Usd;
import java.util.function.BooleanSupplier;

/** One budget for all the runs and drafts of a command. */
final class CommandBudget {
  private final Budget whole;
  private final BooleanSupplier interrupted;
  private Spend spent = Spend.NOTHING;
  private int launched;

  CommandBudget(Budget whole, BooleanSupplier interrupted) {
    this.whole = whole;
    this.interrupted = interrupted;
  }

  void charge(Spend spend, int attempts) {
    spent = spent.plus(spend);
    launched += attempts;
  }

  Spend spent() {
    return spent;
  }

  /**
   * The budget that is left. Throws if there is none, or if the user has interrupted the command.
   */
  Budget left() {
    double money =
        whole.maxCost() == null
            ? 1
            : whole.maxCost().amount() - requireNonNullElse(spent.cost(), new Usd(0)).amount();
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
