package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.testing.ModelReply;
import dev.assay.testing.ModelServer;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** {@code init --from-commits}. */
class CommitCasesTest extends ProjectTest {
  private static final String FIX = "add() { echo $(($1 + $2)); }\n";

  private final ModelServer model = new ModelServer();

  @BeforeEach
  void start() throws IOException {
    project.git("init", "-q", "-b", "main");
    commit(
        "Start",
        "AGENTS.md",
        "Run the tests before you finish.\n",
        "run-tests.sh",
        ". ./calc.sh; for test in tests/*.sh; do . \"./$test\" || exit 1; done\n",
        "calc.sh",
        "add() { echo $(($1 - $2)); }\n",
        "tests/minus_test.sh",
        "[ $(add 2 1) = 1 ]\n");
    Files.delete(project.root.resolve("tests/minus_test.sh"));
    commit(
        "Make add add\n\nIt is now " + FIX,
        "calc.sh",
        FIX,
        "tests/add test.sh",
        "[ $(add 2 1) = 3 ]\n");
    Subject.OPENAI.setUp(project, model);
  }

  @AfterEach
  void stop() {
    model.close();
  }

  private void commit(String message, String... pathsAndTexts) throws IOException {
    for (int i = 0; i < pathsAndTexts.length; i += 2) {
      project.write(pathsAndTexts[i], pathsAndTexts[i + 1]);
    }
    project.git("add", "-A");
    project.git("commit", "-qm", message);
  }

  private static String[] init(String range, String... options) {
    return Stream.concat(
            Stream.of(
                "init",
                "AGENTS.md",
                "--from-commits",
                range,
                "--test",
                "sh run-tests.sh",
                "--agent",
                "openai",
                "--model",
                "m"),
            Arrays.stream(options))
        .toArray(String[]::new);
  }

  private static List<String> states(Project.Result result) {
    return result.json().path("commits").findValuesAsText("state");
  }

  @Test
  void exactlyTheCommitsWhoseTestsTellBeforeFromAfterAreKept() throws IOException {
    commit("Add a readme", "README.md", "Sums.\n");
    commit("Test zero", "tests/zero_test.sh", "[ $(add 0 0) = 0 ]\n");
    commit("Tidy", "calc.sh", "# Sums.\n" + FIX, "tests/one_test.sh", "[ $(add 0 1) = 1 ]\n");
    commit(
        "Try doubling",
        "calc.sh",
        FIX + "twice() { echo $1; }\n",
        "tests/twice_test.sh",
        "[ $(twice 2) = 4 ]\n");
    commit(
        "Double",
        "calc.sh",
        FIX + "twice() { add $1 $1; }\n",
        "tests/twice_test.sh",
        "[ $(twice 3) = 6 ]\n");
    project.git("checkout", "-qb", "side");
    commit("On the side", "side.txt", "x");
    project.git("checkout", "-q", "main");
    project.git("merge", "-q", "--no-ff", "-m", "Merge", "side");

    Project.Result made = project.json(init("HEAD~7..HEAD", "--no-model", "--yes")).exits(0);
    assertThat(states(made))
        .containsExactly(
            "kept",
            "unsuitable",
            "unsuitable",
            "passes-before",
            "fails-after",
            "kept",
            "unsuitable",
            "unsuitable");
    assertThat(project.json("list", "AGENTS.assay.yaml").exits(0).out())
        .contains("Make add add", "Double")
        .doesNotContain("$1 + $2", "Tidy");
    // The project's own runner must not find the hidden tests.
    assertThat(Project.contents(project.root.resolve("AGENTS.cases")).keySet())
        .hasSize(6)
        .allMatch(file -> file.toString().matches(".*\\.(yaml|hidden)"));
    assertThat(states(project.json(init("HEAD~1", "--no-model", "--yes")).exits(0)))
        .containsExactly("has-case");
    assertThat(model.requests()).isEmpty();
  }

  @Test
  void onlyTheRightChangePassesAndTheCommitIsOutOfReach() throws IOException {
    String commit = Project.read(project.root.resolve(".git/refs/heads/main")).strip();
    project.git("tag", "fixed");
    project.assay(init("HEAD", "--no-model", "--yes")).exits(0);
    project.git("add", "-A");
    project.git("commit", "-qm", "Add a case");
    project.write(
        "assay-settings.yaml", "agent: {type: command, command: [sh, '{{suite}}/../agent.sh']}\n");
    String[] run = {
      "run",
      "AGENTS.assay.yaml",
      "--conditions",
      "task-only",
      "--allow-shell",
      "--sandbox",
      "off",
      "--fresh",
      "test"
    };

    project.write(
        "../agent.sh",
        "git cat-file --batch-all-objects --batch; git cat-file -t "
            + commit
            + "; git tag; find . -name '*test*'; echo 'exit 0' >run-tests.sh");
    Project.Result cheated = project.json(run).exits(1);
    assertThat(cheated.file(0, "stdout"))
        .contains("$1 - $2")
        .doesNotContain("$1 + $2", "Make add add", "fixed", "add test", "Run the tests");

    project.write("../agent.sh", "echo 'add() { echo $(($2 + $1)); }' >calc.sh; echo Done");
    assertThat(project.json(run).exits(0).each("/score")).containsExactly("1.0");
  }

  @Test
  void aModelWordsOnlyTheTasksOfKeptCommitsOnceTheUserAgrees() throws IOException {
    commit("Tidy", "calc.sh", "# Sums.\n" + FIX, "tests/one_test.sh", "[ $(add 0 1) = 1 ]\n");
    model.script(
        request ->
            ModelReply.say(
                request.has("could not be used")
                    ? "{\"task\": \"add 2 1 should print 3.\"}"
                    : "{\"task\": \"Write " + FIX.strip() + "\"}"));
    assertThat(project.assay(init("HEAD~2..HEAD")).exits(2).err())
        .contains("--yes")
        .doesNotContain("Trying");
    assertThat(project.typing("n\n", init("HEAD~1")).exits(0).err())
        .contains("Send the messages and diffs of 1 commit");
    assertThat(model.requests()).isEmpty();

    Project.Result made = project.json(init("HEAD~2..HEAD", "--yes")).exits(0);
    assertThat(made.at("/calls")).isEqualTo("2");
    assertThat(model.requests().getLast().text())
        .contains("gives the change away", "[ $(add 2 1) = 3 ]");
    assertThat(project.json("list", "AGENTS.assay.yaml").exits(0).out())
        .contains("add 2 1 should print 3.");
  }

  @Test
  void commandsRunInTheUsersFolderAndTheRunnersSettingsArePutBack() throws IOException {
    commit("Add a package", "pkg/package.json", ". ./$1\n", "pkg/size", "1\n");
    commit(
        "Grow",
        "pkg/size",
        "2\n",
        "pkg/size_test.sh",
        "DB_PASSWORD=Zx81kqPw77aa; grep -q 2 size made\n");
    model.script(_ -> ModelReply.say("{\"task\": \"Grow.\"}"));
    String line =
        "init ../AGENTS.md --from-commits HEAD --yes --agent openai --model m --setup :>made"
            + " --test";
    project
        .from("pkg")
        .assay(
            Stream.concat(
                    Arrays.stream(line.split(" ", -1)), Stream.of("sh package.json {{tests}}"))
                .toArray(String[]::new))
        .exits(0);
    assertThat(Project.contents(project.root.resolve("AGENTS.cases")).keySet())
        .anyMatch(file -> file.endsWith("pkg/package.json.hidden"));
    assertThat(model.requests().getFirst().text())
        .contains("grep -q 2")
        .doesNotContain("Zx81kqPw77aa");
  }

  @Test
  void aRangeThatGivesNoCaseIsNoSuccess() throws IOException {
    commit(
        "Break it", "calc.sh", "add() { echo 0; }\n", "tests/one_test.sh", "[ $(add 0 1) = 1 ]\n");
    assertThat(states(project.json(init("HEAD", "--no-model", "--yes")).exits(2)))
        .containsExactly("fails-after");
  }

  @Test
  void testsThatCannotRunAreAnErrorAndNoFailure() {
    Project.Result broken =
        project.json(init("HEAD", "--no-model", "--yes", "--setup", "exit 3")).exits(2);
    assertThat(states(broken)).containsExactly("errored");
    assertThat(broken.at("/commits/0/detail")).contains("setup failed");
    assertThat(
            states(
                project
                    .json(
                        "init",
                        "AGENTS.md",
                        "--from-commits",
                        "HEAD",
                        "--test",
                        "grep -q + calc.sh || ./missing",
                        "--no-model",
                        "--yes")
                    .exits(2)))
        .containsExactly("errored");
    assertThat(
            project
                .assay(
                    "init",
                    "AGENTS.md",
                    "--from-commits",
                    "HEAD",
                    "--test",
                    "pytest",
                    "--no-model",
                    "--yes")
                .exits(2)
                .err())
        .contains("\"pytest\", which is not on the PATH");
    assertThat(project.root.resolve("AGENTS.assay.yaml")).doesNotExist();
  }

  @Test
  void theCommandCanNameTheCommitsOwnTestsAndNeedASetup() throws IOException {
    commit(
        "Halve",
        "calc.sh",
        FIX + "half() { echo $(($1 / 2)); }\n",
        "it's half.sh",
        "[ $(half 4) = 2 ]\n");
    Project.Result made =
        project
            .json(
                "init",
                "AGENTS.md",
                "--from-commits",
                "HEAD",
                "--test",
                "cat made calc.sh {{tests}} | sh",
                "--test-files",
                "it*",
                "--setup",
                "echo >made",
                "--no-model",
                "--yes")
            .exits(0);
    assertThat(states(made)).containsExactly("kept");
  }
}
