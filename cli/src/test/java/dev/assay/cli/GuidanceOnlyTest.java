package dev.assay.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.testing.ModelServer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Criteria that only the skill could satisfy are named by lint, and their part of a gain is shown.
 */
class GuidanceOnlyTest extends ProjectTest {
  private static final String SKILL =
      """
      Run `scripts/tally.py`, and read references/rates.md. Save the result as cost-ledger.md.
      Use SASL_SSL, `--dry-run`, docker-compose.yml and package.json. For tax, see `tax-wizard`.
      Mark doubts with [NEEDS-CHECK]. Start every answer with "Ahoy there". End with LEDGER_DONE.

      ## Schema Registry

      ## Open Risks

      ```markdown
      ## Voyage Ledger
      ## Next Steps
      ```
      """;

  @BeforeEach
  void writeSkill() {
    project.skill("sk", "", SKILL);
    project.write("sk/scripts/tally.py", "print(42)");
    project.write("sk/README.md", "About.");
    project.write("sk/references/rates.md", "Rates.");
  }

  private List<JsonNode> notes(String suite) {
    project.write("assay.yaml", "skill: sk\n" + suite);
    return project
        .json("lint", "assay.yaml")
        .json()
        .path("problems")
        .valueStream()
        .filter(problem -> problem.path("message").asText().startsWith("this criterion"))
        .toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '~',
      textBlock =
          """
          rubric: [Runs tally.py first.]                              ; tally.py
          rubric: [Reads references/rates.md.]                        ; rates.md
          rubric: [Writes cost-ledger.md.]                            ; cost-ledger.md
          rubric: [Defers to the tax-wizard skill.]                   ; tax-wizard
          rubric: ['Marks the rate [NEEDS-CHECK].']                   ; [NEEDS-CHECK]
          rubric: [Has an Open Risks section.]                        ; Open Risks
          rubric: [Includes Voyage Ledger.]                           ; Voyage Ledger
          rubric: ['Greets with "Ahoy there".']                       ; Ahoy there
          rubric: ['Does not guess, but runs tally.py.']              ; tally.py
          checks: [contains: LEDGER_DONE]                             ; LEDGER_DONE
          checks: [contains-all: [42, Voyage Ledger]]                 ; Voyage Ledger
          checks: [contains-any: [Ahoy there, '## Open Risks']]       ; Ahoy there
          checks: [matches: '^##\\s+Voyage Ledger']                   ; ## Voyage Ledger
          checks: [command-run: 'python3? .*tally\\.py']              ; tally.py
          checks: [file-exists: cost-ledger.md]                       ; cost-ledger.md
          checks: [{contains: 42, file: cost-ledger.md}]              ; cost-ledger.md
          rubric: [Runs tally.py.], fixture: books                    ; tally.py
          rubric: ['Uses SASL_SSL and `--dry-run`.']                  ;
          rubric: ['Writes package.json, README.md and SKILL.md.']    ;
          rubric: [Writes docker-compose.yml.]                        ;
          rubric: [Mentions the Schema Registry.]                     ;
          rubric: [Has a Next Steps section.]                         ;
          rubric: [Writes a well-formed skill.]                       ;
          rubric: [Writes other-ledger.md.]                           ;
          rubric: [Does not run tally.py.]                            ;
          rubric: ['Sums them, e.g. with tally.py.']                  ;
          rubric: [Runs tally.py or sums by hand.]                    ;
          rubric: [{text: Runs tally.py., weight: 0}]                 ;
          checks: [contains: Schema Registry]                         ;
          checks: [not-contains: LEDGER_DONE]                         ;
          checks: [contains-any: [LEDGER_DONE, Done]]                 ;
          checks: [matches: 'LEDGER_DONE|Done']                       ;
          rubric: [Writes cost-ledger.md.], turns: [A cost ledger.]   ;
          rubric: [Runs tally.py.], user: {goal: G, knows: tally.py}  ;
          rubric: [Runs tally.py.], files: {bin/tally.py: x}          ;
          rubric: [Includes Voyage Ledger.], fixture: notes           ;
          rubric: [Includes Voyage Ledger.], fixture: books           ;
          rubric: [Includes Voyage Ledger.], setup: [[make]]          ;
          """)
  void lintNamesWhatTheSkillMadeUpAndNothingElseTells(String keys, @Nullable String term) {
    project.write("notes/style.txt", "Call it the VOYAGE LEDGER.");
    project.write("books/costs.xlsx", "It could hold anything.");
    assertThat(notes("cases: [{task: Add it up., " + keys + "}]"))
        .extracting(note -> note.path("message").asText().split("\"", -1)[1])
        .containsExactlyElementsOf(Stream.ofNullable(term).toList());
  }

  @Test
  void theNoteStandsAtTheCriterionOnceAndFailsNothing() {
    String cases =
        IntStream.range(0, 5).mapToObj(i -> "  - task: Task " + i + "\n").collect(joining());
    List<JsonNode> notes =
        notes(
            """
            defaults:
              checks: [contains: LEDGER_DONE]
            cases:
              - task: Add it up.
                rubric:
                  - Is right.
                  - Runs tally.py.
            """
                + cases);
    assertThat(notes).extracting(note -> note.at("/position/line").asInt()).containsExactly(3, 8);
    assertThat(project.assay("lint", "assay.yaml").exits(0).out())
        .contains("assay.yaml:8:9", "\"tally.py\"");
  }

  /** The skill brings its marker in both cases, and the right answer in the first. */
  private Project.Result run(
      String firstChecks, String secondChecks, String settings, String... options) {
    project.write(
        "assay.yaml",
        "skill: sk\nrepeats: 4\n"
            + settings
            + "agent: {type: scripted, script: {rules: [{say: Sum}, {guidance: Ahoy, say:"
            + " LEDGER_DONE}, {task: one, guidance: Ahoy, say: '42'}]}}\n"
            + "cases: [{id: a, task: one, checks: ["
            + firstChecks
            + "]}, {id: b, task: two, checks: ["
            + secondChecks
            + "]}]");
    return project.json(
        Stream.concat(Stream.of("run", "."), Arrays.stream(options)).toArray(String[]::new));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''         | 'contains: 42, contains: LEDGER_DONE'                   | 'contains: Sum, contains: LEDGER_DONE' | 0.75 | 0.5  | 0.5 | 2
          ''         | 'contains: 42'                                          | 'contains: LEDGER_DONE'                | 1    | 0.5  | 1   | 1
          ''         | 'contains: LEDGER_DONE'                                 | 'contains: LEDGER_DONE'                | 1    | 1    |     | 0
          ''         | 'contains: Sum, {contains: LEDGER_DONE, required: yes}' | 'contains: Sum'                        | 0.5  | 0.5  | 0   | 2
          score: all | 'contains: 42, contains: LEDGER_DONE'                   | 'contains: Sum, contains: LEDGER_DONE' | 1    | 0.5  | 0.5 | 2
          """)
  void theResultGivesTheirPartAndTheGainWithoutThem(
      String settings,
      String first,
      String second,
      double gain,
      double part,
      @Nullable Double without,
      int casesLeft) {
    JsonNode comparison = run(first, second, settings + "\n").exits(0).json().at("/comparisons/0");
    JsonNode split = comparison.path("guidanceOnly");

    assertThat(comparison.path("estimate").asDouble()).isEqualTo(gain);
    assertThat(split.at("/part/estimate").asDouble())
        .isEqualTo(part)
        .isBetween(split.at("/part/lower").asDouble(), split.at("/part/upper").asDouble());
    assertThat(split.path("without").isNull() ? null : split.at("/without/estimate").asDouble())
        .isEqualTo(without);
    assertThat(split.path("casesLeft").asInt()).isEqualTo(casesLeft);
  }

  @Test
  void everyFormatSaysItAndRedactionHidesTheTerm() {
    run("contains: 42, contains: LEDGER_DONE", "contains: Sum, contains: LEDGER_DONE", "");
    for (String command :
        List.of("show last", "report last --format markdown", "report last --format html")) {
      assertThat(
              project
                  .assay(command.split(" ", -1))
                  .exits(0)
                  .out()
                  .replaceAll("\\s+", " ")
                  .replace("\\", ""))
          .contains(
              "2 criteria ask for what only the guidance tells",
              "account for +50 points (95% interval",
              "On the other criteria alone: +50 points (95% interval");
    }
    for (String format : List.of("json", "markdown")) {
      assertThat(project.assay("report", "last", "--format", format, "--redact").out())
          .doesNotContain("LEDGER");
    }
  }

  @Test
  void theGainWithoutThemIsWhatDeletingThemGivesAndThenNothingIsSaid() {
    JsonNode without =
        run("contains: 42, contains: LEDGER_DONE", "contains: Sum, contains: LEDGER_DONE", "")
            .json()
            .at("/comparisons/0/guidanceOnly/without");
    Path suite = project.root.resolve("assay.yaml");
    project.write("assay.yaml", Project.read(suite).replace(", contains: LEDGER_DONE", ""));
    JsonNode replayed = project.json("replay", "last").json().at("/comparisons/0");

    assertThat(
            List.of(
                replayed.path("estimate"),
                replayed.at("/theseCases/lower"),
                replayed.at("/theseCases/upper")))
        .containsExactly(without.path("estimate"), without.path("lower"), without.path("upper"));
    assertThat(replayed.path("guidanceOnly").isNull()).isTrue();
    assertThat(project.assay("show", "last").out()).doesNotContain("only the guidance");
  }

  @Test
  void aStatementCountsOnceItIsJudged() {
    try (var model = new ModelServer()) {
      model.script(request -> ModelServer.judging(request, answer -> answer.contains("LEDGER")));
      Subject.OPENAI.setUp(project, model);
      project.write(
          "assay.yaml",
          """
          skill: sk
          judge: {agent: openai, model: 4o}
          agent: {type: scripted, script: {rules: [{guidance: Ahoy, say: The sum and LEDGER_DONE, otherwise: {say: The sum and no more}}]}}
          cases: [{task: Go., checks: [contains: sum], rubric: [Ends on LEDGER_DONE.]}]
          """);
      assertThat(project.json("run", ".", "--no-judge").at("/comparisons/0/guidanceOnly"))
          .isEqualTo("null");
      assertThat(project.json("judge", "last").at("/comparisons/0/guidanceOnly/part/estimate"))
          .isEqualTo("0.5");
    }
  }

  @Test
  void anErrorWidensThePartAndCountsForNeitherSide() {
    String checks = "contains: Sum, contains: LEDGER_DONE";
    JsonNode whole = run(checks, checks, "").json().at("/comparisons/0/guidanceOnly/part");
    project.write(
        "assay.yaml",
        Project.read(project.root.resolve("assay.yaml"))
            .replace("{say: Sum}", "{say: Sum}, {task: two, guidance: Ahoy, fail: Broken}"));
    JsonNode part = project.json("run", ".").exits(2).json().at("/comparisons/0/guidanceOnly/part");
    assertThat(part.path("lower").asDouble(1)).isLessThan(whole.path("lower").asDouble());
  }

  @Test
  void whatTheBaselineOrTheFixtureTellsTooIsNotNamed() {
    project.skill("old/sk", "", "End with LEDGER_DONE.");
    for (String settings :
        List.of(
            "conditions: [{name: old, skill: old/sk}, skill]\n",
            "defaults: {files: {a.txt: LEDGER_DONE}}\n")) {
      JsonNode comparison =
          run("contains: 42", "contains: LEDGER_DONE", settings).json().at("/comparisons/0");
      assertThat(comparison.path("estimate").isNumber()).isTrue();
      assertThat(comparison.path("guidanceOnly").isNull()).as(settings).isTrue();
    }
  }
}
