package dev.assay.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.testing.Outside;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Comparisons, gates and exit codes, on the scripted agent. */
class VerdictTest extends ProjectTest {
  private Project.Result run(String rule, String settings, int cases) {
    project.skill("greeter", "", "Say Ahoy.");
    project.write(
        "assay.yaml",
        "skill: greeter\nagent: {type: scripted, script: {rules: ["
            + rule
            + "]}}\n"
            + settings
            + "\ndefaults: {checks: [contains: good]}\ncases: ["
            + IntStream.range(0, cases).mapToObj(i -> "task: t" + i).collect(joining(", "))
            + "]");
    return project.json("run", ".");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          good | bad  | 3  | ''                     | helps                    | pass      | 0
          bad  | bad  | 3  | ''                     | inconclusive             | undecided | 0
          good | good | 3  | 'gate: require-proof'  | inconclusive             | undecided | 1
          good | good | 10 | 'gate: require-gain'   | no-meaningful-difference | pass      | 1
          bad  | bad  | 3  | 'gate: {min-score: 0.5}' | inconclusive           | undecided | 1
          good | bad  | 3  | 'conditions: [skill, task-only]' | hurts          | fail      | 1
          """)
  void theGateDecidesTheExitCode(
      String with,
      String without,
      int cases,
      String settings,
      String verdict,
      String gate,
      int code) {
    Project.Result run =
        run(
                "{guidance: Ahoy, say: " + with + ", otherwise: {say: " + without + "}}",
                settings,
                cases)
            .exits(code);
    assertThat(
            List.of(
                run.at("/comparisons/0/theseCases/verdict"),
                run.at("/comparisons/0/theseCases/gate")))
        .containsExactly(verdict, gate);
    assertThat(project.assay("show", "last").exits(0).out().contains("Gate block-harm: pass"))
        .isEqualTo(verdict.equals("helps"));
  }

  @Test
  void theseCasesAndSimilarCasesEachHaveAVerdict() {
    Project.Result run = run("{guidance: Ahoy, say: good, otherwise: {say: bad}}", "", 4).exits(0);
    assertThat(
            List.of(
                run.at("/comparisons/0/cases"),
                run.at("/comparisons/0/theseCases/verdict"),
                run.at("/comparisons/0/similarCases/verdict")))
        .containsExactly("4", "helps", "inconclusive");
  }

  @Test
  void severalCandidatesShareTheErrorRate() {
    Project.Result run =
        run("{say: good}", "conditions: [task-only, skill, skill-forced]", 2).exits(0);
    assertThat(run.json().path("comparisons").findValuesAsText("alpha"))
        .containsExactly("0.025", "0.025");
    assertThat(project.assay("show", "last").out())
        .contains("97.5% interval", "too few cases to generalise");
  }

  @Test
  void theHeadlineSaysWhenAttemptsStoppedToAsk() {
    run("{say: 'Which tone do you want?'}", "", 2).exits(0);
    assertThat(project.assay("show", "last").out())
        .contains(
            "But 12 of 12 attempts stopped to ask a question (task-only 6, skill 6);"
                + " --on-question");
  }

  @Test
  void theDemoHelpsAndEditingItsSkillChangesThat() {
    assertThat(project.assay("demo").exits(0).out().strip())
        .startsWith("Simulated:")
        .contains("skill helps");
    Project.contents(Outside.HOME.resolve("examples/release-notes"))
        .forEach(
            (file, text) ->
                project.write(
                    Outside.HOME.relativize(file).toString(),
                    text.replace(
                        "description: Writes release notes from a list of changes. Use when asked"
                            + " for release notes, a changelog entry",
                        "description: Writes")));
    assertThat(project.assay("run", "examples/release-notes", "--seed", "1").out())
        .contains("skill was never loaded", "the skill was never used");
  }
}
