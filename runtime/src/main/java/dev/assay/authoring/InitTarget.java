package dev.assay.authoring;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.assay.api.Assay;
import dev.assay.api.RunRequest;
import dev.assay.files.Disk;
import dev.assay.load.Discovery;
import dev.assay.load.GuidanceReader;
import dev.assay.load.SettingsFiles;
import dev.assay.plan.JudgeOverrides;
import dev.assay.render.Printable;
import dev.assay.session.ProcessContext;
import dev.assay.suite.Agent;
import dev.assay.suite.AgentAndModel;
import dev.assay.suite.AgentChoice;
import dev.assay.suite.Delivery;
import dev.assay.suite.Guidance;
import dev.assay.suite.Prompt;
import dev.assay.suite.Suite;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The skill or prompt for which {@code init} makes cases. */
final class InitTarget {
  private final Assay assay;
  private final RunRequest request;
  private final Problems problems = new Problems();
  private final Guidance guidance;
  private final boolean isPrompt;
  private final Path path;

  InitTarget(Assay assay, RunRequest request, Path named) {
    this.assay = assay;
    this.request = request;
    ProcessContext context = assay.settings().context();
    Path given = context.resolve(named);
    var reader = new GuidanceReader(context.documents(problems));
    isPrompt =
        Files.isRegularFile(given)
            && !String.valueOf(given.getFileName()).equalsIgnoreCase("SKILL.md");
    guidance =
        isPrompt
            ? new Guidance(reader.prompt(given).orElse(null), List.of())
            : new Guidance(null, reader.skill(given, null).stream().toList());
    problems.stopOnError();
    path = isPrompt ? given : Path.of(guidance.skills().getFirst().folder());
  }

  boolean isPrompt() {
    return isPrompt;
  }

  /** The prompt file, or the skill's folder. */
  Path path() {
    return path;
  }

  /** The skill's name, or the prompt file's without its ending. */
  String name() {
    return isPrompt
        ? String.valueOf(path.getFileName()).replaceFirst("\\.[^.]*$", "")
        : guidance.skills().getFirst().name();
  }

  /** Whether an agent may know the skill by this name. Some go by its folder's. */
  boolean isCalled(String skill) {
    return !isPrompt && (skill.equals(name()) || skill.equals(String.valueOf(path.getFileName())));
  }

  /** Where a new suite goes. */
  Path suiteFile() {
    return isPrompt ? Discovery.suiteBeside(path) : path.resolve("evals/assay.yaml");
  }

  /** The cases that are there already. */
  Optional<Path> existing() {
    return isPrompt
        ? Optional.of(suiteFile()).filter(Files::exists)
        : Discovery.suitesUnder(path).stream().findFirst();
  }

  /** Whether a file with this text is the guidance, or part of a copy of it. */
  boolean includes(Path file, String text) {
    Prompt prompt = guidance.prompt();
    if (prompt != null) {
      return Stream.concat(
                  Stream.of(prompt.file()), prompt.imports().stream().map(Prompt.Import::file))
              .anyMatch(own -> Discovery.real(Path.of(own)).equals(Discovery.real(file)))
          || (!prompt.text().isBlank() && text.contains(prompt.text().strip()));
    }
    String body = guidance.skills().getFirst().body().strip();
    return (!body.isEmpty() && text.contains(body))
        || Discovery.real(file).startsWith(Discovery.real(path))
        || Stream.iterate(file, Objects::nonNull, Path::getParent).anyMatch(this::isCopyOrResults);
  }

  /** Whether a folder holds some version of the skill, or skill-creator's runs of it. */
  private boolean isCopyOrResults(Path folder) {
    String name = String.valueOf(folder.getFileName());
    if (name.endsWith("-workspace")) {
      return isCalled(name.replaceFirst("-workspace$", ""));
    }
    return (isCalled(name) && Disk.parent(folder).endsWith("skills"))
        || (GuidanceReader.skillFile(folder).isPresent()
            && (isCalled(name)
                || new GuidanceReader(assay.settings().context().documents(new Problems()))
                    .skill(folder, null)
                    .filter(skill -> isCalled(skill.name()))
                    .isPresent()));
  }

  AgentAndModel author(AuthoringSession session) throws IOException {
    String model = request.models().isEmpty() ? null : request.models().getFirst();
    return session.drafter.author(new JudgeOverrides(null, model, false), problems);
  }

  /** The guidance as a model may see it. The label starts any note on what is left out. */
  GuidanceText textForModel(Suite suite, String label) throws IOException {
    GuidanceText text = GuidanceText.of(suite);
    if (!text.keyFiles().isEmpty()) {
      assay
          .listener()
          .problem(
              Problem.note(
                  label
                      + "not sent to the model, since they may hold real keys: "
                      + Words.some(text.keyFiles())));
    }
    return text;
  }

  /** The guidance, with the folders' settings, in which the agent is the one that drafts. */
  Suite settings() {
    Path holder = Disk.parent(suiteFile());
    Suite suite = settingsIn(Files.isDirectory(holder) ? holder : path);
    // Seen from the nearest file's folder, an agent is the same for every skill and every command.
    suite =
        suite.sources().stream()
            .map(Path::of)
            .filter(SettingsFiles::isNamedSo)
            .reduce((_, nearer) -> nearer)
            .map(nearest -> settingsIn(Disk.parent(nearest)))
            .orElse(suite);
    problems.stopOnError();
    Suite.Settings own = suite.settings();
    Agent tested = own.agent().agent();
    if (tested == null || tested.isCliOrApi()) {
      return suite;
    }
    return suite.with(
        new Suite.Settings(
            own.judge().agent() == null ? AgentChoice.OPEN : own.judge().tied(),
            own.judge(),
            own.userAgent(),
            own.repeats(),
            own.parallel(),
            own.scoring(),
            own.gate(),
            own.reuseFor(),
            own.keyFiles(),
            own.prefer(),
            own.inherited()));
  }

  private Suite settingsIn(Path folder) {
    return assay
        .settings()
        .context()
        .reader(problems)
        .withoutCases("", folder.resolve(suiteFile().getFileName()), guidance, folder);
  }

  /** Throws if what is written for a skill would end up outside it. */
  void requireInside() throws IOException {
    Path holder = Disk.parent(suiteFile());
    if (Files.isSymbolicLink(holder)
        && !isPrompt
        && !(Files.exists(holder) && holder.toRealPath().startsWith(path.toRealPath()))) {
      throw new ProblemException(
          shown(holder) + " is a link that leads out of the skill, so nothing is written there",
          "Replace it with a folder, or move it away for now.");
    }
  }

  /** How a suite for a prompt starts. Only the file's name can say that it is a system prompt. */
  String head() {
    if (!isPrompt) {
      return "";
    }
    String file = TextNode.valueOf(String.valueOf(path.getFileName())) + "\n";
    if (name().matches("(?i)(.*[^a-z])?system(prompt)?([^a-z].*)?")) {
      return "# To put this text before each task instead, change `system` to `prompt`.\nsystem: "
          + file;
    }
    return requireNonNull(guidance.prompt()).usual() == Delivery.MESSAGE
        ? "# This text goes before each task. If it is a system prompt, change `prompt` to"
            + " `system`.\n"
            + "prompt: "
            + file
        : "prompt: " + file;
  }

  String runCommand() {
    return "assay run " + shown(isPrompt ? suiteFile() : path);
  }

  String shown(Path file) {
    return Printable.argument(assay.settings().name(file));
  }
}
