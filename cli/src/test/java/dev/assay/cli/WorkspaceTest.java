package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.testing.ModelServer;
import dev.assay.testing.Outside;
import dev.assay.testing.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Prepared fixtures, checks on files, and probes. */
class WorkspaceTest extends ProjectTest {
  @BeforeEach
  void writeFixture() {
    project.write("repo/a.txt", "one\ntwo\n");
    project.write("repo/src/b.txt", "b");
    project.write("repo/.gitignore", "dist/\n*.log\n!keep.log\n");
    project.write("expected/a.txt", "two\n");
    project.write("expected/c.json", "{\"tags\": [\"x\"], \"n\": 1}");
  }

  private Project.Result run(String script, String keys) {
    project.suite(
        "echo call >> $1/calls; " + script + "; echo Done",
        "cases: [{id: a, task: Go, fixture: repo, access: write, " + keys + "}]");
    return project.json("run", ".", "--allow-write");
  }

  private static List<String> statuses(Project.Result run) {
    return run.json()
        .at("/attempts/0/checks")
        .valueStream()
        .map(check -> check.path("id").asText() + " " + check.path("status").asText())
        .toList();
  }

  @Slow
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          file-exists: 'src/*.md' | echo > src/n.md | echo > n.md
          not-file-exists: a.txt | rm a.txt | true
          changes-only: [src/**] | echo x > src/b.txt | rm a.txt
          changes-only: [] | mkdir dist node_modules; echo > dist/x; echo > src/x.log | echo > keep.log
          changes-only: [.gitignore] | true | echo x >> .gitignore; echo > x
          unchanged: [a.txt] | echo x > src/b.txt | chmod 600 a.txt
          unchanged: [a.txt] | cp a.txt copy | cp a.txt copy; rm a.txt; ln -s copy a.txt
          unchanged: [.] | true | echo x > src/b.txt
          file-exists: node_modules/dep/index.js | mkdir -p node_modules/dep; echo > node_modules/dep/index.js | mkdir -p node_modules/dep
          file-exists: out.txt | echo > out.txt | ln -s nowhere out.txt
          unchanged: [dist] | echo > x.log | mkdir dist; echo > dist/x
          matches-expected: exact, file: a.txt | echo two > a.txt | true
          matches-expected: lines, file: a.txt | true | echo twofold > a.txt
          matches-expected: json-subset, file: c.json | echo '{"n":1.0,"tags":["y","x"],"z":0}' > c.json | echo '{"n":1,"tags":["y"]}' > c.json
          """)
  void aFileCheckAcceptsAndRejects(String check, String good, String bad) {
    assertThat(statuses(run(good, "expected: expected, checks: [{id: c, " + check + "}]").exits(0)))
        .containsExactly("c passed");
    assertThat(statuses(run(bad, "expected: expected, checks: [{id: c, " + check + "}]").exits(1)))
        .containsExactly("c failed");
  }

  @Test
  void quotesAreReportedInThreeParts() {
    project.write("answer", "[{\"path\": \"a.txt\", \"quote\": \"two\"}]");
    assertThat(
            run("cat $1/answer; exit", "checks: [quotes-fixture: ['*.txt']]")
                .json()
                .at("/attempts/0/checks")
                .findValuesAsText("status"))
        .containsExactly("failed", "passed", "passed");
  }

  @Test
  void aReadCaseThatChangesAnythingScoresZero() {
    project.suite(
        "rm a.txt; echo hi", "cases: [{task: Go, fixture: repo, checks: [{id: c, contains: hi}]}]");
    Project.Result run = project.json("run", ".").exits(1);
    assertThat(statuses(run)).containsExactly("c passed", "no-changes failed");
    assertThat(run.each("/score")).containsExactly("0.0");
  }

  @Test
  void aSkillThatIsInstalledThroughALinkIsNoChange() throws IOException {
    project.write("repo/skills/notes.txt", "");
    Files.createSymbolicLink(
        Files.createDirectory(project.root.resolve("repo/.agents")).resolve("skills"),
        Path.of("../skills"));
    project.skill("sailor", "", "Say ahoy.");
    project.suite(
        "ls skills",
        "skill: sailor\nrepeats: 1\ncases: [{task: Go, fixture: repo, checks: [contains: notes]}]");

    Project.Result run = project.json("run", ".").exits(0);

    assertThat(run.each("/score")).containsExactly("1.0", "1.0");
    assertThat(run.file(0, "stdout") + run.file(1, "stdout")).containsOnlyOnce("sailor");
  }

  @Test
  void setupRunsOnceForEachDigestAndItsFailureStartsNoAgent() {
    project.write("sdk/lib", "1");
    String keys =
        "setup: ['echo >> {{suite}}/setups', 'ln -s {{suite}}/sdk sdk'], setup-inputs: [sdk],"
            + " checks: [{contains: 1, file: sdk/lib}, changes-only: []]";
    run("true", keys).exits(0);
    run("true", keys).exits(0);
    assertThat(lines("setups")).isEqualTo(1);
    project.write("sdk/lib", "2");
    run("true", keys).exits(1);
    assertThat(lines("setups")).isEqualTo(2);
    assertThat(project.root.resolve("repo/sdk")).doesNotExist();
    assertThat(
            run("true", "setup: 'echo broken build; exit 3', checks: [contains: Done]")
                .exits(2)
                .err())
        .contains("setup failed", "exited with code 3: broken build");
    assertThat(calls()).isEqualTo(3);
  }

  @Test
  void aProbeGetsTheAgentsPackagesCommitsAndEmptyFolders() {
    project.install(Outside.program("git"));
    assertThat(
            statuses(
                run(
                        "mkdir -p node_modules/dep empty; echo x > node_modules/dep/i.js; git init"
                            + " -q; git add a.txt; git -c user.name=a -c user.email=a@example.com"
                            + " commit -qm mine",
                        "probes: [{id: p, run: 'grep x node_modules/dep/i.js && test -d empty &&"
                            + " git log | grep mine'}]")
                    .exits(0)))
        .containsExactly("p passed");
  }

  @Test
  void criteriaThatNameNothingAreNamedBeforeTheRun() {
    assertThat(
            run(
                    "true",
                    "programs: [{name: ticket, replies: [stdout: ok]}], checks: [unchanged:"
                        + " [b.txt], not-tool-used: tiket], probes: [{id: p, run: [sh, check.sh]}]")
                .err())
        .contains(
            "\"b.txt\", which matches nothing",
            "Did you mean \"ticket\"",
            "runs check.sh, which is in neither");
    assertThat(
            statuses(
                run(
                        "ticket",
                        "programs: [{name: ticket, replies: [stdout: ok]}], checks: [{id: c,"
                            + " not-tool-used: ticket}], probes: [{id: p, run: [sh, -c, 'echo"
                            + " {\\\"results\\\":{\\\"a\\\":7}}']}]")
                    .exits(2)))
        .containsExactly("c failed", "p errored", "p.a errored");
  }

  @Test
  void eitherWorkspaceCanBeRestored() {
    run("rm a.txt; rm -r src; echo new > src; ln -s src link", "checks: [contains: Done]").exits(0);
    project.assay("show", "last", "a", "--restore", "end").exits(0);
    project.assay("show", "last", "a", "--restore", "start", "--start").exits(0);
    assertThat(project.root.resolve("end/link")).isSymbolicLink().hasContent("new");
    assertThat(project.root.resolve("end/a.txt")).doesNotExist();
    assertThat(project.root.resolve("start/src/b.txt")).hasContent("b");
    assertThat(project.assay("show", "last", "a", "--restore", "end").exits(2).err())
        .contains("not empty");
  }

  @Test
  void probesGetHiddenFilesOnlyAfterwardsAndNeverThroughALink() {
    project.write(
        "hidden/tests/t.sh",
        "echo '{\"results\": {\"fast\": true, \"small\": {\"passed\": false, \"evidence\": \"9"
            + " kB\"}}}'; echo png > shot.png");
    Project.Result run =
        run(
                "ls; ln -s $1/expected tests",
                "probes: [{id: t, run: [sh, tests/t.sh], files: hidden, results: [fast, small],"
                    + " keep: ['*.png']}]")
            .exits(1);
    assertThat(statuses(run)).containsExactly("t passed", "t.fast passed", "t.small failed");
    assertThat(run.file(0, "answer.md")).doesNotContain("tests");
    assertThat(project.root.resolve("expected/t.sh")).doesNotExist();
    assertThat(project.assay("show", "last", "a.task-only.1").out())
        .contains("t/files/shot.png", "9 kB");
    assertThat(project.assay("show", "last").out())
        .contains("the probes ran in a temporary folder, which is no sandbox");
  }

  @Test
  void aProbeThatNeedsAFailedOneIsUnrunAndNotMet() {
    Project.Result run =
        run(
                "true",
                "probes: [{id: test, run: cat built, needs: [build]}, {id: build, run: echo >"
                    + " built}, {id: alone, run: cat built}, {id: last, run: 'true', needs:"
                    + " [alone]}]")
            .exits(1);
    assertThat(statuses(run))
        .containsExactlyInAnyOrder("build passed", "test passed", "alone failed", "last unrun");
    assertThat(run.each("/score")).containsExactly("0.5");
  }

  @Test
  void aProbeThatCannotStartIsAnErrorAndOneThatHangsFails() {
    assertThat(run("true", "probes: [{id: p, run: [no-such-program]}]").exits(2).err())
        .contains("not on the PATH");
    assertThat(run("true", "probes: [{id: p, run: no-such-program}]").exits(2).err())
        .contains("not on the PATH");
    assertThat(calls()).isZero();
    assertThat(
            statuses(
                run(
                        "true",
                        "probes: [{id: p, run: true && no-such-program}, {id: q, run: [./gone]},"
                            + " {id: r, run: sleep 600, timeout: 200ms}]")
                    .exits(2)))
        .containsExactly("p errored", "q errored", "r failed");
  }

  @Test
  void probesDoNotRunOnceARequiredFileCheckHasFailed() {
    assertThat(
            statuses(
                run(
                        "rm a.txt",
                        "checks: [{id: c, unchanged: [a.txt]}], probes: [{id: p, run: 'echo >> "
                            + project.root
                            + "/probed'}]")
                    .exits(1)))
        .containsExactly("c failed", "p unrun");
    assertThat(lines("probed")).isZero();
  }

  @Test
  void anEditedProbeIsOutOfDateUntilItIsRunAgainWithNoAgent() {
    project.write("hidden/t.sh", "exit 1");
    run("true", "probes: [{id: p, run: [sh, t.sh], files: hidden}]").exits(1);
    project.assay("replay", "last").exits(1);
    project.write("hidden/t.sh", "exit 0");
    Project.Result replay = project.json("replay", "last").exits(2);
    assertThat(statuses(replay)).containsExactly("p unrun");
    assertThat(replay.err()).contains("out of date", "assay probe");
    assertThat(statuses(project.json("probe", "last").exits(0))).containsExactly("p passed");
    assertThat(calls()).isEqualTo(1);
  }

  @Slow
  @Test
  void aConfinedProbeReachesTheNetworkOnlyIfItAsks() {
    project.install(Outside.program("node")).sandbox();
    try (var server = new ModelServer()) {
      String fetch = "run: [node, -e, 'fetch(`" + server.url() + "`)']";
      assertThat(
              statuses(
                  run(
                          "true",
                          "probes: [{id: closed, "
                              + fetch
                              + "}, {id: open, network: true, "
                              + fetch
                              + "}, {id: suite, run: cat "
                              + project.root
                              + "/assay.yaml}]")
                      .exits(1)))
          .containsExactly("closed failed", "open passed", "suite failed");
    }
  }

  @Test
  void withoutASandboxShellAccessAndRequireAreRefused() {
    project.suite("echo hi", "cases: [{task: Go, access: shell, probes: [run: 'true']}]");
    assertThat(project.assay("run", ".", "--allow-shell").exits(2).err())
        .contains("shell access needs a sandbox", "--sandbox off");
    assertThat(project.assay("run", ".", "--access", "read", "--sandbox", "require").exits(2).err())
        .contains("required for the probes, but bubblewrap is not installed");
    assertThat(project.typing("y\n", "run", ".", "--sandbox", "off").exits(0).err())
        .contains("A temporary folder is no sandbox");
  }

  @Test
  void calibrateFindsChecksThatProveNothingAndKeepsNoRun() {
    project.write(
        "assay.yaml",
        "cases: [{id: a, task: Go, checks: [{id: c, not-contains: x}], examples: {good: [fine,"
            + " xylophone], bad: [{answer: wrong, fails: [c]}]}}]");
    assertThat(
            project
                .json("calibrate", ".")
                .exits(1)
                .json()
                .path("examples")
                .valueStream()
                .map(example -> example.path("status").asText()))
        .containsExactly("as-expected", "wrong", "wrong", "wrong");
    assertThat(project.assay("calibrate", ".").out())
        .contains("No agent or model ran", "doing nothing");
    assertThat(project.json("runs").json().path("runs")).isEmpty();
  }
}
