package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.testing.ModelReply;
import dev.assay.testing.ModelServer;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code init --more}. */
class MoreCasesTest extends ProjectTest {
  private static final String SUITE =
      "# Mine.\ncases:\n  - {id: hello, task: Greet Ada., checks: [{contains: Ahoy}]}\n";
  private static final String REPLY =
      """
      {"instructions": [{"quote": "Always say Ahoy", "cases": ["hello"]}, {"quote": "Never use a title.", "cases": []},
                        {"quote": "Sign off", "cases": ["no-such-case"]}],
       "cases": [{"id": "hello", "instruction": "never use a title", "task": "Greet Dr Lovelace.", "good_answer": "No Dr.",
                  "expectations": [{"id": "plain", "text": "Leaves out the title.", "why": "It is stiff."}]},
                 {"id": "end", "instruction": "Sign off", "task": "End a letter.", "good_answer": "Signed."}],
       "triggers": [{"query": "Say hi", "should_trigger": true}, {"query": "Sail", "should_trigger": false}]}\
      """;
  private static final String[] MORE = {
    "init", "greeter", "--more", "1", "--yes", "--agent", "openai", "--model", "m"
  };

  private final ModelServer model = new ModelServer();

  @BeforeEach
  void start() {
    project.skill("greeter", "", "Always say **Ahoy**.\nNever use a title.\nSign off.");
    project.write("greeter/evals/assay.yaml", SUITE);
    Subject.OPENAI.setUp(project, model);
  }

  @AfterEach
  void stop() {
    model.close();
  }

  @Test
  void casesAreAddedForWhatNoCaseExercisesAndTheRestIsNamed() {
    model.script(_ -> ModelReply.say(REPLY));
    assertThat(project.assay(MORE).exits(0).out())
        .contains(
            "exercise 1 of 3 instructions",
            "For “Never use a title.”",
            "Still without a case:\n  - Sign off");
    assertThat(model.requests().getFirst().text())
        .contains("Greet Ada.", "Never use a title.", "up to 1 new");
    assertThat(Project.read(project.root.resolve("greeter/evals/assay.yaml")))
        .isEqualTo(SUITE.replace("cases:\n", "cases:\n  - \"cases/*.yaml\"\n"));
    assertThat(project.json("list", "greeter").exits(0).out())
        .contains("Greet Ada.", "hello-2", "Greet Dr Lovelace.")
        .doesNotContain("End a letter");
    assertThat(Project.read(project.root.resolve("greeter/evals/triggers.json")))
        .contains("Say hi");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aNewCaseHasAUserOnlyIfAnOldOneHas(boolean interviews) {
    project.write(
        "greeter/evals/assay.yaml",
        interviews ? SUITE.replace("checks", "user: {goal: A greeting.}, checks") : SUITE);
    model.script(
        _ ->
            ModelReply.say(
                REPLY.replace(
                    "\"good_answer\"",
                    "\"user\": {\"goal\": \"g\", \"knows\": [\"She is Ada.\"]}, \"good_answer\"")));
    assertThat(
            Project.read(Path.of(project.json(MORE).exits(0).at("/saved/0")))
                .contains("She is Ada."))
        .isEqualTo(interviews);
    assertThat(model.requests().getFirst().has("A simulated user")).isEqualTo(interviews);
    project.assay("list", "greeter").exits(0);
  }

  @Test
  void theCasesAreNotSentIfNobodyCanAgree() {
    assertThat(
            project
                .assay("init", "greeter", "--more", "1", "--agent", "openai", "--model", "m")
                .exits(2)
                .err())
        .contains("nothing was sent");
    assertThat(model.requests()).isEmpty();
  }

  @Test
  void nothingIsSavedIfEveryInstructionHasACase() {
    model.script(
        _ ->
            ModelReply.say(
                "{\"instructions\": [{\"quote\": \"Sign off\", \"cases\": [\"hello\"]}], \"cases\":"
                    + " []}"));
    assertThat(project.assay(MORE).exits(0).out())
        .contains("exercise 1 of 1 instruction.", "Nothing was saved.");
    assertThat(Project.contents(project.root.resolve("greeter"))).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Always say Ahoy    | Always bow      | is not in one piece in the guidance
          never use a title  | Always say Ahoy | is not the quote of one that has no case
          Greet Dr Lovelace. | greet ada       | has the task of an existing case
          """)
  void aDraftThatAddsNothingIsAskedForAgain(String good, String bad, String fault) {
    var replies = new ArrayDeque<>(List.of(REPLY.replace(good, bad), REPLY));
    model.script(_ -> ModelReply.say(replies.remove()));
    project.assay(MORE).exits(0);
    assertThat(model.requests().getLast().text()).contains(fault);
  }
}
