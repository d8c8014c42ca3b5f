package dev.assay.suite;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.assay.value.Digest;
import dev.assay.value.Fingerprint;
import dev.assay.value.Stored;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a case asks of the agent, and within which limits. It holds nothing about grading.
 *
 * @param env variables for the agent's process, with {@code ${NAME}} still unexpanded
 */
@Stored("Task")
public record Task(
    String text,
    Dialogue dialogue,
    Limits limits,
    @Nullable Simulation simulation,
    Map<String, String> env) {
  public static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(15);

  public Task {
    env = Collections.unmodifiableMap(new TreeMap<>(env));
  }

  /**
   * What the user says after the task.
   *
   * @param onQuestion the reply if the agent stops to ask once the turns are used up; null for none
   * @param user who answers once the turns are used up, in place of that reply; null for nobody
   */
  @Stored("Dialogue")
  public record Dialogue(
      List<String> turns,
      @Nullable String onQuestion,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable User user) {
    public static final Dialogue NONE = new Dialogue(List.of(), null);

    /** How the default reply begins. Stored attempts are recognised by it, so it never changes. */
    public static final String AUTOMATIC_MARK = "[Automatic reply]";

    public static final String AUTOMATIC_REPLY =
        AUTOMATIC_MARK
            + " Nobody is here to answer. Use your best judgement and go on with the task. If you"
            + " had already finished, give your answer again, unchanged. This reply grants no"
            + " permission that you did not already have.";

    public Dialogue {
      turns = List.copyOf(turns);
    }

    public Dialogue(List<String> turns, @Nullable String onQuestion) {
      this(turns, onQuestion, null);
    }

    /** This dialogue with the reply that a user has written, in which "none" opts out. */
    public Dialogue replying(String written) {
      return new Dialogue(turns, written.strip().equalsIgnoreCase("none") ? null : written, user);
    }

    public boolean automatic() {
      return AUTOMATIC_REPLY.equals(onQuestion);
    }

    /** Whether a question of the agent's gets any reply. */
    public boolean answersQuestions() {
      return onQuestion != null || user != null;
    }
  }

  /**
   * What the agent is allowed.
   *
   * @param timeout for the whole conversation
   * @param maxTurns model requests for each of the user's messages
   * @param allowTools the agent's own tools, beyond those that the access gives
   * @param until the skills whose loading ends the attempt
   * @param network whether the commands of an API agent may reach other machines
   */
  @Stored("Limits")
  public record Limits(
      Access access,
      Duration timeout,
      @Nullable Integer maxTurns,
      List<String> allowTools,
      List<String> until,
      boolean network) {
    public Limits {
      until = List.copyOf(until);
      allowTools = List.copyOf(allowTools);
    }

    /** The name in {@code allow-tools} of each CLI's tool for starting subagents. */
    public static final String SUBAGENTS = "Task";

    /** Claude Code lists that tool as Task and calls it as Agent, so users know it by both. */
    public static boolean namesSubagents(String tool) {
      return tool.equalsIgnoreCase(SUBAGENTS) || tool.equalsIgnoreCase("Agent");
    }

    public boolean allowsSubagents() {
      return allowTools.stream().anyMatch(tool -> tool.matches("(?i)(task|.*agents?)(\\(.*)?"));
    }

    public Limits withSubagents() {
      return new Limits(
          access,
          timeout,
          maxTurns,
          allowsSubagents()
              ? allowTools
              : Stream.concat(allowTools.stream(), Stream.of(SUBAGENTS)).toList(),
          until,
          network);
    }
  }

  public static Task of(String text, Access access) {
    return new Task(
        text,
        Dialogue.NONE,
        new Limits(access, DEFAULT_TIMEOUT, null, List.of(), List.of(), false),
        null,
        Map.of());
  }

  public Access access() {
    return limits.access;
  }

  /** The digest of the task's text, the user's later messages, and any goal and facts. */
  public Digest wording() {
    User user = dialogue.user;
    return user == null
        ? Fingerprint.of("wording", text, dialogue.turns)
        : Fingerprint.of("wording", text, dialogue.turns, user.goal(), user.knows());
  }

  public Task withText(String other) {
    return new Task(other, dialogue, limits, simulation, env);
  }

  public @Nullable User user() {
    return dialogue.user;
  }

  /** Who plays the user; null if there is none, or the task is not planned yet. */
  public @Nullable AgentAndModel userAgent() {
    User.Model model = dialogue.user == null ? null : dialogue.user.model();
    return model == null ? null : model.performer();
  }

  /** The most messages that a model sends as the user, besides the fixed turns. */
  public int userMessages() {
    return dialogue.user == null ? 0 : dialogue.user.maxTurns() - dialogue.turns.size();
  }

  /**
   * The most calls that its simulated user takes. The last only decides whether the agent waits.
   */
  public int userCalls() {
    return dialogue.user == null ? 0 : userMessages() + 1;
  }

  /** This task with a change to its user, if it has one. */
  public Task mapUser(UnaryOperator<User> change) {
    return dialogue.user == null
        ? this
        : new Task(
            text,
            new Dialogue(dialogue.turns, dialogue.onQuestion, change.apply(dialogue.user)),
            limits,
            simulation,
            env);
  }

  public Task withVariable(String name, String value) {
    var all = new TreeMap<>(env);
    all.put(name, value);
    return new Task(text, dialogue, limits, simulation, all);
  }

  /** This task with whichever of these are given in place of its own. */
  public Task overridden(
      @Nullable Access access, @Nullable Duration timeout, @Nullable String onQuestion) {
    return new Task(
        text,
        onQuestion != null ? dialogue.replying(onQuestion) : dialogue,
        new Limits(
            requireNonNullElse(access, limits.access),
            requireNonNullElse(timeout, limits.timeout),
            limits.maxTurns,
            limits.allowTools,
            limits.until,
            limits.network),
        simulation,
        env);
  }
}
