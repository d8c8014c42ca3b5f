package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.agents.Agents;
import dev.assay.format.Records;
import dev.assay.plan.Plan;
import dev.assay.plan.RunKind;
import dev.assay.runs.RunRecords;
import dev.assay.testing.Outside;
import dev.assay.testing.TestValues;
import dev.assay.value.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the store promises: seals, reuse, and that a release's records open in every later one. */
class StoredFormatTest extends ProjectTest {
  private static final Path FORMAT_ONE =
      Outside.HOME.resolve("runtime/src/test/resources/format-1");

  private void copyFormatOneStore() {
    Project.contents(FORMAT_ONE.resolve("store"))
        .forEach((file, text) -> project.write(FORMAT_ONE.relativize(file).toString(), text));
  }

  private Project.Result run() {
    project.suite(
        "echo call >> $1/calls; echo hi",
        "repeats: 2\ncases: [{id: a, task: Go, checks: [contains: hi]}]");
    return project.json("run", ".").exits(0);
  }

  @Test
  void anEditedAttemptIsNamedAndTheRestStillOpens() throws IOException {
    Files.writeString(Path.of(run().at("/attempts/0/path"), "stdout"), "hi, edited");
    Project.Result replay = project.json("replay", "last").exits(2);
    assertThat(replay.each("/score")).containsExactly("null", "1.0");
    assertThat(replay.err()).contains("a.task-only.1.1 is damaged: stdout does not match its seal");
    project.assay("show", "last", "a").exits(0);
  }

  @Test
  void everyRecordHasAFormatAndANewerOneIsRefused() throws IOException {
    Path plan = project.root.resolve(".assay/runs/" + run().at("/run") + "/plan.json");
    project.assay("replay", "last").exits(0);
    assertThat(Project.contents(plan.getParent()).entrySet())
        .filteredOn(file -> file.getKey().toString().endsWith(".json"))
        .hasSize(7)
        .allMatch(file -> file.getValue().matches("(?s)\\{\\s*\"format\": ?1,.*"));
    Files.writeString(plan, Files.readString(plan).replaceFirst("\"format\":1", "\"format\":2"));
    assertThat(project.assay("show", "last").exits(2).err()).contains("has format 2", "Upgrade");
  }

  @Test
  void runsAreListedNewestFirstAndAPrefixMustFitOne() {
    List<String> ids = List.of(run().at("/run"), run().at("/run"));
    assertThat(project.json("runs").json().path("runs").findValuesAsText("run"))
        .isEqualTo(ids.reversed());
    assertThat(project.assay("show", "2").exits(2).err()).contains("fits 2 runs");
  }

  /**
   * The stored files are never regenerated. Keys may be added to the result, and none may change.
   */
  @Test
  void aFormatOneStoreOpensWhole() throws IOException {
    copyFormatOneStore();
    JsonNode expected = Json.parse(Files.readString(FORMAT_ONE.resolve("result.json")));
    assertHolds(project.json("show", "last", "--store", "store").exits(0).json(), expected, "");
    assertHolds(
        project.json("replay", "last", "--store", "store").json().path("attempts"),
        expected.path("attempts"),
        "");
    Plan plan = TestValues.store(project.root.resolve("store")).find("last").plan();
    RunRecords.read(
            TestValues.store(project.root.resolve("store")),
            TestValues.store(project.root.resolve("store")).find("last"),
            Agents.parsers(),
            null)
        .result()
        .all()
        .attempts()
        .forEach(
            attempt ->
                assertThat(plan.input(attempt.slot()).digest())
                    .isEqualTo(attempt.attempt().provenance().input()));
  }

  @Test
  void theAttemptsAndRulingsOfAFormatOneStoreAreReused() {
    copyFormatOneStore();
    project.clock = Clock.fixed(Instant.parse("2026-12-25T18:00:00Z"), ZoneOffset.UTC);
    project.skill("greeter", "", "Say Ahoy.");
    project.write("prompt.md", "Be brief.\n");
    project.write("fixture/a.txt", "old\n");
    project.write("judge.sh", "exit 1");
    project.write(
        "assay.yaml",
        """
        skill: greeter
        prompt: prompt.md
        conditions: [task-only, prompt+skill]
        repeats: 1
        judge: {agent: {type: command, command: [sh, '{{suite}}/judge.sh']}}
        agent:
          type: scripted
          script:
            rules:
              - {task: a.txt, guidance: Ahoy, write: {a.txt: new}, say: Ahoy friend, otherwise: {say: Hello friend}}
              - {task: 'me\\.$', guidance: Ahoy, say: Ahoy friend, otherwise: {say: Hello friend}}
        defaults: {on-question: none, checks: [contains: Ahoy], rubric: [{id: kind, text: Is kind.}]}
        cases:
          - {id: plain, task: Greet me.}
          - {id: files, task: Greet me in a.txt., fixture: fixture, access: write}
        """);
    Project.Result run = project.json("run", ".", "--store", "store", "--allow-write").exits(0);
    assertThat(run.each("/rubric/0/status")).hasSize(4).isSubsetOf("passed", "failed");
    assertThat(List.of(run.at("/spend/generation/calls"), run.at("/spend/judging/calls")))
        .containsOnly("0");
  }

  @Test
  void aGradeThatOtherCodeMadeIsMadeAgainAndStaysInTheStore() throws IOException {
    Path grades =
        project.root.resolve(".assay/runs/" + run().at("/run") + "/grades/1/results.jsonl");
    String wrong = Files.readString(grades).replace("\"passed\"", "\"failed\"");
    Files.writeString(grades, wrong);
    assertThat(project.json("show", "last").each("/score")).containsOnly("0.0");

    String older = wrong.replaceAll("(?<=\"grader\":\")\\w+", "0".repeat(64));
    Files.writeString(grades, older);
    assertThat(project.json("show", "last").each("/score")).containsOnly("1.0");
    Project.Result replay = project.json("replay", "last").exits(0);
    // Each of the two attempts has its own check, and the one that nothing changed.
    assertThat(replay.at("/replay/changed")).isEqualTo("4");
    assertThat(grades).hasContent(older);
    assertThat(calls()).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({
    "--temporal,                 false, true",
    "the final test of an edit,  true,  false",
    "a new model,                false, false"
  })
  void onlyAPlanWithoutAKindTakesItFromItsReasonToBeFresh(
      String reason, boolean finalTest, boolean onWorkers) throws IOException {
    project.suite("echo hi", "repeats: 1\ncases: [{task: Go, checks: [contains: hi]}]");
    Path file =
        project.root.resolve(".assay/runs/" + project.json("run", ".").at("/run") + "/plan.json");
    var plan = (ObjectNode) Json.parse(Files.readString(file));
    plan.withObject("/execution").put("fresh", reason);
    Files.writeString(file, plan.toString());
    assertThat(project.json("show", "last").json().path("kind"))
        .isEqualTo(Records.tree(RunKind.ORDINARY));

    Files.writeString(file, plan.without("kind").toString());
    assertThat(project.json("show", "last").json().path("kind"))
        .isEqualTo(Records.tree(new RunKind(false, finalTest, onWorkers)));
  }

  private static void assertHolds(JsonNode actual, JsonNode expected, String path) {
    if (expected.isObject()) {
      expected
          .properties()
          .forEach(
              field ->
                  assertHolds(
                      actual.path(field.getKey()), field.getValue(), path + "/" + field.getKey()));
    } else if (expected.isArray()) {
      assertThat(actual.size()).as(path).isEqualTo(expected.size());
      IntStream.range(0, expected.size())
          .forEach(i -> assertHolds(actual.get(i), expected.get(i), path + "/" + i));
    } else {
      assertThat(actual).as(path).isEqualTo(expected);
    }
  }
}
