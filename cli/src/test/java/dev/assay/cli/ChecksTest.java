package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a run gives its checks to read. RulesTest has the rules themselves. */
class ChecksTest extends ProjectTest {
  @Test
  void theUrlsInTheTaskCountAsInputs() {
    project.suite(
        "read -r page _; echo See https://example.com/$page.",
        """
        defaults: {checks: [urls-from-inputs: true]}
        cases: [task: docs https://example.com/docs, task: doc https://example.com/docs]
        """);
    assertThat(project.json("run", ".").exits(1).each("/checks/0/status"))
        .containsExactly("passed", "failed");
  }

  @Test
  void anAnswerReachesItsChecksAsItWasPrinted() {
    project.write("answer", "😀 straße");
    project.suite(
        "cat $1/answer", "cases: [{task: Go, checks: [equals: 😀 straße, length: {max: 8}]}]");
    assertThat(project.json("run", ".").exits(0).each("/score")).containsExactly("1.0");
  }

  @Test
  void readsTheFinalWorkspaceAndAMissingFileFailsEvenWhenNegated() {
    Stream.of("kept", "edited", "deleted").forEach(name -> project.write("repo/" + name, "old"));
    project.write("schema.json", "{\"type\": \"array\"}");
    project.suite(
        "echo new > edited; rm deleted; echo '[]' > n.json; ln -s $1/schema.json link",
        """
        cases:
          - task: Go
            fixture: repo
            access: write
            checks: [{equals: old, file: kept}, {equals: new, file: ./edited}, {json-schema: schema.json, file: n.json}, {not-contains: x, file: deleted}, {contains: array, file: link}]
        """);
    assertThat(
            project
                .json("run", ".", "--allow-write")
                .exits(1)
                .json()
                .at("/attempts/0/checks")
                .findValuesAsText("status"))
        .containsExactly("passed", "passed", "passed", "failed", "failed");
    assertThat(project.root.resolve("repo/edited")).hasContent("old");
  }

  @Test
  void anAgentThatCannotShowSkillUseLeavesTheCheckUnrun() {
    project.skill("greeter", "", "");
    project.suite(
        "echo hi",
        """
        skill: greeter
        conditions: [skill]
        cases: [{task: Go, checks: [skill-used: true, contains: hi]}]\
        """);
    Project.Result run = project.json("run", ".").exits(0);
    assertThat(
            Stream.of("/checks/0/status", "/score", "/passed", "/skillUsed", "/costUsd")
                .map(pointer -> run.each(pointer).getFirst()))
        .containsExactly("unrun", "1.0", "null", "null", "null");
    assertThat(run.err()).contains("will be unrun");
    assertThat(project.assay("show", "last").out())
        .containsPattern("skill used.*\n +skill .* unknown");
    assertThat(project.json("show", "last").attempts()).isEqualTo(run.attempts());
  }

  @Test
  void anEmptyAnswerScoresZeroThoughItsNegativeChecksHold() {
    project.suite("true", "cases: [{task: Go, checks: [not-contains: x]}]");
    assertThat(project.json("run", ".").exits(1).each("/score")).containsExactly("0.0");
  }
}
