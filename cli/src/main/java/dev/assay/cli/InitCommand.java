package dev.assay.cli;

import dev.assay.api.Assay;
import dev.assay.api.RunRequest;
import dev.assay.authoring.Authoring;
import dev.assay.authoring.CaseDrafter;
import dev.assay.format.Records;
import dev.assay.process.Launch;
import dev.assay.process.Processes;
import dev.assay.render.Printable;
import dev.assay.render.Printout;
import dev.assay.suite.Access;
import dev.assay.value.Json;
import dev.assay.value.ProblemException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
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
    description = "Drafts cases for a skill or a prompt file.",
    footer = {"", "Example: assay init skills/release-notes"})
final class InitCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "SKILL",
      description = "A skill folder, or a prompt file.")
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
      List<Path> saved =
          agentSkill
              ? authoring.installAgentSkill(target)
              : from != null
                  ? authoring.suggest(request(Path.of(".")), from, attempt, noModel)
                  : draft(authoring.firstCases(request(path()), asSuite || noModel));
      options.print(
          invocation,
          Printout.of(
              () ->
                  Json.object()
                      .put("format", 1)
                      .set("saved", Records.tree(saved.stream().map(Path::toString).toList())),
              _ -> saved.isEmpty() ? "Nothing was saved.\n" : ""));
      return Exit.PASSED;
    }
  }

  private RunRequest request(Path path) {
    return budget
        .limit(RunRequest.of(path))
        .agents(agent == null ? List.of() : List.of(agent))
        .models(model == null ? List.of() : List.of(model))
        .fresh(fresh)
        .build();
  }

  private List<Path> draft(CaseDrafter drafter) throws IOException {
    Optional<Path> existing = drafter.existing();
    if (existing.isPresent() && !replace && !offerExisting(existing.get())) {
      return List.of();
    }
    return noModel ? drafter.template() : drafter.draft(count);
  }

  private Path path() {
    Terminal terminal = invocation.terminal();
    String typed =
        target != null
            ? target.toString()
            : terminal.interactive()
                ? terminal.ask("The path of the skill or prompt:", invocation.interrupted())
                : "";
    if (target == null && typed.isEmpty()) {
      throw new ProblemException(
          "no skill or prompt is named", "For example: assay init skills/release-notes");
    }
    return invocation
        .workingFolder()
        .resolve(
            Path.of(
                typed.startsWith("~/")
                    ? invocation.variable("HOME").orElse("~") + typed.substring(1)
                    : typed));
  }

  /** Says whether the cases are to be replaced. */
  private boolean offerExisting(Path file) throws IOException {
    String shown = Printable.argument(invocation.settings().name(file));
    Terminal terminal = invocation.terminal();
    terminal.tell(Printable.line("There are cases already, in " + shown + "."));
    String choice =
        terminal.interactive() && !yes
            ? terminal
                .ask("Use, edit or replace them? [U/e/r]", invocation.interrupted())
                .toLowerCase(Locale.ROOT)
            : "";
    Optional<String> editor = invocation.variable("VISUAL").or(() -> invocation.variable("EDITOR"));
    if (choice.matches("e|edit") && editor.isPresent()) {
      Processes.inTerminal(
          new Launch(
              Stream.concat(
                      Arrays.stream(editor.get().strip().split("\\s+", -1)),
                      Stream.of(file.toString()))
                  .toList(),
              invocation.workingFolder(),
              invocation.variables()));
    } else if (choice.matches("e|edit")) {
      terminal.tell("No EDITOR is set, so open that file yourself.");
    }
    if (!choice.matches("r|replace")) {
      terminal.tell(
          Printable.line(
              "To run them: assay run "
                  + shown
                  + " --allow-write. To draft others, pass --replace."));
    }
    return choice.matches("r|replace");
  }
}
