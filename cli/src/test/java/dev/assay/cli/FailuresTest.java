package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.assay.testing.Slow;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Agents that crash, hang or flood, and an Assay that is killed. */
class FailuresTest extends ProjectTest {
  private static final String ONE_CASE = "cases: [{task: Go, checks: [contains: hi]}]";

  @Test
  void aCrashIsRetriedTwiceKeptAndNeverScored() {
    project.suite(
        "echo call >> $1/calls; echo hi; echo 'no module named foo' >&2; exit 3", ONE_CASE);
    Project.Result run = project.json("run", ".").exits(2);
    assertThat(run.err()).contains("exited with code 3: no module named foo");
    assertThat(calls()).isEqualTo(3);
    assertThat(run.json().at("/attempts/0/tries").findValuesAsText("outcome"))
        .containsExactly("errored", "errored");
    assertThat(
            Stream.of(
                    "/attempts/0/score",
                    "/attempts/0/passed",
                    "/conditions/0/score",
                    "/gate/blocked")
                .map(run::at))
        .containsExactly("null", "null", "null", "true");
    project.write("agent.sh", "echo hi");
    assertThat(project.json("resume", "last").exits(0).json().at("/attempts/0/tries")).hasSize(3);
  }

  @Test
  void aFailedCheckIsNeverRetried() {
    project.suite("echo call >> $1/calls; echo no", ONE_CASE);
    project.assay("run", ".").exits(1);
    project.assay("resume", "last").exits(1);
    assertThat(calls()).isEqualTo(1);
  }

  @Test
  void anAgentThatNeverWorksDoesNotUseUpTheWholePlan() {
    project.suite("echo call >> $1/calls; exit 1", "repeats: 100\nparallel: 1\n" + ONE_CASE);
    assertThat(project.assay("run", ".").exits(2).err()).contains("12 attempts in a row errored");
    assertThat(calls()).isEqualTo(36);
  }

  @Test
  void errorsStayInTheCountsAndWidenTheInterval() {
    project.skill("greeter", "", "");
    project.suite(
        "read -r task; if [ -d .agents ]; then [ $task = a ] || exit 1; echo hi; else echo no; fi",
        """
        skill: greeter
        defaults: {checks: [contains: hi]}
        cases: [task: a, task: b]\
        """);
    Project.Result run = project.json("run", ".").exits(2);
    assertThat(
            Stream.of("attempts", "scored", "errored", "passed")
                .map(key -> run.at("/conditions/1/" + key)))
        .containsExactly("6", "3", "3", "3");
    assertThat(run.json().at("/comparisons/0/theseCases/lower").asDouble())
        .isCloseTo(0.5 - 1.959964 * Math.sqrt(2.0 / 36), within(1e-6));
  }

  @Test
  void aComparisonShowsItsPassesFailuresAndWhichPairsItLost() {
    project.skill("greeter", "", "");
    project.suite(
        "read -r task; if [ -d .agents ]; then case $task in [ab]) echo hi ;; [gh]) exit 1 ;; esac;"
            + " fi; echo no",
        """
        skill: greeter
        repeats: 1
        defaults: {checks: [contains: hi]}
        cases: [task: a, task: b, task: c, task: d, task: e, task: f, {id: lost-g, task: g}, {id: lost-h, task: h}]
        """);
    String shown = project.assay("run", ".").exits(2).out();
    assertThat(shown).containsPattern("passed +no score").containsPattern("skill +33% +2/6 +2 ");
    assertThat(
            shown
                .lines()
                .filter(line -> line.matches(" +\\S+ +○ +0% +!.*errored"))
                .map(line -> line.strip().replaceFirst(" .*", "")))
        .containsExactly("lost-g", "lost-h");
  }

  @Slow
  @Test
  void timedOutAttemptKeepsItsPartialOutputAndLeavesNoChild() {
    project.suite(
        "trap '' TERM; (sleep 600 & echo $! > $1/child); echo hi so far; sleep 600", ONE_CASE);
    Project.Result run = project.json("run", ".", "--timeout", "2s").exits(1);
    assertThat(
            List.of(
                run.at("/attempts/0/outcome"), run.at("/attempts/0/score"), run.file(0, "stdout")))
        .containsExactly("limit-reached", "0.0", "hi so far\n");
    assertThat(run.at("/caveats/0")).contains("timed out");
    Project.await(() -> Project.isGone(Project.read(project.root.resolve("child"))));
  }

  @Slow
  @Test
  void endlessOutputIsStoppedAtTheLimit() {
    project.suite("yes hi-hi-hi-hi-hi-hi-hi-hi-hi-hi-hi", ONE_CASE);
    Project.Result run = project.json("run", ".").exits(1);
    assertThat(run.at("/attempts/0/detail")).isEqualTo("reached its output limit");
    assertThat(Path.of(run.at("/attempts/0/path"), "stdout")).hasSize(64L << 20);
  }

  @Test
  void aTwoMegabytePromptArrivesIntact() {
    project.write("big.md", "é".repeat(1_000_000) + "\n");
    project.suite(
        "wc -c",
        """
        prompt: big.md
        conditions: [prompt]
        cases: [{task: Go, checks: [equals: 2000004]}]\
        """);
    assertThat(project.assay("run", ".").exits(0).out()).contains("1 passed");
  }

  @Test
  void aLaunchFailureIsNamedAsOneAndNotRetried() {
    assertThat(project.write("agent", "#!/no/such/interpreter\n").toFile().setExecutable(true))
        .isTrue();
    project.write(
        "assay.yaml", "agent: {type: command, command: ['{{suite}}/agent']}\n" + ONE_CASE);
    Project.Result run = project.json("run", ".").exits(2);
    assertThat(run.err()).contains("could not be started");
    assertThat(run.each("/fault")).containsExactly("launch");
    assertThat(run.json().at("/attempts/0/tries")).isEmpty();
  }

  @Test
  void oddFilesAndBytesDoNotCostTheAttempt() {
    project.suite(
        "mkfifo pipe; ln -s loop loop; mkdir -p node_modules/x; echo > node_modules/x/y; echo >"
            + " \"$(printf 'bad\\377')\"; echo > \"$(printf 'a\\n"
            + "b')\"; printf 'hi \\377 \\033[2J'",
        ONE_CASE);
    Project.Result run = project.json("run", ".", "--access", "write", "--allow-write").exits(0);
    assertThat(run.record(0).path("changes").findValuesAsText("path"))
        .hasSize(5)
        .contains("a\nb", "loop", "node_modules", "pipe");
    assertThat(project.assay("show", "last", run.at("/attempts/0/id")).out())
        .contains("\\u001b[2J")
        .doesNotContain("\u001b");
  }

  /** Fails its first call, and hangs on its fourth. */
  private Process startRunThatHangs() throws IOException {
    project.suite(
        "echo call >> $1/calls; case $(wc -l < $1/calls | tr -d ' ') in 1) echo no ;; 4) echo"
            + " partial; echo $$ > $1/pid; sleep 600 ;; *) echo hi ;; esac",
        "repeats: 8\nparallel: 1\n" + ONE_CASE);
    Process assay = project.start(List.of(), "run", ".");
    Project.await(
        () ->
            lines("pid") == 1
                && Project.contents(project.root.resolve(".assay")).containsValue("partial\n"));
    return assay;
  }

  @Slow
  @Test
  void aKilledRunResumesWithoutRepeatingOrChangingAnything() throws Exception {
    Process assay = startRunThatHangs();
    assertThat(project.assay("resume", "last").exits(2).err()).contains("another Assay process");
    assay.destroyForcibly().waitFor();
    Project.await(() -> Project.isGone(Project.read(project.root.resolve("pid"))));
    Path attempts = Path.of(project.json("show", "last").at("/attempts/0/path")).getParent();
    Map<Path, String> before = Project.contents(attempts);

    Project.Result resumed = project.json("resume", "last").exits(1);

    assertThat(calls()).isEqualTo(9);
    assertThat(Project.contents(attempts)).containsAllEntriesOf(before);
    assertThat(resumed.each("/outcome")).hasSize(8).containsOnly("completed");
    assertThat(resumed.at("/attempts/3/tries/0/fault")).isEqualTo("interrupted");
    assertThat(Path.of(resumed.at("/attempts/3/tries/0/path"), "stdout")).hasContent("partial");
    assertThat(project.tmp).isEmptyDirectory();
  }

  @Slow
  @Test
  void anInterruptSealsWhatThereIsAndExits130() throws Exception {
    Process assay = startRunThatHangs();
    assay.destroy();
    assertThat(assay.waitFor()).isEqualTo(130);
    assertThat(project.json("show", "last").each("/outcome"))
        .containsExactly("completed", "completed", "completed", "cancelled");
    assertThat(project.tmp).isEmptyDirectory();
    project.assay("resume", "last").exits(1);
  }

  @Test
  void suggestedCommandsNameTheStoreAndErroredTriesTheirFolders() {
    project.suite("exit 1", "cases: [{id: a, task: Go, checks: [contains: hi]}]");

    Project.Result run = project.json("run", ".", "--store", "my store").exits(2);

    assertThat(run.err()).contains("assay resume " + run.at("/run") + " --store 'my store'");
    assertThat(project.assay("show", "last", "a", "--store", "my store").out())
        .contains(
            run.at("/attempts/0/path"), run.at("/attempts/0/tries/0/path"), "--store 'my store'");
    assertThat(project.assay("show", "last", "a.task-only.1.1", "--store", "my store").err())
        .contains("a.task-only.1.1 was tried again");
  }

  @Test
  void aStopAfterTheFirstRoundIsExplainedEvenIfLaterRoundsAreReused() {
    project.write("prompt.md", "Look first.");
    project.write(
        "assay.yaml",
        """
        prompt: prompt.md
        agent:
          type: scripted
          script:
            rules:
              - {task: Three, say: There is no repository to work on here.}
              - {task: One|Two, guidance: Look, say: There is no repository to work on here., otherwise: {say: hi}}
        repeats: 3
        defaults: {checks: [contains: hi]}
        cases: [task: One, task: Two, task: Three]
        """);
    project.assay("run", ".", "--conditions", "task-only").exits(1);
    assertThat(project.assay("run", ".").exits(2).err())
        .contains("4 of 6 attempts lacked the inputs", "the other 6 were not run")
        .doesNotContain("assay resume");
  }
}
