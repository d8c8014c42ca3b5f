package dev.assay.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.agents.Agents;
import dev.assay.runner.Host;
import dev.assay.runner.Traits;
import dev.assay.secret.KnownSecrets;
import dev.assay.suite.Agent;
import dev.assay.suite.AgentAndModel;
import dev.assay.suite.AgentType;
import dev.assay.suite.Script;
import dev.assay.testing.ModelServer;
import dev.assay.testing.Outside;
import dev.assay.testing.Slow;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What Assay says of the user's agents before anything is spent. */
class SetUpTest extends ProjectTest {
  @Slow
  @Test
  void doctorNamesVersionsLoginsAndLeaks() {
    Stream.of("claude", "codex").map(Outside::agent).forEach(project::install);
    project.install(Outside.program("node"));
    project.env.putAll(
        Map.of("OPENAI_API_KEY", Subject.KEY, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"));
    project.write("../home/.codex/config.toml", "cli_auth_credentials_store = 'keyring'");
    project.write("../home/.codex/AGENTS.md", "Mine.");
    project.skill("../home/.codex/skills/greeter", "", "");
    assertThat(project.assay("doctor").exits(0).out())
        .containsPattern("claude +no +2.1.358 \\(as tested\\) +not logged in")
        .containsPattern("codex +yes +0.177.3 \\(as tested\\) +system keyring")
        .containsPattern("gemini +no +not installed")
        .contains(
            "npm install -g @google/gemini-cli",
            "could leak " + project.home.resolve(".codex/AGENTS.md"),
            "OPENAI_API_KEY is set",
            "Sandbox: none")
        .doesNotContain(Subject.KEY);
    project.skill("greeter", "", "");
    project.write(
        "assay.yaml",
        """
        agent: codex
        skill: greeter
        cases: [{task: Go, access: write, checks: [contains: x]}]\
        """);
    assertThat(project.assay("run", ".").exits(2).err())
        .contains(
            "another copy of greeter",
            "AGENTS.md in every condition",
            "agent to write access; it has shell access");
  }

  @Test
  void withNoCliTheApisAreOffered() {
    project.skill("greeter", "", "Say Ahoy.");
    assertThat(project.assay("init", "greeter").exits(2).err())
        .contains("With an API key you need none", "npm install -g @anthropic-ai/claude-code");
  }

  @Test
  void whatAnAgentCannotHonourIsNamed() {
    project.suite(
        "echo hi",
        """
        defaults: {checks: [contains: hi]}
        cases: [{id: a, task: A, turns: [B]}, {id: b, task: B, max-turns: 2}, {id: c, task: C, allow-tools: ['Bash(git *)']}]\
        """);
    assertThat(project.assay("run", ".", "a", "c").exits(2).err())
        .contains("error: the command agent cannot honour `turns`", "needs shell access");
    assertThat(project.assay("run", ".", "b").exits(0).err())
        .contains("warning: the command agent cannot honour `max-turns`");
  }

  @Slow
  @Test
  void moreToolsAreRecordedAsRequestedAndConfirmed() {
    try (var model = new ModelServer()) {
      project.write(
          "assay.yaml",
          Subject.CLAUDE.setUp(project, model)
              + "cases: [{task: Go, access: none, allow-tools: [web_fetch], checks: [contains:"
              + " Done]}]");
      JsonNode attempt = project.json("run", ".").exits(0).record(0);
      assertThat(
              Stream.of("/provenance/confinement/tools", "/call/identity/offered/tools")
                  .map(attempt::at))
          .allSatisfy(
              tools ->
                  assertThat(tools.valueStream().map(JsonNode::asText))
                      .containsExactlyInAnyOrder("Skill", "Read", "WebFetch", "AskUserQuestion"));
    }
  }

  @Test
  void aQuestionIsAnsweredAtMostTwice() {
    project.write(
        "assay.yaml",
        """
        agent: {type: scripted, script: {rules: [say: 'Which one?']}}
        cases: [{task: Go, checks: [contains: x]}]\
        """);
    Path attempt =
        Path.of(project.json("run", ".", "--on-question", "Any.").exits(1).at("/attempts/0/path"));
    assertThat(attempt.resolve("turn-3/input.txt")).hasContent("Any.");
    assertThat(attempt.resolve("turn-4")).doesNotExist();
  }

  @Test
  void aBaselineThatUsesTheSkillVoidsTheComparison() {
    project.skill("greeter", "", "");
    project.write(
        "events",
        """
        {"type":"tool","name":"load","action":"skill","target":"greeter"}
        {"type":"message","text":"hi"}
        {"type":"end"}\
        """);
    project.write(
        "assay.yaml",
        """
        agent: {type: command, command: [cat, '{{suite}}/events'], output: events}
        skill: greeter
        cases: [{task: Go, checks: [contains: hi]}]\
        """);
    assertThat(project.json("run", ".").exits(2).at("/comparisons/0/withheld"))
        .contains("the baseline used the skill in 3 attempts");
  }

  @Test
  void theDocsTableIsWhatTheRunnersDeclare() throws IOException {
    String docs = Files.readString(Outside.HOME.resolve("docs/agents.md"));
    var agents = new LinkedHashMap<String, Agent>();
    AgentType.allNames()
        .forEach(name -> Agent.named(name).ifPresent(agent -> agents.put("`" + name + "`", agent)));
    agents.put(
        "`http`",
        new Agent.Http(
            new Agent.Request("POST", "", null), Map.of(), null, Map.of(), null, null, List.of()));
    Stream.of(Agent.Output.values())
        .forEach(
            output ->
                agents.put(
                    "`command`, " + Words.of(output),
                    new Agent.Command(
                        List.of(), output, Map.of(), List.of(), false, null, false, false)));
    agents.put("`scripted`", new Agent.Scripted(new Script(null, List.of())));
    try (Host host = Host.of(Map.of(), new KnownSecrets(Map.of()), project.root)) {
      agents.forEach(
          (name, agent) -> {
            Traits traits = Agents.runner(new AgentAndModel(agent, "a/model"), host).traits();
            assertThat(docs)
                .contains(
                    EnumSet.range(Traits.Ability.CONVERSES, Traits.Ability.SHOWS_MODEL).stream()
                        .map(ability -> traits.can(ability) ? "yes" : "no")
                        .collect(joining(" | ", "| " + name + " | ", " |")));
          });
    }
  }
}
