package dev.assay.runner;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.sandbox.Sandbox;
import dev.assay.simulator.Simulator;
import dev.assay.suite.Plugin;
import dev.assay.suite.Task;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a runner is given for one call of an agent.
 *
 * @param task whose text is the exact input, guidance included
 * @param seed differs for every slot, for agents that simulate chance
 * @param repeated whether the run has other jobs with the same input
 */
public record Job(
    Role role,
    Task task,
    GivenGuidance guidance,
    Attachments attachments,
    Place place,
    long seed,
    boolean repeated) {
  /**
   * Where the agent works.
   *
   * @param temp a private folder beside the workspace
   * @param changed whether the agent has changed any file so far
   */
  public record Place(
      Path workspace,
      Path temp,
      Sandbox sandbox,
      @Nullable Simulator simulator,
      BooleanSupplier changed) {}

  public Path workspace() {
    return place.workspace;
  }

  public Path temp() {
    return place.temp;
  }

  public @Nullable Simulator simulator() {
    return place.simulator;
  }

  /** The folder in which the agent and its commands may leave temporary files. */
  public Path tempFolder() throws IOException {
    return Files.createDirectories(place.temp.resolve("tmp"));
  }

  /** The address of the simulated tools, if there are any. */
  public Optional<String> mcpUrl() throws IOException {
    return place.simulator != null && place.simulator.offersTools()
        ? Optional.of(place.simulator.url())
        : Optional.empty();
  }

  /** The folder of stand-in programs, if there are any. */
  public Optional<Path> standIns() throws IOException {
    return place.simulator == null
        ? Optional.empty()
        : place.simulator.install(place.temp.resolve("bin"), tempFolder().resolve("calls"));
  }

  /** Puts the stand-ins first on a PATH, and keeps the way to the simulator clear of any proxy. */
  public void connect(Map<String, String> variables) throws IOException {
    standIns()
        .ifPresent(
            folder ->
                variables.merge(
                    "PATH", folder.toString(), (old, first) -> first + File.pathSeparator + old));
    if (mcpUrl().isPresent()) {
      Stream.of("NO_PROXY", "no_proxy")
          .forEach(name -> variables.merge(name, "127.0.0.1", (old, more) -> old + "," + more));
    }
  }

  /** What the call is for. */
  public enum Role {
    /** An attempt, whose input must reach the model as it is. */
    ATTEMPT,
    /** An attempt whose input starts with the agent's own command for loading a skill. */
    INVOCATION,
    /** A start of the agent that only loads its plugin. */
    PLUGIN_TRIAL,
    /** A judgment, which needs no tools at all. */
    JUDGE,
    /** A reply of the simulated user, which needs none either. */
    USER
  }

  /**
   * The guidance that comes with the task.
   *
   * @param preambleChars how many chars at the start of the task's text are guidance
   * @param systemPrompt the system prompt, or empty
   * @param watchedSkillTexts the text of each installed SKILL.md, by name, if loading one ends the
   *     attempt
   * @param skillDescriptions the description of each installed skill that the model may choose, by
   *     name
   * @param skillTool whether the agent has a tool for loading skills
   * @param plugin null unless the agent is to load one
   */
  public record GivenGuidance(
      int preambleChars,
      String systemPrompt,
      Map<String, String> watchedSkillTexts,
      Map<String, String> skillDescriptions,
      boolean skillTool,
      @Nullable GivenPlugin plugin) {
    public static final GivenGuidance NOTHING =
        new GivenGuidance(0, "", Map.of(), Map.of(), false, null);

    public GivenGuidance {
      watchedSkillTexts = Map.copyOf(watchedSkillTexts);
      skillDescriptions = Collections.unmodifiableMap(new TreeMap<>(skillDescriptions));
    }

    public GivenGuidance with(@Nullable GivenPlugin other) {
      return new GivenGuidance(
          preambleChars, systemPrompt, watchedSkillTexts, skillDescriptions, skillTool, other);
    }
  }

  /** An attempt's own copy of a plugin, and what the agent is to take of it. */
  public record GivenPlugin(
      String name, Path folder, List<Plugin.Part> parts, List<Plugin.Server> servers) {}

  public Task.Limits limits() {
    return task.limits();
  }

  /** Whether it is a question of Assay's own, which is answered without tools. */
  public boolean isQuestion() {
    return role == Role.JUDGE || role == Role.USER;
  }

  /** What takes the place of a CLI's own system prompt in a question, which says all the rest. */
  public String questionSystemPrompt() {
    return role == Role.USER
        ? "You play the user in a test of an AI agent."
        : "You are careful and impartial. Do as the message asks.";
  }

  /** Whether more than one message may be sent. */
  public boolean converses() {
    return !task.dialogue().equals(Task.Dialogue.NONE);
  }

  /** The system prompt as a file, for an agent that takes one; empty if there is none. */
  public Optional<Path> systemFile(Path file) throws IOException {
    return guidance.systemPrompt.isEmpty()
        ? Optional.empty()
        : Optional.of(Files.write(file, guidance.systemPrompt.getBytes(UTF_8)));
  }
}
