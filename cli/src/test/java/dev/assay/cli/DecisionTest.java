package dev.assay.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.testing.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Stopping, diagnosing, and comparing versions and runs, on the scripted agent. */
class DecisionTest extends ProjectTest {
  private static final String HELPED =
      "rules: [{guidance: Ahoy, say: good, otherwise: {say: bad}}]";

  private void suite(String script, String settings) {
    project.skill("greeter", "", "Say Ahoy.");
    project.write(
        "assay.yaml",
        "skill: greeter\nagent: {type: scripted, script: {"
            + script
            + "}}\n"
            + settings
            + "\n"
            + "defaults: {tags: [all], checks: [{id: good, contains: good}, {id: short, length:"
            + " {max: 99}, weight: 0}]}\n"
            + "cases: ["
            + IntStream.range(0, 10)
                .mapToObj(i -> "{id: c" + i + ", task: t" + i + "}")
                .collect(joining(", "))
            + "]");
  }

  private void commit() throws IOException {
    project.git("init", "-q");
    project.git("add", "-A");
    project.git("commit", "-qm", "change");
  }

  @Slow
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          finds-skill: {chance: 0}, rules: [{guidance: Ahoy, say: good, otherwise: {say: bad}}] | not-found
          rules: [say: bad] | not-helped
          rules: [{guidance: Ahoy, say: good, otherwise: {say: bad}}] | helped
          rules: [{chance: 0.5, say: good, otherwise: {say: bad}}] | unclear
          """)
  void eachAgentGetsItsDiagnosis(String script, String finding) {
    suite(script, "");
    Project.Result run = project.json("run", ".", "--diagnose", "--seed", "1").exits(0);
    assertThat(run.at("/comparisons/0/diagnosis/finding")).isEqualTo(finding);
    assertThat(run.at("/comparisons/0/alpha")).isEqualTo("0.05");
    assertThat(project.assay("show", "last").out()).contains("Diagnosis: ");
  }

  @Slow
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          rules: [{guidance: Ahoy, say: good, otherwise: {say: bad}}] | 10 | decided | 1 | helps
          rules: [say: good] | 10 | decided | 5 | no-meaningful-difference
          rules: [say: good] | 2 | cap | 2 | inconclusive
          """)
  void roundsStopForAStatedReason(
      String script, String cap, String reason, int rounds, String verdict) {
    suite(script, "");
    Project.Result run = project.json("run", ".", "--until-decided", "--repeats", cap).exits(0);
    assertThat(
            Stream.of(
                    "/stopped/reason",
                    "/comparisons/0/method",
                    "/comparisons/0/theseCases/verdict",
                    "/conditions/0/unrun")
                .map(run::at))
        .containsExactly(reason, "until-decided", verdict, "0");
    assertThat(project.json("resume", "last").exits(0).attempts()).hasSize(20 * rounds);
    assertThat(project.json("run", ".", "--until-decided", "--repeats", cap).each("/reused"))
        .containsOnly("false");
  }

  @Slow
  @ParameterizedTest
  @ValueSource(
      strings = {
        "{name: a, skill: true}, {name: z, prompt: bad.md}",
        "{name: a, prompt: bad.md}, {name: z, skill: true}",
        "{name: z, skill: true}, {name: a, prompt: bad.md}"
      })
  void namesAndOrderNeverChangeASign(String candidates) {
    project.write("bad.md", "Mumble.");
    suite(
        "rules: [{task: 't[0-4]', guidance: Ahoy, say: good, otherwise: {say: bad}}, {task:"
            + " 't[5-9]', guidance: Mumble, say: bad, otherwise: {say: good}}]",
        "conditions: [task-only, " + candidates + "]");
    assertThat(
            project
                .json("run", ".")
                .exits(1)
                .json()
                .path("comparisons")
                .valueStream()
                .map(one -> one.at("/differences/0/factor").asText() + " " + one.path("estimate")))
        .containsExactlyInAnyOrder("skill 0.5", "prompt -0.5");
  }

  @Test
  void eachModelHasItsOwnBaselineAndAPlaceboIsAsLongAsTheSkill() {
    suite(HELPED, "repeats: 1");
    assertThat(
            project
                .json("run", ".", "--model", "a,b")
                .exits(0)
                .json()
                .path("comparisons")
                .valueStream()
                .map(
                    one -> one.path("candidate").asText() + " on " + one.path("baseline").asText()))
        .containsExactly("skill/a on task-only/a", "skill/b on task-only/b");
    Project.Result run =
        project.json("run", ".", "--conditions", "task-only,skill-inlined,placebo").exits(0);
    assertThat(run.file(2, "input.txt"))
        .hasSameSizeAs(run.file(1, "input.txt"))
        .doesNotContain("Ahoy");
    assertThat(run.json().path("comparisons").findValuesAsText("gated"))
        .containsExactly("true", "false");
  }

  @Test
  void againstReadsTheOldSkillFromGitAndSpendsNothingOnNoChange() throws IOException {
    suite(HELPED, "");
    project.write("common/words.md", "OLD-WORDS");
    project.write("greeter/evals/answers.md", "ANSWERS");
    Files.createSymbolicLink(project.root.resolve("greeter/references"), Path.of("../common"));
    commit();
    assertThat(project.assay("run", ".", "--against", "HEAD").exits(0).out())
        .contains("the same as at HEAD");
    assertThat(project.json("runs").json().path("runs")).isEmpty();

    project.skill("greeter", "", "Say nothing.");
    project.write("common/words.md", "NEW-WORDS");
    Project.Result run = project.json("run", ".", "--against", "HEAD").exits(1);
    assertThat(
            Stream.of("baseline", "candidate", "theseCases/verdict", "breakdown/cases/0/flag")
                .map(key -> run.at("/comparisons/0/" + key)))
        .containsExactly("skill@HEAD", "skill", "hurts", "check");
    assertThat(project.json("run", ".", "--conditions", "skill-inlined@HEAD").file(0, "input.txt"))
        .contains("OLD-WORDS")
        .doesNotContain("ANSWERS");
    assertThat(project.assay("run", ".", "--against", "nowhere").exits(2).err())
        .contains("git knows no commit");
    assertThat(project.root.resolve("common/words.md")).hasContent("NEW-WORDS");
  }

  @Slow
  @Test
  void twoRunsGetAVerdictOnlyIfNoMoreThanTheDeclaredFactorDiffers() {
    suite(HELPED, "");
    String first = project.json("run", ".").at("/run");
    assertThat(project.assay("compare", "last").exits(0).out())
        .contains("pass^3", "Always met on both sides, and so telling nothing apart: short");
    assertThat(
            project
                .json("compare", "last", "--conditions", "skill,task-only")
                .exits(1)
                .at("/comparisons/0/estimate"))
        .isEqualTo("-1.0");
    project.assay("run", ".");
    assertThat(project.assay("compare", first, "last").exits(2).err())
        .contains("the same attempts");

    project.skill("greeter", "", "Say nothing.");
    String second = project.json("run", ".").at("/run");
    Project.Result across = project.json("compare", first, second).exits(1);
    assertThat(
            Stream.of("/comparisons/0/theseCases/verdict", "/runs/0", "/conditions/1/run")
                .map(across::at))
        .containsExactly("hurts", first, second);

    project.assay("run", ".", "--model", "other");
    assertThat(project.json("compare", first, "last").exits(2).at("/comparisons/0/withheld"))
        .contains("the model differs too");
    project.assay("compare", first, "last", "--vary", "model,skill").exits(1);

    project.write(
        "assay.yaml",
        Project.read(project.root.resolve("assay.yaml"))
            .replace("{id: good, contains: good}", "{id: any, contains: d}"));
    assertThat(project.assay("run", ".").err()).contains("the check good was removed");
    assertThat(project.json("compare", first, "last").exits(2).at("/comparisons/0/withheld"))
        .contains("the checks differ too", "the check good was removed");
  }
}
