package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.files.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** {@code --against} on a folder of skills. */
class ChangedSkillsTest extends ProjectTest {
  private static final String RUNS =
      """
      agent: {type: scripted, script: {rules: [say: good]}}
      repeats: 1
      cases: [{task: Go., checks: [contains: good]}]
      """;

  /** Planning it fails, so it stays unchanged only if the first pass settles it. */
  private static final String CANNOT_BE_PLANNED =
      "agent: claude\ncases: [{task: Go., checks: [contains: good]}]\n";

  /** Its agent prints every file that it has. */
  private static final String SHOWS =
      """
      agent: {type: command, command: [sh, -c, 'grep -r \"\" . --exclude-dir=.git; echo end']}
      repeats: 1
      cases: [{task: Go., checks: [contains: end]}]
      """;

  @BeforeEach
  void setUp() throws IOException {
    project.git("init", "-q");
  }

  private void skill(String name, String body, String suite) {
    project.skill("skills/" + name, "", body);
    project.write("skills/" + name + "/evals/assay.yaml", suite);
  }

  private void commit() throws IOException {
    project.git("add", "--all");
    project.git("commit", "-qm", "Work");
  }

  private Path path(String path) {
    return project.root.resolve(path);
  }

  private void move(String from, String to) throws IOException {
    Files.createDirectories(path(to).getParent());
    Files.move(path(from), path(to));
  }

  private Project.Result against(String... arguments) {
    return project.json(
        Stream.concat(Arrays.stream(arguments), Stream.of("--against", "HEAD"))
            .toArray(String[]::new));
  }

  /** Each row that is not unchanged, as its name, state or finding, kind of change and origin. */
  private static List<String> rows(Project.Result result) {
    return result
        .json()
        .path("overview")
        .valueStream()
        .filter(row -> !row.path(standing(row)).asText().equals("unchanged"))
        .map(
            row ->
                Stream.of("/name", "/" + standing(row), "/change/kind", "/change/from")
                    .map(key -> row.at(key).asText(""))
                    .reduce((all, next) -> (all + " " + next).strip())
                    .orElseThrow())
        .toList();
  }

  /** A plan's rows have a state, and a result's a finding. */
  private static String standing(JsonNode row) {
    return row.has("state") ? "state" : "finding";
  }

  private List<String> edited() {
    return rows(against("plan", "skills").exits(0)).stream()
        .map(row -> row.replace(" no-cases edited", ""))
        .toList();
  }

  @Test
  void untouchedSkillsAreNeitherPlannedNorBlamed() throws IOException {
    project.write(".gitattributes", "*.bat eol=crlf\n");
    project.write("references/tone.md", "Be warm.");
    skill("größe", "Run `scripts/go.sh`, and read ../../references/tone.md.", CANNOT_BE_PLANNED);
    project.write("skills/größe/scripts/go.sh", "echo");
    project.write("skills/größe/go.bat", "echo\r\n");
    Files.createSymbolicLink(path("skills/größe/more"), Path.of("../../references"));
    skill("caller", "Run Skill(bare).", CANNOT_BE_PLANNED);
    project.skill("skills/bare", "", "It has no cases.");
    skill("broken", "Wave.", "cases: [{task: Go., checks: [contians: x]}]");
    project.write("skills/app/assay.yaml", CANNOT_BE_PLANNED);
    commit();
    project.write("README.md", "Unrelated.");
    project.write("skills/caller/evals/assay.yaml", CANNOT_BE_PLANNED + "repeats: 2\n");

    Project.Result run = against("run", "skills").exits(0);
    assertThat(rows(run)).isEmpty();
    assertThat(run.json().path("overview")).hasSize(5);
    assertThat(path(".assay")).doesNotExist();
  }

  @Test
  void whateverTheAgentWouldSeeIsAChange() throws IOException {
    List<String> own = List.of("deleted", "hidden", "ignored", "link", "linked", "mode", "new");
    for (String name : own) {
      project.skill("skills/" + name, "", "Plain.");
      project.write("skills/" + name + "/é.txt", name);
    }
    for (String name : List.of("edited", "gone", "come", "same", "deep", "folder/a", "folder/b")) {
      project.write("references/" + name + ".md", name.equals("deep") ? "[x](edited.md)" : name);
    }
    Files.delete(path("references/come.md"));
    for (String name : List.of("edited.md", "gone.md", "come.md", "same.md", "deep.md", "folder")) {
      project.skill("skills/reads-" + name.replace(".md", ""), "", "../../references/" + name);
    }
    Files.createSymbolicLink(path("skills/link/to"), Path.of("../../references/same.md"));
    Files.createSymbolicLink(path("skills/linked/to"), Path.of("../../references/edited.md"));
    project.write(".gitignore", "*.pyc\n");
    commit();
    project.git("config", "core.fileMode", "false");
    project.git("update-index", "--assume-unchanged", "skills/hidden/é.txt");
    Files.delete(path("skills/deleted/é.txt"));
    project.write("skills/hidden/é.txt", "other");
    project.write("skills/ignored/a.pyc", "");
    project.write("skills/new/b.txt", "");
    Files.delete(path("skills/link/to"));
    Files.createSymbolicLink(path("skills/link/to"), Path.of("../../references/folder/a.md"));
    assertThat(path("skills/mode/é.txt").toFile().setExecutable(true)).isTrue();
    project.write("references/edited.md", "other");
    project.write("references/come.md", "here");
    Files.delete(path("references/gone.md"));
    Files.delete(path("references/folder/b.md"));

    assertThat(edited())
        .containsExactlyElementsOf(
            Stream.concat(
                    own.stream(),
                    Stream.of("come", "deep", "edited", "folder", "gone").map(n -> "reads-" + n))
                .toList());
  }

  @Test
  void convertedLineEndingsAreNoChangeToOneSkillEither() throws IOException {
    project.write(".gitattributes", "*.bat eol=crlf\n");
    skill("a", "Wave.", RUNS);
    project.write("skills/a/go.bat", "echo\r\n");
    project.write("skills/a/unconverted.bat", "echo\n");
    commit();
    assertThat(against("run", "skills/a").exits(0).at("/unchanged")).isEqualTo("true");
  }

  @Test
  void aPromptChangesWithItsImportsAndMayMove() throws IOException {
    for (String name : List.of("imports", "lost", "moved", "same")) {
      project.write(name + "/CLAUDE.md", "Keep every " + name + " answer short. @more.md");
      project.write(name + "/more.md", "More.");
      project.write(name + "/assay.yaml", "prompt: CLAUDE.md\n" + RUNS);
    }
    commit();
    project.write("imports/more.md", "Less.");
    Files.delete(path("lost/more.md"));
    Files.delete(path("moved/CLAUDE.md"));
    project.write("moved/AGENTS.md", "Keep every moved answer short and kind.");
    project.write("moved/assay.yaml", "prompt: AGENTS.md\n" + RUNS);
    assertThat(rows(against("plan", ".").exits(0)))
        .containsExactly(
            "imports planned edited",
            "lost planned edited",
            "moved planned renamed moved/CLAUDE.md");
  }

  @Test
  void addedRenamedAndRemovedSkillsAreToldApart() throws IOException {
    skill("old", "Greet the crew warmly, and then name the ship.", RUNS + "# old");
    skill("relabelled", "Count the barrels.", RUNS);
    skill("moved", "Scrub the deck.", CANNOT_BE_PLANNED);
    skill("rewritten", "Hoist the sail.", RUNS + "# Only these cases say so.");
    skill("removed", "Drop the anchor.", RUNS);
    project.skill("skills/relabelled/evals/fixtures/sample", "", "Of a test.");
    commit();
    move("skills/old", "skills/new");
    project.skill("skills/new", "", "Greet the crew warmly, and then name the port.");
    project.write("skills/relabelled/SKILL.md", "---\nname: label\n---\nCount the barrels.");
    Disk.remove(path("skills/relabelled/evals/fixtures"));
    move("skills/moved", "skills/deck/moved");
    move("skills/rewritten", "skills/fresh");
    project.skill("skills/fresh", "", "Something else altogether.");
    Disk.remove(path("skills/removed"));
    skill("added", "Read the chart.", RUNS);
    List<String> expected =
        List.of(
            "added planned added",
            "fresh planned renamed skills/rewritten",
            "new planned renamed skills/old",
            "label planned renamed relabelled",
            "removed removed");

    assertThat(rows(against("plan", "skills").exits(0))).isEqualTo(expected);
    commit();
    assertThat(rows(project.json("plan", "skills", "--against", "HEAD~").exits(0)))
        .isEqualTo(expected);
  }

  @Test
  void aRenamedSkillMeetsItsEarlierSelfWithoutOldAnswers() throws IOException {
    project.skill("skills/old", "", "Greet the crew warmly, and say OLD-WORD.");
    project.write("skills/old/tests/assay.json", "{\"note\": \"OLD-ANSWER\"}");
    project.write("skills/old/evals/left.txt", "OLD-ANSWER");
    project.write("README.md", "A project.");
    commit();
    project.skill("skills/new", "", "Greet the crew warmly, and say NEW-WORD.");
    project.write(
        "skills/new/tests/assay.yaml", "skill: ..\ndefaults: {fixture: ../../..}\n" + SHOWS);
    Files.delete(path("skills/old/SKILL.md"));
    Disk.remove(path("skills/old/tests"));

    Project.Result run = against("run", "skills/new/tests").exits(0);
    assertThat(run.file(0, "answer.md"))
        .contains("skills/old/SKILL.md", "OLD-WORD", "A project.")
        .doesNotContain("NEW-WORD", "OLD-ANSWER");
    assertThat(run.file(1, "answer.md"))
        .contains("NEW-WORD")
        .doesNotContain("OLD-WORD", "OLD-ANSWER");
  }

  @Test
  void eachSideIsSeenToUseTheSkillUnderItsOwnName() throws IOException {
    String suite =
        """
        agent: {type: scripted, script: {finds-skill: {chance: %d}, rules: [say: good]}}
        repeats: 2
        cases: [{task: Go., checks: [contains: good, skill-used: new]}]
        """;
    skill("old", "Greet the crew.", suite.formatted(1));
    commit();
    move("skills/old", "skills/new");
    project.skill("skills/new", "", "Greet the crew.");
    Project.Result found = against("run", "skills/new").exits(0);
    assertThat(found.each("/skillUsed")).hasSize(4).containsOnly("true");
    assertThat(found.each("/passed")).containsOnly("true");

    project.write("skills/new/evals/assay.yaml", suite.formatted(0));
    Project.Result missed = against("run", "skills/new");
    assertThat(missed.at("/comparisons/1/baseline")).isEqualTo("skill-forced@HEAD");
    assertThat(missed.at("/comparisons/1/estimate")).isEqualTo("0.0");
  }

  @Test
  void aSkillChangesWithThoseThatItCalls() throws IOException {
    project.write(".gitignore", "skills/installed\n*.pyc\n");
    skill("a", "Run Skill(edited), Skill(removed), Skill(added) and Skill(installed).", SHOWS);
    skill("b", "Run Skill(removed).", RUNS);
    skill("c", "Run Skill(same) and Skill(installed).", RUNS);
    project.skill("skills/edited", "", "OLD-WORD");
    project.skill("skills/removed", "", "GONE-WORD");
    project.skill("skills/same", "", "Stay.");
    project.skill("skills/installed", "", "KEPT-WORD");
    commit();
    project.skill("skills/edited", "", "NEW-WORD");
    project.skill("skills/added", "", "Just ADDED-TEXT");
    project.write("skills/same/x.pyc", "");
    Disk.remove(path("skills/removed"));

    assertThat(rows(against("plan", "skills").exits(0)))
        .contains("a planned edited", "b planned edited", "removed removed")
        .noneMatch(row -> row.startsWith("c "));
    assertThat(against("run", "skills/c").exits(0).at("/unchanged")).isEqualTo("true");
    Project.Result run = against("run", "skills/a").exits(0);
    assertThat(run.file(0, "answer.md"))
        .contains("OLD-WORD", "GONE-WORD", "KEPT-WORD")
        .doesNotContain("NEW-WORD", "ADDED-TEXT");
    assertThat(run.file(1, "answer.md"))
        .contains("NEW-WORD", "ADDED-TEXT", "KEPT-WORD")
        .doesNotContain("OLD-WORD", "GONE-WORD");
    assertThat(run.at("/comparisons/0/estimate")).isEqualTo("0.0");
    assertThat(run.out()).contains("a skill that it calls").doesNotContain("other-skills");
  }

  @Test
  void onlyASuiteThatThisChangeBrokeFailsTheRun() throws IOException {
    String typo = "cases: [{task: Go., checks: [contians: x]}]";
    skill("long-broken", "Wave.", typo);
    skill("touched", "Nod.", typo);
    skill("mistyped", "Bow.", RUNS);
    skill("robbed", "Wink.", "defaults: {fixture: ../../../data}\n" + RUNS);
    skill("fine", "Smile.", RUNS);
    skill("doubled", "Shrug.", RUNS);
    skill("long-robbed", "Blink.", "defaults: {fixture: nowhere}\n" + RUNS);
    project.write("data/a.txt", "");
    commit();
    project.skill("skills/touched", "", "Nod twice.");
    project.skill("skills/fine", "", "Smile twice.");
    project.write("skills/mistyped/evals/assay.yaml", typo);
    project.write("skills/doubled/evals/assay.yaml", RUNS + "with-skills: [..]");
    Disk.remove(path("data"));
    assertThat(rows(against("run", "skills").exits(2)))
        .containsExactlyInAnyOrder(
            "doubled broken",
            "fine too-little-evidence edited",
            "mistyped broken",
            "robbed broken",
            "touched broken edited");
  }

  @Test
  void aChangedSkillWithNoneOfTheSelectedCasesIsStillListed() throws IOException {
    skill("a", "Wave.", "defaults: {tags: [smoke]}\n" + RUNS);
    skill("b", "Nod.", RUNS);
    commit();
    project.skill("skills/b", "", "Nod twice.");
    assertThat(rows(against("run", "skills", "--tag", "smoke").exits(0)))
        .containsExactly("b no-cases edited");
  }

  @Test
  void aRemovedSkillMayBeAnyOfSeveralTargets() throws IOException {
    skill("a", "Wave.", RUNS);
    skill("b", "Nod.", RUNS);
    commit();
    Disk.remove(path("skills/b"));
    assertThat(rows(against("run", "skills/a", "skills/b").exits(0))).containsExactly("b removed");
    assertThat(against("run", "skills/a", "skills/c").exits(2).err())
        .contains("there is no file or folder skills/c");
  }

  @Test
  void aFolderWithNoSkillLeftSaysWhatBecameOfThem() throws IOException {
    skill("a", "Wave.", RUNS);
    commit();
    move("skills", "elsewhere");
    assertThat(against("run", "skills").exits(2).err()).contains("skills/a is now elsewhere/a");
    Disk.remove(path("elsewhere"));
    assertThat(rows(against("run", "skills").exits(0))).containsExactly("a removed");
    assertThat(rows(against("run", ".").exits(0))).containsExactly("a removed");
    assertThat(against("run", "skils").exits(2).err()).contains("there is no file or folder skils");
  }

  @Test
  void aSubmoduleIsReadAtTheCommitThatTheRefRecords() throws IOException {
    project.git("init", "-q", "vendor");
    project.write("vendor/references/tone.md", "OLD-WORD");
    project.skill("vendor/skills/inner", "", "Wave.");
    project.skill("vendor/skills/still", "", "Nod.");
    project.git("-C", "vendor", "add", "--all");
    project.git("-C", "vendor", "commit", "-qm", "One");
    skill("a", "../../vendor/references/tone.md", SHOWS);
    commit();
    assertThat(rows(against("plan", ".").exits(0))).isEmpty();

    project.write("vendor/references/tone.md", "NEW-WORD");
    project.skill("vendor/skills/inner", "", "Wave twice.");
    project.git("-C", "vendor", "commit", "-qam", "Two");
    assertThat(rows(against("plan", ".").exits(0)))
        .containsExactly("a planned edited", "inner no-cases edited");
    assertThat(rows(against("plan", "vendor").exits(0))).containsExactly("inner no-cases edited");
    assertThat(against("run", "skills/a").exits(0).file(0, "answer.md")).contains("OLD-WORD");
  }

  @Test
  void aRefThatCannotBeReadIsOneError() throws IOException {
    skill("a", "Wave.", RUNS);
    skill("b", "Nod.", RUNS);
    commit();
    project.skill("../outside/c", "", "Bow.");
    assertThat(project.assay("run", "skills", "--against", "nowhere").exits(2).err())
        .containsOnlyOnce("error:")
        .contains("git knows no commit \"nowhere\"", "fetch-depth: 0");
    assertThat(against("run", "../outside").exits(2).err())
        .containsOnlyOnce("error:")
        .contains("outside is not in a git checkout");
    project.git("init", "-q", "../outside");
    assertThat(against("run", "skills", "../outside").exits(2).err())
        .containsOnlyOnce("error:")
        .contains("different git checkouts");
    assertThat(path(".assay")).doesNotExist();
  }
}
