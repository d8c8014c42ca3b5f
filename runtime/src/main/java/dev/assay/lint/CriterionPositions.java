package dev.assay.lint;

import dev.assay.check.GuidanceOnly;
import dev.assay.load.Documents;
import dev.assay.load.Node;
import dev.assay.load.Value;
import dev.assay.suite.Case;
import dev.assay.suite.Suite;
import dev.assay.value.Position;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Finds where a criterion is written, which a suite does not keep once it is read. */
final class CriterionPositions {
  private final Suite suite;
  private final Documents documents;

  /** The scalars of each file of cases, and under the empty name those of the defaults. */
  private final Map<String, List<Node.Scalar>> scalars = new HashMap<>();

  CriterionPositions(Suite suite, Documents documents) {
    this.suite = suite;
    this.documents = documents;
  }

  /** Its place within its case, or else in the defaults. Failing that, the case. */
  Position of(GuidanceOnly found, Case evalCase) {
    Position start = evalCase.position();
    int nextCase =
        suite.cases().stream()
            .map(Case::position)
            .filter(other -> other.file().equals(start.file()) && other.line() > start.line())
            .mapToInt(Position::line)
            .min()
            .orElse(Integer.MAX_VALUE);
    boolean ofRubric =
        evalCase.criteria().rubric().stream().anyMatch(item -> item.id().equals(found.criterion()));
    Predicate<Node.Scalar> isIt =
        scalar ->
            ofRubric
                ? scalar.text().strip().equals(found.label().strip())
                : scalar.text().replace("\\", "").contains(found.term());
    return Stream.concat(
            scalars
                .computeIfAbsent(
                    start.file(), file -> scalarsIn(documents.resolve(Path.of(file)), top -> top))
                .stream()
                .filter(
                    scalar ->
                        scalar.position().line() >= start.line()
                            && scalar.position().line() < nextCase),
            scalars
                .computeIfAbsent(
                    "", _ -> scalarsIn(Path.of(suite.file()), top -> top.get("defaults")))
                .stream())
        .filter(isIt)
        .map(Node.Scalar::position)
        .findFirst()
        .orElse(start);
  }

  private List<Node.Scalar> scalarsIn(Path file, UnaryOperator<Value> part) {
    // The file's own problems were reported when the suite was read.
    return documents.unreported().open(file).map(part).stream()
        .flatMap(value -> scalarsOf(value.node()))
        .toList();
  }

  private static Stream<Node.Scalar> scalarsOf(Node node) {
    return switch (node) {
      case Node.Scalar scalar -> Stream.of(scalar);
      case Node.Items list -> list.items().stream().flatMap(CriterionPositions::scalarsOf);
      case Node.Mapping mapping ->
          mapping.fields().values().stream().flatMap(field -> scalarsOf(field.value()));
    };
  }
}
