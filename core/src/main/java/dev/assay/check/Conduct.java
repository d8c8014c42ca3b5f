package dev.assay.check;

import dev.assay.attempt.Change;
import dev.assay.attempt.Evidence;
import dev.assay.attempt.Outcome;
import dev.assay.attempt.Provenance;
import dev.assay.attempt.QuestionDetector;
import dev.assay.attempt.SkillUse;
import dev.assay.attempt.StallDetector;
import dev.assay.attempt.Step;
import dev.assay.attempt.Transcript;
import dev.assay.suite.Agent;
import dev.assay.value.Stored;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How the agent went about the task, as far as it bears on trusting the score.
 *
 * @param trace null if this agent does not show its tool calls
 * @param effort null in the same case
 * @param empty no answer, and no file changed
 * @param asked it changed nothing, and ended on a question
 * @param foundNothing it had no fixture, changed nothing, and said that its inputs were missing
 * @param missedShell it said that it had no way to run commands
 * @param automaticReplies how often it asked, and was told to use its best judgement
 */
@Stored("Conduct")
public record Conduct(
    @Nullable Traced trace,
    @Nullable Effort effort,
    boolean empty,
    boolean asked,
    boolean foundNothing,
    boolean missedShell,
    int automaticReplies) {
  /**
   * What the tool calls show.
   *
   * @param refusedTools the tool of each refused call
   * @param hidesRefusals whether refused calls may have left no sign
   */
  @Stored("Traced")
  public record Traced(
      List<String> skillsLoaded, List<String> refusedTools, boolean hidesRefusals) {
    public Traced {
      skillsLoaded = List.copyOf(skillsLoaded);
      refusedTools = List.copyOf(refusedTools);
    }
  }

  public @Nullable List<String> skillsLoaded() {
    return trace == null ? null : trace.skillsLoaded;
  }

  public @Nullable List<String> refusedTools() {
    return trace == null || (trace.hidesRefusals && trace.refusedTools.isEmpty())
        ? null
        : trace.refusedTools;
  }

  static Conduct of(Evidence evidence, List<Change> counted) {
    Transcript transcript = evidence.transcript();
    Provenance provenance = evidence.attempt().provenance();
    // Another tool may have kept neither the answer nor the files, so their absence says nothing.
    boolean idle = counted.isEmpty() && !provenance.agent().equals(new Agent.Outside().kind());
    Stream<String> invoked = provenance.treatment().invokedSkill().stream();
    Traced trace =
        !transcript.traced()
            ? null
            : new Traced(
                Stream.concat(invoked, SkillUse.of(evidence).loaded(transcript).stream())
                    .distinct()
                    .toList(),
                transcript.toolCalls().stream()
                    .filter(call -> call.status() == Step.Status.REFUSED)
                    .map(Step.ToolCall::name)
                    .toList(),
                transcript.visibility() != Transcript.Visibility.ALL_CALLS);
    String answer = transcript.answer();
    boolean filtered = evidence.attempt().outcome().equals(new Outcome.Completed(true));
    return new Conduct(
        trace,
        Effort.of(transcript, evidence.simulatorLog()),
        idle && (filtered || answer.isBlank()),
        idle && QuestionDetector.asks(answer),
        idle && provenance.fixture() == null && StallDetector.lacksInputs(answer),
        transcript.replies().stream().anyMatch(StallDetector::lacksShell),
        (int)
            transcript.steps().stream()
                .filter(step -> step instanceof Step.UserMessage said && said.automatic())
                .count());
  }
}
