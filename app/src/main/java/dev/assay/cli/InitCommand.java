package dev.assay.cli;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.assay.author.Drafts;
import dev.assay.author.Manuscript;
import dev.assay.format.Records;
import dev.assay.git.Git;
import dev.assay.load.Discovery;
import dev.assay.load.Documents;
import dev.assay.load.GuidanceReader;
import dev.assay.load.QueryReader;
import dev.assay.process.Launch;
import dev.assay.process.Processes;
import dev.assay.report.Printable;
import dev.assay.store.Disk;
import dev.assay.suite.Guidance;
import dev.assay.suite.Performer;
import dev.assay.suite.Suite;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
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
  private final Surroundings around;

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
  @Mixin CommonOptions options = new CommonOptions();

  InitCommand(Surroundings around) {
    this.around = around;
  }

  @Override
  public Integer call() throws IOException {
    var saving = new Saving(around, options, yes);
    if (agentSkill) {
      return installSkill(saving);
    }
    var attempts = new AttemptOptions();
    attempts.agents = agent == null ? List.of() : List.of(agent);
    attempts.models = model == null ? List.of() : List.of(model);
    attempts.budget = budget;
    attempts.fresh = fresh;
    attempts.yes = yes;
    return from != null
        ? new Hindsight(around, attempts, options, saving).suggest(from, attempt, noModel)
        : draft(attempts, saving);
  }

  private int draft(AttemptOptions attempts, Saving saving) throws IOException {
    Path path = path();
    var problems = new Problems();
    var reader = new GuidanceReader(new Documents(around.workingFolder(), problems));
    boolean isPrompt =
        Files.isRegularFile(path)
            && !String.valueOf(path.getFileName()).equalsIgnoreCase("SKILL.md");
    var guidance =
        isPrompt
            ? new Guidance(reader.prompt(path).orElse(null), List.of())
            : new Guidance(null, reader.skill(path, null).stream().toList());
    problems.stopOnError();
    Path folder = isPrompt ? Disk.parent(path) : Path.of(guidance.skills().getFirst().folder());
    Path file =
        isPrompt
            ? path.resolveSibling(
                String.valueOf(path.getFileName()).replaceFirst("\\.[^.]*$", "") + ".assay.yaml")
            : folder.resolve(asSuite || noModel ? "evals/assay.yaml" : "evals/evals.json");
    Optional<Path> existing =
        isPrompt
            ? Optional.of(file).filter(Files::exists)
            : Discovery.suitesUnder(folder).stream().findFirst();
    if (existing.isPresent() && !replace && !offerExisting(existing.get())) {
      return saving.conclude(List.of());
    }
    existing.filter(Files::isRegularFile).ifPresent(saving::retire);
    Path holder = Disk.parent(file);
    if (Files.isSymbolicLink(holder)
        && !isPrompt
        && !(Files.exists(holder) && holder.toRealPath().startsWith(folder.toRealPath()))) {
      throw new ProblemException(
          shown(holder) + " is a link that leads out of the skill, so nothing is written there",
          "Replace it with a folder, or move it away for now.");
    }
    String head =
        isPrompt ? "prompt: " + TextNode.valueOf(String.valueOf(path.getFileName())) + "\n" : "";
    if (noModel) {
      return saving.offer(
          Map.of(file, Drafts.template(head)),
          "Write its first task, then: assay run " + shown(isPrompt ? file : folder));
    }
    var suite =
        new Suite(
            "",
            file.toString(),
            List.of(),
            List.of(),
            guidance,
            List.of(),
            null,
            List.of(),
            Suite.Settings.DEFAULT,
            List.of(),
            List.of());
    try (var workshop = new Workshop(around, suite, attempts, options)) {
      Performer author = workshop.drafter.author(new AuthorOptions(), problems);
      Manuscript manuscript = Manuscript.of(suite);
      if (!manuscript.keyFiles().isEmpty()) {
        around
            .terminal()
            .report(
                List.of(
                    Problem.note(
                        "not sent to the model, since they may hold real keys: "
                            + Words.some(manuscript.keyFiles()))));
      }
      if (!workshop.agrees(
          "Have " + author + " draft " + Words.count(count, "case") + ", in one call?", true)) {
        return saving.conclude(List.of());
      }
      Drafts drafts =
          workshop.drafter.ask(
              author, Drafts.request(manuscript, count), reply -> Drafts.read(reply, !isPrompt));
      workshop.show("\n" + Printable.text(drafts.preview()) + "\n");
      var files = new LinkedHashMap<Path, String>();
      boolean json = file.endsWith("evals.json");
      files.put(
          file,
          json
              ? Records.pretty(drafts.evalsJson(guidance.skills().getFirst().name())) + "\n"
              : drafts.suite(head));
      if (json && QueryReader.filesOf(folder).isEmpty()) {
        files.put(
            file.resolveSibling("triggers.json"), Records.pretty(drafts.triggersJson()) + "\n");
      }
      return saving.offer(
          files,
          "A model wrote these, so read them. Then: assay run "
              + shown(isPrompt ? file : folder)
              + " --allow-write");
    }
  }

  private Path path() {
    Terminal terminal = around.terminal();
    String typed =
        target != null
            ? target.toString()
            : terminal.interactive()
                ? terminal.ask("The path of the skill or prompt:", around.interrupted())
                : "";
    if (target == null && typed.isEmpty()) {
      throw new ProblemException(
          "no skill or prompt is named", "For example: assay init skills/release-notes");
    }
    return around.resolve(
        Path.of(
            typed.startsWith("~/")
                ? around.variable("HOME").orElse("~") + typed.substring(1)
                : typed));
  }

  /** Says whether the cases are to be replaced. */
  private boolean offerExisting(Path file) throws IOException {
    Terminal terminal = around.terminal();
    terminal.tell(Printable.line("There are cases already, in " + shown(file) + "."));
    String choice =
        terminal.interactive() && !yes
            ? terminal
                .ask("Use, edit or replace them? [U/e/r]", around.interrupted())
                .toLowerCase(Locale.ROOT)
            : "";
    Optional<String> editor = around.variable("VISUAL").or(() -> around.variable("EDITOR"));
    if (choice.matches("e|edit") && editor.isPresent()) {
      Processes.inTerminal(
          new Launch(
              Stream.concat(
                      Arrays.stream(editor.get().strip().split("\\s+", -1)),
                      Stream.of(file.toString()))
                  .toList(),
              around.workingFolder(),
              around.variables()));
    } else if (choice.matches("e|edit")) {
      terminal.tell("No EDITOR is set, so open that file yourself.");
    }
    if (!choice.matches("r|replace")) {
      terminal.tell(
          Printable.line(
              "To run them: assay run "
                  + shown(file)
                  + " --allow-write. To draft others, pass --replace."));
    }
    return choice.matches("r|replace");
  }

  /** Claude Code looks in one folder, and the other CLIs in the other. */
  private int installSkill(Saving saving) throws IOException {
    String text = Files.readString(around.bundled("skills/assay/SKILL.md"));
    Path project =
        target != null
            ? around.resolve(target)
            : Git.root(around.workingFolder()).orElse(around.workingFolder());
    var files = new LinkedHashMap<Path, String>();
    for (String client : List.of(".claude", ".agents")) {
      Path file = project.resolve(client).resolve("skills/assay/SKILL.md");
      // One of the two folders is often a link to the other.
      boolean linked =
          client.equals(".agents")
              && Stream.of("", "skills", "skills/assay")
                  .anyMatch(
                      part ->
                          isSame(
                              project.resolve(".claude").resolve(part),
                              project.resolve(client).resolve(part)));
      if (!linked && (!Files.exists(file) || !Files.readString(file).equals(text))) {
        files.put(file, text);
      }
    }
    // The option is itself the request, unless it would replace the user's own edits.
    return (files.keySet().stream().noneMatch(Files::exists)
            ? new Saving(around, options, true)
            : saving)
        .offer(files, "Now ask your coding agent to test a skill with Assay.");
  }

  private String shown(Path path) {
    return Printable.argument(new Documents(around.workingFolder(), new Problems()).name(path));
  }

  private static boolean isSame(Path one, Path other) {
    try {
      return Files.isSameFile(one, other);
    } catch (IOException e) {
      return false;
    }
  }
}
