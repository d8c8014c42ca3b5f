package dev.assay.compare;

import static java.util.Objects.requireNonNull;

import dev.assay.stats.Estimate;
import dev.assay.stats.Rates;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/**
 * One skill that is loaded for another's queries, in its place.
 *
 * @param expected the skill whose queries they are
 * @param loaded the skill that takes them
 * @param taken the attempts that it took
 * @param attempts all those at the expected skill's queries
 * @param queries the queries that it took at least once
 * @param rate the share that it takes, with an interval over similar queries
 * @param examples the queries that it takes most often
 */
public record Collision(
    String expected,
    String loaded,
    int taken,
    int attempts,
    int queries,
    Estimate rate,
    List<String> examples) {
  private static final int MOST_EXAMPLES = 3;

  /** The skills that take some of these queries, all of which one skill claims. */
  static Stream<Collision> on(String expected, List<AskedQuery> claimed, double alpha) {
    List<AskedQuery> asked = claimed.stream().filter(query -> query.attempts() > 0).toList();
    return asked.stream()
        .flatMap(query -> query.takers().keySet().stream())
        .distinct()
        .sorted()
        .map(loaded -> of(expected, loaded, asked, alpha));
  }

  private static Collision of(
      String expected, String loaded, List<AskedQuery> asked, double alpha) {
    ToIntFunction<AskedQuery> taken = query -> query.takers().getOrDefault(loaded, 0L).intValue();
    Function<AskedQuery, Double> share =
        query -> (double) taken.applyAsInt(query) / query.attempts();
    List<AskedQuery> lost =
        asked.stream()
            .filter(query -> taken.applyAsInt(query) > 0)
            .sorted(Comparator.comparing(share).reversed())
            .toList();
    return new Collision(
        expected,
        loaded,
        lost.stream().mapToInt(taken).sum(),
        asked.stream().mapToInt(AskedQuery::attempts).sum(),
        lost.size(),
        requireNonNull(Rates.wilson(asked.stream().map(share).toList(), alpha)),
        lost.stream().limit(MOST_EXAMPLES).map(AskedQuery::text).toList());
  }
}
