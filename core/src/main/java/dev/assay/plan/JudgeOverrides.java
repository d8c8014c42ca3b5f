package dev.assay.plan;

import dev.assay.suite.Agent;
import dev.assay.suite.AgentAndModel;
import dev.assay.suite.AgentChoice;
import dev.assay.suite.AgentType;
import dev.assay.suite.Models;
import dev.assay.value.Problems;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the command line says about the judge.
 *
 * @param prefer the question by which it compares paired attempts, in place of the suite's
 */
public record JudgeOverrides(
    @Nullable String agent, @Nullable String model, boolean declined, @Nullable String prefer) {

  public JudgeOverrides(@Nullable String agent, @Nullable String model, boolean declined) {
    this(agent, model, declined, null);
  }

  public static final JudgeOverrides NONE = new JudgeOverrides(null, null, false);

  /**
   * The performer whose kind judges by default: the dearest that can, and then the first by name,
   * so that the order in which they are listed has no say.
   */
  public static AgentAndModel subjectAmong(List<PlannedCondition> conditions, Models models) {
    return conditions.stream()
        .map(PlannedCondition::performer)
        .min(
            Comparator.<AgentAndModel, Boolean>comparing(one -> !one.agent().isCliOrApi())
                .thenComparingDouble(
                    one ->
                        -Optional.ofNullable(one.model())
                            .flatMap(models::price)
                            .map(Models.Price::output)
                            .orElse(0.0))
                .thenComparing(AgentAndModel::toString))
        .orElseThrow();
  }

  /**
   * Settles the judge. With none named, a CLI or API judges with its own kind, and no other agent
   * does.
   */
  public @Nullable AgentAndModel resolve(
      AgentChoice fromSuite, AgentAndModel subject, Models models, Problems problems) {
    if (declined) {
      return null;
    }
    Agent ownKind = subject.agent().isCliOrApi() ? subject.agent() : null;
    Agent usual = fromSuite.agent() != null ? fromSuite.agent() : ownKind;
    Agent chosen = Overrides.choose(agent, usual, problems);
    // The suite's model was picked for the suite's judge.
    String chosenModel =
        model != null ? model : usual == null || usual.equals(chosen) ? fromSuite.model() : null;
    if (chosen == null) {
      if (chosenModel != null) {
        problems.error(
            null,
            "a judge model is named, but the " + subject.agent().kind() + " agent cannot judge",
            "Name the judge too, as in --judge claude.");
      }
      return null;
    }
    boolean hasNoDefault = chosen.has(AgentType.Quirk.NO_STEADY_DEFAULT_MODEL);
    if (chosenModel == null && hasNoDefault && chosen.kind().equals(subject.agent().kind())) {
      return new AgentAndModel(chosen, subject.model());
    }
    if (chosenModel == null && chosen instanceof Agent.Api) {
      problems.error(
          null,
          "the " + chosen.kind() + " judge needs a model",
          "Add `model:` under `judge`, or pass --judge-model.");
      return new AgentAndModel(chosen, null);
    }
    return models.resolve(new AgentAndModel(chosen, chosenModel), problems);
  }
}
