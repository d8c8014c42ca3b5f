package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How a case's {@code user} is read. */
class UserKeysTest extends ProjectTest {
  private Project.Result run(String defaults, String keys) {
    project.write("user.sh", "cat > \"$1/request\"; echo '{\"action\": \"end\"}'");
    InterviewTest.conversingSuite(
        project,
        "echo Done.",
        "user-agent: {type: command, command: [sh, '{{suite}}/user.sh', '{{suite}}']}\n"
            + "defaults: {"
            + defaults
            + "}\ncases: [{task: Go., checks: [contains: Done], "
            + keys
            + "}]");
    return project.assay("run", ".", "--allow-shell");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          ~~                                     | user: {goal: G}                              | G (none)
          ~~                                     | user: {goal: G, knows: a}                    | G - a
          ~~                                     | user: {goal: G, knows: [a, Budget: 900]}     | G - a - Budget: 900
          ~~                                     | user: {goal: G, knows: {to: [a, b], n: 2}}   | G - to: a, b - n: 2
          vars: {x: X}                           | user: {goal: '{{x}}', knows: {to: '{{x}}!'}} | X - to: X!
          user: {goal: D, knows: {to: a, n: 1}}  | user: {knows: {to: b}}                       | D - to: b - n: 1
          user: {goal: D, knows: [a]}            | user: {goal: G, knows: [b]}                  | G - a - b
          user: {goal: D}                        | id: a                                        | D (none)
          """)
  void theGoalAndFactsReachTheRequest(String defaults, String keys, String expected) {
    run(defaults, keys).exits(0);
    assertThat(
            Project.read(project.root.resolve("request"))
                .replaceAll("(?s).*your goal\n(.*)\n=====\\w+ your request.*", "$1")
                .replaceAll("(\n+=====.*)?\n", " ")
                .strip())
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"user: {goal: D} | user: none", "user: {max-turns: 2} | id: a"})
  void aCaseMayHaveNoUserDespiteTheDefaults(String defaults, String keys) {
    run(defaults, keys).exits(0);
    assertThat(project.root.resolve("request")).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          user: Ann                                    | must be a mapping
          user: {knows: a}                             | this user has no "goal"
          user: {goal: ' '}                            | "goal" is blank
          user: {goal: G, know: a}                     | Did you mean "knows"?
          user: {goal: G, knows: {to: {a: b}}}         | "to" must be text
          user: {goal: G, max-turns: 0}                | from 1 to 100
          user: {goal: G, max-turns: 1}, turns: [More] | leaves no message
          user: {goal: G}, on-question: Yes.           | would never be sent
          """)
  void aMistakeIsNamedWithItsLine(String keys, String error) {
    assertThat(run("", keys).exits(2).err()).contains("assay.yaml:4:", error);
  }
}
