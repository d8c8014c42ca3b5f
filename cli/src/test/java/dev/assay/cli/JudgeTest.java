package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.assay.testing.ModelReply;
import dev.assay.testing.ModelServer;
import dev.assay.testing.Slow;
import dev.assay.value.Json;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The judge, played by a shell script. */
class JudgeTest extends ProjectTest {
  private static final String BOTH_MET =
      "{\"items\":[{\"id\":\"a\",\"met\":true,\"quote\":\"hello"
          + " there\"},{\"id\":\"b\",\"met\":true,\"basis\":\"absence\"}]}";

  private void suite(String secondItem) {
    project.suite(
        "echo call >> $1/calls; echo hello there",
        "judge: {agent: {type: command, command: [sh, '{{suite}}/judge.sh', '{{suite}}']}}\n"
            + "cases: [{task: Greet., reference: REFERENCE, checks: [{id: CHECK-MARK, contains:"
            + " hello}], rubric: [{id: a, text: Greets.}, {id: b, text: "
            + secondItem
            + "}]}]");
  }

  private void judge(String script) {
    project.write("judge.sh", "echo call >> $1/asks; cat > $1/request; " + script);
  }

  private String request() {
    return Project.read(project.root.resolve("request"));
  }

  @BeforeEach
  void writeSuite() {
    suite("No insults.");
  }

  @Test
  void anEmptyObjectIsAskedForAgainTwiceAndThenIsAnError() {
    judge("echo {}");
    Project.Result run = project.json("run", ".").exits(2);
    assertThat(run.err())
        .contains("the judge left 1 attempt without a score: the reply has no \"items\" list");
    assertThat(
            Stream.of("/rubric/0/status", "/score", "/passed")
                .flatMap(pointer -> run.each(pointer).stream()))
        .containsExactly("errored", "null", "null");
    assertThat(Project.contents(project.root.resolve(".assay")).entrySet())
        .filteredOn(file -> file.getKey().endsWith("stdout") && file.getValue().equals("{}\n"))
        .hasSize(3);
    judge("echo '" + BOTH_MET + "'");
    assertThat(project.json("judge", "last").exits(0).each("/rubric/0/quote"))
        .containsExactly("hello there");
    assertThat(calls()).isEqualTo(1);
    assertThat(request()).contains("Greet.", "REFERENCE").doesNotContain("CHECK-MARK");
  }

  @Test
  void aJudgeThatIsOfNoUseIsStoppedAndThatIsSaid() {
    judge("echo {}");
    assertThat(
            project.assay("run", ".", "--repeats", "13", "--parallel", "1", "--yes").exits(2).err())
        .contains("the judge was not called again, since 12");
    assertThat(List.of(calls(), lines("asks"))).containsExactly(13L, 36L);
  }

  @Test
  void proseIsKeptAndFailsNothing() {
    judge("echo The answer is wrong.");
    Project.Result run = project.json("run", ".").exits(2);
    assertThat(
            Stream.of("/rubric/0/status", "/rubric/1/status", "/score", "/passed")
                .flatMap(pointer -> run.each(pointer).stream()))
        .containsExactly("errored", "errored", "null", "null");
    assertThat(run.at("/conditions/0/scored")).isEqualTo("0");
    assertThat(Project.contents(project.root.resolve(".assay")))
        .containsValue("The answer is wrong.\n");
  }

  @Test
  void aMisquoteIsNamedAndOnlyItsItemIsAskedAgain() {
    judge(
        "if grep -q 'previous reply' $1/request; then echo '"
            + BOTH_MET
            + "'; else echo '"
            + BOTH_MET.replace("hello there", "good morning")
            + "'; fi");
    project.assay("run", ".").exits(0);
    assertThat(request())
        .contains("a: the quote \"good morning\" is not in what the agent wrote")
        .doesNotContain("No insults.");
  }

  @Slow
  @Test
  void aKillLosesNoReplyThatWasPaidFor() throws Exception {
    judge(
        "if grep -q 'previous reply' $1/request; then echo > $1/hung; sleep 600; fi; echo '"
            + BOTH_MET.replace("hello there", "good morning")
            + "'");
    Process assay = project.start(List.of(), "run", ".");
    Project.await(() -> lines("hung") == 1);
    assay.destroyForcibly().waitFor();
    judge("echo '" + BOTH_MET + "'");
    project.assay("resume", "last").exits(0);
    assertThat(request()).contains("Greets.").doesNotContain("No insults.");
  }

  @Test
  void anAnswerAboutSkillFoldersReachesTheJudgeUnchanged() {
    project.write("agent.sh", "echo 'hello there: use .claude/skills/mine/SKILL.md'");
    judge("echo '" + BOTH_MET + "'");
    project.assay("run", ".").exits(0);
    assertThat(request()).contains("use .claude/skills/mine/SKILL.md");
  }

  @Test
  void anOutageOfTheJudgeIsNoFailureOfTheAgent() {
    judge("echo 'HTTP 500' >&2; exit 1");
    Project.Result run = project.json("run", ".").exits(2);
    assertThat(run.each("/passed")).containsExactly("null");
    assertThat(run.err()).contains("HTTP 500");
    assertThat(lines("asks")).isEqualTo(3);
  }

  @Slow
  @ParameterizedTest
  @CsvSource({"400,maximum context length exceeded", "500,out of order"})
  void anErrorOfTheJudgesApiIsNamedAndScoresNothing(int status, String message) {
    try (var model = new ModelServer()) {
      model.script(_ -> ModelReply.fail(status, message));
      project.suite(
          "echo hi",
          "judge: {agent: {type: openai, base-url: '"
              + model.url()
              + "/v1'}, model: m}\ncases: [{task: Go, rubric: [Good.]}]");
      Project.Result run = project.json("run", ".").exits(2);
      assertThat(run.err()).contains("the judge left 1 attempt without a score", message);
      assertThat(
              Stream.of("/outcome", "/rubric/0/status", "/score", "/passed")
                  .flatMap(pointer -> run.each(pointer).stream()))
          .containsExactly("completed", "errored", "null", "null");
    }
  }

  @Test
  void whatIsCutFromTheEvidenceIsRecorded() {
    project.write("answer", "hello there" + ".".repeat(499_989));
    project.write("agent.sh", "cat $1/answer");
    judge("echo '" + BOTH_MET + "'");
    project.assay("run", ".").exits(0);
    assertThat(request()).contains("[100000 characters left out]").hasSizeLessThan(410_000);
    assertThat(Project.contents(project.root.resolve(".assay")).entrySet())
        .filteredOn(file -> file.getKey().endsWith("judgment.json"))
        .map(file -> Json.parse(file.getValue()).at("/shortened/0").asText())
        .containsExactly("agent's final answer: 100000 characters left out");
  }

  @Test
  void noJudgeLeavesTheRubricUnrunUntilItIsAskedFor() {
    judge("echo '" + BOTH_MET.replace("true", "false") + "'");
    assertThat(project.json("run", ".", "--no-judge").exits(0).each("/rubric/0/status"))
        .containsExactly("unrun");
    assertThat(lines("asks")).isZero();
    assertThat(project.json("judge", "last").exits(1).json().at("/attempts/0/score").asDouble())
        .isCloseTo(1 / 3.0, within(1e-9));
    project.assay("judge", "last").exits(1);
    assertThat(lines("asks")).isEqualTo(1);
  }

  @Test
  void anEditedItemIsOutOfDateAndAloneIsJudgedAgain() {
    judge("echo '" + BOTH_MET + "'");
    project.assay("run", ".").exits(0);
    suite("No slang.");
    Project.Result replay = project.json("replay", "last").exits(2);
    assertThat(
            replay
                .json()
                .at("/attempts/0/rubric")
                .valueStream()
                .map(item -> item.path("status").asText()))
        .containsExactly("passed", "unrun");
    assertThat(replay.err()).contains("out of date");
    project.assay("judge", "last").exits(0);
    assertThat(request()).contains("No slang.").doesNotContain("Greets.");
  }

  @Test
  void theJudgeCanSayThatInputsWereLacking() {
    judge("echo '" + BOTH_MET.replace("]}", "],\"blocked\":\"lacked-inputs\"}") + "'");
    assertThat(project.assay("run", ".", "--repeats", "3").exits(2).err()).contains("--fixture");
    assertThat(calls()).isEqualTo(1);
  }

  @Test
  void anItemThatRestsOnAnUnreadFileHasNoScoreAndIsAskedAgainOnlyOnceThereIsItsText() {
    String agent = "printf '\\377\\0' > song.mid; echo hello there";
    String suite =
        "judge: {agent: {type: command, command: [sh, '{{suite}}/judge.sh', '{{suite}}']}}\n"
            + "cases: [{id: c, task: Go, access: write, rubric: [{id: a, text: Is in C.}]%s}]";
    project.suite(agent, suite.formatted(""));
    judge("echo '{\"items\":[{\"id\":\"a\",\"met\":false,\"unread\":true}]}'");
    Project.Result run = project.json("run", ".", "--allow-write").exits(2);
    assertThat(run.each("/score")).containsExactly("null");
    assertThat(run.err()).contains("could not be read: song.mid", "assay adjudicate");
    project.assay("judge", "last").exits(2);
    assertThat(lines("asks")).isEqualTo(1);
    project.suite(
        agent, suite.formatted(", probes: [{run: echo NOTES > song.txt, keep: [song.txt]}]"));
    project.assay("probe", "last").exits(2);
    assertThat(project.json("judge", "last").exits(1).each("/rubric/0/status"))
        .containsExactly("failed");
    assertThat(request()).contains("NOTES");
  }

  @Test
  void aRunWithNothingToGradeIsRefusedUnlessItOnlySavesAttempts() {
    project.suite("echo call >> $1/calls; echo hi", "cases: [{task: Go, rubric: [Good.]}]");
    assertThat(project.assay("run", ".").exits(2).err())
        .contains("nothing would be graded", "--judge claude");
    assertThat(calls()).isZero();
    assertThat(
            Stream.of("/status", "/gate/blocked", "/gate/state")
                .map(project.json("run", ".", "--no-judge").exits(0)::at))
        .containsExactly("passed", "null", "deferred");
    project.suite("echo hi", "gate: {min-score: 0.5}\ncases: [{task: Go, rubric: [Good.]}]");
    project.assay("run", ".", "--no-judge").exits(2);
  }

  @Test
  void aCaseWithNoChecksIsUngradedAndNoPass() {
    project.suite("echo hi", "cases: [{task: A, checks: [contains: hi]}, {id: bare, task: B}]");
    assertThat(project.assay("run", ".").exits(0).out())
        .contains("1 case ungraded, with nothing to count: bare");
    assertThat(project.json("show", "last").each("/passed")).containsExactly("true", "null");
  }
}
