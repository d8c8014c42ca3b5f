package dev.assay.execution;

import static java.util.Objects.requireNonNull;

import dev.assay.attempt.Attempt;
import dev.assay.attempt.Call;
import dev.assay.attempt.Fault;
import dev.assay.attempt.Outcome;
import dev.assay.attempt.Transcript;
import dev.assay.attempt.UserCalls;
import dev.assay.judge.JudgeCalls;
import dev.assay.judgment.GuidanceMask;
import dev.assay.judgment.UserReply;
import dev.assay.judgment.UserRequest;
import dev.assay.masking.MaskedFolder;
import dev.assay.runner.AgentCaller;
import dev.assay.runner.CallFiles;
import dev.assay.runner.Respondent;
import dev.assay.runner.Runner;
import dev.assay.suite.AgentAndModel;
import dev.assay.suite.Task;
import dev.assay.value.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Has a model play the user of one attempt. Every raw reply is kept in the attempt's folder. */
final class SimulatedUser implements Respondent {
  /** The first request, and two more after a faulty reply. */
  private static final int MOST_PROMPTS = 3;

  private final Task task;
  private final AgentAndModel performer;
  private final Runner agent;
  private final GuidanceMask guidanceMask;
  private final MaskedFolder attempt;
  private final JudgeCalls calls;
  private int messages;
  private UserCalls.@Nullable Ending ending;
  private @Nullable Outcome failure;

  /**
   * Prepares for one attempt.
   *
   * @param task as it is planned, with no guidance in its text
   * @param agent the runner that the messages go to
   */
  SimulatedUser(
      Task task,
      Runner agent,
      GuidanceMask guidanceMask,
      MaskedFolder attempt,
      ExecutionContext context) {
    this.task = task;
    this.agent = agent;
    this.guidanceMask = guidanceMask;
    this.attempt = attempt;
    performer = requireNonNull(task.userAgent());
    calls =
        new JudgeCalls(
            (request, number) ->
                Optional.of(context.askAsUser(performer, request, folderOf(attempt, number))));
  }

  @Override
  public @Nullable String reply(Transcript soFar, @Nullable String question) throws IOException {
    boolean spent = messages == task.userMessages();
    if (spent && question != null) {
      // The tool must get some answer, or the turn would never end.
      ending = UserCalls.Ending.MAX_TURNS;
      return Task.Dialogue.AUTOMATIC_REPLY;
    }
    if (ending != null) {
      return null;
    }
    // It is asked even after its last message, since only that tells a finished agent from one that
    // waits.
    String message =
        ask(UserRequest.of(task, soFar, question, guidanceMask, attempt.secrets()::mask));
    if (message == null) {
      ending = failure == null ? UserCalls.Ending.FINISHED : UserCalls.Ending.FAILED;
      return null;
    }
    if (spent) {
      ending = UserCalls.Ending.MAX_TURNS;
      return null;
    }
    messages++;
    return message;
  }

  /** The model's message; null if it ends the conversation, or fails. */
  private @Nullable String ask(UserRequest request) throws IOException {
    String fault = null;
    for (int prompt = 0; prompt < MOST_PROMPTS; prompt++) {
      AgentCaller.CallResult called = calls.ask(request.render(fault)).orElseThrow();
      if (!called.call().outcome().equals(Outcome.Completed.NORMALLY)) {
        failure = failureOf(called.call().outcome());
        return null;
      }
      switch (UserReply.read(called.answer(), request)) {
        case UserReply.End _ -> {
          return null;
        }
        case UserReply.Invalid(String why) -> fault = why;
        case UserReply.Say(String message) -> {
          Optional<Problem> refusal = agent.refusal(message);
          if (refusal.isEmpty()) {
            return message;
          }
          fault = "the agent cannot take that message: " + refusal.get().message();
        }
      }
    }
    failure =
        new Outcome.Errored(
            Fault.SIMULATED_USER,
            name() + " gave no usable reply in " + MOST_PROMPTS + " requests: " + fault);
    return null;
  }

  /**
   * A fault that ends the run or forbids a retry keeps its kind. No other may pass for the agent's.
   */
  private Outcome failureOf(Outcome outcome) {
    if (outcome instanceof Outcome.Cancelled) {
      return outcome;
    }
    Fault fault =
        outcome instanceof Outcome.Errored errored
                && (errored.fault().endsRun() || errored.promptRefused())
            ? errored.fault()
            : Fault.SIMULATED_USER;
    return new Outcome.Errored(fault, name() + " failed: " + outcome.describeAsOwn());
  }

  private String name() {
    return "the simulated user, played by " + performer + ",";
  }

  /** The finished attempt with the user's calls. If the user failed, that is its outcome. */
  Attempt addTo(Attempt made) {
    return made.withCallAndChanges(
            failure == null ? made.call() : made.call().withOutcome(failure), made.changes())
        .withUser(new UserCalls(performer.toString(), calls.made(), messages, ending));
  }

  /** The calls that a killed process left in an attempt's folder; null if the task has no user. */
  static @Nullable UserCalls leftIn(MaskedFolder attempt, Task task, ExecutionContext context)
      throws IOException {
    AgentAndModel performer = task.userAgent();
    if (performer == null) {
      return null;
    }
    var calls = new ArrayList<Call>();
    for (int number = 1; Files.isDirectory(folderOf(attempt, number).path("")); number++) {
      AgentCaller.CallResult saved =
          context
              .caller()
              .readInterruptedCall(
                  context.runners().of(performer), performer.model(), folderOf(attempt, number));
      calls.add(
          saved.outputComplete()
              ? saved.call().withOutcome(Outcome.Completed.NORMALLY)
              : saved.call());
    }
    return new UserCalls(performer.toString(), calls, null, null);
  }

  private static MaskedFolder folderOf(MaskedFolder attempt, int call) {
    return attempt.in(CallFiles.USER).in("call-" + call);
  }
}
