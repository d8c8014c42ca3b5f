package dev.assay.authoring;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.assay.suite.Case;
import dev.assay.suite.Fixture;
import dev.assay.value.Fingerprint;
import dev.assay.value.ProblemException;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** The cases that a proposer learns from, and those that it never sees. */
record CaseSplit(List<Case> training, List<Case> heldOut) {
  private static final String TAG = "held-out";
  private static final int FEWEST = 5;

  /**
   * Holds out the cases tagged held-out, or else two in five of each kind. A hash of their ids
   * chooses them, so that no result has a say.
   */
  static CaseSplit of(List<Case> cases, Function<Case, Object> kind) {
    Set<Case> held = cases.stream().filter(c -> c.label().tags().contains(TAG)).collect(toSet());
    if (held.isEmpty() && cases.size() >= FEWEST) {
      cases.stream()
          .collect(groupingBy(kind))
          .values()
          .forEach(
              alike ->
                  alike.stream()
                      .sorted(Comparator.comparing(c -> Fingerprint.of(TAG, c.id()).hex()))
                      .limit(Math.round(alike.size() * 0.4))
                      .forEach(held::add));
    }
    if (held.size() == cases.size()) {
      throw new ProblemException(
          "every case is held out, so there is none to learn from",
          "Take the tag held-out off some.");
    }
    // A case that asks what a held-out one asks would give that one away.
    Set<String> tasks =
        held.stream()
            .map(
                c ->
                    c.task().text()
                        + c.fixture().sources().stream().map(Fixture.Source::path).toList())
            .collect(toSet());
    return new CaseSplit(
        cases.stream()
            .filter(
                c ->
                    !tasks.contains(
                        c.task().text()
                            + c.fixture().sources().stream().map(Fixture.Source::path).toList()))
            .toList(),
        cases.stream().filter(held::contains).toList());
  }
}
