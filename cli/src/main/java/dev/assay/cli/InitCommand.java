package dev.assay.cli;

import dev.assay.api.Assay;
import dev.assay.authoring.Authoring;
import dev.assay.authoring.InitRequest;
import dev.assay.authoring.InitResult;
import dev.assay.suite.Access;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * {@code assay init}: from a skill or a prompt with no tests to its first cases. Nothing is saved
 * unasked.
 */
@Command(
    description =
        "Makes cases for a skill or prompt: drafted, or from real conversations and commits.",
    footer = {
      "",
      "Example: assay init skills/release-notes",
      "         assay init skills/release-notes --from-history",
      "         assay init AGENTS.md --from-commits HEAD~20..HEAD --test 'npm test'"
    })
final class InitCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "SKILL",
      description = "A skill folder, a prompt file, or a folder of skills.")
  @Nullable Path target;

  @Option(names = "--cases", paramLabel = "N", description = "How many to draft. Default: 10.")
  Integer count = 10;

  @Option(names = "--suite", description = "Write evals/assay.yaml, and not evals/evals.json.")
  boolean asSuite;

  @Option(
      names = "--no-model",
      description = "Call no model. With no --from option, write a commented template.")
  boolean noModel;

  @Option(
      names = "--replace",
      description = "Replace the cases that are there. They are kept, with .bak added.")
  boolean replace;

  @Mixin SourceOptions source = new SourceOptions();

  @Option(
      names = "--agent-skill",
      description = "Install the skill with which a coding agent can drive Assay.")
  boolean agentSkill;

  @Option(names = "--agent", paramLabel = "AGENT", description = "The agent that drafts.")
  @Nullable String agent;

  @Option(names = "--model", paramLabel = "MODEL", description = "Its model.")
  @Nullable String model;

  @Option(
      names = "--fresh",
      paramLabel = "REASON",
      description = "Draft again, although there is a draft of this already.")
  @Nullable String fresh;

  @Option(names = "--yes", description = "Call the model and save without asking.")
  boolean yes;

  @Mixin BudgetOptions budget = new BudgetOptions();
  @Mixin ResultOptions options = new ResultOptions();

  InitCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() throws IOException {
    try (Assay assay = invocation.openAssay(options, Access.READ, yes)) {
      var authoring = new Authoring(assay);
      var request =
          new InitRequest(
              target,
              new InitRequest.Cases(count, asSuite, noModel, replace),
              source.source(),
              new InitRequest.Author(agent, model, fresh, budget.budget()));
      InitResult result =
          agentSkill
              ? new InitResult.Saved(authoring.installAgentSkill(target))
              : authoring.init(
                  request, text -> invocation.terminal().ask(text, invocation.interrupted()));
      options.print(invocation, result);
      return Exit.of(result.status());
    }
  }
}
