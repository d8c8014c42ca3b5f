package dev.assay.suite;

import dev.assay.value.Digest;
import dev.assay.value.Stored;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The person whom a model plays in a case, to answer the agent's questions.
 *
 * @param knows the facts that it gives when it is asked for them
 * @param maxTurns the most messages that are sent after the task, the case's fixed turns included
 * @param model null until the case is planned
 */
@Stored("User")
public record User(String goal, List<String> knows, int maxTurns, @Nullable Model model) {
  /** The messages that the model may send if the case sets no limit. */
  public static final int DEFAULT_TURNS = 8;

  public User {
    knows = List.copyOf(knows);
  }

  public User(String goal, List<String> knows, int maxTurns) {
    this(goal, knows, maxTurns, null);
  }

  /**
   * Who plays the user, and how it is asked to. Both decide what an attempt is given.
   *
   * @param request the digest of Assay's wording of the request
   * @param site the salted digest of what that agent takes from this machine: addresses, a default
   *     model and its declared inputs; null if there is nothing
   */
  @Stored("UserModel")
  public record Model(AgentAndModel performer, Digest request, @Nullable Digest site) {}

  public User playedBy(Model other) {
    return new User(goal, knows, maxTurns, other);
  }

  /** This user without what differs between machines. */
  public User withoutSite() {
    return model == null ? this : playedBy(new Model(model.performer, model.request, null));
  }

  /** This user as a runner may know it, which is only that there is one. */
  public User withoutFacts() {
    return new User("", List.of(), maxTurns);
  }

  /** The goal and the facts. */
  public Stream<String> texts() {
    return Stream.concat(Stream.of(goal), knows.stream());
  }
}
