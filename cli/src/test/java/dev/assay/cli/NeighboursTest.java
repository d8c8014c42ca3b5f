package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code --with}. The agent answers with the path and the text of every file that it is given. */
class NeighboursTest extends ProjectTest {
  private static final String SUITE =
      """
      agent: {type: command, command: [sh, -c, 'echo given; grep -r . .agents; true']}
      repeats: 1
      cases: [{id: go, task: Go, checks: [contains: given]}]
      """;

  @BeforeEach
  void writeSkills() {
    for (String name : List.of("a", "b")) {
      project.skill("skills/" + name, "", "RULE-" + name);
      project.write("skills/" + name + "/evals/assay.yaml", SUITE);
    }
  }

  /** What the agent had, in the baseline and then with the skill. */
  private static List<String> given(JsonNode result) {
    return result
        .path("attempts")
        .valueStream()
        .map(attempt -> Project.read(Path.of(attempt.path("path").asText(), "answer.md")))
        .toList();
  }

  @Test
  void eachSkillIsTestedAmongTheOthersWithACleanBaseline() throws IOException {
    Files.createSymbolicLink(project.root.resolve("linked"), project.root.resolve("skills"));
    JsonNode suites =
        project
            .json("run", "skills", "--with", "linked", "--with", "skills/b")
            .exits(0)
            .json()
            .path("suites");
    assertThat(given(suites.path(0)).getFirst()).contains("RULE-b").doesNotContain("RULE-a");
    assertThat(given(suites.path(1)).getFirst()).contains("RULE-a").doesNotContain("RULE-b");
    assertThat(given(suites.path(1)).getLast()).contains("RULE-a", "RULE-b");
  }

  @Test
  void noNeighbourBringsTheSkillOrAnyAnswers() {
    project.write("skills/a/references/own.md", "OWN-REFERENCE");
    project.skill("skills/a", "", "RULE-a, by references/own.md and ../../references/style.md");
    project.write("references/style.md", "COMMON-REFERENCE");
    project.skill(
        "skills/renamed",
        "",
        "# Renamed\nRULE-a, by references/own.md and ../../references/style.md");
    project.skill("skills/old/a", "", "RULE-a as it was");
    project.skill(
        "skills/caller",
        "",
        "Use the a skill. Read ../a/references/own.md and ../../references/style.md");
    project.write("skills/caller/assay.yaml", "cases: [tests/cases.yaml]");
    project.write("skills/caller/tests/cases.yaml", "[{task: ANSWER-1, checks: [contains: x]}]");
    project.write("skills/caller/triggers.json", "{\"should_trigger\": [\"ANSWER-2\"]}");
    project.write("skills/b/evals/notes.md", "ANSWER-3");
    project.write("skills/empty/SKILL.md", "");
    Project.Result run = project.json("run", "skills/a", "--with", "skills").exits(0);
    assertThat(given(run.json()).getFirst())
        .contains("RULE-b", "Use the a skill", "COMMON-REFERENCE")
        .doesNotContain("RULE-a", "OWN-REFERENCE");
    assertThat(given(run.json()).getLast())
        .contains("RULE-a", "OWN-REFERENCE")
        .doesNotContain("ANSWER", "as it was");
    assertThat(run.err())
        .contains(
            "renamed is left out",
            "SKILL.md is empty",
            "neighbours call a",
            "neighbours read them too: references/style.md");
  }

  @Test
  void aNeighbourThatAlsoChangedIsTodaysOnBothSides() throws IOException {
    project.git("init");
    project.git("add", ".");
    project.git("commit", "-m", "First");
    project.skill("skills/b", "", "NEW-b");
    assertThat(
            project
                .assay("run", "skills/a", "--with", "skills", "--against", "HEAD")
                .exits(0)
                .out())
        .contains("nothing to compare");
    project.skill("skills/a", "", "NEW-a");
    List<String> given =
        given(
            project
                .json("run", "skills/a", "--with", "skills", "--against", "HEAD")
                .exits(0)
                .json());
    assertThat(given.getFirst()).contains("RULE-a", "NEW-b").doesNotContain("NEW-a");
    assertThat(given.getLast()).contains("NEW-a", "NEW-b");
  }

  @Test
  void aResultNamesTheNeighbourThatWasLoadedInstead() {
    project.write("skills/b/SKILL.md", "---\nname: b\ndescription: Does everything.\n---\nRULE-b");
    project.write(
        "skills/a/evals/assay.yaml",
        """
        agent: {type: scripted, script: {finds-skill: {description: everything}, rules: [say: ok]}}
        cases: [{task: Go, checks: [contains: ok]}]
        """);
    assertThat(project.assay("run", "skills/a", "--with", "skills/b").out())
        .contains("another skill was loaded in its place in 3 of 3 attempts: b (3)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          more/B/SKILL.md | Another text. | two skills are named B
          more/SKILL.md   | ''            | SKILL.md is empty
          more/notes.txt  | None here.    | no skill to install in more
          """)
  void aMistakeIsFoundBeforeAnyAttempt(String file, String text, String message) {
    project.write(file, text);
    assertThat(
            project.assay("run", "skills/a", "--with", "skills", "--with", "more").exits(2).err())
        .contains(message);
    assertThat(project.root.resolve(".assay/runs")).doesNotExist();
  }

  @Test
  void anAgentThatTakesNoSkillsIsRefused() {
    project.write(
        "skills/a/evals/assay.yaml",
        """
        agent: {type: http, url: 'http://127.0.0.1:1/', body: {q: '{{input}}'}, answer: /a}
        cases: [{task: Go, checks: [contains: ok]}]
        """);
    assertThat(
            project
                .assay(
                    "plan",
                    "skills/a",
                    "--conditions",
                    "task-only,skill-inlined",
                    "--with",
                    "skills")
                .exits(2)
                .err())
        .contains("nothing can be installed for the http agent");
  }

  @Test
  void lintTakesEverySkillOfAFolderButNoneOfAFixture() {
    project.write("skills/bare/SKILL.md", "---\nname: bare\n---\nText.");
    project.write("skills/b/evals/assay.yaml", SUITE + "defaults: {fixture: ../../../sample}");
    project.write("sample/inner/SKILL.md", "No front matter.");
    assertThat(project.assay("lint", ".").exits(1).out())
        .contains("skills/bare/SKILL.md:1:1: error: there is no description", "no cases for bare")
        .contains("skills/b/SKILL.md:3:1", "nearly the same as that of a, at skills/a/SKILL.md:3:1")
        .doesNotContain("inner");
  }
}
