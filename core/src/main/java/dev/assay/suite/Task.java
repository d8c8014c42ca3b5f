package dev.assay.suite;

import static java.util.Objects.requireNonNullElse;

import dev.assay.value.Digest;
import dev.assay.value.Fingerprint;
import dev.assay.value.Stored;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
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
   * @param onQuestion the reply if the agent stops to ask once the turns are used up
   */
  @Stored("Dialogue")
  public record Dialogue(List<String> turns, @Nullable String onQuestion) {
    public static final Dialogue NONE = new Dialogue(List.of(), null);

    public Dialogue {
      turns = List.copyOf(turns);
    }
  }

  /**
   * What the agent is allowed.
   *
   * @param timeout for the whole conversation
   * @param maxTurns model requests for each of the user's messages
   * @param allowTools the agent's own tools, beyond those that the access gives
   * @param until the skills whose loading ends the attempt
   */
  @Stored("Limits")
  public record Limits(
      Access access,
      Duration timeout,
      @Nullable Integer maxTurns,
      List<String> allowTools,
      List<String> until) {
    public Limits {
      until = List.copyOf(until);
      allowTools = List.copyOf(allowTools);
    }
  }

  public static Task of(String text, Access access) {
    return new Task(
        text,
        Dialogue.NONE,
        new Limits(access, DEFAULT_TIMEOUT, null, List.of(), List.of()),
        null,
        Map.of());
  }

  public Access access() {
    return limits.access;
  }

  /** Changes when the user's words do. */
  public Digest wording() {
    return Fingerprint.of("wording", text, dialogue.turns);
  }

  public Task withText(String other) {
    return new Task(other, dialogue, limits, simulation, env);
  }

  /** This task with whichever of these are given in place of its own. */
  public Task overridden(
      @Nullable Access access, @Nullable Duration timeout, @Nullable String onQuestion) {
    return new Task(
        text,
        new Dialogue(dialogue.turns, onQuestion != null ? onQuestion : dialogue.onQuestion),
        new Limits(
            requireNonNullElse(access, limits.access),
            requireNonNullElse(timeout, limits.timeout),
            limits.maxTurns,
            limits.allowTools,
            limits.until),
        simulation,
        env);
  }
}
