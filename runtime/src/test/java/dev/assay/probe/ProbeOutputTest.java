package dev.assay.probe;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.attempt.ProcessStatus;
import dev.assay.value.Verdict;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProbeOutputTest {
  private static String own(ProbeOutput output) {
    ProbeOutput.Result own = output.own();
    return own == null
        ? "exit code"
        : own.verdict().status() + (own.degree() == null ? "" : " " + own.degree());
  }

  private static ProbeOutput grader(boolean scored, int code, String output, String complaints) {
    return ProbeOutput.ofGrader(scored, ProcessStatus.exited(code), output, complaints, "");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0.8                              | failed 0.8
          .5                               | failed 0.5
          1                                | passed 1.0
          -0.0                             | failed 0.0
          1e-05                            | failed 1.0E-5
          True                             | passed
          false                            | failed
          {"score": 0.25}                  | failed 0.25
          {"score": 0.25, "passed": true}  | passed 0.25
          {"passed": false}                | failed
          {"pass": false, "reason": "x"}   | errored
          80                               | errored
          -0.1                             | errored
          1e999                            | errored
          nan                              | errored
          None                             | errored
          80%                              | errored
          0,8                              | errored
          {"score": NaN}                   | errored
          {"score": "0.8"}                 | errored
          {"score": null, "passed": true}  | errored
          {"score": 0.5, "passed": "yes"}  | errored
          {'score': 0.8}                   | errored
          {"results": {"a": Infinity}}     | errored
          {"results": {"a": 1.01}}         | errored
          {"results": {"a": 0.5}}          | exit code
          score: 0.2                       | errored
          0.2~done                         | errored
          {"task": "Go"}                   | exit code
          all is well                      | exit code
          """)
  void theLastLineOfAGrader(String line, String expected) {
    assertThat(own(grader(false, 0, "working\r\n" + line.replace("~", "\r\n") + "\r\n", "")))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          false | 1 | ''  | ''                                                  | exit code
          false | 1 | 0.4 | ''                                                  | failed 0.4
          false | 2 | ''  | ''                                                  | errored
          false | 1 | 0.4 | Traceback~  File "g.py", line 3~KeyError: 1         | errored
          false | 0 | ''  | Traceback~  File "g.py", line 3~KeyError: 1         | errored
          false | 0 | 0   | Traceback~  File "work.py", line 3~KeyError: 1      | failed 0.0
          false | 1 | ''  | TypeError: x~~Node.js v22.1.0                       | errored
          false | 1 | ''  | Traceback~  File "g.py", line 3~AssertionError: no  | exit code
          false | 1 | ''  | E~  File "t.py", line 3~KeyError~Ran 2 tests in 1s  | exit code
          true  | 1 | 0.4 | ''                                                  | errored
          true  | 0 | ok  | ''                                                  | errored
          """)
  void aCrashOfAGraderIsAnError(
      boolean scored, int code, String output, String complaints, String expected) {
    assertThat(own(grader(scored, code, output, complaints.replace('~', '\n'))))
        .isEqualTo(expected);
  }

  @Test
  void anOrdinaryCommandMayEndOnAnyNumber() {
    assertThat(own(ProbeOutput.ofCommand("12"))).isEqualTo("exit code");
    assertThat(own(ProbeOutput.ofCommand("{\"score\": 0}"))).isEqualTo("exit code");
  }

  @Test
  void aNumberIsKeptExactlyOrIsAnError() {
    new Random(1)
        .doubles(500, -1, 2)
        .forEach(
            number -> {
              ProbeOutput read = ProbeOutput.ofCommand("{\"results\": {\"a\": " + number + "}}");
              boolean inRange = number >= 0 && number <= 1;
              assertThat(read.degrees().get("a")).isEqualTo(inRange ? number : null);
              assertThat(read.verdicts().get("a") instanceof Verdict.Errored).isEqualTo(!inRange);
            });
  }
}
