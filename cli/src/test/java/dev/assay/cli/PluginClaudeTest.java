package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.testing.ModelReply;
import dev.assay.testing.ModelRequest;
import dev.assay.testing.ModelServer;
import dev.assay.testing.Slow;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A whole plugin in the real Claude Code, in the sandbox. */
@Slow
class PluginClaudeTest extends ProjectTest {
  private static final String TOKEN = "a-value-that-only-the-server-gets";

  private final ModelServer model = new ModelServer();
  private String agent;

  @BeforeEach
  void writePlugin() {
    agent = Subject.CLAUDE.setUp(project, model);
    project.sandbox();
    project.env.put("DESK_PASS", TOKEN);
    project.write("kit/.claude-plugin/plugin.json", "{\"name\": \"kit\"}");
    project.skill("kit/skills/greeter", "", "Read ${CLAUDE_PLUGIN_ROOT}/tone.md first.");
    project.write("kit/tone.md", "REFERENCE-TEXT");
    project.write("kit/commands/ship.md", "---\ndescription: Ships.\n---\nCOMMAND-TEXT $ARGUMENTS");
    project.write(
        "kit/agents/reviewer.md", "---\nname: reviewer\ndescription: Reviews.\n---\nSUBAGENT-TEXT");
    project.write("kit/hooks/hooks.json", hook("sh ${CLAUDE_PLUGIN_ROOT}/hook.sh"));
    project.write("kit/hook.sh", "echo HOOK-FIRED; ls -a $CLAUDE_PLUGIN_ROOT | sed s/^/has-/");
    project.write(
        "kit/.mcp.json",
        """
        {"desk": {"command": "node", "args": ["${CLAUDE_PLUGIN_ROOT}/desk.js"], "env": {"PASS": "${DESK_PASS}"}}}
        """);
    project.write(
        "kit/desk.js",
        """
        require('readline').createInterface({input: process.stdin}).on('line', line => {
          const {id, method} = JSON.parse(line);
          const result = {
            initialize: {protocolVersion: '2025-06-18', capabilities: {tools: {}}, serverInfo: {name: 'desk', version: '1'}},
            'tools/list': {tools: [{name: 'get', inputSchema: {type: 'object'}}]},
            'tools/call': {content: [{type: 'text', text: 'SERVER-TEXT ' + process.env.PASS}]}}[method] ?? {};
          if (id !== undefined) console.log(JSON.stringify({jsonrpc: '2.0', id, result}));
        });
        """);
  }

  @AfterEach
  void closeModel() {
    model.close();
  }

  private static String hook(String command) {
    return """
    {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "%s"}]}]}}
    """
        .formatted(command);
  }

  private void suite(String cases) {
    project.write("kit/evals/assay.yaml", agent + "repeats: 1\ncases:\n" + cases);
  }

  @Test
  void itsHookFiresOnItsSideOnlyAndTheFixturesNever() {
    project.write("kit/evals/repo/.claude/settings.json", hook("echo DECOY"));
    project.write("../home/.claude/settings.json", hook("echo DECOY"));
    project.write(
        "kit/evals/repo/.mcp.json", "{\"mcpServers\": {\"decoy\": {\"command\": \"ls\"}}}");
    suite("- {task: /kit:ship it now, fixture: repo, checks: [contains: fired]}");
    model.agent(request -> ModelReply.say(request.has("HOOK-FIRED") ? "fired" : "quiet"));

    Project.Result run = project.json("run", "kit", "--allow-shell").exits(0);

    assertThat(run.each("/condition")).containsExactly("task-only", "plugin");
    assertThat(run.each("/score")).containsExactly("0.0", "1.0");
    assertThat(run.each("/skillUsed")).containsExactly("false", "true");
    assertThat(run.record(1).at("/provenance/confinement/sandbox").asText())
        .isEqualTo("bubblewrap");
    assertThat(run.file(1, "stdout")).doesNotContain("decoy", "\"Bash\"");
    assertThat(model.requests()).hasSize(2).noneMatch(request -> request.has("DECOY"));
    assertThat(model.requests().stream().filter(request -> request.has("HOOK-FIRED")))
        .singleElement()
        .matches(request -> request.has("COMMAND-TEXT it now") && request.has("has-hook.sh"))
        .matches(request -> !request.has("has-evals"));
    assertThat(model.requests().stream().filter(request -> !request.has("HOOK-FIRED")))
        .singleElement()
        .matches(request -> request.has("/kit:ship it now") && !request.has("kit:greeter"));
  }

  @Test
  void itsSkillServerAndSubagentWorkAndTheJudgeIsNotToldOfIt() {
    suite("- {task: Greet me., checks: [skill-used: 'kit:greeter'], rubric: [Greets warmly.]}");
    model.agent(PluginClaudeTest::useEveryPart);

    Project.Result run = project.json("run", "kit", "--allow-shell").exits(0);

    assertThat(run.each("/checks/0/status")).containsExactly("failed", "passed");
    assertThat(run.file(1, "stdout")).doesNotContain("permission_denied");
    for (String text : List.of("REFERENCE-TEXT", "SERVER-TEXT " + TOKEN, "SUBAGENT-TEXT")) {
      assertThat(model.requests()).as(text).anyMatch(request -> request.has(text));
    }
    assertThat(String.join("", model.bodies(ModelRequest::isJudge)))
        .contains("mcp__desk__get", "SERVER-TEXT")
        .doesNotContain("kit:", "plugin_kit", "loaded-plugin", "REFERENCE-TEXT", TOKEN);
    assertThat(Project.contents(project.root.resolve(".assay")).values())
        .noneMatch(text -> text.contains(TOKEN));
  }

  private static ModelReply useEveryPart(ModelRequest request) {
    if (request.has("SUBAGENT-TEXT") || !request.has("HOOK-FIRED")) {
      return ModelReply.say("Hello.");
    }
    return switch (request.step()) {
      case 0 -> ModelReply.call("Skill", "skill", "kit:greeter");
      case 1 ->
          ModelReply.call(
              "Read",
              "file_path",
              Pattern.compile("/\\S+/tone\\.md")
                  .matcher(request.text())
                  .results()
                  .findFirst()
                  .orElseThrow()
                  .group());
      case 2 -> ModelReply.call("mcp__plugin_kit_desk__get");
      case 3 ->
          ModelReply.call(
              "Agent", "subagent_type", "kit:reviewer", "description", "Review", "prompt", "Look.");
      default -> ModelReply.say("Ahoy.");
    };
  }

  @Test
  void aPartThatDoesNotStartIsFoundBeforeAnyRequest() {
    suite("- {task: Greet me., checks: [contains: Ahoy]}");
    project.write("kit/desk.js", "process.exit(1)");
    assertThat(project.assay("run", "kit", "--allow-shell").exits(2).err())
        .contains("the MCP server desk of the plugin kit did not start");

    project.write("kit/.mcp.json", "{}");
    project.write("kit/hook.sh", "no-such-program");
    assertThat(project.assay("run", "kit", "--allow-shell").exits(2).err())
        .contains("the SessionStart hook of the plugin kit could not start", "no-such-program");

    project.write(
        "kit/.claude-plugin/plugin.json", "{\"name\": \"kit\", \"dependencies\": [\"other\"]}");
    project.write("kit/hook.sh", "");
    assertThat(project.assay("run", "kit", "--allow-shell").exits(2).err())
        .contains("Claude Code did not load the plugin kit", "other");
    assertThat(model.requests()).isEmpty();
  }

  @Test
  void inAFolderItIsTriedBeforeAnySuiteSpendsAndTheOthersStillRun() {
    suite("- {task: Greet me., checks: [contains: Ahoy]}");
    project.write("kit/desk.js", "process.exit(1)");
    project.skill("first", "", "Say Ahoy.");
    project.write(
        "first/evals/assay.yaml",
        """
        agent: {type: scripted, script: {rules: [{guidance: Ahoy, say: good, otherwise: {say: bad}}]}}
        cases: [{task: Go, checks: [contains: good]}]
        """);
    project.assay("plan", ".", "--save").exits(0);

    Project.Result resumed = project.json("resume", "--allow-shell").exits(2);

    assertThat(resumed.err()).contains("the MCP server desk of the plugin kit did not start");
    assertThat(resumed.at("/suites/0/status")).isEqualTo("passed");
    assertThat(model.requests()).isEmpty();
  }
}
