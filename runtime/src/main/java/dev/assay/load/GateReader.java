package dev.assay.load;

import dev.assay.check.ReadOnlyCheck;
import dev.assay.suite.Access;
import dev.assay.suite.Case;
import dev.assay.suite.CheckLabel;
import dev.assay.suite.Gate;
import dev.assay.value.Suggestions;
import dev.assay.value.Words;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a suite's {@code gate}. */
final class GateReader {
  private GateReader() {}

  static Gate read(Value gate, List<Case> cases) {
    return over(List.of(), gate, cases);
  }

  /**
   * Lays a suite's gate over those of its folders, key by key, so that setting one key loosens no
   * other. What they accept adds up.
   *
   * @param wider the farthest first
   */
  static Gate over(List<Value> wider, Value own, List<Case> cases) {
    Gate gate = Gate.DEFAULT;
    for (Value ofFolder : wider) {
      gate = laid(ofFolder, gate, item -> named(item).filter(one -> fits(one, cases)));
    }
    return laid(own, gate, item -> accepted(item, cases));
  }

  private static Gate laid(
      Value gate, Gate under, Function<Value, Optional<Gate.Accepted>> accepting) {
    if (!gate.present()) {
      return under;
    }
    Value policy = gate.node() instanceof Node.Scalar ? gate : gate.get("policy");
    if (!(gate.node() instanceof Node.Scalar)) {
      gate.mapping("the gate", SuiteKeys.GATE.keyNames());
    }
    return new Gate(
        policy.choice(Gate.Policy.class).orElse(under.policy()),
        gate.get("margin").number(0, 1).orElse(under.margin()),
        limit(gate, "min-score", 1, under.minScore()),
        limit(gate, "max-cost-increase", 1000, under.maxCostIncrease()),
        true,
        Stream.concat(
                under.accepted().stream(),
                gate.get("accept").items().stream().flatMap(item -> accepting.apply(item).stream()))
            .toList());
  }

  /** A null lifts the limit that a folder has set. */
  private static @Nullable Double limit(
      Value gate, String key, int most, @Nullable Double inherited) {
    return gate.keys().containsKey(key) ? gate.get(key).number(0, most).orElse(null) : inherited;
  }

  /** What an item of {@code accept} names, whether or not there is such a criterion. */
  static Optional<Gate.Accepted> named(Value item) {
    Value criterion = item;
    if (item.isMapping()) {
      item.mapping("an accepted regression", SuiteKeys.ACCEPTED.keyNames());
      criterion =
          item.required(
              "criterion",
              "an accepted regression",
              "Name the check or rubric item that may fall.");
    }
    String caseId = item.get("case").text().orElse(null);
    return (criterion.present() ? criterion.words() : Optional.<String>empty())
        .map(name -> new Gate.Accepted(caseId, name.strip()));
  }

  static boolean fits(Gate.Accepted accepted, List<Case> cases) {
    return criteria(meant(accepted.caseId(), cases)).contains(accepted.criterion());
  }

  /**
   * A name that matches nothing is an error, since the gate would block only after the spending.
   */
  private static Optional<Gate.Accepted> accepted(Value item, List<Case> cases) {
    Optional<Gate.Accepted> named = named(item);
    String caseId = item.get("case").text().orElse(null);
    List<Case> meant = meant(caseId, cases);
    if (caseId != null && meant.isEmpty()) {
      item.get("case")
          .error(
              "no case has the id " + Words.quote(caseId),
              Suggestions.hint(caseId, cases.stream().map(Case::id).toList()));
      return Optional.empty();
    }
    if (named.isPresent() && !meant.isEmpty() && !fits(named.get(), cases)) {
      String name = named.get().criterion();
      item.get("criterion")
          .orElse(item)
          .error(
              (caseId == null ? "no case has the" : "the case " + caseId + " has no")
                  + " criterion "
                  + Words.quote(name),
              Suggestions.hint(
                  name,
                  criteria(meant).stream().filter(one -> !CheckLabel.isGenerated(one)).toList()));
    }
    return named;
  }

  private static List<Case> meant(@Nullable String caseId, List<Case> cases) {
    return cases.stream().filter(one -> caseId == null || one.id().equals(caseId)).toList();
  }

  private static List<String> criteria(List<Case> cases) {
    return cases.stream()
        .flatMap(one -> ReadOnlyCheck.addedTo(one.criteria(), Access.READ).names())
        .distinct()
        .toList();
  }
}
