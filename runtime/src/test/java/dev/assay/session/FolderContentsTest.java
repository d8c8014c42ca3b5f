package dev.assay.session;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FolderContentsTest {
  @TempDir Path root;

  private void write(String path, String text) throws IOException {
    Files.createDirectories(root.resolve(path).getParent());
    Files.writeString(root.resolve(path), text);
  }

  private void skill(String folder) throws IOException {
    write(
        folder + "/SKILL.md",
        "---\nname: " + Path.of(folder).getFileName() + "\ndescription: Helps.\n---\nHelp.\n");
  }

  private List<FolderContents.Entry> entries() {
    var context = new ProcessContext(Map.of(), root, null, Clock.systemUTC(), () -> false);
    return FolderContents.read(context, List.of(Path.of(".")));
  }

  private List<String> names() {
    return entries().stream().map(FolderContents.Entry::name).toList();
  }

  @ParameterizedTest
  @CsvSource({
    ".claude/skills/other, true",
    "skills/build, true",
    "plugins/x/skills/other, true",
    "evals/samples/other, false",
    "tests/fixtures/other, false",
    "skills/own/examples/other, false",
    "sample-repo/.claude/skills/other, false",
    "skills/own-workspace/skill-snapshot, false",
    ".claude/worktrees/try/skills/other, false",
    "node_modules/kit/other, false"
  })
  void onlyTheRepositorysOwnSkillsAreTaken(String folder, boolean taken) throws IOException {
    skill("skills/own");
    write("skills/own/evals/assay.yaml", "cases: [{task: Hi, fixture: ../../../sample-repo}]");
    write("sample-repo/README.md", "A fixture.");
    skill(folder);

    assertThat(names()).contains("own").hasSize(taken ? 2 : 1);
  }

  @ParameterizedTest
  @CsvSource({"skills/other,false,true", "more/other,true,true", "samples/other,false,false"})
  void aSkillThatIsAFixtureCountsIfItHasCasesOrStandsBesideTheTestedOne(
      String folder, boolean hasCases, boolean taken) throws IOException {
    skill("skills/own");
    write("skills/own/evals/assay.yaml", "cases: [{task: Hi, fixture: ../../../" + folder + "}]");
    skill(folder);
    if (hasCases) {
      write(folder + "/evals/assay.yaml", "cases: [{task: Hi}]");
    }

    assertThat(names()).contains("own").hasSize(taken ? 2 : 1);
  }

  @ParameterizedTest
  @CsvSource({"b,2", "a,1"})
  void aSkillKeepsItsCasesUnlessTheSuiteThatIncludesThemTestsIt(String tested, int suites)
      throws IOException {
    skill("skills/a");
    skill("skills/b");
    write("skills/a/evals/evals.yaml", "[{task: Hi}]");
    write(
        "tests/assay.yaml",
        "skill: ../skills/" + tested + "\ncases: [../skills/a/evals/evals.yaml]");

    assertThat(entries()).hasSize(2).filteredOn(entry -> entry.suite() != null).hasSize(suites);
  }

  @Test
  void aFixtureThatIsTheWholeRepositoryHidesNoSkill() throws IOException {
    skill("skills/a");
    skill("skills/b");
    write("skills/a/evals/assay.yaml", "cases: [{task: Hi, fixture: ../../..}]");

    assertThat(names()).containsExactly("a", "b");
  }

  @Test
  void aSkillCountsOnceHoweverItIsLinkedOrTested() throws IOException {
    skill("skills/a");
    skill("skills/b");
    write("evals/b.assay.yaml", "skill: ../skills/b\ncases: [more.yaml]");
    write("evals/more.yaml", "cases: [{task: Hi}]");
    Files.createSymbolicLink(
        Files.createDirectories(root.resolve(".claude/skills")).resolve("a"),
        root.resolve("skills/a"));

    assertThat(names()).containsExactly("b", "a");
  }

  @Test
  void skillsOfOneNameGoByTheirPaths() throws IOException {
    skill("one/review");
    skill("two/review");

    assertThat(names()).containsExactly("one/review", "two/review");
  }
}
