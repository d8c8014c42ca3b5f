package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.load.Documents;
import dev.assay.load.GuidanceReader;
import dev.assay.suite.Skill;
import dev.assay.value.Problems;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A skill arrives with the files and the skills that it relies on. */
class WholeSkillTest extends ProjectTest {
  /** Follows each path that SKILL.md gives on a line of its own, and lists the skills. */
  private static final String FOLLOWS =
      """
      echo skills: $(ls .agents/skills)
      cd .agents/skills/sk 2>/dev/null || { find . -type f; exit 0; }
      grep '^[./]' SKILL.md | while read -r path; do cat "$path"; echo; done
      """;

  private Project.Result run(String folder, String... options) {
    project.suite(
        FOLLOWS,
        "skill: " + folder + "\nrepeats: 1\ncases: [{task: Go., checks: [contains: skills]}]");
    return project
        .json(Stream.concat(Stream.of("run", "."), Arrays.stream(options)).toArray(String[]::new))
        .exits(0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ../../references/tone.md                 | plugin/references/tone.md
          ${CLAUDE_PLUGIN_ROOT}/references/tone.md | plugin/references/tone.md
          ../_shared/tone.md                       | plugin/skills/_shared/tone.md
          ../../../docs/tone.md                    | docs/tone.md
          ../../CLAUDE.md                          | plugin/CLAUDE.md
          """)
  void aFileOutsideItsFolderIsWhereItsWordsLead(String written, String path) throws IOException {
    project.git("init");
    project.write("plugin/.claude-plugin/plugin.json", "{}");
    project.write(path, "BE-WARM");
    project.skill("plugin/skills/sk", "", written);
    Project.Result run = run("plugin/skills/sk");
    assertThat(run.file(1, "answer.md")).contains("BE-WARM");
    assertThat(run.file(0, "answer.md")).doesNotContain(".md");
    assertThat(run.record(1).path("changes")).isEmpty();
  }

  @Test
  void aSharedFileBringsWhatItNeedsAndNoKeysOrAnswers() {
    project.write("references/index.md", "See [the tone](more/tone.md).");
    project.write("references/more/tone.md", "Be warm.");
    project.write("scripts/run.py", "import lib");
    project.write("scripts/lib.py", "");
    project.write(".env", "KEY=1");
    project.skill(
        "skills/sk",
        "",
        "Read ../../references/index.md, ../../.env, ../../assay.yaml and ../../gone.md. Run"
            + " ../../scripts/run.py.");
    project.suite(
        "find .agents -type f | sort",
        "skill: skills/sk\nconditions: [skill]\ncases: [{task: Go., checks: [contains: tone]}]");
    Project.Result run = project.json("run", ".").exits(0);
    assertThat(run.file(0, "answer.md").lines())
        .containsExactly(
            ".agents/references/index.md",
            ".agents/references/more/tone.md",
            ".agents/scripts/lib.py",
            ".agents/scripts/run.py",
            ".agents/skills/sk/SKILL.md");
    assertThat(run.err()).contains("cannot be installed: ../../gone.md");
  }

  @Test
  void anEditOfASharedFileIsAnEditOfTheSkill() throws IOException {
    project.write("references/tone.md", "OLD-TONE");
    project.skill("skills/sk", "", "../../references/tone.md");
    project.git("init");
    project.git("add", ".");
    project.git("commit", "-m", "First");
    assertThat(run("skills/sk", "--against", "HEAD").at("/unchanged")).isEqualTo("true");
    project.write("references/tone.md", "NEW-TONE");
    Project.Result run = run("skills/sk", "--against", "HEAD");
    assertThat(run.file(0, "answer.md")).contains("OLD-TONE");
    assertThat(run.file(1, "answer.md")).contains("NEW-TONE");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          Run `Skill(check)`.                  | check label
          Call Skill(skill: "tools:check").    | check label
          Then /check the result.              | check label
          First use the `check` skill.         | check label
          Follow [it](../check/SKILL.md).      | check label
          Invoke **label** last.               | label
          Now check the label on the box.      | ~~
          The `check` column is in docs/label. | ~~
          """)
  void theSiblingsThatItCallsAreInEveryCondition(String body, String siblings) {
    project.skill("skills/check", "", "End with Skill(label), or go back to Skill(sk).");
    project.write("skills/check/evals/evals.json", "[]");
    project.skill("skills/label", "", "Label it.");
    project.skill("skills/sk", "", body);
    Project.Result run = run("skills/sk");
    assertThat(run.file(0, "answer.md").lines().findFirst())
        .hasValue(("skills: " + siblings).strip());
    assertThat(run.file(0, "answer.md")).doesNotContain("evals.json");
    assertThat(run.file(1, "answer.md")).isEqualTo("skills: " + (siblings + " sk").strip());
  }

  @Test
  void aSiblingBringsNothingOfTheSkillToTheBaseline() {
    project.skill("skills/check", "", "Read ../sk/references/rules.md.");
    project.skill("skills/sk", "", "Run Skill(check).");
    project.write("skills/sk/references/rules.md", "Rules.");
    project.suite(
        "find . -type f",
        "skill: skills/sk\nrepeats: 1\ncases: [{task: Go., checks: [contains: check]}]");
    assertThat(project.json("run", ".").exits(0).file(0, "answer.md"))
        .isEqualTo("./.agents/skills/check/SKILL.md");
  }

  @Test
  void anEditedCopyKeepsTheOriginalsFilesAndSiblings() {
    project.write("references/tone.md", "Be warm.");
    project.skill("skills/check", "", "Check it.");
    project.skill("elsewhere/copy/sk", "", "Read ../../references/tone.md, then run Skill(check).");
    project.skill("skills/sk", "", "");
    Skill edited =
        new GuidanceReader(new Documents(project.root, new Problems()))
            .edited(project.root.resolve("elsewhere/copy/sk"), project.root.resolve("skills/sk"))
            .orElseThrow();
    assertThat(edited.shared())
        .extracting(Skill.SharedFile::target)
        .containsExactly("references/tone.md");
    assertThat(edited.siblings()).extracting(Skill::name).containsExactly("check");
  }

  @ParameterizedTest
  @CsvSource({
    "repo/.claude/skills/sk, ../../../scripts/where.sh",
    "repo/skills/sk, ../../scripts/where.sh"
  })
  void aPathIntoItsOwnProjectLeadsToTheFixturesFile(String folder, String written)
      throws IOException {
    project.write("repo/scripts/where.sh", "cat \"${0%/*}/../a.txt\"");
    project.write("repo/a.txt", "FOUND");
    project.skill(folder, "", written);
    project.git("init", "repo");
    project.suite(
        "cd .agents/skills/sk; sh $(grep where SKILL.md)",
        "skill: "
            + folder
            + "\n"
            + "conditions: [skill]\n"
            + "cases: [{task: Go., fixture: repo, checks: [equals: FOUND]}]");
    project.assay("run", ".").exits(0);
  }

  @Test
  void aReferenceThatASiblingReadsTooIsNamed() {
    project.write("references/tone.md", "Be warm.");
    project.skill("skills/check", "", "Read ../../references/tone.md.");
    project.skill("skills/sk", "", "Read ../../references/tone.md, then run Skill(check).");
    assertThat(run("skills/sk").err()).contains("check (with references/tone.md, which both read)");
  }
}
