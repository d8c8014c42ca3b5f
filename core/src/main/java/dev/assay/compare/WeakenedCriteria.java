package dev.assay.compare;

import static java.util.Objects.requireNonNullElse;

import dev.assay.plan.Grading;
import dev.assay.plan.Prefer;
import dev.assay.suite.Criteria;
import dev.assay.value.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Names the criteria that were removed, or that ask less than they did. */
public final class WeakenedCriteria {
  private WeakenedCriteria() {}

  /** What an item requires. Two rules cannot be ranked, so an edited one is named as changed. */
  private record Requirement(
      String label, Object rule, double weight, boolean required, double threshold) {}

  public static List<String> between(Grading before, Grading after) {
    return Stream.concat(
            inCases(before, after).stream(), question(before.prefer(), after.prefer()).stream())
        .toList();
  }

  /** A question that only an option gave was never the suite's to keep. */
  private static Optional<String> question(@Nullable Prefer was, @Nullable Prefer is) {
    if (was == null
        || !was.question().equals(was.inSuite())
        || (is != null && is.question().equals(was.question()))) {
      return Optional.empty();
    }
    return Optional.of(
        "the preference "
            + Words.quote(was.question())
            + (is == null ? " is no longer asked" : " was changed"));
  }

  static List<String> inCases(Grading before, Grading after) {
    var casesByFinding = new LinkedHashMap<String, List<String>>();
    before
        .criteria()
        .forEach(
            (caseId, old) -> {
              Criteria now = after.criteria().get(caseId);
              if (now != null && !now.equals(old)) {
                Map<String, Requirement> requirements = requirements(now);
                requirements(old)
                    .forEach(
                        (id, was) ->
                            change(was, requirements.get(id))
                                .ifPresent(
                                    what ->
                                        casesByFinding
                                            .computeIfAbsent(
                                                was.label + " " + what, _ -> new ArrayList<>())
                                            .add(caseId)));
              }
            });
    return casesByFinding.entrySet().stream()
        .map(finding -> finding.getKey() + " in " + Words.some(finding.getValue()))
        .toList();
  }

  private static Optional<String> change(Requirement was, @Nullable Requirement is) {
    return Optional.ofNullable(
        is == null
            ? "was removed"
            : !is.rule.equals(was.rule)
                ? "was changed"
                : (was.required && !is.required)
                    ? "is no longer required"
                    : is.weight < was.weight
                        ? "weighs less"
                        : is.threshold < was.threshold ? "has a lower threshold" : null);
  }

  private static Map<String, Requirement> requirements(Criteria criteria) {
    var requirements = new LinkedHashMap<String, Requirement>();
    criteria
        .checks()
        .forEach(
            check ->
                requirements.put(
                    check.id(),
                    new Requirement(
                        "the check " + check.label(),
                        List.of(check.rule(), check.negated(), check.subject()),
                        check.weightWhen(true),
                        check.required(),
                        0)));
    criteria
        .probes()
        .forEach(
            probe ->
                requirements.put(
                    probe.id(),
                    new Requirement(
                        "the " + (probe.label().equals(probe.id()) ? "probe " : "") + probe.label(),
                        List.of(
                            criteria.definition(probe),
                            probe.results(),
                            probe.readsEvidence() ? List.of(criteria.givenToProbes()) : List.of()),
                        probe.weight(),
                        probe.required(),
                        requireNonNullElse(probe.threshold(), 1.0))));
    criteria
        .rubric()
        .forEach(
            item ->
                requirements.put(
                    "rubric " + item.id(),
                    new Requirement(
                        "the rubric item " + Words.quote(item.text()),
                        List.of(item.text(), item.scored()),
                        item.weight(),
                        false,
                        requireNonNullElse(item.threshold(), 0))));
    return requirements;
  }
}
