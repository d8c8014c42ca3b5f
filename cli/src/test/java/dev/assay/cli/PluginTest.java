package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.value.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rules for a whole plugin, with a script in the place of Claude Code. */
class PluginTest extends ProjectTest {
  private static final String HOOKS =
      "{'hooks': {'Stop': [{'hooks': [{'type': 'command', 'command': 'sh"
          + " ${CLAUDE_PLUGIN_ROOT}/tools/stop.sh'}]}]}}";

  /** It answers with the files of its plugin and workspace, and with its tools. */
  private static final String CLAUDE =
      """
      #!/bin/sh
      [ "$1" = --version ] && echo '2.1.358 (Claude Code)' && exit
      for word; do
        case $word in --plugin-dir=*/kit) plugin=${word#*=};; esac
        [ "$last" = --tools ] && tools=$word
        last=$word
      done
      read -r message
      case $message in */cost*) ;; *) echo call >> ROOT/calls;; esac
      echo '{"type":"system","subtype":"hook_response","stdout":"assay-plugin-hook"}'
      echo '{"type":"system","subtype":"init","claude_code_version":"2.1.358","plugins":[{"source":"kit@inline"}]}'
      case $message in *Break*) [ "$plugin" ] && echo '{"type":"system","subtype":"hook_response","hook_event":"Stop","exit_code":127}';; esac
      files=$( (find . -type f | grep -v .git/; [ "$plugin" ] && cd $plugin && find . -type f | sed s/^./plugin:/) | sort | tr '\\n' ' ')
      echo '{"type":"result","is_error":false,"result":"'"$tools $files"'"}'
      """;

  @BeforeEach
  void writePlugin() {
    assertThat(
            project
                .write("../bin/claude", CLAUDE.replace("ROOT", project.root.toString()))
                .toFile()
                .setExecutable(true))
        .isTrue();
    project.env.put("ANTHROPIC_API_KEY", Subject.KEY);
    json("kit/.claude-plugin/plugin.json", "{'name': 'kit'}");
    project.skill("kit/skills/greeter", "", "Say ahoy.");
    suite("");
  }

  private void json(String path, String text) {
    project.write(path, text.replace('\'', '"'));
  }

  private void suite(String more) {
    project.write(
        "kit/evals/assay.yaml",
        "agent: claude\nrepeats: 1\ncases: [{task: Greet me., checks: [contains: 'plugin:']}]\n"
            + more);
  }

  private void useScriptedAgent() {
    project.write("kit/evals/agent.yaml", "rules: [{say: Hi.}]");
    project.write(
        "kit/evals/assay.yaml",
        """
        agent: {type: scripted, script: agent.yaml}
        repeats: 1
        cases: [{task: Greet me., checks: [contains: Hi]}]
        """);
  }

  private void addHook() {
    json("kit/hooks/hooks.json", HOOKS);
    project.write("kit/tools/stop.sh", "true");
  }

  private Project.Result run(String... more) {
    return project.json(
        Stream.concat(Stream.of("run", "kit", "--allow-shell", "--sandbox", "off"), Stream.of(more))
            .toArray(String[]::new));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          hooks/hooks.json           | {'hooks': {'Stop': [{'hooks': []}]}}                     | hooks
          .mcp.json                  | {'mcpServers': {'a': {'url': 'http://127.0.0.1:1'}}}     | MCP servers
          .lsp.json                  | {'go': {'command': 'gopls'}}                             | LSP servers
          monitors/monitors.json     | [{'command': 'ls'}]                                      | monitors
          commands/a.md              | ---~hooks: {}~---~Go.                                    | hooks
          skills/b/SKILL.md          | ---~description: B.~hooks: {Stop: []}~---~Go.            | hooks
          .claude-plugin/plugin.json | {'name': 'kit', 'hooks': {'Stop': [{'hooks': []}]}}      | hooks
          .claude-plugin/plugin.json | {'name': 'kit', 'mcpServers': ['./more.json']}           | MCP servers
          .claude-plugin/plugin.json | {'name': 'kit', 'lspServers': './more.json'}             | LSP servers
          .claude-plugin/plugin.json | {'name': 'kit', 'experimental': {'monitors': [{'a': 1}]}} | monitors
          """)
  void codeNeedsConsentAndASandbox(String file, String content, String part) {
    json("kit/more.json", "{'a': {'command': 'ls'}}");
    json("kit/" + file, content.replace('~', '\n'));

    assertThat(project.assay("run", "kit", "--allow-write").exits(2).err())
        .contains("runs code in its " + part, "need a sandbox", "without your consent");
    assertThat(calls()).isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          .claude-plugin/plugin.json | {}                                      | plugin.json:1:1   | has no "name"
          .claude-plugin/plugin.json | {'name': '../up'}                       | plugin.json:1:10  | cannot be named
          .claude-plugin/plugin.json | {'name': 'kit',~'agents': './no.md'}    | plugin.json:2:11  | nothing at kit/no.md
          .claude-plugin/plugin.json | {'name': 'kit', 'hooks': './../h.json'} | plugin.json:1:26  | no path within
          .claude-plugin/plugin.json | {'name': 'kit', 'skills': 'skills'}     | plugin.json:1:27  | no path within
          hooks/hooks.json           | {'hooks': {'Stop': [{'command': 'x'}]}} | hooks.json:1:21   | not in the form
          hooks/hooks.json           | []                                      | hooks.json:1:1    | must be a JSON object
          .mcp.json                  | {'a': {'args': []}}                     | .mcp.json:1:7     | neither a command
          """)
  void aMistakeIsNamedWithItsPlace(String file, String content, String place, String cause) {
    json("kit/" + file, content.replace('~', '\n'));

    Project.Result lint = project.assay("lint", "kit");

    assertThat(lint.code()).isNotZero();
    assertThat(lint.out() + lint.err()).contains(place, cause);
  }

  @Test
  void theCopyHasNoAnswersAndAFixtureThatIsThePluginHasNoParts() {
    addHook();
    project.write("kit/commands/ship.md", "Ship it.");
    project.write("kit/src/app.txt", "The project's own.");
    project.write("kit/skills/greeter/evals/notes.txt", "The answers.");
    project.write("kit/other.assay.yaml", "cases: []");
    project.write("kit/skills/greeter/evals/assay.yaml", "cases: [../../../tests/greeter.yaml]");
    project.write("kit/tests/greeter.yaml", "[{task: Wave., checks: [contains: hand]}]");
    project.write("kit/skills/assay-settings.yaml", "repeats: 2");
    project.write("kit/.env", "API_KEY=abcdefgh12345678abcdefgh");
    suite("defaults: {fixture: ..}");

    Project.Result run = run().exits(0);

    assertThat(run.file(0, "answer.md"))
        .contains("./src/app.txt")
        .doesNotContain("plugin", "hooks", "stop.sh", "ship", "greeter", "evals");
    assertThat(run.file(1, "answer.md").strip().split(" ", -1))
        .filteredOn(word -> word.startsWith("plugin:"))
        .containsExactly(
            "plugin:/.claude-plugin/plugin.json",
            "plugin:/commands/ship.md",
            "plugin:/hooks/hooks.json",
            "plugin:/skills/greeter/SKILL.md",
            "plugin:/src/app.txt",
            "plugin:/tools/stop.sh");
    assertThat(run.file(1, "answer.md")).startsWith(run.file(0, "answer.md").strip());
  }

  @Test
  void onlyAPluginOfSkillsAloneCanBeNeverLoaded() throws IOException {
    assertThat(project.json("run", "kit").out()).contains("never-loaded");

    addHook();
    assertThat(run().out()).doesNotContain("never-loaded", "never used");

    Files.delete(project.root.resolve("kit/skills/greeter/SKILL.md"));
    Project.Result hookAlone = run().exits(0);
    assertThat(hookAlone.out()).doesNotContain("never-loaded");
    assertThat(hookAlone.each("/score")).containsExactly("0.0", "1.0");
    useScriptedAgent();
    assertThat(project.assay("plan", "kit").exits(2).err())
        .contains("cannot take the hooks of the plugin kit, which has nothing else");
  }

  @Test
  void anotherAgentGetsTheSkillsAndTheResultSaysWhatItLacked() {
    addHook();
    project.write("kit/agents/a.md", "Review.");

    useScriptedAgent();

    Project.Result run = project.json("run", "kit");

    assertThat(run.err()).contains("cannot take the subagents and hooks of the plugin kit");
    assertThat(run.json().at("/comparisons/0/caveats").toString())
        .contains("ran without the plugin's subagents and hooks");
    assertThat(run.each("/skillUsed")).containsExactly("false", "true");
  }

  @Test
  void theSkillsCanStillBeTestedWithoutTheRest() {
    addHook();
    assertThat(project.json("run", "kit", "--conditions", "task-only,skill").file(1, "answer.md"))
        .contains(".claude/skills/greeter/SKILL.md")
        .doesNotContain("plugin:");

    suite("skill: ../skills/greeter");
    assertThat(project.json("run", "kit").each("/condition")).containsExactly("task-only", "skill");

    suite("skill: ../skills/greeter\nplugin: ..");
    assertThat(project.assay("run", "kit").exits(2).err()).contains("both `plugin` and `skill`");
  }

  @Test
  void aConditionMayNameAPluginThatHasNoManifest() {
    project.write("other/kit/commands/ship.md", "Ship it.");
    suite("conditions: [plugin, {name: bare, plugin: ../../other/kit}]");

    assertThat(project.json("run", "kit").file(1, "answer.md"))
        .contains("plugin:/commands/ship.md")
        .doesNotContain("greeter");
  }

  @Test
  void anEditedHookIsAnotherInputAndAChangeAgainstARef() throws IOException {
    addHook();
    Files.createDirectory(project.root.resolve("kit/bin"));
    project.git("init", "-q");
    project.git("add", "kit");
    project.git("commit", "-qm", "Add the plugin");
    run().exits(0);
    run().exits(0);
    assertThat(run("--against", "HEAD").exits(0).attempts()).isEmpty();
    assertThat(calls()).isEqualTo(2);

    project.write("kit/tools/stop.sh", "false");
    Project.Result edit = run("--against", "HEAD").exits(0);

    assertThat(edit.each("/condition")).containsExactly("plugin@HEAD", "plugin");
    assertThat(edit.at("/comparisons/0/differences/0/detail"))
        .matches("plugin kit \\w+ → plugin kit \\w+");
    // One is of the edit, and one checks the attempt that is reused.
    assertThat(calls()).isEqualTo(4);
  }

  @Test
  void aPluginOutsideItsSuitesFolderCountsAsChanged() throws IOException {
    project.write(
        "checks/kit.assay.yaml",
        """
        plugin: ../kit
        agent: {type: scripted, script: {rules: [{say: good}]}}
        cases: [{task: Go, checks: [contains: good]}]
        """);
    project.git("init", "-q");
    project.git("add", ".");
    project.git("commit", "-qm", "Add the plugin");
    String[] plan = {"plan", "checks", "--all", "--against", "HEAD"};
    assertThat(project.assay(plan).exits(0).out()).doesNotContain("plugin@HEAD");

    project.skill("kit/skills/greeter", "", "Say something else.");

    assertThat(project.json(plan).exits(0).out()).contains("plugin@HEAD");
  }

  @Test
  void aSavedPlanAndARunOfAFolderAskForTheSameConsent() {
    addHook();
    project.assay("plan", "kit", "--save", "--sandbox", "off").exits(0);

    assertThat(project.assay("resume").exits(2).err()).contains("hooks or servers run code");
    assertThat(project.assay("resume", "--allow-shell", "--sandbox", "auto").exits(2).err())
        .contains("need a sandbox");
    assertThat(project.assay("run", ".", "--sandbox", "off").exits(2).err())
        .contains("hooks or servers run code");
    assertThat(calls()).isZero();
    assertThat(project.assay("plan", ".", "--sandbox", "off").exits(0).out())
        .contains("kit", "greeter");
  }

  @Test
  void aServersVariablesAreCheckedFirstUnlessAMockStandsInForIt() {
    json(
        "kit/.mcp.json",
        "{'desk': {'command': 'ls', 'args': ['${NEEDED}', '${SPARE:-x}', '${user_config.zone}']}}");

    assertThat(project.assay("plan", "kit", "--sandbox", "off").exits(2).err())
        .contains("desk reads ${NEEDED}", "${CLAUDE_PLUGIN_OPTION_ZONE}")
        .doesNotContain("SPARE");

    project.write("kit/evals/mocks/desk/get.md", "Open.");
    suite("defaults: {tools: [{name: get, replies: [{reply: Open.}]}]}");
    project.assay("plan", "kit", "--sandbox", "off").exits(0);
  }

  @Test
  void aHookThatCannotStartIsAnErrorAndNoZero() {
    addHook();
    project.write(
        "kit/evals/assay.yaml", "agent: claude\ncases: [{task: Break., checks: [contains: x]}]");

    Project.Result run = run("--repeats", "1", "--parallel", "1").exits(2);

    assertThat(run.out()).contains("the Stop hook of the plugin kit could not start");
    assertThat(run.attempts())
        .filteredOn(attempt -> attempt.path("condition").asText().equals("plugin"))
        .singleElement()
        .matches(attempt -> attempt.path("score").isNull());
  }

  @Test
  void withNoCasesOfItsOwnItTakesThoseOfItsSkillsAndGivesThemNoShell() throws IOException {
    addHook();
    Files.delete(project.root.resolve("kit/evals/assay.yaml"));
    project.skill("kit/skills/waver", "", "Wave.");
    for (String skill : List.of("greeter", "waver")) {
      json(
          "kit/skills/" + skill + "/evals/evals.json",
          "{'evals': [{'id': 1, 'prompt': 'Be a " + skill + ".', 'expectations': ['Is kind.']}]}");
    }

    Project.Result run = run("--agent", "claude", "--repeats", "1", "--no-judge");

    assertThat(run.err()).contains("`assay run kit --all` gives a row for each skill");
    assertThat(run.each("/case")).containsOnly("greeter-1", "waver-1");
    assertThat(run.file(1, "answer.md"))
        .contains("Write", "plugin:/hooks")
        .doesNotContain("Bash", "evals");
    assertThat(project.assay("replay").err()).doesNotContain("no longer in the suite", "error");
    assertThat(
            Json.parseOrMissing(project.json("list", "kit/skills/waver").out())
                .path("suite")
                .asText())
        .isEqualTo("waver");
  }

  @Test
  void aMisspeltCommandAndAnEditOfAWholePluginAreRefused() {
    project.write("kit/commands/ship.md", "Ship it.");
    assertThat(project.assay("ablate", "kit").exits(2).err())
        .contains("tests the whole plugin kit");

    project.write("kit/evals/assay.yaml", "cases: [{task: '/kit:shp', checks: [contains: x]}]");
    assertThat(project.assay("run", "kit").exits(2).err())
        .contains("has no command or skill \"shp\"", "Did you mean \"ship\"?");
  }
}
