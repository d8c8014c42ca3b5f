package dev.assay.api;

import dev.assay.plan.Budget;
import dev.assay.secret.Secrets;
import dev.assay.store.Series;
import java.io.IOException;
import java.util.List;

/** The budget of a run or a set: the one that it was planned with, or the latest of a resume. */
record SavedBudget(Budget planned, Series later) {
  private static final String FILE = "budget.json";

  Budget under(Limits limits) throws IOException {
    return limits.dropEarlier() ? limits.budget() : limits.budget().or(saved());
  }

  void remember(Budget budget) throws IOException {
    if (!budget.equals(saved())) {
      later.restage(later.next(), Secrets.NONE).commit(FILE, budget);
    }
  }

  private Budget saved() throws IOException {
    List<Integer> numbers = later.numbers();
    return numbers.isEmpty() ? planned : later.open(numbers.getLast()).read(FILE, Budget.class);
  }
}
