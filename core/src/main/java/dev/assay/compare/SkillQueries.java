package dev.assay.compare;

import dev.assay.stats.Estimate;
import dev.assay.stats.Passes;
import dev.assay.stats.Rates;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The queries that name one skill.
 *
 * @param claimed those that should load it
 * @param refused those that should not
 */
record SkillQueries(String name, List<AskedQuery> claimed, List<AskedQuery> refused) {
  /** A kind of query fails if it is shown to be decided rightly less often than this. */
  private static final double LEAST_RIGHT = 0.75;

  static SkillQueries of(String name, List<AskedQuery> all) {
    return new SkillQueries(
        name,
        all.stream().filter(query -> query.expected().contains(name)).toList(),
        all.stream().filter(query -> query.unwanted().contains(name)).toList());
  }

  /**
   * An attempt that went to another skill with a claim to the query is neither a hit nor a miss.
   */
  @Nullable Estimate recall(double alpha) {
    var shares = new ArrayList<Double>();
    for (AskedQuery query : claimed) {
      int hits = query.loading(List.of(name));
      int misses = query.attempts() - query.loading(query.expected());
      if (hits + misses > 0) {
        shares.add((double) hits / (hits + misses));
      }
    }
    return Rates.wilson(shares, alpha);
  }

  @Nullable Estimate falseTriggerRate(double alpha) {
    return Rates.wilson(
        refused.stream()
            .filter(query -> query.attempts() > 0)
            .map(query -> (double) query.loading(List.of(name)) / query.attempts())
            .toList(),
        alpha);
  }

  /**
   * Its rates that are shown to be wrong, in words. One query that is wrong is named by itself.
   *
   * @param subject what the words call the skill
   */
  List<String> failures(String subject, double level) {
    var failures = new ArrayList<String>();
    int found = claimed.stream().mapToInt(query -> query.loading(query.expected())).sum();
    int asked = attempts(claimed);
    if (claimed.size() > 1 && new Passes(found, asked).chanceOfSoFew(LEAST_RIGHT) <= level) {
      failures.add(
          "%s was loaded in only %s of the %s attempts that should load it"
              .formatted(subject, found, asked));
    }
    int stray = refused.stream().mapToInt(query -> query.loading(List.of(name))).sum();
    int others = attempts(refused);
    if (refused.size() > 1
        && new Passes(others - stray, others).chanceOfSoFew(LEAST_RIGHT) <= level) {
      failures.add(
          "%s was loaded in %s of the %s attempts that should not load it"
              .formatted(subject, stray, others));
    }
    return failures;
  }

  private static int attempts(List<AskedQuery> queries) {
    return queries.stream().mapToInt(AskedQuery::attempts).sum();
  }
}
