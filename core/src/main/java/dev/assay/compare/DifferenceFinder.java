package dev.assay.compare;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.assay.plan.Factor;
import dev.assay.plan.Input;
import dev.assay.plan.Plan;
import dev.assay.plan.PlannedCondition;
import dev.assay.plan.Slot;
import dev.assay.plan.Treatment;
import dev.assay.suite.Delivery;
import dev.assay.value.Words;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;

/** Lists every input that differs between the two sides of a comparison. */
final class DifferenceFinder {
  private final Map<Factor, String> found = new EnumMap<>(Factor.class);

  /** Adds what was given to, and seen in, the two sides. */
  DifferenceFinder(Side before, Side after) {
    var cases = new EnumMap<Factor, List<String>>(Factor.class);
    List<String> common =
        before.plan().cases().keySet().stream().filter(after.plan().cases()::containsKey).toList();
    for (String id : common) {
      Factor.between(before.input(id), after.input(id))
          .forEach(factor -> cases.computeIfAbsent(factor, _ -> new ArrayList<>()).add(id));
    }
    cases.forEach(
        (factor, ids) -> {
          String was = describe(factor, before.input(ids.getFirst()));
          String is = describe(factor, after.input(ids.getFirst()));
          found.put(
              factor,
              (was.equals(is) ? "changed" : was + " → " + is)
                  + (ids.size() == common.size() ? "" : " in " + Words.some(ids)));
        });
    if (!found.containsKey(Factor.AGENT)) {
      if (!Objects.equals(before.condition().site(), after.condition().site())
          && !found.containsKey(Factor.MODEL)) {
        found.put(Factor.AGENT, "its address or default model, from the environment");
      }
      seen(Factor.AGENT_VERSION, before, after, Comparability::version);
      seen(Factor.MODEL, before, after, Comparability::models);
    }
  }

  /** One condition of one run, and its attempts. */
  record Side(Plan plan, PlannedCondition condition, Tally attempts) {
    Input input(String caseId) {
      return plan.input(new Slot(caseId, condition.name(), 1, null));
    }
  }

  void add(Factor factor, String detail) {
    found.putIfAbsent(factor, detail);
  }

  /** Within a run, the other skills differ only where the skill calls one that has changed. */
  DifferenceFinder withSiblingsAsSkill() {
    if (found.remove(Factor.OTHER_SKILLS) != null) {
      add(Factor.SKILL, "a skill that it calls");
    }
    return this;
  }

  List<Difference> declaring(Set<Factor> declared) {
    return found.entrySet().stream()
        .map(
            entry ->
                new Difference(entry.getKey(), entry.getValue(), declared.contains(entry.getKey())))
        .toList();
  }

  private void seen(
      Factor factor, Side before, Side after, Function<ScoredAttempt, String> property) {
    Map<String, Long> was = Comparability.counts(before.attempts, property);
    Map<String, Long> is = Comparability.counts(after.attempts, property);
    if (Comparability.differ(was, is)) {
      add(
          factor,
          Words.some(was.keySet())
              + " → "
              + Words.some(is.keySet())
              + (factor == Factor.MODEL ? ", as served" : ""));
    }
  }

  private static String describe(Factor factor, Input input) {
    Treatment given = input.treatment();
    String delivery =
        given.delivery() == Delivery.AVAILABLE ? "" : ", " + Words.of(given.delivery());
    return switch (factor) {
      case PROMPT ->
          given.prompt() != null
              ? given.prompt().digest().brief() + delivery
              : (given.preamble() != null && given.skills().isEmpty()) ? "neutral text" : "none";
      case SKILL ->
          given.plugin() != null && given.plugin().digest() != null
              ? "plugin " + given.plugin().name() + " " + given.plugin().digest().brief() + delivery
              : given.skills().isEmpty()
                  ? "none"
                  : given.skills().stream()
                          .map(skill -> skill.name() + " " + skill.digest().brief())
                          .collect(joining(", "))
                      + delivery;
      case FIXTURE -> input.fixture() == null ? "none" : input.fixture().brief();
      case INPUTS -> input.application() == null ? "undeclared" : input.application().brief();
      case AGENT -> input.performer().agent().kind();
      case MODEL -> requireNonNullElse(input.performer().model(), "the default");
      default -> "";
    };
  }
}
