package dev.assay.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.testing.ModelReply;
import dev.assay.testing.ModelServer;
import dev.assay.testing.Outside;
import dev.assay.testing.Slow;
import dev.assay.value.Json;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Checks on the trace, the simulator, and effort. */
class TraceTest extends ProjectTest {
  private static final String BRIDGE =
      "agent: {type: command, command: [cat, '{{suite}}/events'], output: events}\n";

  /** Takes calls as action:target, with ! for one that was refused. */
  private void events(String calls) {
    project.write(
        "events",
        Arrays.stream(calls.split(";", -1))
                .map(call -> call.strip().split(":", 2))
                .map(
                    call ->
                        Json.object()
                                .put("type", "tool")
                                .put("name", call[0].replace("!", "") + "_tool")
                                .put("action", call[0].replace("!", ""))
                                .put("target", call[1])
                                .put("status", call[0].contains("!") ? "refused" : "ok")
                            + "\n")
                .collect(joining())
            + "{\"type\":\"message\",\"text\":\"hi\"}\n{\"type\":\"end\"}");
  }

  @Test
  void theActionsTargetsAndRefusalsOfABridgeReachTheChecks() {
    events("read:a; skill:s; shell:npm test; !write:b");
    project.write(
        "assay.yaml",
        BRIDGE
            + """
            cases:
              - task: Go
                checks:
                  - tool-used: {name: read, arguments: {target: a}}
                  - {skill-used: s, before-first-write: true, weight: 1}
                  - command-run: npm test
                  - tool-used: write
                  - not-tool-used: write_tool
                  - effort: {max-failed-calls: 0}
            """);
    assertThat(
            project
                .json("run", ".")
                .exits(1)
                .json()
                .at("/attempts/0/checks")
                .findValuesAsText("status"))
        .startsWith("passed", "passed", "passed", "failed", "failed", "failed");
  }

  @Test
  void aLimitOnWhatWasNotMeasuredIsUnrun() {
    events("read:a");
    project.write(
        "assay.yaml",
        BRIDGE + "cases: [{task: Go, checks: [effort: {max-tokens: 5}, contains: hi]}]");
    assertThat(project.json("run", ".").each("/checks/0/status")).containsExactly("unrun");
  }

  @ParameterizedTest
  @CsvSource({"bad help,1,0", "bad down good bad help good,2,1"})
  void aStandInTellsRejectionsFromFailuresAndLookUps(String calls, int attempted, int verified) {
    events("shell:x");
    project.write(
        "assay.yaml",
        """
        agent: {type: command, command: [sh, -c, 'for a in %s; do ticket $a >&2; done; cat {{suite}}/events'], output: events}
        cases:
          - task: Go
            checks: [contains: hi]
            programs: [{name: ticket, look-up: help, replies: [{when: bad, exit: 4}, {when: down, exit: 1}, {stdout: ok}]}]
        """
            .formatted(calls));
    Project.Result run = project.json("run", ".").exits(0);
    assertThat(
            Stream.of("recoveriesAttempted", "recoveriesVerified")
                .map(key -> run.json().at("/attempts/0/effort/" + key).asInt()))
        .containsExactly(attempted, verified);
  }

  @Test
  void repliesChangeAfterAWriteFaultsWearOffAndTheDefinitionIsAnInput() {
    String suite =
        "cases: [{task: Go, checks: [equals: busy open done closed], programs: [{name: t, replies:"
            + " [{times: 1, stdout: busy, exit: 1}, {when: close, stdout: done}, {after: t close,"
            + " stdout: closed}, {stdout: open}]}]}]";
    project.suite("echo $(t show) $(t show) $(t close) $(t show)", suite);
    JsonNode input = project.json("run", ".").exits(0).record(0).at("/provenance/input");
    project.suite("echo $(t show)", suite.replace("stdout: busy", "stdout: idle"));
    assertThat(project.json("run", ".").exits(1).record(0).at("/provenance/input"))
        .isNotEqualTo(input);
  }

  @Test
  void aStreamThatClaimsACallTheSimulatorNeverSawIsAnError() {
    events("other:x");
    project.write(
        "assay.yaml",
        BRIDGE
            + "cases: [{task: Go, tools: [{name: other_tool, replies: [reply: ok]}], checks:"
            + " [tool-used: other_tool]}]");
    assertThat(project.assay("run", ".").exits(2).err())
        .contains("the simulator logged 0 calls of other_tool, but the agent's output shows 1");
  }

  @Slow
  @Test
  void theUsersOwnMcpServerIsServedAndLogged() {
    project.install(Outside.program("node"));
    project.write(
        "server.mjs",
        """
        import { createInterface } from "node:readline";
        for await (const line of createInterface({ input: process.stdin })) {
          const { id, params } = JSON.parse(line);
          const tools = [{ name: "shout", inputSchema: { type: "object", properties: { text: { type: "string" } } } }];
          const content = [{ type: "text", text: params?.arguments?.text.toUpperCase() }];
          if (id) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: { tools, content } }));
        }
        """);
    try (var model = new ModelServer()) {
      model.script(
          request ->
              request.has("AHOY")
                  ? ModelReply.say("Done")
                  : ModelReply.call("shout", "text", "ahoy"));
      String suite =
          Subject.OPENAI.setUp(project, model)
              + "cases: [{task: Go, tools: {server: [node, '{{suite}}/server.mjs']}, checks:"
              + " [tool-used: shout]}]";
      project.write("assay.yaml", suite);
      assertThat(project.json("run", ".").exits(0).file(0, "simulator.json")).contains("AHOY");
      String working = Project.read(project.root.resolve("server.mjs"));
      project.write("server.mjs", "throw 'no database'");
      assertThat(project.assay("run", ".").exits(2).err()).contains("MCP server does not work");
      assertThat(model.requests()).hasSize(2);
      project.write(
          "server.mjs",
          working.replace("const tools", "if (params?.arguments) process.exit(1); const tools"));
      model.script(
          request ->
              request.step() > 0
                  ? ModelReply.say("Done")
                  : ModelReply.call("shout", "text", "ahoy"));
      assertThat(project.assay("run", ".").exits(2).err()).contains("MCP server failed");
    }
  }
}
