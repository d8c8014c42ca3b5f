package dev.assay.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Rubric items that count as their score. */
class DegreesTest extends ProjectTest {
  /** The agent answers with the score that the judge then gives. */
  private void suite(int baseline, int candidate, int cases, String item) {
    project.write("prompt.md", "GUIDED");
    project.write(
        "agent.sh", "grep -q GUIDED && echo worth" + candidate + " || echo worth" + baseline);
    project.write(
        "judge.sh",
        """
        echo call >> $1/judged
        n=$(sed -n 's/^worth//p' | head -n 1)
        echo '{"items":[{"id":"tone","basis":"whole","score":'$n'}]}'
        """);
    project.write(
        "assay.yaml",
        """
        prompt: prompt.md
        gate: block-harm
        agent: {type: command, command: [sh, '{{suite}}/agent.sh'], inputs: [agent.sh]}
        judge: {agent: {type: command, command: [sh, '{{suite}}/judge.sh', '{{suite}}']}}
        defaults: {rubric: [{id: tone, text: Is warm., %s}]}
        cases:
        """
                .formatted(item)
            + IntStream.range(0, cases)
                .mapToObj(i -> "- {id: c" + i + ", task: Say " + i + "}\n")
                .collect(joining()));
  }

  @Test
  void aGainOnOneSideOfTheThresholdCountsAndCostsNoNewJudgment() {
    suite(75, 90, 8, "threshold: 70");
    assertThat(project.json("run", ".").exits(0).at("/comparisons/0/estimate")).isEqualTo("0.0");

    suite(75, 90, 8, "threshold: 70, scored: true");
    Project.Result scored = project.json("run", ".").exits(0);
    assertThat(scored.each("/score")).containsOnly("0.75", "0.9");
    assertThat(scored.each("/passed")).containsOnly("true");
    assertThat(scored.at("/comparisons/0/theseCases/verdict")).isEqualTo("helps");
    assertThat(Project.read(project.root.resolve("judged")).lines()).hasSize(48);
    assertThat(project.assay("report", "last", "--format", "junit").out()).contains("score 90%");
  }

  @Test
  void aFallThatCrossesNoThresholdBlocks() {
    suite(90, 20, 2, "threshold: 10, scored: true");
    assertThat(project.assay("run", ".").exits(1).out())
        .contains("The baseline scored 90%, the candidate 20%");
  }

  @Test
  void aSlightFallAcrossTheThresholdDoesNot() {
    suite(70, 69, 3, "scored: true");
    Project.Result result = project.json("run", ".").exits(0);
    assertThat(result.each("/passed")).containsOnly("true", "false");
    assertThat(result.json().at("/comparisons/0/regressions")).isEmpty();
    assertThat(result.json().findValuesAsText("flag")).containsOnly("none");
  }

  private String afterRuling(String option) {
    return project
        .json("adjudicate", "last", "c0.prompt.1", option, "--reason", "So.")
        .exits(0)
        .attempts()
        .stream()
        .filter(attempt -> attempt.path("condition").asText().equals("prompt"))
        .map(attempt -> attempt.path("score").asText() + " " + attempt.path("passed").asText())
        .collect(joining());
  }

  @Test
  void aPersonGivesAScoreOrOnlyAVerdict() {
    suite(50, 80, 1, "scored: true");
    project.assay("run", ".", "--repeats", "1").exits(0);
    assertThat(afterRuling("--score=95")).isEqualTo("0.95 true");
    assertThat(afterRuling("--score=40")).isEqualTo("0.4 false");
    assertThat(afterRuling("--met")).isEqualTo("0.8 true");
    assertThat(afterRuling("--not-met")).isEqualTo("0.0 false");
    assertThat(
            project
                .assay("adjudicate", "last", "c0.prompt.1", "--score=101", "--reason", "So.")
                .exits(2)
                .err())
        .contains("from 0 to 100");
  }

  @Test
  void lintSaysThatAllOrNothingIgnoresTheScore() {
    project.suite(
        "echo", "score: all\ncases: [{task: Go, rubric: [{text: Is warm., scored: true}]}]");
    assertThat(project.assay("lint", ".").exits(1).out()).contains("only its threshold counts");
  }
}
