package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.testing.ModelReply;
import dev.assay.testing.ModelServer;
import dev.assay.testing.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code assay init} on a folder of skills. */
class InitFolderTest extends ProjectTest {
  private static final String REPLY =
      """
      {"cases": [{"id": "a", "task": "Greet me.", "good_answer": "A greeting."}],
       "triggers": [{"query": "Hello", "should_trigger": true},
                    {"query": "Bye", "should_trigger": false}]}
      """;
  private static final ModelReply DRAFT = ModelReply.say(REPLY);

  private final ModelServer model = new ModelServer();

  @BeforeEach
  void writeSkills() {
    Subject.OPENAI.setUp(project, model);
    project.write("skills/assay-settings.yaml", "agent: openai\nmodel: 4o\n");
    for (String name : List.of("a", "b", "c", "d")) {
      project.skill("skills/" + name, "", "RULE-" + name);
    }
    model.script(_ -> DRAFT);
  }

  @AfterEach
  void stop() {
    model.close();
  }

  private Project.Result init(String... options) {
    return project.json(
        Stream.concat(Stream.of("init", "skills", "--yes"), Stream.of(options))
            .toArray(String[]::new));
  }

  private static String states(Project.Result result) {
    return String.join(" ", result.json().path("skills").findValuesAsText("state"));
  }

  @Test
  void onlySkillsWithoutCasesAreDraftedAfterOneQuestion() {
    project.write("skills/a/evals/assay.yaml", "cases: [task: Mine.]");
    project.write("skills/b/evals/assay.yaml", "cases: [");
    project.write("skills/c/evals/triggers.json", "[]");
    Map<Path, String> before = Project.contents(project.root.resolve("skills"));
    assertThat(project.assay("init", "skills").exits(2).err())
        .contains("2 calls of openai", "--yes");
    project.typing("n\n", "init", "skills");
    assertThat(model.requests()).isEmpty();
    assertThat(Project.contents(project.root.resolve("skills"))).isEqualTo(before);

    Project.Result result = project.typing("y\n", "init", "skills").exits(2);
    assertThat(result.err())
        .containsOnlyOnce("[y/N]")
        .containsOnlyOnce("skills/b/evals/assay.yaml:");
    assertThat(result.out().lines().map(line -> line.strip().replaceAll(" +", " ")))
        .contains(
            "a has 1 case already",
            "b broken, and left alone",
            "c drafted 1 case",
            "d drafted 1 case");
    assertThat(Project.contents(project.root.resolve("skills")))
        .containsAllEntriesOf(before)
        .hasSize(before.size() + 3);
    assertThat(project.assay("plan", "skills/d").exits(0).out()).contains("on openai");
    assertThat(states(init())).isEqualTo("has-cases broken has-cases has-cases");
    assertThat(model.requests()).hasSize(2);
  }

  @Test
  void aFailedDraftDoesNotStopTheOthersAndIsNotPaidForAgain() {
    model.script(request -> request.has("RULE-b") ? ModelReply.say("Which tone?") : DRAFT);
    Project.Result first = init("--suite").exits(2);
    assertThat(states(first)).isEqualTo("drafted failed drafted drafted");
    assertThat(first.at("/problems/0/message")).startsWith("b: ");
    assertThat(first.at("/calls")).isEqualTo("6");
    assertThat(Project.read(project.root.resolve("skills/a/evals/assay.yaml")))
        .startsWith("cases:");
    model.script(_ -> DRAFT);
    assertThat(init().exits(2).at("/calls")).isEqualTo("0");
    assertThat(states(init("--fresh", "again").exits(0)))
        .isEqualTo("has-cases drafted has-cases has-cases");
  }

  @ParameterizedTest
  @CsvSource({"--max-attempts,1", "--max-cost,0.0000001"})
  void oneBudgetCoversAllAndTheSameCommandGoesOn(String option, String limit) {
    assertThat(states(init(option, limit).exits(2))).isEqualTo("drafted unrun unrun unrun");
    assertThat(states(init(option, limit).exits(2))).isEqualTo("has-cases drafted unrun unrun");
    init().exits(0);
    assertThat(model.requests()).hasSize(4);
  }

  @Test
  void aRefusedLoginStopsAtOnce() {
    model.script(_ -> ModelReply.fail(401, "Incorrect API key"));
    assertThat(states(init().exits(2))).isEqualTo("unrun unrun unrun unrun");
    assertThat(model.requests()).hasSize(1);
  }

  @Slow
  @Test
  void aRealCliDraftsAndItsRefusedLoginStopsTheRest() {
    Subject.CLAUDE.setUp(project, model);
    project.write("skills/assay-settings.yaml", "agent: claude\nmodel: haiku\n");
    model.script(
        request -> request.has("RULE-a") ? DRAFT : ModelReply.fail(401, "invalid x-api-key"));
    assertThat(states(init().exits(2))).isEqualTo("drafted unrun unrun unrun");
    assertThat(model.bodies(request -> request.has("RULE-a")))
        .isNotEmpty()
        .allMatch(body -> body.contains("claude-haiku"));
    assertThat(model.requests()).noneMatch(request -> request.has("RULE-c"));
  }

  @Test
  void skillsThatAlwaysFailDoNotKeepTheOthersFromTheirTurn() {
    project.write(
        "skills/assay-settings.yaml",
        "agent: {type: scripted, script: {rules: [say: hi]}}\n"
            + "judge: {type: command, command: [sh, -c, 'grep -q RULE-d && cat $0',"
            + " '{{suite}}/reply']}");
    project.write("skills/reply", REPLY);
    assertThat(states(init().exits(2))).isEqualTo("failed failed failed unrun");
    assertThat(states(init().exits(2))).isEqualTo("failed failed failed drafted");
  }

  @Test
  void aDraftThatCouldNotBeSavedIsFreeLaterAndReplacesNothing() throws IOException {
    Path mine = project.root.resolve("skills/a/evals/evals.json");
    model.script(
        request -> {
          if (request.has("RULE-a")) {
            project.write("skills/a/evals/evals.json", "mine");
          }
          return DRAFT;
        });
    assertThat(states(init().exits(2))).isEqualTo("failed drafted drafted drafted");
    assertThat(mine).hasContent("mine");
    Files.delete(mine);
    assertThat(init().exits(0).at("/calls")).isEqualTo("0");
    assertThat(mine).content().contains("Greet me.");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--replace", "--no-model", "--from=last", "--more=2"})
  void optionsForOneSkillAreRefused(String option) {
    assertThat(project.assay("init", "skills", "--yes", option).exits(2).err())
        .contains(option.replaceFirst("=.*", "") + " is for one", "skills is a folder of skills");
    assertThat(model.requests()).isEmpty();
  }
}
