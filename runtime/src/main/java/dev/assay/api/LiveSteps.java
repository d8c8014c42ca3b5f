package dev.assay.api;

import static dev.assay.render.LiveReport.Cause.MODEL;
import static dev.assay.render.LiveReport.Cause.SET_UP;

import dev.assay.attempt.Call;
import dev.assay.attempt.Outcome;
import dev.assay.attempt.Step.Message;
import dev.assay.attempt.Step.Status;
import dev.assay.attempt.Step.ToolCall;
import dev.assay.attempt.Transcript;
import dev.assay.compare.RecordedAttempt;
import dev.assay.judgment.Judgment;
import dev.assay.judgment.Ruling;
import dev.assay.render.LiveReport.Stage;
import dev.assay.render.LiveReport.Step;
import dev.assay.runner.Runner;
import dev.assay.suite.Agent;
import dev.assay.value.Durations;
import dev.assay.value.Verdict;
import dev.assay.value.Words;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads from one attempt at the {@link LiveSuite} which steps worked, and why the others did not.
 *
 * @param interrupted whether the user, and not the time limit, has stopped the work
 */
record LiveSteps(
    LiveAgent agent,
    RecordedAttempt recorded,
    Transcript transcript,
    Duration limit,
    boolean interrupted) {
  static final String NOT_ANSWERED = "the first step failed";
  static final String INTERRUPTED = "it was interrupted";

  private static final String ANOTHER_MODEL = "Try again, or name a stronger model with --model.";
  private static final String MORE_TIME = "Try again; --timeout gives a slow model more time.";
  private static final String RAW_OUTPUT =
      "Read the raw output, in the folder that the command below names.";

  Step answers() {
    Call call = recorded.attempt().call();
    if (!call.outcome().equals(Outcome.Completed.NORMALLY)) {
      return failure(Stage.ANSWERS, call, agent.runner());
    }
    return transcript.answer().isBlank()
        ? Step.failed(Stage.ANSWERS, SET_UP, "it ended with no answer", RAW_OUTPUT)
        : Step.passed(Stage.ANSWERS);
  }

  Step skill() {
    if (agent.whyNoSkill() != null) {
      return Step.unrun(Stage.SKILL, agent.whyNoSkill());
    }
    if (recorded.grade() == null) {
      return notReached(Stage.SKILL);
    }
    List<String> loaded = recorded.grade().conduct().skillsLoaded();
    if (loaded == null ? said(LiveSuite.SKILL_WORD) : loaded.contains(LiveSuite.SKILL)) {
      return Step.passed(Stage.SKILL);
    }
    if (said(LiveSuite.SKILL_WORD)) {
      return Step.failed(
          Stage.SKILL,
          SET_UP,
          "it knew what the skill says, but no call shows the loading, so runs would count skills"
              + " as unused",
          agent.performer().agent() instanceof Agent.Command
              ? "Report the loading as docs/application.md describes."
              : ANOTHER_MODEL);
    }
    String cure =
        agent.performer().agent().isCliOrApi()
            ? "Check that the model can call tools, and that this version of the agent finds skills"
                + " in %s."
            : "Let the agent use skills, and set `skills-folder` if it does not look in %s.";
    return missed(
        Stage.SKILL,
        LiveSuite.SKILL,
        LiveSuite.NO_SKILL,
        cure.formatted(agent.runner().traits().skillFolder()));
  }

  Step tool() {
    if (agent.whyNoTool() != null) {
      return Step.unrun(Stage.TOOL, agent.whyNoTool());
    }
    if (recorded.grade() == null) {
      return notReached(Stage.TOOL);
    }
    // Some agents do not show their calls or their results, and only a reading gives the word.
    return said(LiveSuite.FILE_WORD)
            || transcript.toolCalls().stream()
                .anyMatch(call -> call.result().contains(LiveSuite.FILE_WORD))
        ? Step.passed(Stage.TOOL)
        : missed(
            Stage.TOOL,
            LiveSuite.FILE,
            LiveSuite.NO_FILE,
            "Check that the agent may read its working folder, and that its model and server can"
                + " call tools.");
  }

  /** Takes the judge's runner; null if nobody was to judge. */
  Step judge(@Nullable Runner judge) {
    if (judge == null) {
      return Step.unrun(Stage.JUDGE, "the suite names no `judge`");
    }
    Judgment judgment = recorded.judgments().isEmpty() ? null : recorded.judgments().getLast();
    if (judgment == null || judgment.calls().isEmpty()) {
      return answered() && !interrupted
          ? Step.failed(Stage.JUDGE, SET_UP, "the judge was never called", MORE_TIME)
          : notReached(Stage.JUDGE);
    }
    Call last = judgment.calls().getLast();
    if (!last.outcome().equals(Outcome.Completed.NORMALLY)) {
      return failure(Stage.JUDGE, last, judge);
    }
    Ruling ruling = judgment.rulings().getFirst();
    String next = "Name a stronger judge, with --model or under `judge` in a suite.";
    if (!ruling.hasVerdict()) {
      return Step.failed(
          Stage.JUDGE, MODEL, "its replies could not be used: " + ruling.verdict().detail(), next);
    }
    return ruling.verdict() instanceof Verdict.Failed
            && transcript.answer().contains(LiveSuite.CAPITAL)
        ? Step.failed(
            Stage.JUDGE,
            MODEL,
            "it ruled against a right answer: " + ruling.verdict().detail(),
            next)
        : Step.passed(Stage.JUDGE);
  }

  private boolean answered() {
    return recorded.attempt().outcome().equals(Outcome.Completed.NORMALLY)
        && !transcript.answer().isBlank();
  }

  private Step notReached(Stage stage) {
    return Step.unrun(stage, interrupted ? INTERRUPTED : NOT_ANSWERED);
  }

  /**
   * A part that was not done: the agent tried and failed, said that it could not, or skipped it.
   */
  private Step missed(Stage stage, String target, String cannot, String cure) {
    Optional<ToolCall> failed =
        transcript.toolCalls().reversed().stream()
            .filter(call -> call.status() == Status.FAILED || call.status() == Status.REFUSED)
            .filter(call -> (call.target() + call.arguments()).contains(target))
            .findFirst();
    if (failed.isPresent()) {
      ToolCall call = failed.get();
      return Step.failed(
          stage,
          SET_UP,
          "its call of " + call.name() + " failed: " + Words.excerpt(call.result(), 300),
          cure);
    }
    if (!answered()) {
      return notReached(stage);
    }
    Optional<String> reason =
        messages()
            .filter(text -> text.contains(cannot))
            .findFirst()
            .map(text -> text.substring(text.indexOf(cannot)).split("\n\\s*[-*\\d\n]", 2)[0]);
    if (reason.isPresent()) {
      return Step.failed(
          stage, SET_UP, "it says that it could not: " + Words.excerpt(reason.get(), 300), cure);
    }
    return Step.failed(
        stage,
        MODEL,
        "it skipped this, and reported no fault. It answered: "
            + Words.excerpt(transcript.answer(), 200),
        ANOTHER_MODEL + " If that changes nothing: " + cure);
  }

  private Step failure(Stage stage, Call call, Runner runner) {
    Integer status = call.transport().lastError();
    String detail = call.outcome().describe();
    return switch (call.outcome()) {
      case Outcome.Cancelled _ ->
          interrupted
              ? Step.unrun(stage, INTERRUPTED)
              : Step.failed(
                  stage,
                  SET_UP,
                  "no answer came in "
                      + Durations.describe(limit)
                      + (status == null ? "" : ", and the provider's last status was " + status),
                  MORE_TIME);
      case Outcome.LimitReached(Outcome.Limit reached) ->
          Step.failed(
              stage,
              MODEL,
              "it " + detail,
              reached == Outcome.Limit.TIME ? MORE_TIME : ANOTHER_MODEL);
      case Outcome.Completed _ -> Step.failed(stage, MODEL, "the answer " + detail, ANOTHER_MODEL);
      case Outcome.Errored errored ->
          Step.failed(
              stage, SET_UP, detail, runner.remedy(errored.fault()).orElseGet(() -> cure(errored)));
    };
  }

  private static String cure(Outcome.Errored errored) {
    return switch (errored.fault()) {
      case LOGIN -> "Correct the agent's key or login.";
      case SETUP -> "Name another model with --model, or correct its settings.";
      case QUOTA -> "Add credit, or wait until there is quota again.";
      case PROVIDER -> "Check the network and the provider. " + MORE_TIME;
      case DISK_FULL -> "Make room in the temporary folder.";
      default -> RAW_OUTPUT;
    };
  }

  private boolean said(String word) {
    return messages()
        .anyMatch(text -> text.toLowerCase(Locale.ROOT).contains(word.toLowerCase(Locale.ROOT)));
  }

  private Stream<String> messages() {
    return Stream.concat(
        Stream.of(transcript.answer()),
        transcript.steps().stream()
            .flatMap(
                step -> step instanceof Message(String text) ? Stream.of(text) : Stream.empty()));
  }
}
