package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.files.Disk;
import dev.assay.testing.ModelReply;
import dev.assay.testing.ModelServer;
import dev.assay.value.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A search for reusable attempts passes over most earlier runs, and still finds the same. */
class LongHistoryTest extends ProjectTest {
  private final ModelServer model = new ModelServer();
  private final List<String> runs = new ArrayList<>();

  @BeforeEach
  void writeSuite() {
    model.agent(request -> ModelReply.say(request.has("greeter") ? "Ahoy" : "Hello"));
    skill(0);
    rubric(0);
  }

  @AfterEach
  void stop() {
    model.close();
  }

  private void skill(int version) {
    project.skill("greeter", "", "Say Ahoy, version " + version + ".");
  }

  private void rubric(int version) {
    project.write(
        "assay.yaml",
        Subject.OPENAI.setUp(project, model)
            + """
            skill: greeter
            repeats: 2
            defaults: {checks: [contains: Ahoy], rubric: [Greets in way %d.]}
            cases: [{id: a, task: A, tags: [first]}, {id: b, task: Greet Bo}]
            """
                .formatted(version));
  }

  private void run(String... options) {
    runs.add(project.json(with(options, "run", ".")).at("/run"));
  }

  private static String[] with(String[] options, String... command) {
    return Stream.concat(Stream.of(command), Stream.of(options)).toArray(String[]::new);
  }

  private Path folder(String run) {
    return project.root.resolve(".assay/runs").resolve(run);
  }

  /** What a plan takes from earlier runs. The plan itself is not kept. */
  private List<JsonNode> found(String... options) throws IOException {
    Project.Result planned = project.json(with(options, "plan", ".", "--save", "--seed", "1"));
    Path folder = folder(planned.exits(0).at("/run"));
    JsonNode plan = Json.parse(Project.read(folder.resolve("plan.json")));
    Disk.remove(folder);
    return Stream.of("slots", "analysis", "reserve", "background").map(plan::get).toList();
  }

  /** Without an index, a run is always read. */
  private List<JsonNode> foundInEveryRun(String... options) throws IOException {
    for (String run : runs) {
      Files.deleteIfExists(folder(run).resolve("index.json"));
    }
    return found(options);
  }

  @Test
  void runsThatOnlyRepeatANewerOneAreNotRead() throws IOException {
    run();
    for (int version = 1; version <= 3; version++) {
      skill(version);
      run();
      run();
    }
    run();
    List<JsonNode> expected = foundInEveryRun();
    // Reading one of these would now end the command.
    for (int passedOver : List.of(1, 2, 3, 4, 6)) {
      Path plan = folder(runs.get(passedOver)).resolve("plan.json");
      FileTime saved = Files.getLastModifiedTime(plan);
      Files.delete(plan);
      Files.setLastModifiedTime(Files.createDirectory(plan), saved);
    }
    assertThat(found()).isEqualTo(expected);
    assertThat(expected.getFirst().findValues("via")).hasSize(8).allMatch(JsonNode::isEmpty);
  }

  @Test
  void aJudgmentThatWasAddedToAnOlderRunIsNotPaidForAgain() {
    run();
    run();
    run();
    rubric(1);
    project.assay("judge", runs.get(1)).exits(0);
    assertThat(project.json("plan", ".").at("/judge")).isEqualTo("0");
  }

  @Test
  void aRunThatIsNotWholeHidesNoLastVersion() throws IOException {
    run("--no-judge");
    run();
    rubric(1);
    runs.add(project.json("plan", ".", "--save").at("/run"));
    skill(1);
    foundInEveryRun();
    assertThat(found().getLast().path("lastVersion").asText()).isEqualTo(runs.get(1));
  }

  @Test
  void aRunWithOtherConditionsHidesNoFollowUps() throws IOException {
    project.write("style.md", "Say Ahoy.");
    project.write(
        "assay.yaml",
        Subject.OPENAI.setUp(project, model)
            + """
            prompt: style.md
            defaults: {checks: [contains: Ahoy]}
            cases: [{id: a, task: A}, {id: b, task: Greet Bo}]
            """);
    project.git("init", "-q");
    project.git("add", "-A");
    project.git("commit", "-qm", "First");
    // The edit breaks one case and mends the other, so the break must be confirmed.
    project.write("style.md", "Be brief.");
    model.agent(
        request ->
            ModelReply.say(request.has("Say Ahoy") != request.has("Greet Bo") ? "Ahoy" : "Hello"));
    String[] two = {"--conditions", "prompt@HEAD,prompt"};
    run(with(two, "--no-confirm"));
    run(two);
    runs.add(project.json("plan", ".", "--save", two[0], two[1] + ",task-only").at("/run"));
    List<JsonNode> expected = foundInEveryRun(two);
    assertThat(expected.get(2).path("reused")).isNotEmpty();
    assertThat(found(two)).isEqualTo(expected);
  }

  @Test
  void aDamagedIndexIsMadeAgain() throws IOException {
    run();
    run();
    run();
    List<JsonNode> expected = found();
    Path index = folder(runs.get(1)).resolve("index.json");
    String whole = Project.read(index);
    Files.writeString(index, whole.substring(0, 40));
    assertThat(found()).isEqualTo(expected);
    assertThat(Json.parse(Project.read(index))).isEqualTo(Json.parse(whole));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void theIndexChangesNothingThatIsFound(int seed) throws IOException {
    var random = new Random(seed);
    List<String[]> options =
        Stream.of("", "", "", "", "--repeats 1", "--repeats 3", "--tag first", "--conditions skill")
            .map(line -> line.isEmpty() ? new String[0] : line.split(" ", -1))
            .toList();
    run();
    for (int step = 0; step < 12; step++) {
      switch (random.nextInt(8)) {
        case 0, 1 -> skill(random.nextInt(3));
        case 2 -> rubric(random.nextInt(3));
        case 3 -> {
          rubric(random.nextInt(3));
          project.assay("judge", runs.get(random.nextInt(runs.size())));
        }
        case 4 -> run(step % 3 == 0 ? new String[] {"--fresh", "again"} : new String[0]);
        default -> {}
      }
      String[] next = options.get(random.nextInt(options.size()));
      assertThat(found(next)).as("step " + step).isEqualTo(foundInEveryRun(next));
      run(next);
    }
  }
}
