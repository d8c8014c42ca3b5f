package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.testing.Outside;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** Attempts and probes whose copies of a fixture are made from used ones. */
class LargeFixtureTest extends ProjectTest {
  @Test
  void noAttemptOrProbeFindsAnythingOfAnEarlierOne() throws IOException {
    project.install(Outside.program("git"));
    for (int i = 0; i < 500; i++) {
      project.write("repo/" + i / 100 + "/" + i, "old\n");
    }
    project.git("-C", "repo", "init", "--initial-branch=main");
    project.git("-C", "repo", "add", "--all");
    project.git("-C", "repo", "commit", "-m", "first");
    project.git("-C", "repo", "branch", "side");
    project.write("hidden/test.txt", "for probes alone");
    project.skill("sailor", "", "Say ahoy.");
    project.suite(
        """
        git status --short --ignored | grep -v .agents; git log --all --format=%s; git branch
        find . -name SKILL.md -o -name test.txt -o -name probed
        echo new >> 0/1; rm 1/100; echo > added
        git branch -qD side; git -c user.name=a -c user.email=a@example.com commit -qam mine
        """,
        """
        skill: sailor
        parallel: 1
        repeats: 3
        cases:
          - task: Go
            fixture: repo
            access: write
            checks: [changes-only: [0/1, 1/100, added]]
            probes:
              - id: p
                files: hidden
                run: >-
                  test ! -e probed && echo > probed && test "$(grep -c new 0/1)" = 1 &&
                  test ! -e 1/100 && git fsck && test "$(git branch)" = '* main' &&
                  git log | grep mine
        """);

    Project.Result run = project.json("run", ".", "--allow-write").exits(0);

    assertThat(run.each("/score")).hasSize(6).containsOnly("1.0");
    String start = "first\n* main\n  side\n";
    for (int i = 0; i < 6; i++) {
      boolean baseline = run.each("/condition").get(i).equals("task-only");
      assertThat(run.file(i, "stdout"))
          .isEqualTo(baseline ? start : start + "./.agents/skills/sailor/SKILL.md\n");
      assertThat(run.record(i).path("changes").findValuesAsText("path"))
          .containsExactly("0/1", "1/100", "added");
    }
    assertThat(project.tmp).isEmptyDirectory();
  }
}
