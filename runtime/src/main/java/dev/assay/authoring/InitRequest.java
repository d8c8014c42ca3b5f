package dev.assay.authoring;

import dev.assay.api.RunRequest;
import dev.assay.plan.Budget;
import dev.assay.plan.Plan;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The options of {@code assay init}.
 *
 * @param target a skill, a prompt file or a folder of skills; null to ask for one
 */
public record InitRequest(@Nullable Path target, Cases cases, Source source, Author author) {
  /** Where the cases come from. */
  public sealed interface Source {}

  /** A model drafts the first ones from the guidance. */
  public record FromGuidance() implements Source {}

  /** A model drafts at most so many, for the instructions that no case exercises. */
  public record More(int count) implements Source {}

  /**
   * A saved conversation's file, or else the run from which checks are suggested.
   *
   * @param attempt the failure of that run to make a case of
   */
  public record From(String fileOrRun, @Nullable String attempt) implements Source {}

  /**
   * The project's saved conversations.
   *
   * @param picked their ids or numbers in the list; none to ask, or only to list them
   */
  public record FromHistory(List<String> picked) implements Source {}

  /**
   * A range of commits.
   *
   * @param test the shell line that runs the tests
   * @param testFiles patterns of the files that are tests; none for the usual ones
   * @param setup shell lines that prepare the files of each commit's parent
   */
  public record FromCommits(
      String range,
      String test,
      List<String> testFiles,
      List<String> setup,
      Plan.SandboxMode sandbox)
      implements Source {}

  /**
   * What is written.
   *
   * @param count how many cases, for each skill
   * @param asSuite as assay.yaml, and not as evals.json
   * @param noModel whether to do what can be done for free: from the guidance, a commented template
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
