package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.session.ProcessContext;
import dev.assay.suite.AgentChoice;
import dev.assay.suite.Gate;
import dev.assay.suite.Suite;
import dev.assay.testing.Slow;
import dev.assay.value.Problem;
import dev.assay.value.Problems;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FolderSettingsTest extends ProjectTest {
  private static final String FILE = "skills/assay-settings.yaml";
  private static final String SCRIPTED =
      "agent: {type: scripted, script: {rules: [{say: good}]}}\nrepeats: 1\n";
  private static final String CASES =
      "cases: [{id: a, task: Greet., checks: [{id: kind, contains: good}]}]\n";

  private final Problems problems = new Problems();

  private void skill(String name, String settings) {
    project.skill("skills/" + name, "", "Say Ahoy.");
    project.write("skills/" + name + "/evals/assay.yaml", settings + "\n" + CASES);
  }

  private Suite read(String target) {
    return new ProcessContext(project.env, project.root, null, project.clock, () -> false)
        .reader(problems)
        .read(Path.of(target));
  }

  private static String words(AgentChoice choice) {
    return (choice.agent() == null ? "-" : choice.agent().kind())
        + " "
        + (choice.model() == null ? "-" : choice.model());
  }

  private static long count(String text, String part) {
    return Pattern.compile(part, Pattern.LITERAL).matcher(text).results().count();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          agent: claude; model: m                   | ''                              | claude m  | - -
          agent: claude; model: m                   | model: n                        | claude n  | - -
          agent: claude; model: m                   | agent: claude                   | claude m  | - -
          agent: claude; model: m                   | agent: codex                    | codex -   | - -
          agent: {type: claude, model: m}           | agent: codex                    | codex -   | - -
          agent: openai; model: m                   | agent: {type: openai, base-url: x} | openai - | - -
          model: m                                  | agent: codex                    | codex m   | - -
          judge: {agent: claude, model: j}          | judge: codex                    | - -       | codex -
          judge: {agent: claude, model: j}          | judge: {model: k}               | - -       | claude k
          agent: claude; judge: {model: j}          | agent: codex                    | codex -   | claude j
          judge: claude                             | agent: codex; judge: {model: k} | codex -   | - k
          """)
  void aModelStaysWithItsAgent(String folder, String suite, String agent, String judge) {
    project.write(FILE, folder.replace("; ", "\n"));
    skill("one", suite.replace("; ", "\n"));
    Suite.Settings settings = read("skills/one").settings();
    assertThat(problems.hasErrors()).isFalse();
    assertThat(List.of(words(settings.agent()), words(settings.judge())))
        .containsExactly(agent, judge);
  }

  @Test
  void aConditionOrOptionWithAnotherAgentTakesNoModel() {
    project.write(FILE, "agent: claude\nmodel: sonnet\n");
    skill("one", "conditions: [{name: a}, {name: b, agent: codex}]");
    Suite suite = read("skills/one");
    assertThat(suite.conditions())
        .extracting(one -> words(one.choice().orElse(suite.settings().agent())))
        .containsExactly("claude sonnet", "codex -");
    skill("two", "");
    assertThat(project.assay("plan", "skills/two", "--agent", "openai").err())
        .contains("needs a model");
  }

  @Test
  void theNearestValueOfEachKeyWins() {
    project.write(
        "assay-settings.yml",
        "repeats: 2\nparallel: 2\nreuse-for: 2h\ngate: {min-score: 0.5, max-cost-increase: 1}");
    project.write(
        FILE, "repeats: 5\nparallel: 5\ngate: {policy: require-proof, accept: [kind, x]}");
    skill("one", "parallel: 7\ngate: {margin: 0.2, max-cost-increase: null}");
    Suite.Settings settings = read("skills/one").settings();
    assertThat(problems.hasErrors()).isFalse();
    assertThat(List.of(settings.repeats(), settings.parallel())).containsExactly(5, 7);
    assertThat(settings.reuseFor()).isEqualTo(Duration.ofHours(2));
    assertThat(settings.gate())
        .isEqualTo(
            new Gate(
                Gate.Policy.REQUIRE_PROOF,
                0.2,
                0.5,
                null,
                true,
                List.of(new Gate.Accepted(null, "kind"))));
  }

  @Test
  void aFolderSaysOnceWhichFileItUsesAndWhatItAcceptsInVain() {
    project.write(FILE, SCRIPTED + "gate: {accept: [knid]}");
    skill("one", "");
    project.skill("skills/two", "", "Say Ahoy.");
    project.write(
        "skills/two/evals/evals.json",
        "{\"evals\": [{\"id\": 1, \"prompt\": \"Hi\", \"assertions\": [{\"type\": \"contains\","
            + " \"value\": \"good\"}]}]}");
    String said = project.assay("run", "skills", "--allow-write").exits(0).err();
    assertThat(count(said, "settings are taken from " + FILE)).isOne();
    assertThat(count(said, FILE + ":3:17")).isOne();
    assertThat(project.json("run", "skills/two", "--allow-write").exits(0).attempts()).hasSize(2);
    assertThat(project.assay("lint", FILE).out()).contains("has the criterion \"knid\"");
  }

  @Test
  void aMistakeIsNamedOnceAtItsLine() {
    project.write(FILE, SCRIPTED + "modle: x\ncases: []\n");
    skill("one", "");
    skill("two", "repeats: 2");
    String said = project.assay("run", "skills").exits(2).err();
    assertThat(count(said, FILE + ":3:1")).isOne();
    assertThat(said).contains("Did you mean \"model\"?", "\"cases\" belongs in a suite");
    project.skill("skills/bare", "", "Say Ahoy.");
    assertThat(project.assay("lint", "skills/bare").out()).contains(FILE + ":3:1");
    project.write(FILE, "agent: [");
    for (String command : List.of("run skills/one", "run skills", "lint skills", "init skills")) {
      Project.Result result = project.assay(command.split(" ", -1));
      assertThat(result.code()).isPositive();
      assertThat(result.out() + result.err()).containsOnlyOnce("error: ").contains(FILE + ":1:");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "block-harm | 1",
        "{policy: require-gain, max-cost-increase: 0.1} | 1",
        "{min-score: 0} | 1",
        "{min-score: 0.4} | 0",
        "{min-score: 0.6} | 1"
      })
  void aSuiteWithOneConditionCanStillFail(String gate, int code) {
    project.write("assay-settings.yaml", SCRIPTED + "gate: " + gate);
    project.write(
        "one/assay.yaml",
        "cases: [{task: a, checks: [contains: good]}, {task: b, checks: [contains: other]}]");
    project.assay("run", "one").exits(code);
    assertThat(project.assay("replay", "last").exits(code).err()).doesNotContain("has changed");
  }

  @Test
  void nothingIsTakenFromBeyondTheCheckoutOrFromAFolderThatAllCanWrite() throws IOException {
    project.write("assay-settings.yaml", "repeats: 9");
    skill("one", "");
    project.write("skills/one/evals/fixtures/assay-settings.yaml", "repeats: 8");
    assertThat(read("skills/one").settings().repeats()).isEqualTo(9);
    Files.setPosixFilePermissions(project.root, PosixFilePermissions.fromString("rwxrwxrwx"));
    assertThat(read("skills/one").settings().repeats()).isNull();
    assertThat(problems.all())
        .extracting(Problem::message)
        .contains("these settings are not used, since every user can write to their folder");
    Files.createDirectory(project.root.resolve(".git"));
    assertThat(read("skills/one").settings().repeats()).isEqualTo(9);
    Files.setAttribute(project.root, "unix:mode", 01777);
    assertThat(read("skills/one").settings().repeats()).isNull();
    Files.setAttribute(project.root, "unix:mode", 0700);
    Files.createDirectory(project.root.resolve("skills/.git"));
    assertThat(read("skills/one").settings().repeats()).isNull();
  }

  @Test
  void aLikelyMisnamingGetsAHint() {
    project.write("skills/assay.yaml", SCRIPTED);
    skill("one", SCRIPTED);
    for (String target : List.of("skills", "skills/one")) {
      assertThat(project.assay("plan", target).err()).contains("name it assay-settings.yaml");
    }
  }

  private void commandAgent(String more) {
    project.write(
        FILE,
        "repeats: 1\nagent: {type: command, command: [sh, '{{suite}}/tools/agent.sh'], inputs:"
            + " [tools], env: {API_TOKEN: hunter2-Zx81kQp7Lm30}"
            + more
            + "}");
    project.write("skills/tools/agent.sh", "echo good $API_TOKEN; ls -A");
  }

  @Test
  void pathsStartAtTheFileAlsoOnResumeAndForReuse() throws IOException {
    commandAgent("");
    skill("one", "defaults: {fixture: ../..}");
    Files.createSymbolicLink(project.root.resolve("linked"), Path.of("skills/one"));
    project.assay("run", "skills/one", "--allow-shell", "--max-attempts", "1").exits(2);
    Project.Result resumed =
        project.json("resume", "last", "--allow-shell", "--max-attempts", "9").exits(0);
    assertThat(resumed.file(1, "answer.md")).contains("good", "tools").doesNotContain("settings");
    assertThat(Project.contents(project.root.resolve(".assay")).values())
        .noneMatch(text -> text.contains("hunter2"));
    assertThat(project.assay("plan", "skills/one").out()).contains("Every attempt is there");
    project.write("skills/tools/agent.sh", "echo good");
    assertThat(project.assay("plan", "skills/one").out()).doesNotContain("Every attempt is there");
    skill("one", "");
    project.assay("run", "linked", "--allow-shell").exits(0);
  }

  @Test
  void shardsFromTwoCheckoutsMerge() throws IOException {
    for (String index : List.of("1", "2")) {
      commandAgent("");
      project.skill("skills/one", "", "Say Ahoy.");
      project.write(
          "skills/one/evals/assay.yaml",
          "defaults: {checks: [contains: good]}\ncases: [task: a, task: b]");
      Files.move(project.root.resolve("skills"), project.root.resolve("copy" + index));
      project
          .assay(
              "run",
              "copy" + index + "/one",
              "--allow-shell",
              "--shard",
              index + "/2",
              "--store",
              "s" + index)
          .exits(0);
    }
    assertThat(project.json("merge", "s1", "s2").exits(0).attempts()).hasSize(4);
  }

  @Slow
  @Test
  void theSandboxShowsTheProgramAndHidesTheFile() {
    project.sandbox();
    commandAgent(", sandbox: true");
    project.write("skills/tools/agent.sh", "echo good; cat \"$(dirname $0)\"/../*.yaml; true");
    skill("one", "");
    assertThat(project.json("run", "skills/one", "--allow-shell").exits(0).file(0, "answer.md"))
        .contains("good")
        .doesNotContain("repeats");
    project.write(FILE, "agent: {type: command, sandbox: true, command: [ls, '{{suite}}']}");
    assertThat(project.assay("run", "skills/one", "--allow-shell").exits(2).err())
        .contains("which the sandbox hides");
  }
}
