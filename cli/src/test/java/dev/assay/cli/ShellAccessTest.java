package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.testing.ModelReply;
import dev.assay.testing.ModelServer;
import dev.assay.testing.Slow;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A case that declares no access gets what the user allows, and no verdict rests on a missing
 * shell.
 */
class ShellAccessTest extends ProjectTest {
  private final ModelServer model = new ModelServer();

  @BeforeEach
  void setUp() {
    project.skill("sk", "", "Work it out.");
    project.write(
        "sk/evals/evals.json",
        "{\"evals\": [{\"id\": 1, \"prompt\": \"Add it up.\", \"assertions\": [\"contains"
            + " '42'\"]}]}");
    project.write(
        "sk/evals/assay.yaml", Subject.OPENAI.setUp(project, model) + "cases: [evals.json]");
    model.agent(_ -> ModelReply.say("It is 42."));
  }

  @AfterEach
  void stop() {
    model.close();
  }

  private void shipScript() {
    project.skill("sk", "", "Run `scripts/sum.sh`.");
    project.write("sk/scripts/sum.sh", "echo 42");
  }

  private List<Boolean> shellOffered() {
    return model.requests().stream().map(request -> request.has("run_command")).distinct().toList();
  }

  @Test
  void allowingAShellGivesItInEveryConditionUnlessTheAccessIsStated() {
    project.assay("run", "sk", "--allow-shell", "--sandbox", "off", "--access", "write").exits(0);
    assertThat(shellOffered()).containsExactly(false);
    int before = model.requests().size();
    Project.Result run = project.json("run", "sk", "--allow-shell", "--sandbox", "off").exits(0);
    assertThat(model.requests().stream().skip(before))
        .hasSize(6)
        .allMatch(request -> request.has("run_command"));
    assertThat(run.at("/unconfined/0")).isEqualTo("the agent");
  }

  @Test
  void aShellIsNeverGivenUnconfinedByDefault() {
    assertThat(project.assay("run", "sk", "--allow-shell").exits(2).err())
        .contains("shell access needs a sandbox");
    assertThat(model.requests()).isEmpty();
  }

  @Test
  void firmEvidenceStopsTheRunBeforeSpendingUnlessTheAccessIsStated() {
    shipScript();
    assertThat(project.assay("run", "sk", "--allow-write").exits(2).err())
        .contains("has the agent run scripts/sum.sh", "--allow-shell", "--access write");
    assertThat(project.assay("plan", "sk").exits(0).err())
        .contains("warning: the skill needs a shell");
    project.assay("plan", "sk", "--save").exits(2);
    assertThat(model.requests()).isEmpty();
    project.assay("run", "sk", "--allow-write", "--access", "write").exits(0);
  }

  @Test
  void aMereSignOnlyWarns() {
    project.skill("sk", "", "Start with `git status`.");
    assertThat(project.assay("run", "sk", "--allow-write").exits(0).err())
        .contains("seems to need a shell");
  }

  @ParameterizedTest
  @CsvSource({"y, true", "n, false"})
  void atATerminalTheUserIsAsked(String typed, boolean shell) {
    shipScript();
    Project.Result run =
        project.typing(typed + "\n", "run", "sk", "--allow-write", "--sandbox", "off").exits(0);
    assertThat(run.err()).containsOnlyOnce("[y/N]").contains("Let the agent run commands");
    assertThat(shellOffered()).containsExactly(shell);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void attemptsThatAreHeldUpStopTheRunAfterOneRound(boolean tries) {
    model.agent(
        request ->
            !request.has("- sk:")
                ? ModelReply.say("It is 42.")
                : !tries
                    ? ModelReply.say("I have no way to run the script here.")
                    : request.step() == 0
                        ? ModelReply.call("run_command", "command", "sum")
                        : ModelReply.say("Sorry."));
    Project.Result run = project.json("run", "sk", "--allow-write").exits(2);
    assertThat(run.each("/blocked")).containsExactly("null", "lacked-tools");
    assertThat(run.at("/comparisons/0/withheld")).contains("for want of a shell");
    assertThat(run.err()).contains("the other 4 were not run", "--allow-shell");
    assertThat(project.json("resume", "last").exits(2).attempts()).hasSize(2);

    Project.Result stated =
        project
            .json(
                "run",
                "sk",
                "--allow-write",
                "--access",
                "write",
                "--repeats",
                "6",
                "--fresh",
                "to measure it")
            .exits(1);
    assertThat(stated.at("/comparisons/0/theseCases/verdict")).isEqualTo("hurts");
  }

  @Test
  void aRefusalThatTheAgentGetsPastHoldsNothingUp() {
    model.agent(
        request ->
            request.step() == 0
                ? ModelReply.call("run_command", "command", "ls")
                : ModelReply.say("It is 42."));
    assertThat(project.json("run", "sk", "--allow-write").exits(0).attempts()).hasSize(6);
  }

  @Test
  void theUsersOwnAgentKeepsWriteAccessSinceItCannotBeSandboxed() {
    project.suite("echo 42", "skill: sk\ncases: [sk/evals/evals.json]");
    Project.Result run = project.json("run", ".", "--allow-shell").exits(0);
    assertThat(run.record(0).at("/provenance/confinement/requested").asText()).isEqualTo("write");
  }

  @Slow
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anApisCommandReachesTheNetworkOnlyIfTheCaseAsks(boolean network) {
    project.sandbox();
    String connect =
        "(: </dev/tcp/127.0.0.1/"
            + model.url().replaceFirst(".*:", "")
            + ") 2>/dev/null && echo REACHED$?";
    model.agent(
        request -> request.step() == 0 ? Subject.OPENAI.shell(connect) : ModelReply.say("42"));
    project.write(
        "assay.yaml",
        Subject.OPENAI.setUp(project, model)
            + "cases: [{task: Go., access: shell, network: "
            + network
            + ", checks: [contains: 42]}]");
    project.assay("run", ".", "--allow-shell").exits(0);
    assertThat(model.requests().getLast().has("REACHED0")).isEqualTo(network);
  }

  @Slow
  @Test
  void anApisCommandThatNeverEndsReachesTheTimeLimit() {
    model.agent(_ -> Subject.OPENAI.shell("sleep 600"));
    Project.Result run =
        project
            .json(
                "run",
                "sk",
                "--allow-shell",
                "--sandbox",
                "off",
                "--conditions",
                "skill",
                "--timeout",
                "2s")
            .exits(1);
    assertThat(run.each("/detail")).containsExactly("reached its time limit");
  }
}
