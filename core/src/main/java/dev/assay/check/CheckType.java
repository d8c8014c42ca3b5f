package dev.assay.check;

import dev.assay.suite.Key;
import dev.assay.suite.Rule;
import dev.assay.suite.Shape;
import dev.assay.value.StoredNames;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Describes one type of check. The suite reader, its messages and the suite's schema are all
 * derived from these.
 *
 * @param about when it holds, for an editor to show
 * @param shape of the value that follows its key
 * @param options the keys that may stand beside it, apart from those that every check has
 * @param reader gives nothing if the value is wrong, having reported why
 */
public record CheckType(
    Class<? extends Rule> rule,
    String about,
    Shape shape,
    List<Key> options,
    Function<CheckValue, Optional<? extends Rule>> reader) {
  /** Every type, in the order in which messages list them. */
  public static List<CheckType> all() {
    var unsupported =
        new CheckType(
            Rule.Unsupported.class,
            "A rule that Assay cannot apply; it is unrun.",
            Shape.Plain.ANYTHING,
            List.of(),
            value -> value.word().map(Rule.Unsupported::new));
    return Stream.of(
            TextRule.types(),
            JsonRule.types(),
            FileRule.types(),
            TraceRule.types(),
            List.of(unsupported))
        .flatMap(List::stream)
        .toList();
  }

  /** Its key in a suite. With {@code not-} before it, the check is negated. */
  public String key() {
    return StoredNames.tag(rule);
  }
}
