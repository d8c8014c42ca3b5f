package dev.assay.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.testing.ModelServer;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A prompt reaches the agent where its user would put it. */
class SystemPromptTest extends ProjectTest {
  private static final String CASES =
      "repeats: 1\nparallel: 1\ncases: [{task: Go., checks: [contains: Done]}]";
  private final ModelServer model = new ModelServer();

  @BeforeEach
  void setUp() {
    project.write("bot.md", "Be a pirate.");
  }

  @AfterEach
  void stop() {
    model.close();
  }

  /** The messages of each request, as role=text. */
  private List<String> sent() {
    return model.requests().stream()
        .map(
            request ->
                request
                    .body()
                    .path("messages")
                    .valueStream()
                    .map(
                        message ->
                            message.path("role").asText() + "=" + message.path("content").asText())
                    .collect(joining(" ")))
        .toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          system: bot.md                                                          | user=Go.
          prompt: bot.md;conditions: [task-only, {name: new, delivery: system}]   | user=Go.
          system: bot.md;conditions: [{name: old, prompt: bot.md, delivery: message}, prompt] | user=Be a pirate.;;Go.
          """)
  void aSystemPromptAloneIsWhatIsTested(String suite, String baseline) {
    project.write(
        "assay.yaml",
        Subject.OPENAI.setUp(project, model) + suite.replace(';', '\n') + "\n" + CASES);
    project.assay("run", ".").exits(0);
    assertThat(sent())
        .containsExactlyInAnyOrder(baseline.replace(';', '\n'), "system=Be a pirate. user=Go.");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          system.md             | system=%s user=Go. | change `system` to `prompt`
          SYSTEM_PROMPT.txt     | system=%s user=Go. | change `system` to `prompt`
          bot.systemPrompt.md   | system=%s user=Go. | change `system` to `prompt`
          filesystem.md         | user=%s;;Go.       | change `prompt` to `system`
          """)
  void aFirstSuiteGoesByTheNameOfItsPrompt(String name, String request, String otherWay) {
    String agent = Subject.OPENAI.setUp(project, model);
    project.write(name, "Be a pirate.");
    project.assay("init", name, "--no-model", "--yes").exits(0);
    String suite = name.replaceFirst("\\w+$", "assay.yaml");
    String written = Project.read(project.root.resolve(suite));
    assertThat(written.lines().findFirst().orElseThrow()).startsWith("#").contains(otherWay);
    project.write(suite, agent + "repeats: 1\n" + written.replace("task: \"\"", "task: Go."));
    project.assay("run", name).exits(0);
    assertThat(sent())
        .containsExactlyInAnyOrder(
            "user=Go.", request.replace(';', '\n').replace("%s", "Be a pirate."));
  }

  @Test
  void besideOtherGuidanceItIsInEveryCondition() {
    project.skill("sk", "", "Say Ahoy.");
    project.write(
        "assay.yaml", Subject.OPENAI.setUp(project, model) + "system: bot.md\nskill: sk\n" + CASES);
    project.assay("run", ".").exits(0);
    assertThat(sent()).hasSize(2).allMatch(messages -> messages.startsWith("system=Be a pirate."));
    project.write("bot.md", "Be a parrot.");
    assertThat(project.json("run", ".").exits(0).each("/reused")).containsOnly("false");
  }

  @Test
  void aGatewayTakesItInItsBodyOrIsRefusedForFree() {
    String gateway = Subject.HTTP.setUp(project, model);
    project.write(
        "assay.yaml",
        gateway.replace("{role: system, content: '{{system}}'}, ", "")
            + "system: bot.md\n"
            + CASES);
    assertThat(project.assay("run", ".").exits(2).err()).contains("Put {{system}} in its `body`");
    assertThat(model.requests()).isEmpty();
    project.write("assay.yaml", gateway + "system: bot.md\n" + CASES);
    project.assay("run", ".").exits(0);
    assertThat(sent()).containsExactlyInAnyOrder("user=Go.", "system=Be a pirate. user=Go.");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          CLAUDE.md | system=%s user=Go.
          AGENTS.md | system=%s user=Go.
          tone.md   | user=%s;;Go.
          """)
  void aPromptFileIsComparedWithItsLastCommit(String name, String request) throws IOException {
    Subject.OPENAI.setUp(project, model);
    project.write("cases.csv", "task,contains\nGo.,Done\n");
    project.write(name, "Be old.");
    project.git("init");
    project.git("add", ".");
    project.git("commit", "-m", "First");
    project.write(name, "Be new.");
    assertThat(project.assay("run", name).exits(2).err()).contains("--cases FILE");
    project
        .assay(
            "run",
            name,
            "--cases",
            "cases.csv",
            "--against",
            "HEAD",
            "--agent",
            "openai",
            "--model",
            "4o",
            "--repeats",
            "1")
        .exits(0);
    String expected = request.replace(';', '\n');
    assertThat(sent())
        .containsExactlyInAnyOrder(
            expected.replace("%s", "Be old."), expected.replace("%s", "Be new."));
    project.assay("replay", "last").exits(0);
  }

  @Test
  void whatAnInstructionFileImportsIsPartOfIt() throws IOException {
    project.write("repo/CLAUDE.md", "@AGENTS.md\nSee @README.md, not `@notes.md` or @.env.");
    project.write("repo/AGENTS.md", "@docs/rules.md");
    project.write("repo/docs/rules.md", "OLD-RULE");
    project.write("repo/README.md", "A project.");
    project.write("repo/notes.md", "NOTES");
    project.write("repo/.env", "KEY=1");
    project.git("init");
    project.git("add", ".");
    project.git("commit", "-m", "First");
    project.write("repo/docs/rules.md", "NEW-RULE");
    project.suite(
        "grep -rh . --include='*.md'",
"""
prompt: repo/CLAUDE.md
repeats: 1
cases: [{task: Go., fixture: repo, checks: [contains: project]}]
""");
    Project.Result run = project.json("run", ".").exits(0);
    assertThat(run.file(0, "answer.md").lines()).containsExactlyInAnyOrder("A project.", "NOTES");
    assertThat(run.file(1, "answer.md"))
        .containsOnlyOnce("NEW-RULE")
        .containsOnlyOnce("NOTES")
        .doesNotContain("KEY", "@README");
    assertThat(project.json("run", ".", "--against", "HEAD").exits(0).file(0, "answer.md"))
        .contains("OLD-RULE")
        .doesNotContain("NEW-RULE");
  }
}
