package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.testing.ModelReply;
import dev.assay.testing.ModelServer;
import dev.assay.testing.Slow;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whether the skill is picked. */
class TriggersTest extends ProjectTest {
  @BeforeEach
  void writeSkills() {
    project.skill("greeter", "", "Say Ahoy.");
    project.skill("rival", "", "Say Hello.");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[{'query': 'Greet', 'should_trigger': true}, {'query': 'Add', 'should_trigger': false},"
            + " {'query': 'Greet', 'should_trigger': true}]",
        "{'skill': 'x', 'cases': [{'id': 1, 'prompt': 'Greet', 'should_trigger': true}, {'prompt':"
            + " 'Add', 'should_trigger': 'false'}]}",
        "{'should_trigger': ['Greet'], 'should_not_trigger': [{'prompt': 'Add'}]}"
      })
  void queriesComeInSeveralShapes(String file) {
    project.write("greeter/evals/trigger-eval.json", file.replace('\'', '"'));
    project.write(
        "assay.yaml",
        "skill: greeter\n"
            + "agent: {type: scripted, script: {finds-skill: {task: Greet}, rules: [say: ok]}}");
    Project.Result run = project.json("triggers", ".").exits(0);
    assertThat(run.json().at("/triggers/queries").findValuesAsText("loaded"))
        .containsExactly("3", "0");
    assertThat(project.assay("show", "last").out())
        .contains("Recall 100% (21% to 100%), false triggers 0% (0% to 79%)");
  }

  @ParameterizedTest
  @ValueSource(strings = {"fail: broken", "{delay: 1m, say: late}", "delay: 1ms"})
  void anErrorOrATimeoutIsNeverDidNotTrigger(String rule) {
    project.write(
        "assay.yaml",
        "skill: greeter\n"
            + "triggers: {should-not-trigger: [Add]}\n"
            + "agent: {type: scripted, script: {finds-skill: {chance: 0}, rules: ["
            + rule
            + "]}}");
    Project.Result run = project.json("triggers", ".", "--timeout", "50ms").exits(2);
    assertThat(Stream.of("/triggers/falseTriggerRate", "/triggers/queries/0/passed").map(run::at))
        .containsOnly("null");
  }

  @Test
  void anAgentThatAlwaysCrashesGetsNoRate() {
    project.write(
        "assay.yaml",
        """
        skill: greeter
        triggers: {should-trigger: [Greet], should-not-trigger: [Add]}
        agent: {type: command, command: [sh, -c, 'exit 1'], output: events}
        """);
    assertThat(project.assay("triggers", ".").exits(2).out())
        .contains("No attempt shows whether the skill is loaded")
        .doesNotContain("Recall", "Precision");
    assertThat(project.json("show", "last").each("/outcome")).hasSize(6).containsOnly("errored");
  }

  @ParameterizedTest
  @CsvSource({"greeter,3,0", "other,0,1"})
  void onlyOurSkillTriggersWhateverIsCalledBeforeIt(String read, String loaded, int code) {
    project.write(
        "events",
        """
        {"type":"tool","name":"sh","action":"shell","target":"ls"}
        {"type":"tool","name":"load","action":"skill","target":"rival"}
        {"type":"tool","name":"read","action":"read","target":".agents/skills/%s/SKILL.md"}
        {"type":"message","text":"hi"}
        {"type":"end"}
        """
            .formatted(read));
    project.write(
        "assay.yaml",
        """
        skill: greeter
        triggers: {should-trigger: [Greet]}
        agent: {type: command, command: [cat, '{{suite}}/events'], output: events}
        """);
    assertThat(project.json("triggers", ".").exits(code).at("/triggers/queries/0/loaded"))
        .isEqualTo(loaded);
  }

  @Slow
  @ParameterizedTest
  @EnumSource(names = {"CLAUDE", "OPENAI"})
  void eightQueriesAtOnceGiveWhatTheyGiveOneAtATime(Subject subject) {
    try (var model = new ModelServer()) {
      model.script(
          request ->
              request.step() > 0
                  ? (request.has("Say Ahoy.")
                      ? subject.read(request, "endless")
                      : ModelReply.say("Done."))
                  : request.has("WANT-GREETER")
                      ? subject.loadSkill("greeter")
                      : request.has("WANT-RIVAL")
                          ? subject.loadSkill("rival")
                          : ModelReply.say("4"));
      project.write(
          "assay.yaml",
          subject.setUp(project, model)
              + """
              skill: greeter
              triggers:
                should-trigger: [1 WANT-GREETER, 2 WANT-GREETER, 3 WANT-GREETER, 4 WANT-RIVAL]
                should-not-trigger: [5 WANT-GREETER, 6 WANT-RIVAL, 7 sum, 8 sum]
              """);
      List<Project.Result> runs =
          Stream.of("8", "1")
              .map(
                  atOnce ->
                      project
                          .json(
                              "triggers",
                              ".",
                              "--with",
                              "rival",
                              "--repeats",
                              "1",
                              "--parallel",
                              atOnce,
                              "--fresh",
                              "test")
                          .exits(1))
              .toList();
      assertThat(runs.getFirst().json().path("triggers"))
          .isEqualTo(runs.getLast().json().path("triggers"));
      assertThat(
              Stream.of("recall/estimate", "falseTriggerRate/estimate", "queries/3/rivals/rival")
                  .map(key -> runs.getFirst().at("/triggers/" + key)))
          .containsExactly("0.75", "0.25", "1");
      assertThat(runs.getLast().record(0).at("/call/process/end").asText()).isEqualTo("triggered");
      assertThat(runs.getLast().each("/outcome")).containsOnly("completed");
    }
  }
}
