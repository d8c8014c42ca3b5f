package dev.assay.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.testing.ModelReply;
import dev.assay.testing.ModelServer;
import dev.assay.testing.Outside;
import dev.assay.testing.Slow;
import dev.assay.value.Json;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Drafting cases, improving guidance, and cutting it. */
class AuthoringTest extends ProjectTest {
  private final ModelServer model = new ModelServer();

  @AfterEach
  void stop() {
    model.close();
  }

  static ModelReply draft(String expectation) {
    ObjectNode json = Json.object();
    ArrayNode cases = json.putArray("cases");
    IntStream.range(0, 10)
        .forEach(
            i -> {
              ObjectNode one =
                  cases
                      .addObject()
                      .put("id", "c" + i)
                      .put("task", "Word change " + i + ": \"it's\" #1\u2028")
                      .put("good_answer", "A message.");
              one.putObject("files").put("change.txt", "a: b\n");
              one.putArray("expectations")
                  .addObject()
                  .put("id", "ticket")
                  .put("text", expectation)
                  .put("why", "So that\nit can be traced.");
            });
    json.putArray("triggers")
        .add(Json.object().put("query", "Word this commit").put("should_trigger", true))
        .add(Json.object().put("query", "Commit to a diet").put("should_trigger", false));
    return ModelReply.say("Here:\n```json\n" + json + "\n```");
  }

  static ModelReply proposal(String path, String text) {
    return ModelReply.say(
        Json.object()
            .put("reasoning", "It was missing.")
            .set("files", Json.object().put(path, text))
            .toString());
  }

  private Map<Path, String> authorsFiles() {
    return Project.contents(project.root.resolve("greeter"));
  }

  private Project.Result init(String typed, String... options) {
    String[] arguments =
        Stream.concat(
                Stream.of("init", "--agent", "openai", "--model", "m"), Arrays.stream(options))
            .toArray(String[]::new);
    return typed == null ? project.assay(arguments) : project.typing(typed, arguments);
  }

  @Test
  void initSavesNothingUntilItIsConfirmedAndPaysOnce() {
    Subject.OPENAI.setUp(project, model);
    project.skill("greeter", "", "Say Ahoy.");
    model.script(_ -> draft("Names a ticket."));
    Map<Path, String> before = authorsFiles();
    assertThat(init("nowhere\n").exits(2).err()).contains("there is no SKILL.md");
    init("greeter\nn\n").exits(0);
    Project.Result declined = init("greeter\ny\nn\n").exits(0);
    assertThat(declined.out()).contains("Why: So that", "should not: Commit to a diet");
    assertThat(declined.err()).contains("Spent: 1 call", "offers it again for free");
    init(null, "greeter").exits(2);
    assertThat(authorsFiles()).isEqualTo(before);
    assertThat(init("y\n", "greeter").exits(0).err()).doesNotContain("in one call?", "Spent");
    JsonNode first = project.json("list", "greeter").exits(0).json().at("/cases/0");
    assertThat(init("u\n", "greeter").exits(0).err()).contains("There are cases already");
    init("r\ny\n", "greeter", "--suite").exits(0);
    assertThat(project.json("list", "greeter").exits(0).json().at("/cases/0")).isEqualTo(first);
    assertThat(project.root.resolve("greeter/evals/evals.json.bak")).exists();
    assertThat(model.requests()).hasSize(1);
  }

  @Test
  void aMalformedDraftIsAskedForAgainAndThenRefused() {
    Subject.OPENAI.setUp(project, model);
    project.write("style.md", "Be brief.");
    model.script(
        request ->
            request.has("could not be used")
                ? draft("")
                : ModelReply.say("Which tone would you like?"));
    assertThat(init(null, "style.md", "--yes").exits(2).err())
        .contains("3 drafts that could not be used", "has no text under \"text\"");
    assertThat(model.requests()).hasSize(3);
    assertThat(project.root.resolve("style.assay.yaml")).doesNotExist();
    init(null, "style.md", "--yes", "--no-model").exits(0);
    assertThat(project.assay("lint", "style.assay.yaml").exits(1).out())
        .contains("the task is empty");
  }

  /** The agent gets a task right if its guidance has the rule, or that very task. */
  private void learner(int cases) {
    project.skill("greeter", "", "Greet.");
    project.write(
        "greeter/evals/assay.yaml",
        "judge: {agent: {type: openai, base-url: '"
            + model.url()
            + "/v1'}, model: m}\nagent: {type: scripted, script: {rules: ["
            + IntStream.range(0, cases)
                .mapToObj(
                    i ->
                        "{task: TASK-"
                            + i
                            + "$, guidance: 'RULE|TASK-"
                            + i
                            + "\\b', say: good, otherwise: {say: bad}}")
                .collect(joining(", "))
            + "]}}\ndefaults: {checks: [contains: good]}\ncases: ["
            + IntStream.range(0, cases)
                .mapToObj(i -> "{id: c" + i + ", task: TASK-" + i + "}")
                .collect(joining(", "))
            + "]");
  }

  private ModelReply adding(String text) {
    return proposal(
        "SKILL.md",
        "---\nname: greeter\ndescription: Greets people like a sailor.\n---\nGreet. " + text);
  }

  @Slow
  @ParameterizedTest
  @CsvSource({"false,helps", "true,no-meaningful-difference"})
  void onlyAGeneralRuleHelpsOnTheHeldOutCases(boolean memorises, String verdict) {
    learner(10);
    model.script(
        request ->
            adding(
                memorises
                    ? Pattern.compile("TASK-\\d")
                        .matcher(request.text())
                        .results()
                        .map(MatchResult::group)
                        .collect(joining(" "))
                    : "RULE"));
    Project.Result run = project.json("improve", "greeter", "--yes").exits(0);
    assertThat(
            Stream.of("/final/comparisons/0/theseCases/verdict", "/applied", "/tuned").map(run::at))
        .containsExactly(verdict, "" + verdict.equals("helps"), "false");
    assertThat(run.json().at("/final/attempts").findValuesAsText("reused")).containsOnly("false");
    assertThat(run.json().at("/final/attempts")).hasSize(4 * 26 * 2);
    assertThat(model.requests()).as("enough are held out, so none is drafted").hasSize(1);
    assertThat(run.json().path("heldOut"))
        .hasSize(4)
        .noneMatch(id -> model.requests().getFirst().has(id.asText().replace("c", "TASK-")));
    assertThat(Project.read(project.root.resolve("greeter/SKILL.md")).endsWith("Greet.\n"))
        .isEqualTo(!verdict.equals("helps"));
  }

  @Slow
  @Test
  void decliningAtAnyPromptChangesNothingAndNothingIsPaidForTwice() {
    learner(10);
    model.script(_ -> adding("RULE"));
    Map<Path, String> before = authorsFiles();
    assertThat(project.assay("improve", "greeter", "--max-attempts", "243").exits(2).err())
        .contains("reaching a verdict takes 244 attempts", "Nothing was spent");
    for (String typed : List.of("n\n", "y\nn\n", "y\ny\nn\nn\n", "y\nn\ny\nn\n")) {
      assertThat(
              project.typing(typed, "improve", "greeter").exits(0).out().lines().toList().getLast())
          .startsWith("Next: run the same command ");
      assertThat(authorsFiles()).isEqualTo(before);
    }
    assertThat(project.typing("y\ny\n", "improve", "greeter", "--max-attempts", "1").exits(0).err())
        .contains("The final test is made once");
    assertThat(authorsFiles()).isNotEqualTo(before);
    assertThat(model.requests()).hasSize(1);
    assertThat(Project.contents(project.root.resolve(".assay/runs")).keySet())
        .filteredOn(file -> file.endsWith("attempt.json"))
        .hasSize(18 + 18 + 208);
  }

  @ParameterizedTest
  @ValueSource(strings = {"evals/assay.yaml", "../x.md", "SKILL.md"})
  void theProposerCannotTouchCasesOrSettings(String path) {
    learner(10);
    model.script(_ -> proposal(path, "---\nname: greeter\ndescription: d\nmodel: opus\n---\nRULE"));
    Map<Path, String> before = authorsFiles();
    assertThat(project.assay("improve", "greeter", "--yes", "--repeats", "1").exits(2).err())
        .contains("could not be used");
    assertThat(authorsFiles()).isEqualTo(before);
  }

  @Slow
  @Test
  void aDescriptionIsTestedOnQueriesThatPlayedNoPart() {
    project.write(
        "greeter/SKILL.md",
        "---\nname: greeter\ndescription: >\n  Vague\n\n  words.\nlicense: MIT\n---\nGreet.");
    project.write(
        "greeter/evals/assay.yaml",
        "judge: {agent: {type: openai, base-url: '"
            + model.url()
            + "/v1'}, model: m}\n"
            + "agent: {type: scripted, script: {finds-skill: {description: welcome, task: hi},"
            + " rules: [say: ok]}}\n"
            + "triggers: {should-trigger: [hi 1, hi 2, hi 3, hi 4, hi 5], should-not-trigger: [a,"
            + " b, c, d, e]}");
    model.script(
        _ -> ModelReply.say("{\"reasoning\": \"r\", \"description\": \"Use to: welcome\"}"));
    Project.Result run = project.json("improve", "greeter", "--description", "--yes").exits(0);
    assertThat(run.at("/final/comparisons/0/estimate")).isEqualTo("0.5");
    assertThat(model.requests().getFirst().text().split("should have: hi", -1)).hasSize(4);
    assertThat(project.root.resolve("greeter/SKILL.md"))
        .hasContent(
            "---\nname: greeter\ndescription: \"Use to: welcome\"\nlicense: MIT\n---\nGreet.");
  }

  private void fiveSections(double noise) {
    project.skill(
        "greeter",
        "",
        """
        # Title
        ## One
        ALPHA
        ## Two
        ```
        ## not a heading
        ```
        ## Three
        x
        ### Deeper
        BETA
        ## Four
        y
        ## Five
        z\
        """);
    project.write(
        "greeter/evals/assay.yaml",
        "agent: {type: scripted, script: {rules: [{guidance: ALPHA, chance: "
            + (1 - noise)
            + ", say: alpha}, {guidance: BETA, chance: "
            + (1 - noise)
            + ", say: beta}, say: done]}}\n"
            + "repeats: 5\ndefaults: {checks: [contains: alpha, contains: beta]}\ncases: ["
            + IntStream.range(0, 10).mapToObj(i -> "task: t" + i).collect(joining(", "))
            + "]");
  }

  @Slow
  @Test
  void ablateFindsTheTwoSectionsThatMatterUnderNoise() {
    fiveSections(0.2);
    assertThat(
            IntStream.rangeClosed(1, 20)
                .filter(
                    seed ->
                        project
                            .json(
                                "ablate",
                                "greeter",
                                "--repeats",
                                "5",
                                "--seed",
                                "" + seed,
                                "--store",
                                "s" + seed)
                            .json()
                            .path("sections")
                            .valueStream()
                            .filter(
                                section ->
                                    section.path("finding").asText().matches("needed|harmful"))
                            .map(section -> section.path("title").asText())
                            .toList()
                            .equals(List.of("One", "Three")))
                .count())
        .isGreaterThanOrEqualTo(18);
  }

  @Slow
  @Test
  void theShorterVersionIsTestedAfreshAndWrittenOnlyIfAgreed() {
    fiveSections(0);
    Map<Path, String> before = authorsFiles();
    Project.Result run = project.json("ablate", "greeter", "--yes").exits(0);
    assertThat(run.json().path("sections").findValuesAsText("finding"))
        .containsExactly(
            "needed",
            "shown-not-to-matter",
            "needed",
            "shown-not-to-matter",
            "shown-not-to-matter");
    assertThat(run.json().at("/final/attempts").findValuesAsText("reused"))
        .hasSize(100)
        .containsOnly("false");
    assertThat(authorsFiles()).isEqualTo(before);
    project.typing("y\n", "ablate", "greeter").exits(0);
    assertThat(Project.read(project.root.resolve("greeter/SKILL.md")))
        .endsWith("# Title\n## One\nALPHA\n## Three\nx\n### Deeper\nBETA\n");
  }

  @Test
  void aRunGivesChecksAndARegressionCaseThatLoads() {
    learner(2);
    model.script(
        _ ->
            ModelReply.say(
                "{\"checks\": [{\"case\": \"c0\", \"type\": \"not-contains\", \"value\": \"bad\","
                    + " \"why\": \"Rude.\"}], \"regression\": \"Is polite.\"}"));
    project.assay("run", "greeter");
    assertThat(project.assay("init", "--from", "last", "--yes").exits(0).out())
        .contains("It passes 0/3 under task-only, 0/3 under skill", "- not-contains: \"bad\"");
    assertThat(
            project
                .json("list", "greeter/evals/regression-c0.yaml")
                .exits(0)
                .at("/cases/0/rubric/0/text"))
        .isEqualTo("Is polite.");
  }

  @Test
  void theBundledSkillIsInstalledAndPassesLint() {
    project.assay("lint", Outside.HOME.resolve("skills/assay").toString()).exits(0);
    project.assay("init", "--agent-skill").exits(0);
    assertThat(project.root.resolve(".agents/skills/assay/SKILL.md"))
        .hasSameTextualContentAs(Outside.HOME.resolve("skills/assay/SKILL.md"));
  }
}
