package dev.assay.runner;

import dev.assay.attempt.Call;
import dev.assay.attempt.Fault;
import dev.assay.sandbox.Sandbox;
import dev.assay.suite.Access;
import dev.assay.suite.Plugin;
import dev.assay.suite.Task;
import dev.assay.value.Problem;
import dev.assay.value.Problems;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Launches one type of agent. It is given a task and never a case, so it cannot leak the criteria.
 */
public interface Runner {
  Traits traits();

  /** Finds, at no cost, whatever would keep the agent from working. Called before any job. */
  void prepare(Problems problems) throws IOException;

  /** Begins a job. Nothing is spent until a message is sent. */
  Conversation open(Job job) throws IOException;

  /** The agent's version, if {@link #prepare} found one. */
  default @Nullable String version() {
    return null;
  }

  /** This machine's settings that decide which model answers, such as a provider's address. */
  default List<String> providerSettings() {
    return List.of();
  }

  /** The ids or aliases of the models that it may use when none is named; none if not known. */
  default List<String> defaultModels() {
    return List.of();
  }

  /** The variables that may hold its API key, the preferred one first. */
  default List<String> keyVariables() {
    return List.of();
  }

  /** The most characters that the agent takes in one message. */
  default int longestInput() {
    return Integer.MAX_VALUE;
  }

  /** About how many characters of skills' names and descriptions it shows a usual model. */
  default int longestSkillListing() {
    return Integer.MAX_VALUE;
  }

  /** Why a message cannot be given to the agent as it is; empty if it can. */
  default Optional<Problem> refusal(String message) {
    return Optional.empty();
  }

  /** The access that is really in force when this much is asked for. */
  default Access effectiveAccess(Access requested) {
    return requested;
  }

  /** The access that the agent can count on. It is less if Assay refuses what the agent asks. */
  default Access assuredAccess(Access requested) {
    return effectiveAccess(requested);
  }

  /**
   * What really confines the agent when this sandbox is at hand. One that runs no program needs
   * none.
   */
  default String sandboxName(Sandbox sandbox, Access access) {
    return "not-needed";
  }

  /** Whether the agent could learn any of the user's variables, and not just those it is given. */
  default boolean seesEnvironment(Sandbox sandbox, Task task) {
    // The user's own MCP server has them all, and so does the process of Assay itself.
    return (task.simulation() != null && task.simulation().server() != null)
        || (effectiveAccess(task.access()) == Access.SHELL
            && sandboxName(sandbox, task.access()).equals(Sandbox.NONE));
  }

  /** Whether a later message reaches it as part of the same conversation. */
  default boolean remembers() {
    return traits().can(Traits.Ability.CONVERSES);
  }

  /** Reports it if the agent would be put in this sandbox and cannot start there. */
  default void checkStartsIn(Sandbox sandbox, Problems problems) throws IOException {}

  /** Reports what its own sandbox would do to the commands of an attempt with this access. */
  default void checkCommandsRunIn(Sandbox sandbox, Access access, Problems problems)
      throws IOException {}

  /** The access that the user must allow for a case that asks for this much. */
  default Access accessToAllow(Sandbox sandbox, Access requested) {
    return requested;
  }

  /** The tools that Assay asks the agent to offer, by its own names; none if it has no say. */
  default List<String> tools(Task task, boolean skillTool) {
    return List.of();
  }

  /**
   * Warns of whatever could still reach the baseline, and of tasks that would not arrive as they
   * are.
   */
  default void warn(List<Task> tasks, List<String> skills, Problems problems) {}

  /** The input that loads a skill as the agent's user would, if it has such a command. */
  default Optional<String> skillCommand(String skill) {
    return Optional.empty();
  }

  /** The parts of a plugin that it takes besides skills. */
  default Set<Plugin.Part> pluginParts() {
    return Set.of();
  }

  /** Whether it loads a plugin whole. Any other agent gets the skills in its workspace. */
  default boolean loadsPlugins() {
    return !pluginParts().isEmpty();
  }

  /** Loads a job's plugin with no call of a model, and says what is wrong with it. */
  default Optional<String> tryPlugin(Job job, BooleanSupplier cancelled) throws IOException {
    return Optional.empty();
  }

  /** The HTTP status with which the provider failed a call; null if the agent does not show it. */
  default @Nullable Integer failedStatus(Call call) {
    return call.transport().lastError();
  }

  /** What the user can do about a fault that ends the run. */
  default Optional<String> remedy(Fault fault) {
    return Optional.empty();
  }

  /**
   * Gives a test of whether the stored login has been renewed since now. It may wait for a renewal.
   */
  default BooleanSupplier loginRenewedSinceNow() {
    return () -> false;
  }

  /**
   * Learns the secrets that its stored login holds now, since an earlier attempt may have renewed
   * them.
   */
  default void registerLoginSecrets() throws IOException {}
}
