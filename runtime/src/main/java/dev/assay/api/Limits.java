package dev.assay.api;

import dev.assay.plan.Budget;

/**
 * The limits of a resumed run. Each counts the whole run, and holds until one of its own kind
 * replaces it.
 *
 * @param dropEarlier whether the run's earlier limits go, even those that this budget does not
 *     replace
 */
public record Limits(Budget budget, boolean dropEarlier) {
  public static final Limits UNCHANGED = new Limits(Budget.NONE, false);
}
