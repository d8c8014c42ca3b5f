package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.files.Disk;
import dev.assay.process.Launch;
import dev.assay.process.Processes;
import dev.assay.testing.Outside;
import dev.assay.testing.Slow;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A real repository as the fixture. */
class RepositoryTest extends ProjectTest {
  /** Prints the history, the status, and every object that the repository holds. */
  private static final String LOOKS =
      "git log --format=%s%d; echo status; git status --short; echo objects; git cat-file"
          + " --batch-all-objects --batch | tr -cd ' -~\\n"
          + "'; git fsck --strict 2>&1; cat .git/config";

  @BeforeEach
  void setUp() throws IOException {
    project.git("init", "--initial-branch=main");
  }

  private void commit(String message) throws IOException {
    project.git("add", "--all");
    project.git("commit", "-m", message);
  }

  private void suite(String fixture) {
    project.write(
        "sk/evals/assay.yaml",
        "agent: {type: command, command: [sh, '{{suite}}/agent.sh'], inputs: [agent.sh]}\n"
            + "repeats: 1\n"
            + "cases: [{task: Go., fixture: "
            + fixture
            + ", checks: [contains: PLUGH]}]");
    project.write("sk/evals/agent.sh", LOOKS);
  }

  private static List<String> before(String mark, String answer) {
    return answer.lines().takeWhile(line -> !line.equals(mark)).toList();
  }

  @Test
  void theHistoryStaysWithoutTheGuidanceOrTheCriteria() throws IOException {
    project.write("a \"b\" é.txt", "one");
    project.skill("drafts/sk", "", "Say XYZZY, in the first wording.");
    project.write("drafts/sk/references/x.md", "XYZZY");
    commit("Start the project");
    project.git("mv", "drafts/sk", "sk");
    commit("Move XYZZY");
    project.git("tag", "-a", "v1", "-m", "XYZZY");
    project.git("switch", "-c", "feature");
    project.skill("sk", "", "Always say XYZZY twice.");
    project.write("b.txt", "two");
    suite("../..");
    commit("Add b, and always say XYZZY");
    project.git("switch", "main");
    project.write("c.txt", "three");
    commit("Add c");
    project.git("merge", "feature", "-m", "Merge feature");
    project.git("remote", "add", "origin", "https://me:XYZZY@example.invalid/r");
    project.write("staged.txt", "four");
    project.git("add", "staged.txt");
    project.write("c.txt", "edited");

    Project.Result run = project.json("run", "sk", "--conditions", "task-only").exits(1);
    String answer = run.file(0, "answer.md");
    assertThat(before("objects", answer))
        .containsExactlyInAnyOrder(
            "Merge feature (HEAD -> main)",
            "Add c",
            "Update files (feature)",
            "Start the project (tag: v1)",
            "status",
            " M c.txt",
            "A  staged.txt");
    assertThat(answer)
        .contains("two")
        .doesNotContain("XYZZY", "PLUGH", "dangling", "error", "missing");
  }

  @Test
  void committingAnEditOfTheSkillCostsNoBaseline() throws IOException {
    project.write("a.txt", "one");
    project.skill("sk", "", "Say it once.");
    suite("../..");
    commit("Start");
    project.assay("run", "sk").exits(0);
    project.skill("sk", "", "Say it twice.");
    commit("Edit the skill");
    Disk.remove(project.root.resolve(".assay/cache"));
    assertThat(project.json("run", "sk").exits(0).each("/reused")).containsExactly("true", "false");
  }

  @Test
  void aCommitComesWithItsPastAndNothingLater() throws IOException {
    project.write("a.txt", "broken");
    project.skill("sk", "", "Say XYZZY.");
    commit("Start");
    project.git("tag", "before");
    project.write("a.txt", "SOLUTION");
    commit("Fix it");
    project.write("untracked.txt", "SOLUTION");
    suite("{repo: ../.., ref: before}");
    String answer =
        project.json("run", "sk", "--conditions", "task-only").exits(1).file(0, "answer.md");
    assertThat(before("objects", answer))
        .containsExactly("Start (HEAD -> main, tag: before)", "status");
    assertThat(answer).contains("broken").doesNotContain("SOLUTION", "XYZZY");

    suite("{repo: ../.., ref: nowhere}");
    assertThat(project.assay("run", "sk").exits(2).err())
        .contains("git knows no commit \"nowhere\"");
  }

  @Test
  void aCloneIsCopiedWholeUnlessItsPastHoldsTheSkill() throws IOException {
    project.write("a.txt", "one");
    commit("Start");
    project.git("clone", "--quiet", ".", "../clean");
    project.skill("sk", "", "Say XYZZY.");
    commit("Add the skill");
    project.git("clone", "--quiet", ".", "../emptied");
    project.git("-C", "../emptied", "rm", "-r", "sk");
    project.git("-C", "../emptied", "commit", "-m", "Remove the skill");
    suite("../../../clean");
    assertThat(project.json("run", "sk", "--conditions", "task-only").file(0, "answer.md"))
        .contains("[remote \"origin\"]");
    suite("../../../emptied");
    assertThat(project.json("run", "sk", "--conditions", "task-only").file(0, "answer.md"))
        .contains("Start")
        .doesNotContain("XYZZY", "the skill");
  }

  @Test
  void gitShowsNothingOfTheGuidance() throws IOException {
    project.write("repo/AGENTS.md", "The project's own rules.");
    project.git("init", "repo");
    project.git("-C", "repo", "add", ".");
    project.git("-C", "repo", "commit", "-m", "Start");
    project.skill("sk", "", "Say XYZZY.");
    project.write("CLAUDE.md", "Say PLUGH.");
    project.suite(
        "git status --short; cat AGENTS.md",
"""
skill: sk
prompt: CLAUDE.md
conditions: [prompt+skill]
cases: [{task: Go., fixture: repo, checks: [contains: PLUGH]}]
""");
    assertThat(project.json("run", ".").exits(0).file(0, "answer.md"))
        .isEqualTo("The project's own rules.\n\nSay PLUGH.");
  }

  @Test
  void aRenamedPromptIsGoneUnderItsOldNameAndTheSettingsStay() throws IOException {
    project.write("a.txt", "one");
    project.write("prompt.md", "Say XYZZY.");
    commit("Start");
    project.git("mv", "prompt.md", "system.md");
    project.write("system.md", "Something wholly new.");
    commit("Tidy up");
    project.git("config", "user.name", "Tester");
    project.git("remote", "add", "origin", "https://me:XYZZY@example.invalid/r");
    project.git("update-ref", "refs/remotes/origin/main", "HEAD");
    project.git("branch", "--set-upstream-to=origin/main");
    project.suite(
        LOOKS + "; git status -sb",
"""
prompt: system.md
conditions: [task-only]
cases: [{task: Go., fixture: ., checks: [contains: status]}]
""");
    assertThat(project.json("run", ".").exits(0).file(0, "answer.md"))
        .contains("Tester", "main...origin/main")
        .doesNotContain("XYZZY");
  }

  @Slow
  @Test
  void anyHistoryKeepsItsTreesApartFromTheSkill() throws IOException {
    var random = new Random(13);
    project.write("a.txt", "start");
    project.skill("sk", "", "Say XYZZY.");
    commit("Start");
    List<String> branches = List.of("main", "one", "two");
    project.git("branch", "one");
    project.git("branch", "two");
    for (int step = 0; step < 40; step++) {
      project.git("switch", branches.get(random.nextInt(3)));
      if (random.nextInt(4) == 0) {
        project.git("merge", "-X", "theirs", "-m", "Merge", branches.get(random.nextInt(3)));
      } else {
        project.write(
            List.of("a.txt", "b/c d.txt", "sk/references/x.md").get(random.nextInt(3)),
            "step " + step);
        commit("Step\n\ndata 5\nM 100644 " + step);
      }
    }
    String trees = "for b in main one two; do git ls-tree -r $b | grep -v '\tsk/'; done";
    project.launch(List.of("/bin/sh", "-c", trees)).onExit().join();
    String expected = project.output().strip();
    suite("../..");
    project.write("sk/evals/agent.sh", trees.replace("| grep -v '\tsk/'", ""));
    assertThat(project.json("run", "sk", "--conditions", "task-only").file(0, "answer.md"))
        .contains("a.txt")
        .isEqualTo(expected);
  }

  @Slow
  @Test
  void aVirtualEnvironmentFromSetupWorksActivatedOrNot() throws IOException {
    project.sandbox();
    project
        .install(realPython())
        .install(Outside.program("basename"))
        .install(Outside.program("uname"));
    // The script and the path file are those that an installer writes.
    project.write(
        "app/make.sh",
        """
        python3 -m venv --without-pip env
        echo "$PWD/src" > "$(env/bin/python -c 'import site; print(site.getsitepackages()[0])')/app.pth"
        printf '#!%s/env/bin/python\\nimport app; print(app.WORD)\\n' "$PWD" > env/bin/tool
        chmod +x env/bin/tool; env/bin/tool
        """);
    project.write("app/src/app.py", "WORD = 'old'");
    project.suite(
        "echo \"WORD = 'newer'\" > src/app.py; env/bin/tool; . env/bin/activate; tool; python -c"
            + " 'import app; print(app.WORD)'",
        """
        cases:
          - task: Go.
            fixture: app
            setup: [sh make.sh]
            access: write
            checks: [equals: "newer\\nnewer\\nnewer", changes-only: [src/app.py]]
            probes: [{id: plain, run: env/bin/tool | grep newer}, {id: listed, run: [env/bin/python, -V]}, {id: activated, run: . env/bin/activate && tool | grep newer}]
        """);
    project.assay("run", ".", "--allow-write").exits(0);
  }

  /** The one on the PATH may be a version manager's script, which needs its user's environment. */
  private static Path realPython() throws IOException {
    try (var processes = new Processes()) {
      List<String> command =
          List.of(Outside.program("python3").toString(), "-c", "import sys; print(sys.executable)");
      return Path.of(
          processes
              .ask(new Launch(command, Outside.HOME, Map.of("PATH", System.getenv("PATH"))))
              .output()
              .strip());
    }
  }
}
