package dev.assay.attempt;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OutcomeRulesTest {
  private static Transcript transcript(Outcome ending, Transport.State state, Step... steps) {
    return new Transcript(
        List.of(steps),
        "",
        Transcript.Visibility.ALL_CALLS,
        ending,
        new Transport(state, 0, null),
        Usage.UNKNOWN,
        Transcript.Identity.UNKNOWN);
  }

  @Test
  void onlyTheAgentsOwnSlownessCountsAgainstIt() {
    ProcessStatus late = ProcessStatus.of(ProcessStatus.End.TIMED_OUT);
    Step working = new Step.Message("working");
    assertThat(OutcomeRules.decide(late, transcript(null, Transport.State.OK, working), "", false))
        .isEqualTo(new Outcome.LimitReached(Outcome.Limit.TIME));
    assertThat(
            OutcomeRules.decide(late, transcript(null, Transport.State.OK, working), "", true)
                .describe())
        .contains("sleep");
    assertThat(
            OutcomeRules.decide(
                    late, transcript(null, Transport.State.RETRYING, working), "", false)
                .describe())
        .contains("retrying");
    assertThat(
            OutcomeRules.decide(late, transcript(null, Transport.State.UNKNOWN), "", false)
                .describe())
        .contains("before any output");
  }

  @Test
  void neitherTheExitCodeNorTheStreamIsTrustedAlone() {
    assertThat(
            OutcomeRules.decide(
                    ProcessStatus.exited(0), transcript(null, Transport.State.OK), "", false)
                .usable())
        .isFalse();
    assertThat(
            OutcomeRules.decide(
                ProcessStatus.exited(3),
                transcript(Outcome.Completed.NORMALLY, Transport.State.OK),
                "boom\n",
                false))
        .isEqualTo(new Outcome.Errored(Fault.CRASH, "the agent exited with code 3: boom"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
              There is no repository to work on here.                      | true  | false
              This directory isn’t a git repository, so I can't open a PR. | true  | false
              The working directory is empty. Could you share the project? | true  | true
              I couldn't find any files to review.                         | true  | false
              The error 'fatal: not a git repository' means you are outside. | false | false
          The script fails when the directory is empty.                | false | false
          Which branch should I target?                                | false | true
              There are no files that need changing.                       | false | false
              Done. Would you like me to add tests too?                    | false | false
          """)
  void recognisesStalls(String answer, boolean lacks, boolean asks) {
    assertThat(StallDetector.lacksInputs(answer)).isEqualTo(lacks);
    assertThat(QuestionDetector.asks(answer)).isEqualTo(asks);
  }
}
