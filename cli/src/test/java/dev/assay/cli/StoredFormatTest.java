package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.agents.Agents;
import dev.assay.plan.Plan;
import dev.assay.runs.RunRecords;
import dev.assay.testing.Outside;
import dev.assay.testing.TestValues;
import dev.assay.value.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What the store promises: seals, reuse, and that a release's records open in every later one. */
class StoredFormatTest extends ProjectTest {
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
    Path saved = Outside.HOME.resolve("runtime/src/test/resources/format-1");
    Project.contents(saved.resolve("store"))
        .forEach((file, text) -> project.write(saved.relativize(file).toString(), text));
    JsonNode expected = Json.parse(Files.readString(saved.resolve("result.json")));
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
