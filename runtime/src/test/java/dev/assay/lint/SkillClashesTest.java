package dev.assay.lint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.suite.Skill;
import dev.assay.value.Position;
import dev.assay.value.Problem;
import dev.assay.value.Problems;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SkillClashesTest {
  private static Skill skill(String folder, String name, String description) {
    return new Skill(
        name,
        "/" + folder,
        Position.of(folder),
        Map.of("description", description),
        Map.of(),
        "",
        List.of(),
        List.of(),
        null,
        List.of());
  }

  private static List<String> findings(List<Skill> skills) {
    var problems = new Problems();
    SkillClashes.check(skills, problems);
    return problems.all().stream().map(Problem::message).toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Writes release notes from the git history. | writes the release notes, from git commit history | 1
          Writes release notes from the git history. | Writes commit messages from the staged diff.      | 0
          根据提交历史为用户编写发布说明和更新日志           | 根据提交历史为客户编写发布说明和更新日志                 | 1
          根据提交历史为用户编写发布说明和更新日志           | 为用户检查代码中的安全问题并编写报告                    | 0
          เขียนบันทึกการเปลี่ยนแปลงจากประวัติ                | เขียนบันทึกการเปลี่ยนแปลงจากประวัติใหม่                    | 1
          ''                                         | ''                                                | 0
          """)
  void descriptionsAreAlikeInAnyScript(String one, String other, int found) {
    assertThat(findings(List.of(skill("a", "a", one), skill("b", "b", other)))).hasSize(found);
  }

  @ParameterizedTest
  @CsvSource({
    "x/a,a,y/a,a,1",
    "a,a,b,A,1",
    "a,one,b,a,1",
    "x/a,one,y/a,two,1",
    "a,a,b,b,0",
    "a,one,b,two,0"
  })
  void namesClashByFolderOrFrontMatterInAnyCase(
      String folder, String name, String otherFolder, String otherName, int found) {
    assertThat(findings(List.of(skill(folder, name, "One"), skill(otherFolder, otherName, "Two"))))
        .hasSize(found);
  }

  @Test
  void manyCopiesGiveOneFindingEach() {
    assertThat(
            findings(
                IntStream.range(0, 500)
                    .mapToObj(i -> skill("s" + i, "s" + i, "Does the same."))
                    .toList()))
        .hasSize(499);
  }

  @Property(tries = 200, seed = "1")
  void overlapIsASymmetricShare(@ForAll String one, @ForAll String other) {
    Set<String> some = SkillClashes.terms(one);
    Set<String> more = SkillClashes.terms(one + " " + other);
    assertThat(SkillClashes.overlap(some, more))
        .isBetween(0.0, 1.0)
        .isEqualTo(SkillClashes.overlap(more, some));
    assertThat(more).containsAll(some);
  }
}
