package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.testing.ModelReply;
import dev.assay.testing.ModelServer;
import dev.assay.testing.Slow;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Who takes whose queries. The agent loads each installed skill that the task names after a +. */
class FolderTriggersTest extends ProjectTest {
  private static final String AGENT =
      "agent: {type: command, command: [sh, '{{suite}}/../../agent.sh'], output: events}\n";

  @BeforeEach
  void writeAgent() {
    project.write(
        "agent.sh",
        """
        for word in $(cat; echo; cat hint 2>/dev/null); do
          case $word in
            CRASH) exit 1;;
            +*) if [ -f ".agents/skills/${word#+}/SKILL.md" ]; then
                  echo '{"type":"tool","name":"load","action":"skill","target":"'${word#+}'"}'
                fi;;
          esac
        done
        echo '{"type":"message","text":"ok"}'
        echo '{"type":"end"}'
        """);
  }

  private void skill(String name, String suite) {
    project.skill("skills/" + name, "", "Be " + name + ".");
    project.write("skills/" + name + "/assay.yaml", AGENT + suite);
  }

  private Project.Result once(String... more) {
    return project.json(
        Stream.concat(
                Stream.of("triggers", "skills", "--repeats", "1", "--no-confirm"), Stream.of(more))
            .toArray(String[]::new));
  }

  private static List<String> pairs(Project.Result run) {
    return run.json()
        .at("/triggers/collisions")
        .valueStream()
        .map(
            one ->
                one.path("loaded").asText()
                    + " takes "
                    + one.path("taken")
                    + " of "
                    + one.path("expected").asText())
        .toList();
  }

  @Test
  void aSkillThatTakesAnothersQueriesIsNamedInEveryFormat() {
    skill("a", "triggers: {should-trigger: [in my private words +b, two +b, three +a]}");
    skill("b", "triggers: {should-trigger: [four +b]}");
    Project.Result run = project.json("triggers", "skills").exits(1);
    assertThat(pairs(run)).containsExactly("b takes 6 of a");
    assertThat(run.at("/triggers/collisions/0/rate/lower")).startsWith("0.207");
    assertThat(run.at("/triggers/collisions/0/examples/0")).isEqualTo("in my private words +b");
    assertThat(run.at("/triggers/skills/1/recall/estimate")).isEqualTo("1.0");
    assertThat(project.assay("show", "last").out())
        .contains("\"two +b\" is missed by a, and goes to b")
        .containsPattern("a +b +6/9 +67% \\(21% to 94%\\) +in my private words")
        .contains("corrected for asking 4 queries of 2 skills");
    for (String format : List.of("markdown", "json", "junit", "html")) {
      assertThat(report(format)).contains("private words", "colli");
      assertThat(report(format, "--redact")).doesNotContain("private words").contains("colli");
    }
    assertThat(report("markdown", "--redact")).contains("| a | b | 6/9 | 67% (21% to 94%) |");
    assertThat(report("json", "--redact")).containsPattern("\"expected\" ?: ?\"a\"");
  }

  private String report(String format, String... more) {
    Path file = project.root.resolve("report.out");
    project
        .assay(
            Stream.concat(
                    Stream.of(
                        "report", "last", "--format", format, "-o", file.toString(), "--force"),
                    Stream.of(more))
                .toArray(String[]::new))
        .exits(0);
    return Project.read(file);
  }

  @Test
  void suitesAtAnyDepthShareTheAgentOfTheirSettings() {
    project.write(
        "assay-settings.yaml",
        "agent: {type: command, command: [sh, '{{suite}}/agent.sh'], output: events}");
    project.skill("skills/bare", "", "No cases.");
    for (String folder : List.of("skills/a", "skills/deep/er/b")) {
      project.skill(folder, "", "Be " + folder + ".");
      project.write(
          folder + "/evals/assay.yaml",
          "cases: [{task: Go +" + folder.replaceAll(".*/", "") + "}]");
    }

    assertThat(once().exits(0).at("/triggers/recall/estimate")).isEqualTo("1.0");
  }

  @Test
  void aQueryIsAskedOnceAndHeldToEverySkillThatListsIt() {
    skill(
        "a",
        "triggers: {should-trigger: [mine +a, ours +b], should-not-trigger: [yours +b, other"
            + " +idle]}");
    skill("b", "triggers: {should-trigger: [yours +b, ours +b], should-not-trigger: [mine +a]}");
    project.skill("skills/idle", "", "Idle.");
    Project.Result run = once().exits(0);
    assertThat(run.each("/score")).hasSize(4).containsOnly("1.0");
    assertThat(pairs(run)).isEmpty();
    assertThat(run.at("/triggers/falseTriggerRate/estimate")).isEqualTo("0.0");
    assertThat(run.json().at("/triggers/skills/2/recall").isNull()).isTrue();
    assertThat(run.err()).contains("claimed by several skills", "may still take the others': idle");
  }

  @Test
  void tasksServeWithTheirOwnFilesWhereThereAreNoQueries() {
    for (String name : List.of("a", "b")) {
      skill(
          name,
          """
          cases:
            - {id: one, task: Do it, setup: ['cp {{suite}}/evals/hint hint'], checks: [contains: x]}
            - {id: two, task: Leave %s, checks: [not-skill-used: true]}
            - {id: three, task: Later, turns: [Now], checks: [contains: x]}
            - {id: four, task: /a now, checks: [contains: x]}
          """
              .formatted(name));
      project.write("skills/" + name + "/evals/hint", "+b");
    }
    skill("c", "cases: [{task: Unused +a, checks: [contains: x]}]");
    project.write("skills/c/evals/triggers.json", "{\"should_trigger\": [\"Go +c\"]}");
    Project.Result run = once().exits(0);
    assertThat(run.json().at("/triggers/queries").findValuesAsText("text"))
        .containsExactly("Go +c", "Do it", "Leave a", "Do it", "Leave b");
    assertThat(pairs(run)).containsExactly("b takes 1 of a");
    assertThat(run.err()).contains("are not asked", "a three, a four, b three, b four");
  }

  @Test
  void aCalledSiblingOrASecondLoadIsNoCollision() {
    skill("a", "triggers: {should-trigger: [one +a +b]}");
    project.skill("skills/a", "", "Then use the b skill.");
    skill(
        "b",
        "triggers: {should-trigger: [two +a +b, three +c +b, four +a], should-not-trigger: [one +a"
            + " +b]}");
    project.skill("skills/c", "", "C.");
    Project.Result run = once().exits(0);
    assertThat(pairs(run)).containsExactly("a takes 1 of b");
    assertThat(run.json().at("/triggers/queries").findValuesAsText("doubtful"))
        .containsExactly("false", "false", "false", "true");
  }

  @Test
  void aUsersOwnCommandIsNeitherForcedNorAskedFor() {
    skill("a", "triggers: {should-trigger: [one +a]}");
    skill("b", "triggers: {should-trigger: [two +b]}");
    skill("manual", "triggers: {should-trigger: [three]}");
    project.skill("skills/manual", "disable-model-invocation: true\n", "Deploy.");
    Project.Result run = once().exits(0);
    assertThat(run.json().at("/triggers/skills").findValuesAsText("name"))
        .containsExactly("a", "b");
    assertThat(run.each("/score")).containsExactly("1.0", "1.0");
  }

  @Test
  void anErrorIsNeitherAMissNorACollision() {
    skill("a", "triggers: {should-trigger: [CRASH]}");
    skill("b", "triggers: {should-trigger: [two +b]}");
    Project.Result run = once().exits(2);
    assertThat(Stream.of("recall", "passed").map(key -> run.at("/triggers/skills/0/" + key)))
        .containsOnly("null");
    assertThat(pairs(run)).isEmpty();
  }

  @Test
  void aRunThatIsCutShortIsResumed() {
    skill("a", "triggers: {should-trigger: [one +b]}");
    skill("b", "triggers: {should-trigger: [two +b]}");
    project.assay("triggers", "skills/a", "skills/b", "--max-attempts", "3").exits(2);
    Project.Result run = project.json("resume", "last", "--max-attempts", "50").exits(1);
    assertThat(pairs(run)).containsExactly("b takes 3 of a");
  }

  @Test
  void oneSkillAmongAFolderHasCollisionsToo() {
    skill("a", "triggers: {should-trigger: [one +b, two +b +a], should-not-trigger: [three +b]}");
    project.skill("skills/b", "", "Be a.");
    assertThat(
            pairs(
                project
                    .json(
                        "triggers",
                        "skills/a",
                        "--with",
                        "skills",
                        "--repeats",
                        "1",
                        "--no-confirm")
                    .exits(1)))
        .containsExactly("b takes 1 of a");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          skills/b/assay.yaml          | {agent: codex, triggers: {should-trigger: [x]}} | differ in their agent
          skills/b/assay.yaml          | {model: n, triggers: {should-trigger: [x]}}     | differ in their model
          skills/more/a/SKILL.md       | Another text.                                   | two skills are named a
          """)
  void aMistakeIsFoundBeforeAnyAttempt(String file, String text, String message) {
    skill("a", "model: m\ntriggers: {should-trigger: [one +a]}");
    project.skill("skills/b", "", "B.");
    project.write(file, text);
    assertThat(project.assay("triggers", "skills").exits(2).err()).contains(message);
    assertThat(project.root.resolve(".assay/runs")).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          skills/b/assay.yaml          | cases: [                                        | skills/b/assay.yaml:1
          skills/b/evals/triggers.json | []                                              | no trigger queries here
          skills/b/SKILL.md            | ''                                              | SKILL.md is empty
          """)
  void aSkillThatCannotBeReadIsNamedFirstAndTheOthersAreAsked(
      String file, String text, String message) {
    skill("a", "triggers: {should-trigger: [one +a]}");
    project.skill("skills/b", "", "B.");
    project.write(file, text);
    Project.Result run = once().exits(2);
    assertThat(run.err()).contains(message);
    assertThat(run.each("/score")).containsExactly("1.0");
    assertThat(project.json("show", "last").at("/errors/0"))
        .isEqualTo("the queries of 1 skill could not be read: b");
  }

  /** The model takes the first skill in the CLI's own listing whose description has the topic. */
  @Slow
  @Test
  void overlappingDescriptionsCollideThroughClaudeCode() {
    Pattern listed = Pattern.compile("(?m)^- ([\\w-]+): (Writes .*)$");
    try (var model = new ModelServer()) {
      model.script(
          request -> {
            String topic = request.has("Tell users of 2.0") ? "what changed" : "commits";
            return listed
                .matcher(request.text())
                .results()
                .filter(skill -> request.step() == 0 && skill.group(2).contains(topic))
                .map(skill -> skill.group(1))
                .sorted()
                .findFirst()
                .map(Subject.CLAUDE::loadSkill)
                .orElse(ModelReply.say("Done."));
          });
      String agent = Subject.CLAUDE.setUp(project, model);
      Map.of(
              "changelog", List.of("Writes what changed, from commits.", "List the last week"),
              "release-notes", List.of("Writes what changed, for users.", "Tell users of 2.0"))
          .forEach(
              (name, words) -> {
                project.write(
                    "skills/" + name + "/SKILL.md",
                    "---\nname: %s\ndescription: %s\n---\nWrite it.\n"
                        .formatted(name, words.getFirst()));
                project.write(
                    "skills/" + name + "/assay.yaml",
                    agent + "triggers: {should-trigger: [" + words.getLast() + "]}");
              });
      Project.Result run = once().exits(0);
      assertThat(pairs(run)).containsExactly("changelog takes 1 of release-notes");
      assertThat(run.at("/triggers/skills/0/recall/estimate")).isEqualTo("1.0");
      assertThat(run.record(0).at("/call/process/end").asText()).isEqualTo("triggered");
      assertThat(model.requests())
          .allMatch(request -> listed.matcher(request.text()).results().count() == 2);
    }
  }
}
