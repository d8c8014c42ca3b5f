package dev.assay.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.assay.api.Approvals;
import dev.assay.api.Assay;
import dev.assay.api.Listener;
import dev.assay.api.Settings;
import dev.assay.plan.Budget;
import dev.assay.plan.RunSet;
import dev.assay.render.Overview;
import dev.assay.render.ReportFormat;
import dev.assay.render.SetInput;
import dev.assay.render.Style;
import dev.assay.report.RunReport;
import dev.assay.report.SetReport;
import dev.assay.testing.Outside;
import dev.assay.value.Problem;
import dev.assay.value.RunId;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The overview of a run of a folder, in every format. */
class OverviewTest extends ProjectTest {
  private static final Schema SCHEMA =
      SchemaRegistry.withDefaultDialect(
              SpecificationVersion.DRAFT_2020_12,
              registry ->
                  registry.schemas(
                      Map.of(
                          "https://example.com/overview.schema.json", schema("overview"),
                          "https://example.com/result.schema.json", schema("result"))))
          .getSchema(SchemaLocation.of("https://example.com/overview.schema.json"));

  private static final String AGENT =
      "agent: {type: scripted, script: {rules: [{guidance: Ahoy, say: Ahoy, otherwise: {say:"
          + " PRIVATE}}]}}\n";
  private static final String CASES =
      "cases: [{id: captain, task: PRIVATE one}, {id: cook, task: PRIVATE two}]\n";
  private static final String HELPED =
      AGENT + CASES + "repeats: 4\ndefaults: {checks: [{id: sailor, contains: Ahoy}]}\n";

  private static String schema(String name) {
    return Project.read(Outside.HOME.resolve("docs/" + name + ".schema.json"));
  }

  private void skill(String name, String suite) {
    project.skill("skills/" + name, "", "Say Ahoy.");
    project.write("skills/" + name + "/evals/assay.yaml", suite);
  }

  private Project.Result valid(String command) {
    Project.Result result = project.json(command.split(" ", -1));
    assertThat(SCHEMA.validate(result.json())).as(command).isEmpty();
    return result;
  }

  private static List<String> findings(Project.Result result) {
    return result
        .json()
        .path("overview")
        .valueStream()
        .map(row -> row.path("name").asText() + " " + row.path("finding").asText())
        .toList();
  }

  private String report(String... options) {
    return project
        .assay(
            Stream.concat(Stream.of("report", "last"), Stream.of(options)).toArray(String[]::new))
        .exits(0)
        .out();
  }

  private void mixedFolder() {
    skill("good", HELPED);
    skill("harmful", HELPED.replace("contains: Ahoy", "contains: PRIVATE"));
    skill("mistyped", AGENT + "cases: [{task: One, checks: [PRIVATE: x]}]");
    project.skill("skills/idle", "", "Say Ahoy.");
    project.write(
        "skills/app/assay.yaml",
        "name: \"<b>@x | \\e[2J\"\nrepeats: 1\ndefaults: {checks: [contains: PRIVATE]}\n"
            + AGENT
            + CASES);
  }

  @Test
  void eachMemberHasOneRowAndWhatNeedsAttentionComesFirst() {
    mixedFolder();
    Project.Result run = valid("run skills").exits(2);
    assertThat(findings(run))
        .containsExactly(
            "harmful hurts",
            "mistyped broken",
            "idle no-cases",
            "good earns-its-place",
            "<b>@x | \u001b[2J all-attempts-pass");
    assertThat(
            Stream.of(
                    "/among", "/simulated", "/gate/blocked", "/gate/reasons/0", "/overview/3/path")
                .map(run::at))
        .containsExactly("2", "true", "true", "harmful: skill is shown to hurt", "skills/good");
    assertThat(
            Stream.of("/gain/estimate", "/gain/alpha", "/used/attempts", "/addedTokens", "/blocks")
                .map(key -> run.at("/overview/3" + key)))
        .containsExactly("1.0", "0.025", "8", "null", "false");

    JsonNode wrong = run.json();
    ((ObjectNode) wrong.at("/overview/0")).put("finding", "fine");
    ((ObjectNode) wrong.at("/suites/0")).remove("gate");
    assertThat(SCHEMA.validate(wrong)).hasSize(2);

    assertThat(project.assay("show", "last").out())
        .contains("corrected for the number of skills compared (2)", "2/2 passed", "\\u001b[2J")
        .doesNotContain("\u001b");
    assertThat(report("--format", "markdown"))
        .contains("| &lt;b&gt;@&#8288;x \\| ", "<summary>&lt;b&gt;@&#8288;x | ")
        .doesNotContain("<b>");
    assertThat(report("--format", "junit"))
        .contains(
            "name=\"mistyped.gate\" tests=\"1\" failures=\"0\" errors=\"1\"",
            "name=\"harmful.gate\" tests=\"1\" failures=\"1\"",
            "<skipped message=\"has no cases\"");
  }

  @Test
  void noRedactedFormatQuotesASuiteOrAnAgent() {
    mixedFolder();
    skill("crashing", HELPED.replace("say: Ahoy", "fail: PRIVATE").replace("s: 4", "s: 1"));
    project.assay("run", "skills").exits(2);
    for (String format : List.of("html", "markdown", "junit", "json")) {
      assertThat(report("--format", format)).as(format).contains("PRIVATE");
      assertThat(report("--format", format, "--redact"))
          .as(format)
          .contains("mistyped", "crashing")
          .doesNotContain("PRIVATE", "skills/");
    }
    valid("report last --redact");
  }

  @Test
  void anUnfinishedSuiteHasNoFiguresAndAnUnstartedOneNoLink() {
    skill("first", HELPED);
    skill("second", HELPED);
    Project.Result run = valid("run skills --max-attempts 12 --parallel 1 --store other").exits(2);
    assertThat(findings(run)).containsExactly("first no-result", "second no-result");
    assertThat(run.json().path("overview").findValues("gain")).allMatch(JsonNode::isNull);
    assertThat(Project.read(Path.of(run.at("/page"))))
        .contains("\"link\":\"../../runs/" + run.at("/overview/0/run") + "/report.html\"")
        .doesNotContain("runs/" + run.at("/overview/1/run"));
    assertThat(project.assay("show", "last", "--store", "other").out())
        .contains(
            "Gate blocked, since there is no result for first, second.",
            "`assay resume " + run.at("/run") + " --store other --max-attempts N`");
  }

  @Test
  void anEditThatBreaksACriterionIsNamedWithItsCase() throws IOException {
    Stream.of("edited", "same").forEach(name -> skill(name, HELPED));
    project.git("init", "-q", "-b", "main");
    project.git("add", ".");
    project.git("commit", "-qm", "Start");
    assertThat(project.assay("run", "skills", "--against", "main").exits(0).out())
        .isEqualTo(
            "The guidance is the same as at main in 2 skills, so there is nothing to compare and"
                + " nothing was spent.\n");

    project.skill("skills/edited", "", "Say hello.");
    Project.Result run = valid("run skills --against main").exits(1);
    assertThat(run.json().at("/gate/reasons").toString())
        .contains("edited: sailor broke in captain");
    assertThat(findings(run)).hasSize(2).endsWith("same unchanged");
    assertThat(project.assay("show", "last").out())
        .contains("Not run: 1 is unchanged.", "Broke: sailor, in captain, cook.")
        .doesNotContain("same");
    assertThat(report("--format", "markdown"))
        .containsSubsequence("- **edited**", "Broke: sailor", "| edited |", "<details>", "PRIVATE");
  }

  @Test
  void aGateIsLeftToAMergeOrToAJudge() {
    skill("harmful", HELPED.replace("contains: Ahoy", "contains: PRIVATE"));
    skill("judged", AGENT + CASES + "repeats: 1\ndefaults: {rubric: [Is kind.]}");
    Project.Result shard = valid("run skills --no-judge --seed 1 --shard 1/2").exits(0);
    assertThat(findings(shard)).containsExactly("harmful hurts", "judged in-another-shard");
    assertThat(shard.at("/gate/blocked")).isEqualTo("null");
    assertThat(project.assay("show", "last").out())
        .contains("Gate left to `assay merge`.", "1 is in another shard");
    assertThat(report("--format", "junit"))
        .contains("name=\"harmful.gate\" tests=\"1\" failures=\"0\" errors=\"0\" skipped=\"1\"");

    skill("harmful", HELPED);
    Project.Result unjudged = valid("run skills --no-judge").exits(0);
    assertThat(findings(unjudged)).startsWith("judged not-fully-graded");
    assertThat(Stream.of("/gate/blocked", "/overview/0/gain").map(unjudged::at))
        .containsOnly("null");
    assertThat(project.assay("show", "last").out())
        .contains("`assay judge " + unjudged.at("/run") + "`");
  }

  @Test
  void ofSeveralCandidatesTheRowHasTheWorst() {
    skill("good", HELPED);
    project.write("skills/pair/a.md", "Say Ahoy.");
    project.write("skills/pair/b.md", "Say hello.");
    project.write(
        "skills/pair/assay.yaml",
        HELPED
            + "conditions: [task-only, {name: sailor, prompt: a.md}, {name: plain, prompt: b.md}]");
    Project.Result run = valid("run skills").exits(0);
    assertThat(
            Stream.of("/candidate", "/gain/estimate", "/otherCandidates/0/finding")
                .map(key -> run.at("/overview/0" + key)))
        .containsExactly("plain", "0.0", "earns-its-place");
    assertThat(project.assay("show", "last").out())
        .contains("pair: the row is of the worst candidate, plain. Beside it: sailor (earns");
  }

  @Test
  void aPreferenceStandsInForScoresAndSaysSo() {
    project.write(
        "skills/liked/evals/judge.sh",
        """
        if grep -A1 'attempt A, ' | grep -q Ahoy; then winner=A; else winner=B; fi
        echo '{"reason": "Warmer.", "winner": "'$winner'"}'
        """);
    skill(
        "liked",
        AGENT
            + CASES
            + """
            repeats: 1
            prefer: Which is warmer?
            judge: {agent: {type: command, command: [sh, '{{suite}}/judge.sh']}}
            """);
    project.skill("skills/idle", "", "Say Ahoy.");
    Project.Result run = valid("run skills").exits(0);
    assertThat(Stream.of("/overview/0/gain/estimate", "/overview/0/gain/byPreference").map(run::at))
        .containsExactly("1.0", "true");
    assertThat(project.assay("show", "last").out())
        .contains("liked: the gain is the judge's preference");
  }

  @Test
  void theTokensThatASkillAddsComeWithTheirIntervalAndItsCostWithThem() {
    project.write(
        "agent.sh",
        """
        tokens=100
        if [ -d .agents/skills ]; then tokens=1600; fi
        echo '{"type": "usage", "inputTokens": '$tokens', "outputTokens": 0, "costUsd": 0.25}'
        echo '{"type": "message", "text": "Ahoy"}'
        echo '{"type": "end"}'
        """);
    skill(
        "wordy",
        """
        agent: {type: command, output: events, skills-folder: .agents/skills, command: [sh, '%s']}
        repeats: 2
        cases: [{task: One, checks: [contains: Ahoy]}]
        """
            .formatted(project.root.resolve("agent.sh")));
    project.skill("skills/idle", "", "Say Ahoy.");
    assertThat(project.assay("run", "skills").exits(0).out())
        .contains("+1.5k (+1.5k to +1.5k)  $1.00", "Spent: 4 agent calls ($1.00, 3.4k tokens).")
        .doesNotContain("Simulated", "corrected");
  }

  @Test
  void theNextCommandCanBePasted() {
    project.skill("my skills/idle", "", "Say Ahoy.");
    project.skill("my skills/tested", "", "Say Ahoy.");
    project.write("my skills/tested/evals/assay.yaml", HELPED);
    assertThat(project.assay("run", "my skills", "--store", "other").exits(0).out())
        .endsWith("Next: Draft cases for idle: `assay init 'my skills/idle' --store other`\n");
    project.write(
        "my skills/tested/evals/assay.yaml",
        HELPED.replace("{rules", "{finds-skill: {chance: 0}, rules"));
    assertThat(project.assay("run", "my skills").exits(0).out())
        .endsWith("does not load tested: `assay triggers 'my skills'`\n");
  }

  @Test
  void renamedAndRemovedSkillsAreShownAndThousandsFitAJobsSummary() throws IOException {
    skill("good", HELPED);
    project.assay("run", "skills/good").exits(0);
    RunReport suite;
    try (Assay assay =
        Assay.open(Settings.of(project.root, project.env), Listener.SILENT, Approvals.READ_ONLY)) {
      suite = assay.run("last").report();
    }
    var renamed = new RunSet.Change(RunSet.Change.Kind.RENAMED, "skills/old");
    SetReport few =
        set(suite, Stream.of(member("new", renamed).planned(suite.run()), member("gone", null)));
    assertThat(new Overview(few).text(Style.PLAIN))
        .containsPattern("new +renamed +earns its place")
        .containsPattern("gone +removed")
        .contains("new: renamed from skills/old.");

    SetReport many =
        set(
            suite,
            IntStream.range(0, 3000)
                .mapToObj(
                    i ->
                        i % 2 == 0
                            ? member("客@".repeat(30) + i, null).planned(suite.run())
                            : member("b" + i, null)
                                .broken(List.of(Problem.error(null, "客".repeat(900) + i, null)))));
    var markdown = new StringWriter();
    ReportFormat.MARKDOWN
        .of(
            new SetInput(
                many,
                run -> {
                  throw new AssertionError("opened " + run + ", which does not block");
                }),
            false)
        .writeTo(markdown);
    assertThat(markdown.toString().getBytes(UTF_8).length).isBetween(500_000, 1_000_000);
    assertThat(markdown.toString()).contains("1500 are broken", "The HTML report has the other");
  }

  private static RunSet.Member member(String name, RunSet.Change change) {
    return new RunSet.Member(name, "skills/a", RunSet.State.REMOVED, null, change, List.of());
  }

  private static SetReport set(RunReport suite, Stream<RunSet.Member> members) {
    var id = new RunId("20260101-000000-000000");
    return SetReport.of(
        new RunSet(id, Instant.EPOCH, List.of(), "main", 1, Budget.NONE, null, members.toList()),
        List.of(suite),
        List.of(),
        null);
  }
}
