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
    description = "Drafts cases for a skill, a prompt file or a folder of skills.",
    footer = {"", "Example: assay init skills/release-notes"})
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

  @Option(names = "--no-model", description = "Write a commented template, and call no model.")
  boolean noModel;

  @Option(
      names = "--replace",
      description = "Replace the cases that are there. They are kept, with .bak added.")
  boolean replace;

  @Option(
      names = "--from",
      paramLabel = "RUN",
      description = "Suggest checks from a run's outputs, and make a regression case of a failure.")
  @Nullable String from;

  @Option(
      names = "--attempt",
      paramLabel = "ID",
      description = "That failure. Default: the first with the guidance.")
  @Nullable String attempt;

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

  @Option(names = "--yes", description = "Save without asking.")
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
              from,
              attempt,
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
