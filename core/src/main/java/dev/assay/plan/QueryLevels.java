package dev.assay.plan;

import dev.assay.stats.Passes;
import dev.assay.stats.Screening;

/**
 * The error rates at which a run of trigger queries shows something to be wrong. Among several
 * skills, half of the run's error rate is divided among the queries, and half among each skill's
 * two rates.
 *
 * @param query for the test of one query
 * @param rate for the test of one skill's recall, or of its false triggers
 */
public record QueryLevels(double query, double rate) {
  public static QueryLevels of(Plan plan) {
    double alpha = plan.analysis().alpha();
    if (!plan.choosesAmongSkills()) {
      return new QueryLevels(alpha, alpha / 2);
    }
    int skills = plan.cases().values().iterator().next().testedSkills().size();
    return new QueryLevels(alpha / 2 / plan.cases().size(), alpha / 2 / (2 * skills));
  }

  /** Whether a query's attempts show that it goes wrong more often than right. */
  public boolean showsWrong(Passes right) {
    return right.chanceOfSoFew(0.5) <= query;
  }

  /** The fresh attempts that it takes to show a query wrong that is never right; at least five. */
  int confirmations(int repeats) {
    int more = Screening.FEWEST_CONFIRMATIONS;
    while (!showsWrong(new Passes(0, repeats + more))) {
      more++;
    }
    return more;
  }
}
