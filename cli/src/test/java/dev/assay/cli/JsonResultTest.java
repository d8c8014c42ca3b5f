package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.assay.testing.Outside;
import java.io.IOException;
import java.nio.file.Files;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The JSON result, as a program reads it. */
class JsonResultTest extends ProjectTest {
  private static final Schema SCHEMA =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
          .getSchema(Project.read(Outside.HOME.resolve("docs/result.schema.json")));

  @BeforeEach
  void writeSuite() {
    project.skill("greeter", "", "Say Ahoy.");
    project.write(
        "ruling.json",
        """
        {"items": [{"id": "kind", "met": false, "basis": "absence", "reason": "No."}]}
        """);
    project.write(
        "assay.yaml",
        """
        skill: greeter
        repeats: 1
        agent:
          type: scripted
          script: {rules: [{task: Crash, fail: broken}, {guidance: Ahoy, say: good, otherwise: {say: bad}}]}
        judge: {agent: {type: command, command: [sh, -c, 'cat {{suite}}/ruling.json']}}
        defaults: {checks: [contains: good]}
        triggers: [{query: Greet me, should_trigger: true}, {query: Add up, should_trigger: false}]
        cases:
          - {id: a, task: One, tags: [sound]}
          - {id: b, task: Two, tags: [sound], rubric: [{id: kind, text: Is kind.}]}
          - {id: c, task: Crash}
        """);
  }

  private Project.Result valid(String command) {
    Project.Result result = project.json(command.split(" ", -1));
    assertThat(SCHEMA.validate(result.json())).as(command).isEmpty();
    return result;
  }

  @Test
  void everyKindOfResultFitsThePublishedSchema() {
    String whole = valid("run . --tag sound").exits(0).at("/run");
    Stream.of(
            "adjudicate last b.skill.1 --met --reason Kind. --by someone",
            "replay last",
            "compare last",
            "show last a",
            "report last --redact",
            "run . --fresh=again --max-attempts 1",
            "run . --seed 1 --shard 1/2",
            "triggers .",
            "report last " + whole)
        .forEach(this::valid);

    var broken = (ObjectNode) valid("show " + whole).json();
    assertThat(SCHEMA.validate(broken.put("status", "fine").without("gate"))).hasSize(2);
  }

  @Test
  void severalRunsTogetherCountEveryRunsSpending() {
    String first = project.json("run", ".", "a").exits(0).at("/run");
    project.json("run", ".", "a", "--repeats", "3").exits(0);
    Project.Result both = valid("report " + first + " last");
    // The second run plans 6 attempts, and reuses the 2 of the first.
    assertThat(Stream.of("/planned", "/spend/generation/calls").map(both::at))
        .containsExactly("8", "6");
  }

  @Test
  void aNextStepIsDataInJsonAndNamesTheStoreAtTheTerminal() {
    Project.Result run = valid("run . b --max-attempts 1 --store other").exits(2);
    assertThat(Stream.of("/problems/0/next/0/command", "/problems/0/next/0/run").map(run::at))
        .containsExactly("resume", run.at("/run"));
    assertThat(run.err()).contains("`assay resume " + run.at("/run") + " --store other");
    project.write("rulings.json", "{}");
    assertThat(
            project
                .assay(
                    "judge",
                    "last",
                    "--store",
                    "other",
                    "--import",
                    "rulings.json",
                    "--by",
                    "someone")
                .exits(2)
                .err())
        .contains("`assay judge " + run.at("/run") + " --store other --export`");
  }

  @Test
  void aRulingThatCannotBeAddedToTheHistoryIsKeptAndIsAnError() throws IOException {
    project.suite(
        "echo hi",
        """
        repeats: 1
        judge: {agent: {type: command, command: [sh, -c, 'exit 1']}}
        cases: [{id: a, task: Go, rubric: [Is kind.]}]
        """);
    project.assay("run", ".", "--record").exits(2);
    Files.writeString(project.root.resolve("history"), "a file where the folder belongs");
    Project.Result ruled =
        valid("adjudicate last a.task-only.1 --met --reason Kind. --by someone").exits(2);
    assertThat(ruled.err()).contains("could not be added", "The run is safe");
    assertThat(project.json("show", "last").each("/score")).containsExactly("1.0");
  }
}
