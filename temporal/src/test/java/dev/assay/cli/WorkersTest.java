package dev.assay.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.testing.Slow;
import dev.assay.value.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs through a real Temporal server, with each worker in a process of its own. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@Slow
class WorkersTest extends ProjectTest {
  private static final String KEY = "dummy-key-of-the-workers";
  private static TemporalServer server;

  private final String queue = UUID.randomUUID().toString();
  private final List<Started> started = new ArrayList<>();
  private String address = server.address();

  private record Started(Process process, Path log) {
    String output() {
      return Project.read(log);
    }
  }

  @BeforeAll
  static void startServer() throws IOException {
    server = TemporalServer.start();
  }

  @AfterAll
  static void stopServer() throws IOException {
    if (server != null) {
      server.close();
    }
  }

  @AfterEach
  void endProcesses() {
    started.forEach(one -> one.process.destroyForcibly().onExit().join());
  }

  private String[] remote(String words) {
    return (words + " --temporal " + address + " --task-queue " + queue).split(" ", -1);
  }

  /** Only these processes have the key. */
  private Started start(String words) throws IOException {
    Path log = project.home.resolve("log-" + started.size());
    var builder =
        new ProcessBuilder(Project.java(List.of()))
            .directory(project.root.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder.command().addAll(List.of(remote(words)));
    builder.environment().clear();
    builder.environment().putAll(project.env);
    builder.environment().put("AGENT_KEY", KEY);
    started.add(new Started(builder.start(), log));
    return started.getLast();
  }

  private void suite(String script, int cases, String rest) {
    project.write("agent.sh", "echo call >> $1/calls; " + script);
    project.write(
        "assay.yaml",
        "agent: {type: command, command: [sh, '{{suite}}/agent.sh', '{{suite}}'], env: {GIVEN:"
            + " '${AGENT_KEY}'}}\n"
            + rest
            + "\ncases: "
            + IntStream.range(0, cases).mapToObj(i -> "task: TASK-TEXT " + i).toList());
  }

  private List<String> tries(Project.Result result) {
    return result.attempts().stream()
        .flatMap(attempt -> attempt.path("tries").valueStream())
        .map(one -> one.path("outcome").asText() + " " + one.path("fault").asText(""))
        .toList();
  }

  @Test
  void theSuitesOfAFolderShareOneBudget() throws Exception {
    for (String name : List.of("a", "b")) {
      project.write(
          "suites/" + name + "/assay.yaml",
          """
          agent: {type: command, command: [sh, -c, 'echo call >> %s/calls; echo hello']}
          defaults: {checks: [contains: hello]}
          cases: [task: One, task: Two, task: Three]
          """
              .formatted(project.root));
    }
    start("worker");

    assertThat(project.assay(remote("run suites --max-attempts 4")).exits(2).err())
        .contains("--max-attempts is 4");
    assertThat(calls()).isEqualTo(4);

    Project.Result result = project.json(remote("resume suites --no-limit")).exits(0);
    assertThat(result.json().path("suites")).hasSize(2);
    assertThat(calls()).isEqualTo(6);
  }

  @Test
  void noSuiteIsSubmittedWhileTheWorkersMayStillSpendOnAnother() throws Exception {
    for (String name : List.of("a", "b")) {
      project.write(
          "suites/" + name + "/assay.yaml",
          "agent: {type: command, command: [echo, hi]}\n"
              + "cases: [{task: Go, checks: [contains: hi]}]");
    }
    project.assay("plan", "suites", "--save").exits(0);
    Started submitter = start("resume suites");
    Project.await(() -> submitter.output().contains("Submitted run"));
    submitter.process.destroyForcibly().waitFor();

    assertThat(project.assay(remote("resume suites --parallel 2")).exits(2).err())
        .contains("the workers already have run")
        .doesNotContain("Submitted run");
  }

  @Test
  void theLeaderComparesThePairs() throws Exception {
    project.write("prompt.md", "Say Ahoy.");
    project.write(
        "judge.sh",
        "cat > /dev/null; echo >> $1/asks; echo '{\"reason\": \"Alike.\", \"winner\": \"tie\"}'");
    suite(
        "cat",
        2,
        """
        prompt: prompt.md
        repeats: 1
        prefer: Which is warmer?
        judge: {agent: {type: command, command: [sh, '{{suite}}/judge.sh', '{{suite}}']}}
        """);
    start("worker");
    assertThat(project.json(remote("run .")).exits(0).at("/comparisons/0/preference/ties"))
        .isEqualTo("2");
    assertThat(lines("asks")).isEqualTo(4);
  }

  @Test
  void everySlotCountsOnceThoughTheLeaderAndTheSubmitterAreKilled() throws Exception {
    suite(
        "while [ -e $1/hold ]; do echo >> $1/held-$PPID; sleep 0.1; done; sleep 0.2; echo hello",
        90,
        "defaults: {checks: [contains: hello]}");
    List<Started> workers =
        List.of(
            start("worker --parallel 2"),
            start("worker --parallel 2"),
            start("worker --parallel 2"));
    Started submitter = start("run .");
    Project.await(() -> calls() > 10);
    project.write("hold", "");
    Started leader =
        workers.stream()
            .filter(worker -> worker.output().contains("leading run"))
            .findFirst()
            .orElseThrow();
    Project.await(() -> lines("held-" + leader.process.pid()) > 2);
    Map<Path, String> sealed = Project.contents(project.root.resolve(".assay/runs"));
    sealed.keySet().removeIf(file -> !file.toString().contains("/attempts/"));
    assertThat(project.assay("resume", "last").exits(2).err()).contains("another Assay process");

    leader.process.destroyForcibly().waitFor();
    submitter.process.destroyForcibly().waitFor();
    Files.delete(project.root.resolve("hold"));
    assertThat(project.assay(remote("resume last --max-attempts 5")).exits(2).err())
        .contains("with the limits that it was given");
    Project.Result result = project.json(remote("resume last")).exits(0);

    assertThat(result.err()).contains("already have run");
    assertThat(result.each("/outcome")).hasSize(90).containsOnly("completed");
    assertThat(tries(result)).isNotEmpty().containsOnly("errored interrupted");
    assertThat(calls()).isBetween(91L, 90L + tries(result).size());
    assertThat(Project.contents(project.root.resolve(".assay/runs"))).containsAllEntriesOf(sealed);
  }

  @Test
  void workersConfirmASuspectedRegressionWithinTheBudget() throws Exception {
    project.write("old.md", "Be good.");
    project.write("new.md", "Be brief.");
    suite(
        "case $(cat) in *brief*TEXT?1*) echo A;; *) echo A B;; esac",
        2,
        """
        conditions: [{name: old, prompt: old.md}, {name: new, prompt: new.md}]
        gate: {margin: 0.5}
        defaults: {checks: [contains: A, contains: B]}\
        """);
    start("worker");
    project.json(remote("run . --max-attempts 15")).exits(2);
    assertThat(calls()).isEqualTo(15);
    Project.Result result = project.json(remote("resume last --no-limit")).exits(1);
    assertThat(result.at("/comparisons/0/regressions/0/confirmed")).isEqualTo("true");
    assertThat(calls()).isEqualTo(22);
  }

  @Test
  void workersRetryProbeAndJudgeWithinOneBudgetAndNoTextPassesTheServer() throws Exception {
    project.write(
        "judge.sh", "echo '{\"items\":[{\"id\":\"a\",\"met\":true,\"quote\":\"ANSWER-TEXT\"}]}'");
    suite(
        "if mkdir $1/crashed 2>&-; then exit 3; fi; echo ANSWER-TEXT $GIVEN",
        8,
        """
        judge: {agent: {type: command, command: [sh, '{{suite}}/judge.sh']}}
        defaults: {probes: [{id: p, run: 'grep -q ANSWER-TEXT $ASSAY_EVIDENCE'}], rubric: [{id: a, text: Answers.}]}\
        """);
    start("worker");
    start("worker");

    assertThat(project.json(remote("run . --max-attempts 5 --parallel 3")).exits(2).err())
        .contains("stopped by the budget");
    assertThat(calls()).isEqualTo(5);
    assertThat(project.json(remote("resume last")).exits(2).err()).contains("--max-attempts is 5");
    assertThat(calls()).isEqualTo(5);

    Project.Result result = project.json(remote("resume last --no-limit")).exits(0);
    assertThat(calls()).isEqualTo(9);
    assertThat(tries(result)).containsExactly("errored crash");
    assertThat(result.each("/rubric/0/status")).hasSize(8).containsOnly("passed");
    assertThat(result.attempts())
        .allMatch(
            attempt ->
                attempt
                    .path("checks")
                    .valueStream()
                    .anyMatch(
                        check ->
                            check.path("id").asText().equals("p")
                                && check.path("status").asText().equals("passed")));
    assertThat(result.at("/spend/judging/calls")).isEqualTo("8");
    assertThat(result.file(0, "answer.md")).contains("[masked AGENT_KEY]");

    for (String workflow : List.of("", "/0.1")) {
      JsonNode history =
          Json.parseOrMissing(
              server.ask(
                  "workflow", "show", "--workflow-id", "assay/" + result.at("/run") + workflow));
      assertThat(history.path("events")).hasSizeBetween(1, 20);
      assertThat(
              history.findValuesAsText("data").stream()
                  .map(data -> new String(Base64.getDecoder().decode(data), UTF_8))
                  .collect(joining()))
          .contains(result.at("/run"))
          .doesNotContain("TASK-TEXT", "ANSWER-TEXT", KEY, project.root.toString());
    }
  }

  @Test
  void stoppingAWorkerMovesItsWorkAndStoppingTheSubmitterEndsIt() throws Exception {
    suite(
        "echo $$ >> $1/pids; while [ -e $1/hold ]; do sleep 0.1; done; echo hello",
        6,
        "defaults: {checks: [contains: hello]}");
    project.write("hold", "");
    Started first = start("worker --parallel 2");
    Started submitter = start("run . --parallel 2");
    Project.await(() -> lines("pids") == 2);
    first.process.destroy();
    assertThat(first.process.waitFor()).isEqualTo(130);
    start("worker --parallel 2");
    Project.await(() -> lines("pids") == 4);

    submitter.process.destroy();
    assertThat(submitter.process.waitFor()).as(submitter.output()).isEqualTo(130);
    assertThat(Project.read(project.root.resolve("pids")).lines())
        .hasSize(4)
        .allMatch(Project::isGone);
    assertThat(submitter.output())
        .containsPattern("the workers can go on from here\\s+`assay resume \\S+ --temporal ");

    Files.delete(project.root.resolve("hold"));
    Project.Result result = project.json(remote("resume last")).exits(0);
    assertThat(result.each("/outcome")).hasSize(6).containsOnly("completed");
    assertThat(tries(result)).hasSize(4).containsOnly("cancelled ");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          worker                             | {access: write}           | Start it with --allow-write
          worker --allow-write --store other | {access: write}           | must be the same shared folder
          worker                             | {env: {OTHER: '${LACKING}'}} | ${LACKING}, which is not set
          """)
  void aWorkerThatIsNotReadyStopsTheRunBeforeItSpends(String worker, String settings, String said)
      throws Exception {
    suite(
        "echo hello",
        2,
        "defaults: " + settings.replaceFirst("}$", ", checks: [contains: hello]}"));
    Started named = start(worker);

    assertThat(project.assay(remote("run . --allow-write")).exits(2).err())
        .contains(said, "worker " + named.process.pid() + "@");
    assertThat(calls()).isZero();
  }

  @Test
  void aRunThatNoWorkerHasTakenStopsAndResumes() throws Exception {
    suite("echo hello", 2, "defaults: {checks: [contains: hello]}");
    Started submitter = start("run .");
    Project.await(() -> submitter.output().contains("Submitted run"));

    submitter.process.destroy();

    assertThat(submitter.process.waitFor()).isEqualTo(130);
    assertThat(submitter.output())
        .containsPattern("the workers can go on from here\\s+`assay resume \\S+ --temporal ");
    start("worker");
    assertThat(project.json(remote("resume last")).exits(0).each("/outcome"))
        .containsExactly("completed", "completed");
    assertThat(calls()).isEqualTo(2);
  }

  @Test
  void aLostServerIsNamedWhileTheSubmitterWaits() throws Exception {
    suite("echo hello", 1, "defaults: {checks: [contains: hello]}");
    Started submitter;
    try (var doomed = TemporalServer.start()) {
      address = doomed.address();
      submitter = start("run .");
      Project.await(() -> submitter.output().contains("Submitted run"));
    }

    Project.await(() -> submitter.output().contains("does not answer"));
    submitter.process.destroy();

    assertThat(submitter.process.waitFor()).isEqualTo(130);
    assertThat(submitter.output()).contains("Connection refused", "follows or finishes the run");
  }

  @Test
  void aServerThatCannotBeUsedIsNamedBeforeARunIsSaved() {
    suite("echo hello", 2, "defaults: {checks: [contains: hello]}");
    assertThat(project.assay("run", ".", "--temporal", "localhost").exits(2).err())
        .contains("HOST:PORT");
    assertThat(project.assay(remote("run . --shard 1/2")).exits(2).err())
        .contains("one or the other");
    project.env.put("TEMPORAL_NAMESPACE", "absent");
    assertThat(project.assay(remote("run .")).exits(2).err())
        .contains("absent", "Set TEMPORAL_NAMESPACE");
    assertThat(project.root.resolve(".assay")).doesNotExist();
  }
}
