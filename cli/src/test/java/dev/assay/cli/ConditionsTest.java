package dev.assay.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.testing.Outside;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What an agent is given, and what it must never see. */
class ConditionsTest extends ProjectTest {
  private static final String LOOK = "cat; echo; echo ---; find . -type f | sort";

  @BeforeEach
  void writeGuidance() {
    project.skill("greeter", "metadata: {version: 1.10}\n", "Say Ahoy. {{who}}");
    project.write("greeter/references/words.md", "Avast.");
    project.write(
        "greeter/evals/evals.json",
        "{\"evals\": [{\"id\": 1, \"prompt\": \"Go\", \"expectations\": [\"ANSWER-KEY\"]}]}");
    project.write("style.md", "<!-- version: 2.1 -->\nBe brief, {{who}}. {{other}}\n");
  }

  @Test
  void eachConditionGetsExactlyItsGuidance() {
    project.write("other.md", "Be long.");
    project.suite(
        LOOK,
        """
        skill: greeter
        prompt: style.md
        repeats: 1
        conditions: [task-only, prompt, skill, prompt+skill, skill-forced, skill-inlined, {name: long, prompt: other.md, baseline: prompt}]
        cases: [{task: 'Greet {{who}}.', vars: {who: Ann}, checks: [contains: Greet]}]
        """);
    Project.Result run = project.json("run", ".").exits(0);
    String prompt = "<!-- version: 2.1 -->\nBe brief, Ann. {{other}}\n\n";
    String installed =
        "\n./.agents/skills/greeter/SKILL.md\n./.agents/skills/greeter/references/words.md";
    assertThat(IntStream.of(0, 1, 2, 3, 4, 6).mapToObj(i -> run.file(i, "answer.md")))
        .containsExactly(
            "Greet Ann.\n---",
            prompt + "Greet Ann.\n---",
            "Greet Ann.\n---" + installed,
            prompt + "Greet Ann.\n---" + installed,
            "Use the \"greeter\" skill for this task. Its instructions are in"
                + " .agents/skills/greeter/SKILL.md.\n\n"
                + "Greet Ann.\n"
                + "---"
                + installed,
            "Be long.\n\nGreet Ann.\n---");
    assertThat(run.file(5, "answer.md"))
        .contains("Say Ahoy. {{who}}", "Avast.")
        .doesNotContain("ANSWER-KEY")
        .endsWith("Greet Ann.\n---");
    assertThat(run.file(3, "input.txt")).isEqualTo(prompt + "Greet Ann.");
    assertThat(run.record(3).at("/provenance/treatment").findValuesAsText("version"))
        .containsExactly("2.1", "1.10");
    assertThat(
            run.json().path("comparisons").valueStream().map(one -> one.path("baseline").asText()))
        .endsWith("task-only", "prompt");
  }

  @Test
  void aSuiteAndAStoreInsideTheSkillAreNotStagedEvenThroughALink() throws IOException {
    project.write("greeter/cases.yaml", "- {task: Go, checks: [not-contains: ANSWER-KEY]}");
    project.write(
        "greeter/assay.yaml",
        """
        agent: {type: command, command: [sh, -c, 'find . -type f | sort']}
        conditions: [skill]
        cases: [cases.yaml]\
        """);
    Files.createSymbolicLink(
        project.root.resolve("greeter/references/key.json"), Path.of("../evals/evals.json"));
    Files.createSymbolicLink(project.root.resolve("greeter/shared.md"), Path.of("../style.md"));
    for (int i = 0; i < 2; i++) {
      assertThat(
              project
                  .json("run", "greeter", "--store", "greeter/results")
                  .exits(0)
                  .file(0, "answer.md")
                  .replace("./.agents/skills/greeter/", ""))
          .isEqualTo("SKILL.md\nreferences/words.md\nshared.md");
    }
  }

  @Test
  void aFixtureThatHoldsTheSkillAndTheSuiteLosesThem() throws IOException {
    project.write(".git/objects/history", "ANSWER-KEY");
    project.skill(".agents/skills/greeter", "", "An installed copy.");
    project.skill("clone/greeter", "", "An older copy.");
    project.write("clone/greeter/evals/evals.json", "ANSWER-KEY");
    project.write("clone/copy.md", Project.read(project.root.resolve("style.md")));
    Files.createSymbolicLink(project.root.resolve("out"), project.home);
    project.suite(
        "find . -type f -o -type l | sort",
        """
        skill: greeter
        prompt: style.md
        repeats: 1
        cases: [{task: Go, checks: [contains: agent]}]\
        """);
    Project.Result run = project.json("run", ".", "--fixture", ".").exits(0);
    assertThat(run.file(0, "answer.md")).isEqualTo("./agent.sh");
    assertThat(run.err())
        .contains("left out of the fixture, since", "left out of the fixture: out");
  }

  @Test
  void evalsJsonInputsAreWhereThePromptSaysAndOnlyASelectedCaseNeedsThem() {
    project.write("greeter/evals/files/a.csv", "a");
    project.write(
        "greeter/evals/evals.json",
        """
        {"evals": [{"id": 1, "prompt": "Read a.csv", "files": ["evals/files/a.csv"]}, {"id": 2, "prompt": "Read evals/files/a.csv", "files": ["evals/files/a.csv"]}, {"id": 3, "prompt": "Go", "files": ["gone"]}]}
        """);
    project.suite(
        "find . -type f",
        """
        defaults: {checks: [contains: csv]}
        cases: [greeter/evals/evals.json]\
        """);
    assertThat(project.assay("run", ".", "--allow-write").exits(2).err())
        .contains("evals.json:1:", "gone does not exist");
    Project.Result run = project.json("run", ".", "1", "2", "--allow-write").exits(0);
    assertThat(List.of(run.file(0, "answer.md"), run.file(1, "answer.md")))
        .containsExactly("./a.csv", "./evals/files/a.csv");
  }

  @Test
  void parallelAttemptsHaveFreshWorkspacesOutsideHomeAndNoneIsLeft() {
    project.write("repo/log", "");
    project.suite(
        "echo x >> log; wc -l < log; pwd >> $1/calls; mkdir locked; chmod 0 locked",
        """
        repeats: 8
        parallel: 8
        cases: [{task: Go, fixture: repo, ignore: [log], checks: [equals: 1]}]\
        """);
    project.assay("run", ".").exits(0);
    assertThat(project.tmp).isEmptyDirectory();
    project.env.put("TMPDIR", project.home.toString());
    project.assay("run", ".").exits(0);
    assertThat(Project.read(project.root.resolve("calls")).lines().map(Path::of))
        .hasSize(16)
        .doesNotHaveDuplicates()
        .noneMatch(
            path ->
                path.startsWith(project.home)
                    || path.startsWith(project.root)
                    || Files.exists(path));
  }

  @Test
  void eightAttemptsAtOnceEachSeeOneCopyOfTheSkill() {
    // The first attempt runs alone. The other eight wait for each other before they look.
    project.suite(
        "echo call >> $1/calls; while grep -c . $1/calls | grep -qx '[2-8]'; do sleep 0.05; done;"
            + " find . -name SKILL.md",
        """
        skill: greeter
        conditions: [skill]
        repeats: 9
        cases: [{task: Go, timeout: 30s, checks: [equals: ./.agents/skills/greeter/SKILL.md]}]
        """);
    for (String atOnce : List.of("8", "1")) {
      assertThat(project.json("run", ".", "--parallel", atOnce).exits(0).each("/passed"))
          .hasSize(9)
          .containsOnly("true");
    }
    assertThat(calls()).isEqualTo(18);
  }

  @Test
  void anExpectationIsInNoFilePromptArgumentOrVariable() {
    project.suite(
        "cat; echo \"$@\"; env; find . -type f -exec cat {} +",
        """
        skill: greeter
        conditions: [skill]
        defaults: {checks: [not-contains: CHECK-KEY]}
        cases: [greeter/evals/evals.json]
        """);
    assertThat(project.json("run", ".", "--allow-write").exits(0).file(0, "answer.md"))
        .contains("Go", project.root.toString(), "PATH=", "Avast.")
        .doesNotContain("ANSWER-KEY", "CHECK-KEY");
  }

  @Test
  void anAttemptRecordsTheSkillThatItGotAndApartFromThatItsUse() {
    project.write(
        "assay.yaml",
        """
        agent: {type: scripted, script: {finds-skill: {chance: 0}, rules: [say: hi]}}
        skill: greeter
        repeats: 1
        cases: [{task: Go, checks: [contains: hi]}]
        """);
    var digests = new ArrayList<String>();
    for (String words : List.of("Avast.", "Belay.", "Avast.")) {
      project.write("greeter/references/words.md", words);
      Project.Result run = project.json("run", ".", "--fresh", "test").exits(0);
      assertThat(run.record(0).at("/provenance/treatment/skills")).isEmpty();
      digests.add(run.record(1).at("/provenance/treatment/skills/0/digest").asText());
      assertThat(
              List.of(
                  run.record(1).at("/provenance/treatment/delivery").asText(),
                  run.at("/attempts/1/skillUsed")))
          .containsExactly("available", "false");
    }
    assertThat(digests.getFirst())
        .matches("[0-9a-f]{64}")
        .isNotEqualTo(digests.get(1))
        .isEqualTo(digests.get(2));
    assertThat(project.assay("show", "last").out()).contains("the skill was never used");
  }

  @Test
  void aPromptCanBeTheInstructionFileAndOtherSkillsAreInEveryCondition() {
    project.skill("other", "", "");
    project.write("repo/AGENTS.md", "House rules.");
    project.suite(
        "cat AGENTS.md; echo; ls .agents/skills; cat",
        """
        prompt: style.md
        with-skills: [other]
        repeats: 1
        conditions: [task-only, {name: file, delivery: file}]
        cases: [{task: Go, fixture: repo, checks: [contains: Go]}]\
        """);
    Project.Result run = project.json("run", ".").exits(0);
    assertThat(run.file(0, "answer.md").lines()).containsExactly("House rules.", "other", "Go");
    assertThat(run.file(1, "answer.md").lines())
        .containsExactly(
            "House rules.",
            "",
            "<!-- version: 2.1 -->",
            "Be brief, {{who}}. {{other}}",
            "",
            "other",
            "Go");
    assertThat(run.record(1).path("changes")).isEmpty();
  }

  @Test
  void writingNeedsConsentAndConsentGrantsNothing() {
    project.suite(
        "echo call >> $1/calls; echo hi",
        """
        defaults: {checks: [contains: hi]}
        cases: [{id: look, task: A}, {id: edit, task: B, access: write}]\
        """);
    assertThat(project.assay("run", ".", "--yes").exits(2).err()).contains("--allow-write");
    project.typing("n\n", "run", ".").exits(2);
    assertThat(calls()).isZero();
    project.typing("y\n", "run", ".").exits(0);
    project.assay("run", ".", "look").exits(0);
    assertThat(
            project
                .json("run", ".", "look", "--allow-shell")
                .record(0)
                .at("/provenance/confinement")
                .toString())
        .isEqualTo(
            "{\"requested\":\"read\",\"inForce\":\"shell\",\"sandbox\":\"none\",\"tools\":[]}");
  }

  @Test
  void valuesFromTheEnvironmentAreNeverStored() {
    project.env.put("GATEWAY", "very-private-value");
    project.suite(
        "echo $URL; echo $URL >&2; echo $URL > out",
        "cases: [{task: Go, ignore: [out], env: {URL: 'x-${GATEWAY}'}, checks: [contains: x-]}]");
    Project.Result run = project.json("run", ".").exits(0);
    assertThat(Project.contents(project.root.resolve(".assay")).values())
        .noneMatch(text -> text.contains("very-private-value"));
    assertThat(run.record(0).at("/call/masked/0").asText()).isEqualTo("GATEWAY");
    project.suite(
        "echo $URL",
        "cases: [{task: Go, env: {URL: '${GATEWAY}'}, checks: [not-contains:"
            + " very-private-value]}]");
    assertThat(project.json("run", ".").exits(1).file(0, "answer.md"))
        .isEqualTo("[masked GATEWAY]");
  }

  @Test
  void anAttemptIsNotReusedOnceAVariableThatItsCaseReadsHasChanged() {
    project.write(
        "assay.yaml",
        "agent: {type: command, command: [sh, -c, 'echo $MODEL'], inputs: [assay.yaml]}\n"
            + "cases: [{task: Go, env: {MODEL: '${MODEL}'}, checks: [contains: big]}]");
    project.env.put("MODEL", "big");
    project.assay("run", ".").exits(0);
    assertThat(project.json("run", ".").exits(0).each("/reused")).containsExactly("true");
    project.env.put("MODEL", "small");
    project.assay("run", ".").exits(1);
  }

  @Test
  void recordsTheCommitAndWhetherTheTreeIsDirty() throws Exception {
    project.install(Outside.program("git"));
    project.suite("echo hi", "cases: [{task: Go, checks: [contains: hi]}]");
    var git =
        new ProcessBuilder(
                "sh",
                "-c",
                "git init -q && git add . && git -c user.name=t -c user.email=t@example.invalid"
                    + " commit -qm t && git rev-parse HEAD")
            .directory(project.root.toFile());
    git.environment().clear();
    git.environment().putAll(project.env);
    String commit = new String(git.start().getInputStream().readAllBytes(), UTF_8).strip();
    assertThat(project.json("run", ".").record(0).at("/provenance/revision").toString())
        .isEqualTo("{\"commit\":\"" + commit + "\",\"dirty\":false}");
    project.write("style.md", "edited");
    assertThat(project.json("run", ".").record(0).at("/provenance/revision/dirty").asBoolean())
        .isTrue();
    assertThat(project.root.resolve(".assay"))
        .satisfies(
            store ->
                assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(store)))
                    .isEqualTo("rwx------"));
  }

  @Test
  void aRelativeTemporaryFolderIsNotUsed() {
    project.suite(
        "pwd", "cases: [{task: Go, checks: [not-contains: elsewhere, contains: workspace]}]");
    project.write("../elsewhere/file", "");
    project.env.put("TMPDIR", "../elsewhere");
    project.assay("run", ".").exits(0);
  }
}
