package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.testing.ModelReply;
import dev.assay.testing.ModelServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A case from evals.json is scored on the work, wherever that is. */
class EvalsScoringTest extends ProjectTest {
  private Project.Result run(String agent, String criteria) {
    project.write("evals.json", "[{\"prompt\": \"Add it up.\", " + criteria + "}]");
    project.suite(agent, "cases: [evals.json]");
    return project.json("run", ".", "--allow-write");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          echo It is 42.                          | 1.0
          echo 42 > a.md; echo Saved to a.md.     | 1.0
          echo 42 just > a.md; echo Saved.        | 1.0
          echo It is just 42.                     | 0.5
          echo No.                                | 0.0
          """)
  void aFileCountsAndARefusalEarnsNothing(String agent, String score) {
    assertThat(
            run(agent, "\"assertions\": [\"contains '42'\", \"does not contain 'just'\"]")
                .each("/score"))
        .containsExactly(score);
  }

  @Test
  void aCaseWithOnlyNegativeCriteriaStillCountsThem() {
    assertThat(
            run(
                    "echo No.",
                    "\"assertions\": [\"does not contain 'just'\", \"does not contain 'No'\"]")
                .each("/score"))
        .containsExactly("0.5");
  }

  @Test
  void aCaseOfOurOwnKeepsItsShareAndReadsItsAnswer() {
    project.suite(
        "echo 42 > a.md; echo No.",
        "cases: [{task: Go., access: write, checks: [contains: 42, not-contains: just]}]");
    Project.Result run = project.json("run", ".", "--allow-write").exits(1);
    assertThat(run.each("/score")).containsExactly("0.5");
    assertThat(run.at("/attempts/0/checks/0/evidence")).contains("in a.md");
  }

  @Test
  void negativeRubricItemsEarnNothingAloneEither() {
    try (var model = new ModelServer()) {
      model.script(
          request ->
              ModelReply.say(request.isJudge() ? request.ruling(_ -> true).toString() : "No."));
      project.write(
          "evals.json",
          """
          [{"prompt": "Go.", "assertions": ["contains '42'", "The answer does not use jargon."], "must_not": ["Swears"]},
           {"prompt": "Again.", "assertions": ["contains '42'", "Does not guess, but says what is missing."]}]
          """);
      project.write("assay.yaml", Subject.OPENAI.setUp(project, model) + "cases: [evals.json]");
      Project.Result run = project.json("run", ".", "--allow-write").exits(1);
      assertThat(run.each("/score")).containsExactly("0.0", "0.5");
      assertThat(run.out()).contains("it earns nothing");
    }
  }

  @Test
  void workThatTheJudgeCouldNotReadGivesNoVerdict() {
    try (var model = new ModelServer()) {
      model.script(
          request -> ModelReply.say(request.ruling(answer -> answer.contains("42")).toString()));
      Subject.OPENAI.setUp(project, model);
      project.skill("sk", "", "Draw it.");
      project.suite(
          "if [ -d .agents ]; then printf '\\211PNG\\0' > a.png; echo See the chart.; else echo 42;"
              + " fi",
          """
          skill: sk
          judge: {agent: openai, model: 4o}
          cases: [{task: Go., access: write, rubric: [Gives the total.]}]
          """);
      Project.Result run = project.json("run", ".", "--allow-write").exits(2);
      assertThat(run.at("/comparisons/0/withheld")).contains("no attempt under skill has a score");
      assertThat(run.err()).contains("could not be read: a.png");
    }
  }

  @Test
  void aCopyOfAnInputIsNoWork() {
    project.write("in.txt", "42");
    assertThat(
            run(
                    "cp in.txt in.bak; echo No.",
                    "\"files\": [\"in.txt\"], \"assertions\": [\"contains '42'\"]")
                .each("/score"))
        .containsExactly("0.0");
  }
}
