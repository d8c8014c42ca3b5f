package dev.assay.authoring;

import dev.assay.api.RunRequest;
import dev.assay.plan.Budget;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The options of {@code assay init}.
 *
 * @param target a skill, a prompt file or a folder of skills; null to ask for one
 * @param from the run from which checks are suggested, in place of drafting cases
 * @param attempt the failure of that run to make a case of
 */
public record InitRequest(
    @Nullable Path target,
    Cases cases,
    @Nullable String from,
    @Nullable String attempt,
    Author author) {

  /**
   * What is written.
   *
   * @param count how many cases, for each skill
   * @param asSuite as assay.yaml, and not as evals.json
   * @param noModel a commented template
   * @param replace whether cases that are there are put aside without a question
   */
  public record Cases(int count, boolean asSuite, boolean noModel, boolean replace) {}

  /**
   * Who drafts, and for how much. Null leaves the choice to the folder's settings.
   *
   * @param fresh why an earlier draft is not to be used
   */
  public record Author(
      @Nullable String agent, @Nullable String model, @Nullable String fresh, Budget budget) {
    RunRequest on(Path path) {
      return RunRequest.of(path)
          .maxCost(budget.maxCost() == null ? null : budget.maxCost().amount())
          .maxAttempts(budget.maxAttempts())
          .agents(agent == null ? List.of() : List.of(agent))
          .models(model == null ? List.of() : List.of(model))
          .fresh(fresh)
          .build();
    }
  }
}
