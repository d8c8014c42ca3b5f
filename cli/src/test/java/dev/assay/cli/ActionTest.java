package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.testing.Outside;
import dev.assay.testing.Slow;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The Action's script, on a whole checkout and with a stand-in for Assay. */
class ActionTest extends ProjectTest {
  private static final String ID = "20260301-091500-0d633a";

  @BeforeEach
  void setUp() {
    project.env.putAll(Map.of("RESULTS", "../results", "GITHUB_STEP_SUMMARY", "../summary.md"));
  }

  private int action(String target, String against, String options)
      throws IOException, InterruptedException {
    project.env.putAll(Map.of("TARGET", target, "AGAINST", against, "OPTIONS", options));
    return project.launch(List.of(Outside.HOME.resolve("scripts/action").toString())).waitFor();
  }

  private String summary() {
    return Project.read(project.root.resolve("../summary.md"));
  }

  /** It notes the arguments of each call, and does this when it is to run. */
  private void standIn(String onRun) {
    Path assay =
        project.write(
            "../bin/assay",
            "#!/bin/sh\n{ printf '<%s>' \"$@\"; echo; } >>calls\n[ $1 = run ] || exit 0\n" + onRun);
    assertThat(assay.toFile().setExecutable(true)).isTrue();
    project.env.put("ASSAY", assay.toString());
  }

  private List<String> called() {
    return Project.read(project.root.resolve("calls")).lines().toList();
  }

  @Slow
  @Test
  void ofTwelveSkillsItRunsThoseConcernedAndBlocksOnTheBrokenOne() throws Exception {
    project.write("references/tone.md", "Be warm.");
    for (int i = 1; i <= 12; i++) {
      project.skill(
          "skills/s" + i, "", "Say Ahoy." + (i % 5 == 0 ? " Read ../../references/tone.md." : ""));
      project.write(
          "skills/s" + i + "/evals/assay.yaml",
          """
          agent:
            type: scripted
            script: {rules: [{guidance: Ahoy, say: good, otherwise: {say: bad}}]}
          defaults: {checks: [contains: good]}
          cases: %s
          """
              .formatted(IntStream.range(0, 6).mapToObj(n -> "task: t" + n).toList()));
    }
    project.git("init", "-q");
    project.git("add", "-A");
    project.git("commit", "-qm", "First");
    project.skill("skills/s7", "", "Be silent.");
    project.skill("skills/s2", "", "Always say Ahoy.");
    project.write("references/tone.md", "Be very warm.");
    project.git("commit", "-qam", "Second");
    project.env.put("ASSAY", project.installAssay().toString());

    assertThat(action("", "HEAD~", "--seed 1 --store ../kept")).as(project.output()).isEqualTo(1);
    JsonNode suites = project.json("report", "last", "--store", "../kept").json().path("suites");
    assertThat(
            suites
                .valueStream()
                .map(one -> one.path("suite").asText() + " " + one.at("/gate/blocked")))
        .containsExactlyInAnyOrder("s2 false", "s5 false", "s7 true", "s10 false");
    assertThat(summary()).contains("s7");
    assertThat(project.root.resolve("../results/report.html")).isNotEmptyFile();
    assertThat(project.root.resolve("../results/junit.xml")).isNotEmptyFile();
  }

  @ParameterizedTest
  @CsvSource({"'', ''", "'', 0000000000000000000000000000000000000000", "skills, 0000000"})
  void withNoBaseRefItStopsAndSaysWhatToSet(String target, String against) throws Exception {
    standIn("");
    assertThat(action(target, against, "")).isEqualTo(2);
    assertThat(summary()).contains("Set `against`");
    assertThat(calls()).isZero();
  }

  @Test
  void eachLineIsOneTargetAndOnlyThisRunIsReported() throws Exception {
    standIn("printf '{\\n  \"run\": \"" + ID + "\",\\n  \"a\": {\\n    \"run\": \"1\"\\n'; exit 1");
    assertThat(action("my skill\r\n\n  -x*\n", "main", "--store s --format json")).isEqualTo(1);
    assertThat(called().getFirst()).startsWith("<run><./my skill><./-x*><--all><--against=main>");
    assertThat(called().subList(1, called().size()))
        .hasSize(3)
        .allMatch(call -> call.startsWith("<report><" + ID + "><--store=s>"));
    assertThat(project.output()).contains("\"run\": \"" + ID);
  }

  @Test
  void withNoSummaryFileTheSummaryJoinsTheLogWhole() throws Exception {
    standIn("echo 'error: no such agent' >&2; exit 2");
    project.env.putAll(Map.of("GITHUB_STEP_SUMMARY", "", "AGAINST", "main"));
    String action = Outside.HOME.resolve("scripts/action").toString();

    project.launch(List.of("sh", "-c", "{ \"$0\"; echo The end.; } >log 2>&1", action)).waitFor();

    assertThat(Project.read(project.root.resolve("log")))
        .containsSubsequence(
            "error: no such", "Assay could not make the run", "    error", "The end.");
  }

  @Test
  void anUnchangedCheckoutLeavesNoEarlierReport() throws Exception {
    standIn("printf '{\\n  \"run\": null,\\n}'");
    project.write("../results/report.html", "Of another run.");
    assertThat(action("", "", "--against=main")).isZero();
    assertThat(called()).singleElement().asString().startsWith("<run><.><--all><--against=main>");
    assertThat(summary()).contains("nothing to compare");
    assertThat(project.root.resolve("../results")).isEmptyDirectory();
  }

  @Test
  void theSummarySaysWhyARunCouldNotStart() throws Exception {
    standIn("printf 'note: a\\n  b\\nx.yaml:1:2: error: <i>c\\n  Do d.\\n' >&2; exit 2");
    assertThat(action("skills", "", "")).isEqualTo(2);
    assertThat(summary()).endsWith("\n\n    x.yaml:1:2: error: <i>c\n      Do d.\n");
  }
}
