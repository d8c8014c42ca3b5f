package dev.assay.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.assay.testing.ModelReply;
import dev.assay.testing.ModelServer;
import dev.assay.testing.Slow;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which is better, with shell scripts as the agent and the judge. */
class PreferenceTest extends ProjectTest {

  private static final String JUDGE =
      "judge: {agent: {type: command, command: [sh, '{{suite}}/judge.sh', '{{suite}}']}}\n";
  private static final String PREFER = "prefer: Which is warmer?\n";
  private static final String CHECK = "defaults: {checks: [{contains: e}]}\n";

  private void suite(int cases, String keys) {
    project.write("prompt.md", "Say Ahoy.");
    project.write(
        "agent.sh",
        "echo call >> $1/calls; if grep -q Ahoy; then echo Ahoy there, friend; else echo Hello;"
            + " fi");
    project.write(
        "assay.yaml",
        "agent: {type: command, command: [sh, '{{suite}}/agent.sh', '{{suite}}'], inputs:"
            + " [agent.sh]}\n"
            + "prompt: prompt.md\n"
            + (keys.contains("repeats") ? "" : "repeats: 1\n")
            + keys
            + IntStream.range(0, cases)
                .mapToObj(i -> "{id: c" + i + ", task: Greet " + i + ".}")
                .collect(joining(", ", "cases: [", "]")));
  }

  private void judge(String script) {
    project.write(
        "judge.sh",
        "echo call >> $1/asks; r=$(cat); printf '%s' \"$r\" > $1/request; say() { echo"
            + " \"{\\\"reason\\\": \\\"BECAUSE\\\", \\\"winner\\\": \\\"$1\\\"}\"; }; "
            + script);
  }

  private void judgeLiking(String word) {
    judge(liking(word));
  }

  private static String liking(String word) {
    return "if printf '%s' \"$r\" | grep -A1 'attempt A, ' | grep -q "
        + word
        + "; then say A; else say B; fi";
  }

  private static String counts(Project.Result run) {
    return Stream.of("wins", "losses", "ties", "noResult", "verdict")
        .map(key -> run.at("/comparisons/0/preference/" + key))
        .collect(joining(" "));
  }

  @Test
  void aPreferenceAloneIsAResultAndIsPaidForOnce() {
    suite(6, JUDGE + PREFER);
    judgeLiking("Ahoy");
    assertThat(project.json("plan", ".").exits(0).at("/judge")).isEqualTo("12");

    Project.Result run = project.json("run", ".", "--record").exits(0);
    assertThat(counts(run)).isEqualTo("6 0 0 0 helps");
    assertThat(run.at("/spend/judging/calls")).isEqualTo("12");
    assertThat(Project.read(project.root.resolve("request")))
        .contains("Which is warmer?")
        .doesNotContain("task-only", "Say Ahoy.");
    assertThat(project.assay("show", "last").out())
        .contains("The judge prefers prompt to task-only", "the longer answer won 6 of the 6")
        .doesNotContain("No verdict", "ungraded", "no score");
    assertThat(project.assay("show", "last", "c0").out())
        .contains("With task-only as A, the judge chose prompt: BECAUSE");
    assertThat(project.assay("history", ".").out()).contains("+100 (+8 to +100)");
    assertThat(project.assay("lint", ".").exits(0).out()).doesNotContain("nothing to grade");

    assertThat(project.assay("calibrate", ".").exits(2).err()).contains("only a preference");

    for (String command : List.of("resume", "judge", "replay")) {
      project.assay(command, "last").exits(0);
    }
    assertThat(project.json("plan", ".").at("/judge")).isEqualTo("0");
    Project.Result again = project.json("run", ".").exits(0);
    assertThat(counts(again)).isEqualTo("6 0 0 0 helps");
    assertThat(again.at("/spend/judging/calls")).isEqualTo("0");
    assertThat(counts(project.json("compare", "last", "--conditions", "prompt,task-only").exits(1)))
        .isEqualTo("0 6 0 0 hurts");
    assertThat(List.of(calls(), lines("asks"))).containsExactly(12L, 12L);
  }

  @Test
  void theGateBlocksWhatIsWorseEvenIfEveryCheckPasses() {
    suite(3, JUDGE + PREFER + "repeats: 3\ndefaults: {checks: [{contains: e}]}\n");
    judgeLiking("Hello");
    Project.Result run = project.json("run", ".").exits(1);
    assertThat(counts(run)).isEqualTo("0 9 0 0 inconclusive");
    assertThat(run.at("/gate/reasons/0"))
        .isEqualTo("the judge is shown to prefer task-only to prompt");
    assertThat(project.assay("show", "last").out())
        .contains("On these very cases it prefers task-only");
    for (String format : List.of("json", "markdown", "junit", "html")) {
      Path file = project.root.resolve("report." + format);
      project.assay("report", "last", "--format", format, "-o", file.toString()).exits(0);
      assertThat(Project.read(file)).contains("BECAUSE");
      project
          .assay("report", "last", "--format", format, "--redact", "-o", file + ".redacted")
          .exits(0);
      assertThat(Project.read(Path.of(file + ".redacted")))
          .contains("preference")
          .doesNotContain("BECAUSE", "warmer");
    }
  }

  @Test
  void aChoiceThatFlipsWithTheOrderIsATie() {
    suite(4, JUDGE + PREFER + "gate: {policy: require-proof, margin: 0.9}\nrepeats: 2\n");
    judge("say A");
    Project.Result run = project.json("run", ".").exits(1);
    assertThat(counts(run)).isEqualTo("0 0 8 0 inconclusive");
    assertThat(run.at("/comparisons/0/preference/flips")).isEqualTo("8");
    assertThat(project.assay("show", "last").out()).contains("the judge went by the order");

    judge("say tie");
    project.assay("judge", "last", "--prefer", "Truer?").exits(0);
  }

  @Test
  void aFaultyReplyIsAskedForAgainAndThenLeavesNoResult() {
    suite(1, JUDGE + PREFER);
    judge("say both");
    Project.Result run = project.json("run", ".").exits(2);
    assertThat(counts(run)).isEqualTo("0 0 0 1 null");
    assertThat(run.at("/comparisons/0/preference/estimate")).isEqualTo("null");
    assertThat(project.assay("show", "last").out()).contains("no pair has a result");
    assertThat(run.err()).contains("the preference has no result for 1 pair", "assay judge");
    assertThat(Project.read(project.root.resolve("request"))).contains("\"winner\" must be");
    assertThat(lines("asks")).isEqualTo(3);

    judgeLiking("Ahoy");
    assertThat(counts(project.json("resume", "last").exits(0))).isEqualTo("1 0 0 0 inconclusive");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          echo Hello                                   | 0 | 0 0 1 0
          if grep -q Ahoy; then :; else echo Hello; fi | 0 | 0 1 0 0
          if grep -q Ahoy; then exit 1; fi; echo Hello | 2 | 0 0 0 1
          """)
  void somePairsNeedNoJudge(String agent, int code, String counts) {
    suite(1, JUDGE + PREFER);
    project.write("agent.sh", agent);
    judge("say A");
    assertThat(counts(project.json("run", ".").exits(code))).startsWith(counts);
    assertThat(lines("asks")).isZero();
  }

  @Test
  void workThatCannotBeReadHasNoResult() {
    suite(1, JUDGE + PREFER + "defaults: {access: write}\n");
    project.write("agent.sh", "grep -q Ahoy && printf '\\000\\377' > card.psd; echo Done");
    judge("say A");
    Project.Result run = project.json("run", ".", "--allow-write").exits(2);
    assertThat(counts(run)).startsWith("0 0 0 1");
    assertThat(run.err()).contains("card.psd is unread");
    assertThat(lines("asks")).isZero();
  }

  @Test
  void theQuestionCanComeLaterAndOnlyANewOneIsPaidFor() {
    suite(1, JUDGE);
    judgeLiking("Ahoy");
    project.assay("run", ".", "--no-judge").exits(0);
    assertThat(counts(project.json("judge", "last", "--prefer", "Warmer?").exits(0)))
        .startsWith("1 0");
    assertThat(project.json("replay", "last").exits(0).at("/comparisons/0/preference/question"))
        .isEqualTo("Warmer?");

    suite(1, JUDGE + PREFER);
    assertThat(counts(project.json("replay", "last").exits(2))).startsWith("0 0 0 1");
    project.assay("judge", "last").exits(0);
    project.assay("judge", "last", "--prefer", "Warmer?").exits(0);
    assertThat(List.of(calls(), lines("asks"))).containsExactly(2L, 4L);
  }

  @ParameterizedTest
  @CsvSource({"'',0", "'gate: block-harm',2"})
  void withNoJudgeItWaits(String gate, int code) {
    suite(1, JUDGE + PREFER + "defaults: {checks: [{contains: e}]}\n" + gate + "\n");
    judgeLiking("Ahoy");
    Project.Result run = project.json("run", ".", "--no-judge").exits(code);
    assertThat(run.at("/comparisons/0/preference/withheld")).isEqualTo("no judge was asked");
    assertThat(counts(project.json("judge", "last").exits(0))).startsWith("1 0");
  }

  @Test
  void shardsCompareTheirOwnPairs() {
    suite(6, JUDGE + PREFER);
    judgeLiking("Hello");
    for (String shard : List.of("1", "2")) {
      assertThat(
              counts(
                  project
                      .json("run", ".", "--shard", shard + "/2", "--store", "../s" + shard)
                      .exits(0)))
          .isEqualTo("0 3 0 0 null");
    }
    assertThat(counts(project.json("merge", "../s1", "../s2").exits(1))).isEqualTo("0 6 0 0 hurts");
    assertThat(lines("asks")).isEqualTo(12);
  }

  @Test
  void aLaterQuestionIsNotAskedOfSidesThatWereMadeApart() {
    suite(1, JUDGE + CHECK);
    judgeLiking("Ahoy");
    project.assay("run", ".").exits(0);
    project.write("prompt.md", "Say Ahoy, loudly.");
    project.assay("run", ".").exits(0);
    assertThat(project.json("judge", "last", "--prefer", "Warmer?").exits(2).err())
        .contains("made in different runs");
    assertThat(lines("asks")).isZero();
  }

  @Test
  void aCaseWithALostPairHasFailed() {
    suite(2, JUDGE + PREFER);
    judge(
        "if printf '%s' \"$r\" | grep -q 'Greet 1'; then "
            + liking("Hello")
            + "; else say tie; fi");
    project.assay("run", ".").exits(0);
    assertThat(project.json("run", ".", "--failed").at("/comparisons/0/preference/pairs/0/case"))
        .isEqualTo("c1");
  }

  @ParameterizedTest
  @CsvSource({"'',is no longer asked", "'prefer: Shorter?',was changed"})
  void anEditToTheQuestionIsNamed(String key, String note) {
    suite(1, JUDGE + PREFER + CHECK);
    judgeLiking("Ahoy");
    project.assay("run", ".").exits(0);
    assertThat(project.assay("plan", ".").out()).doesNotContain("Note:");
    suite(1, JUDGE + CHECK + key + "\n");
    assertThat(project.assay("plan", ".").out()).contains("Which is warmer?", note);
  }

  @Test
  void aProofThatTiesCannotGiveIsWarnedOf() {
    suite(6, JUDGE + PREFER + CHECK + "gate: require-proof\n" + "repeats: 3\n");
    judge("say tie");
    assertThat(project.assay("plan", ".").exits(0).err())
        .contains("with 18 pairs", "at least 73 pairs: --repeats 13");
    assertThat(project.assay("plan", ".", "--repeats", "13").exits(0).err())
        .doesNotContain("require-proof");
  }

  @Test
  void scoresThatFellComeBeforeAPreferenceThatHelps() {
    suite(6, JUDGE + PREFER + CHECK);
    project.write(
        "agent.sh",
        "r=$(cat); case $r in *Ahoy*'Greet 0'*) echo Ahoy;; *Ahoy*) echo Ahoy there;; *) echo"
            + " Hello;; esac");
    judgeLiking("Ahoy");
    Project.Result run = project.json("run", ".").exits(0);
    assertThat(counts(run)).isEqualTo("6 0 0 0 helps");
    assertThat(run.at("/comparisons/0/theseCases/verdict")).isEqualTo("inconclusive");
    assertThat(run.at("/advice/text")).doesNotContain("Keep it", "If longer");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", CHECK})
  void noSideIsReusedAlone(String criteria) {
    suite(1, JUDGE + PREFER + criteria);
    judgeLiking("Ahoy");
    project.assay("run", ".").exits(0);
    project.write("prompt.md", "Say Ahoy, loudly.");
    assertThat(project.assay("plan", ".").out())
        .contains("2 agent calls", "both sides are made together");
  }

  @Test
  void aGainCanComeFromThePreference() {
    suite(6, JUDGE + PREFER + "gate: require-gain\ndefaults: {checks: [{contains: e}]}\n");
    judgeLiking("Ahoy");
    assertThat(project.assay("run", ".").exits(1).out()).contains("but harm to its scores");
    project.assay("run", ".", "--repeats", "7", "--yes").exits(0);
    judge("say tie");
    project.assay("judge", "last", "--prefer", "Truer?").exits(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          true  | 'prefer:'                              | --yes                | prefer needs a question
          true  | 'prefer: true'                         | --yes                | prefer needs a question
          true  | ''                                     | --prefer=            | --prefer is empty
          false | 'prefer: Better?'                      | --yes                | the preference needs a judge
          true  | 'prefer: Better?'                      | --conditions=prompt  | has one condition
          true  | 'prefer: Better?'                      | --until-decided      | stops by the scores
          true  | 'gate: {min-score: 0.5}'               | --prefer=Better?     | min-score needs a score
          true  | 'gate: require-gain'                   | --prefer=Better?     | require-gain cannot pass
          true  | 'gate: require-proof'                  | --prefer=Better?     | require-proof cannot pass
          """)
  void mistakesAreFoundForFree(boolean judged, String keys, String option, String error) {
    suite(2, (judged ? JUDGE : "") + keys + "\n");
    judge("say A");
    assertThat(project.assay("run", ".", option).exits(2).err()).contains(error);
    assertThat(calls()).isZero();
  }

  @Test
  void anEditThatIsNeverLoadedIsComparedAgainForced() {
    project.skill("old/greeter", "", "Say Ahoy.");
    project.skill("greeter", "", "Say Go away.");
    project.write(
        "agent.yaml",
        "finds-skill: {chance: 0}\n"
            + "rules: [{guidance: Ahoy, say: Ahoy, otherwise: {say: Go away}}]");
    project.write(
        "assay.yaml",
        JUDGE
            + PREFER
            + """
            agent: {type: scripted, script: agent.yaml}
            skill: greeter
            conditions: [{name: old, skill: old/greeter}, skill]
            repeats: 6
            cases: [{task: Greet.}]
            """);
    judgeLiking("Ahoy");
    Project.Result run = project.json("run", ".").exits(1);
    assertThat(counts(run)).isEqualTo("0 0 6 0 never-loaded");
    assertThat(run.at("/comparisons/1/preference/losses")).isEqualTo("6");
  }

  @Slow
  @Test
  void aModelIsAskedWithinTheBudget() {
    try (var model = new ModelServer()) {
      model.script(
          request ->
              ModelReply.say(
                  request.has("comparing two attempts")
                      ? "{\"reason\": \"Alike.\", \"winner\": \"tie\"}"
                      : request.has("Ahoy") ? "Ahoy" : "Hello"));
      project.write("prompt.md", "Say Ahoy.");
      project.env.put("OPENAI_API_KEY", "dummy-key-for-tests");
      project.write(
          "assay.yaml",
          PREFER
              + "agent: {type: openai, base-url: '"
              + model.url()
              + "/v1'}\nmodel: gpt-4o\nprompt: prompt.md\nrepeats: 1\ncases: [{task: Greet.}]");
      double each =
          Double.parseDouble(project.json("run", ".", "--no-judge").at("/spend/generation/costUsd"))
              / 2;

      Project.Result stopped =
          project
              .json("run", ".", "--max-cost", BigDecimal.valueOf(each / 2).toPlainString())
              .exits(2);
      assertThat(stopped.err()).contains("stopped by the budget");
      assertThat(stopped.at("/spend/judging/calls")).isEqualTo("1");
      assertThat(project.json("resume", "last", "--no-limit").exits(0).at("/spend/judging/calls"))
          .isEqualTo("2");
      assertThat(project.json("plan", ".", "--prefer", "Truer?").json().path("costUsd").asDouble())
          .isCloseTo(2 * each, within(1e-9));
    }
  }

  @Slow
  @Test
  void claudeCodeComparesPicturesOnceItsModelTakesThem() throws IOException {
    String red =
        "iVBORw0KGgoAAAANSUhEUgAAAAIAAAACCAIAAAD91JpzAAAAEElEQVR4nGP4z8AARAwQCgAf7gP9i18U1AAAAABJRU5ErkJggg==";
    String blue =
        "iVBORw0KGgoAAAANSUhEUgAAAAIAAAACCAIAAAD91JpzAAAAD0lEQVR4nGNgYPgPRmAKABf2A/1+6zfzAAAAAElFTkSuQmCC";
    try (var model = new ModelServer()) {
      Subject.CLAUDE.setUp(project, model);
      suite(
          1,
          PREFER
              + "judge: {agent: claude, model: sonnet}\n"
              + "defaults: {access: write, files: {brief.txt: BRIEF}}\n");
      Files.write(project.root.resolve("red"), Base64.getDecoder().decode(red));
      Files.write(project.root.resolve("blue"), Base64.getDecoder().decode(blue));
      project.write(
          "agent.sh",
          "if grep -q Ahoy; then cp $1/red card.png; else cp $1/blue card.png; fi; echo Done");

      model.script(_ -> ModelReply.fail(400, "image input is not supported"));
      assertThat(counts(project.json("run", ".", "--allow-write").exits(2))).startsWith("0 0 0 1");

      model.script(
          request ->
              ModelReply.call(
                  "StructuredOutput",
                  "reason",
                  "Red is warm.",
                  "winner",
                  request.text().indexOf(red) < request.text().indexOf(blue) ? "A" : "B"));
      assertThat(counts(project.json("judge", "last").exits(0))).startsWith("1 0 0 0");
      assertThat(model.requests().getLast().text()).contains(red, blue).containsOnlyOnce("BRIEF");
    }
  }

  @Slow
  @Test
  void aKillLosesNoOrderThatWasPaidFor() throws Exception {
    suite(1, JUDGE + PREFER);
    judge("if [ $(wc -l < $1/asks) = 2 ]; then echo > $1/hung; sleep 600; fi; " + liking("Ahoy"));
    Process assay = project.start(List.of(), "run", ".");
    Project.await(() -> lines("hung") == 1);
    assay.destroyForcibly().waitFor();

    Project.Result resumed = project.json("resume", "last").exits(0);
    assertThat(counts(resumed)).startsWith("1 0");
    assertThat(resumed.at("/spend/judging/calls")).isEqualTo("3");
    assertThat(lines("asks")).isEqualTo(3);
  }
}
