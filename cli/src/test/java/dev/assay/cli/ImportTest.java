package dev.assay.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.testing.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Other tools' results in, and ours out. */
class ImportTest extends ProjectTest {
  private void write(String path, String json) {
    project.write(path, json.replace('\'', '"'));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'run_summary': {'delta': {'pass_rate': '-0.50'}}, 'runs': [{'eval_id': 0,"
            + " 'configuration': 'with_skill', 'expectations': [ONE, TWO]}, {'eval_id': 0,"
            + " 'configuration': 'old_skill', 'expectations': [ONE, NOT]}]}",
        "{'runs': [{'eval_id': 'a', 'with_skill': {'assertion_results': [ONE, TWO]},"
            + " 'without_skill': {'assertion_results': [ONE, NOT]}}]}",
        "{'configurations': [{'name': 'with_skill', 'evals': [{'id': 1, 'passed': 2, 'total': 2}]},"
            + " {'name': 'baseline', 'evals': [{'id': 1, 'passed': 1, 'total': 2}]}]}"
      })
  void aBenchmarkIsRecomputedFromItsRuns(String benchmark) {
    write(
        "benchmark.json",
        benchmark
            .replace("ONE", "{'text': 'A', 'passed': true}")
            .replace("TWO", "{'text': 'B', 'passed': true}")
            .replace("NOT", "{'text': 'B', 'passed': false}"));
    Project.Result run = project.json("import", "benchmark.json").exits(0);
    assertThat(
            Stream.of(
                    "/comparisons/0/estimate",
                    "/comparisons/0/theseCases/verdict",
                    "/imported",
                    "/conditions/0/tokens")
                .map(run::at))
        .containsExactly("0.5", "inconclusive", "true", "null");
    project.assay("replay", "last").exits(0);
  }

  @Test
  void anUngradedRunOfAWorkspaceHasNoScoreAndASummaryAloneIsRefused() {
    write("w/iteration-9/benchmark.json", "{'run_summary': {}}");
    write(
        "w/iteration-10/eval-a/with_skill/grading.json",
        "{'expectations': [{'text': 'A', 'passed': true}]}");
    write(
        "w/iteration-10/eval-a/without_skill/run-1/grading.json",
        "{'expectations': [{'text': 'A', 'passed': false}]}");
    write("w/iteration-10/eval-a/without_skill/run-2/outputs/a.txt", "a");
    Project.Result run = project.json("import", "w").exits(2);
    assertThat(run.each("/score")).containsExactly("0.0", "null", "1.0");
    assertThat(run.json().path("conditions").findValuesAsText("attempts"))
        .containsExactly("2", "1");
    assertThat(project.assay("import", "w/iteration-9").exits(2).err())
        .contains("a summary alone gives no interval");
  }

  @Test
  void anEmptyFolderIsNoResult() throws IOException {
    Files.createDirectories(project.root.resolve("results"));
    assertThat(project.assay("import", "results").exits(2).err()).contains("results");
    assertThat(project.json("runs").json().path("runs")).isEmpty();
  }

  @Test
  void decasAnswersAreCheckedAgainAndItsErrorsAreNoFailures() {
    write(
        "cases.json",
        "[{'id': 'a', 'input': 'Hi', 'criteria': 'Warm.', 'quickCheck': {'containsAny': ['hey']}},"
            + " {'id': 'b', 'input': 'Yo', 'criteria': 'Warm.', 'passThreshold': 90}]");
    write(
        "judged.json",
        """
        {'gatewayUrl': 'x', 'judgedBy': 'ada', 'results': [
          {'caseId': 'a', 'input': 'Hi', 'output': 'ho', 'quickCheck': {'passed': true}, 'judgement': {'passed': true, 'score': 80}},
          {'caseId': 'b', 'input': 'Yo', 'output': '', 'error': 'timed out'}]}\
        """);
    Project.Result run = project.json("import", "judged.json").exits(2);
    assertThat(run.each("/score")).containsExactly("0.5", "null");
    assertThat(run.at("/attempts/0/rubric/0/judge/by")).isEqualTo("outside (ada)");
  }

  @Slow
  @Test
  void exportThenImportGivesTheSameComparisons() {
    project.skill("greeter", "", "Say Ahoy.");
    project.write(
        "greeter/evals/assay.yaml",
        """
        conditions: [task-only, skill, skill-forced, placebo]
        agent: {type: scripted, script: {rules: [{guidance: Ahoy, chance: 0.8, say: good, write: {a.txt: a}, otherwise: {say: bad}}, {chance: 0.3, say: fatal}, {task: t3, chance: 0.2, fail: broken}]}}
        defaults: {access: write, checks: [{contains: good, weight: 3}, contains: d, {not-contains: fatal, required: true, weight: 0}, skill-used: true]}
        cases: [{id: A b, task: t1}, task: t2, task: t3]
        """);
    Project.Result run =
        project.json("run", "greeter", "--allow-write", "--seed", "4", "--repeats", "6");
    assertThat(run.each("/outcome")).contains("errored");
    project.assay("export", "last").exits(0);
    assertThat(project.json("export", "last").at("/iteration")).isEqualTo("2");
    assertThat(
            Project.contents(project.root.resolve("greeter-workspace/iteration-1"))
                .keySet()
                .stream()
                .map(Path::toString))
        .anyMatch(file -> file.endsWith("/with_skill/run-1/grading.json"))
        .anyMatch(file -> file.endsWith("outputs/a.txt"))
        .anyMatch(file -> file.endsWith("/without_skill/run-6/transcript.md"));
    Function<Project.Result, List<String>> figures =
        result ->
            result
                .json()
                .path("comparisons")
                .valueStream()
                .map(
                    one ->
                        Stream.of("/estimate", "/alpha", "/theseCases/lower", "/theseCases/upper")
                            .map(key -> String.format(Locale.ROOT, "%.9f", one.at(key).asDouble()))
                            .collect(joining(" ")))
                .toList();
    assertThat(figures.apply(project.json("import", "greeter-workspace")))
        .hasSize(3)
        .isEqualTo(figures.apply(run));
  }
}
