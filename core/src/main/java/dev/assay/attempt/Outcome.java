package dev.assay.attempt;

import dev.assay.value.Stored;
import dev.assay.value.StoredNames;
import dev.assay.value.Words;

/** How an attempt ended. */
public sealed interface Outcome {
  /**
   * The agent finished by itself.
   *
   * @param filtered whether the provider withheld or refused the answer
   */
  @Stored("Completed")
  record Completed(boolean filtered) implements Outcome {
    /** The usual end. */
    public static final Completed NORMALLY = new Completed(false);
  }

  /** The agent ran into a declared limit, which counts against it. */
  @Stored("LimitReached")
  record LimitReached(Limit limit) implements Outcome {}

  /** Something other than the agent's own work failed, so there is no score. */
  @Stored("Errored")
  record Errored(Fault fault, String detail) implements Outcome {}

  /** The run was stopped while the agent worked. */
  @Stored("Cancelled")
  record Cancelled() implements Outcome {}

  /** A limit that an agent can reach. */
  enum Limit {
    TIME,
    TURNS,
    OUTPUT
  }

  default String word() {
    return StoredNames.tag(getClass());
  }

  /**
   * Whether the attempt can be scored: the agent finished, or reached a limit. Such an attempt is
   * never made again.
   */
  default boolean usable() {
    return this instanceof Completed || this instanceof LimitReached;
  }

  /**
   * Whether this try stands as the slot's result unless a retry follows. One that was only put off,
   * as by a spent quota or a kill, does not.
   */
  default boolean countsAsResult() {
    return usable() || (this instanceof Errored errored && !errored.fault().postpones());
  }

  /** Whether the provider refused the prompt, which says nothing of other prompts. */
  default boolean promptRefused() {
    return this instanceof Errored errored && errored.fault() == Fault.PROMPT_REFUSED;
  }

  /** For a call of a judge or a simulated user, whose fault must not read as the tested agent's. */
  default String describeAsOwn() {
    return describe().replaceFirst("^the agent\\b", "its program");
  }

  default String describe() {
    return switch (this) {
      case Completed(boolean filtered) ->
          filtered ? "was filtered or refused by the provider" : word();
      case Cancelled _ -> word();
      case LimitReached(Limit limit) ->
          "reached its " + (limit == Limit.TURNS ? "turn" : Words.of(limit)) + " limit";
      case Errored(Fault _, String detail) -> detail;
    };
  }
}
