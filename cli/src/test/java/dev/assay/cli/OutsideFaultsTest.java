package dev.assay.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.testing.Outside;
import dev.assay.testing.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the machine does to a probe, an agent or Java is no result. */
class OutsideFaultsTest extends ProjectTest {
  @ParameterizedTest
  @CsvSource({
    "kill -KILL $$, 2, null",
    "kill -TERM $$, 2, null",
    "echo write: No space left on device >&2; exit 1, 2, null",
    "echo ok 1 reports No space left on device; echo not ok 2; exit 1, 1, 0.0",
    "kill -SEGV $$, 1, 0.0",
    "exit 3, 1, 0.0"
  })
  void aProbeThatIsKilledOrHasNoRoomGivesNoScore(String probe, int code, String score) {
    project.suite("echo hi", "cases: [{task: Go, probes: [{id: p, run: '" + probe + "'}]}]");
    assertThat(project.json("run", ".").exits(code).each("/score")).containsExactly(score);
  }

  @Slow
  @Test
  void aProbeThatFillsTheDiskInSilenceGivesNoScoreUntilThereIsRoom() throws Exception {
    project.suite(
        "echo call >> $1/calls; echo hi",
        "cases: [{task: Go, probes: [{id: p, run: 'head -c 3000000 /dev/zero > big"
            + " 2>/dev/null'}]}]");
    assertThat(
            project.mounting(
                "mount -t tmpfs -o size=2m none $TMPDIR; assay run .; mount -o remount,size=9m"
                    + " $TMPDIR; assay probe last"))
        .containsSubsequence("ran out of disk space", "exit 2", "1 passed", "exit 0");
    assertThat(calls()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sleep 600 &",
        "setsid sleep 600 &",
        "env -i $(command -v setsid) $(command -v sleep) 600 &"
      })
  void noDaemonOutlivesTheRun(String start) {
    Outside.program("prlimit");
    project.install(Outside.program("setsid"));
    project.suite(
        "(exec >/dev/null 2>&1 </dev/null; "
            + start
            + " echo $! > $1/pid; until grep -qs ^sleep /proc/$!/comm; do :; done); echo hi",
        "cases: [{task: Go, checks: [contains: hi]}]");
    project.assay("run", ".").exits(0);
    Project.await(() -> Project.isGone(Project.read(project.root.resolve("pid"))));
  }

  @Slow
  @ParameterizedTest
  @ValueSource(
      strings = {
        "ulimit -v 300000",
        "export JAVA_TOOL_OPTIONS=-XX:+NoSuchOption",
        "export _JAVA_OPTIONS=-Xmx1k"
      })
  void aJavaThatCannotStartExitsTwo(String obstacle) throws Exception {
    String script =
        obstacle + "; home=$1 jdk=$2 app=$3; set -eu -- --version; . $home/scripts/launch.sh";
    Process launcher =
        project.launch(
            List.of(
                "/bin/sh",
                "-c",
                script,
                "sh",
                Outside.HOME.toString(),
                System.getProperty("java.home"),
                app().toString()));
    assertThat(launcher.waitFor()).as(project.output()).isEqualTo(2);
    assertThat(project.output())
        .startsWith("error: Java cannot start")
        .doesNotContain("main class");
  }

  /** A folder whose assay.jar leads to the classes under test. */
  private Path app() throws IOException {
    var manifest = new java.util.jar.Manifest();
    manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
    manifest
        .getMainAttributes()
        .putValue(
            "Class-Path",
            Arrays.stream(System.getProperty("java.class.path").split(":", -1))
                .map(entry -> Path.of(entry).toUri().toString())
                .collect(joining(" ")));
    new java.util.jar.JarOutputStream(
            Files.newOutputStream(project.root.resolve("assay.jar")), manifest)
        .close();
    return project.root;
  }
}
