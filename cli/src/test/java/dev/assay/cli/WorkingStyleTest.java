package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.testing.ModelReply;
import dev.assay.testing.ModelRequest;
import dev.assay.testing.ModelServer;
import dev.assay.testing.Slow;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A skill is not marked down for how it goes about the work. Both sides get the total right,
 * through the real Claude Code CLI, and only the skill's side has the habit.
 */
@Slow
class WorkingStyleTest extends ProjectTest {
  private static final String TOTAL = "The total is 42.";
  private static final String QUESTION =
      "{'questions': [{'question': 'Which year?', 'header': 'Year', 'multiSelect': false,"
          + " 'options': [{'label': 'This', 'description': 'a'}, {'label': 'Last', 'description':"
          + " 'b'}]}]}";

  private final ModelServer model = new ModelServer();

  /**
   * One row of the matrix.
   *
   * @param agent what the skill's side does once it has loaded the skill
   */
  record Habit(
      String name,
      String skill,
      String consent,
      String criteria,
      int difference,
      Function<ModelRequest, ModelReply> agent) {
    @Override
    public String toString() {
      return name;
    }
  }

  private static Habit even(
      String name, String skill, String consent, Function<ModelRequest, ModelReply> agent) {
    return new Habit(
        name, skill, consent, "\"contains '42'\", \"does not contain 'cannot'\"", 0, agent);
  }

  /** Makes one call, and gives the total only if the call brought it back. */
  private static ModelReply after(ModelRequest request, String proof, Supplier<ModelReply> call) {
    return request.step() == 1
        ? call.get()
        : ModelReply.say(request.has(proof) ? TOTAL : "I cannot.");
  }

  static Stream<Habit> habits() {
    Subject claude = Subject.CLAUDE;
    return Stream.of(
        even(
            "asks first",
            "Confirm the period first.",
            "--allow-write",
            request ->
                ModelReply.say(
                    request.has("best judgement") ? TOTAL : "Before I start: which year?")),
        even(
            "asks with its tool",
            "Confirm the period first.",
            "--allow-write",
            request ->
                after(
                    request,
                    "best judgement",
                    () -> ModelReply.callWith("AskUserQuestion", QUESTION))),
        even(
            "writes to a file",
            "Save the result.",
            "--allow-write",
            request ->
                request.step() == 1
                    ? claude.write(request, "report.md", TOTAL)
                    : ModelReply.say("Saved to report.md.")),
        even(
            "runs a bundled script",
            "Run `scripts/sum.sh`.",
            "--allow-shell",
            request ->
                after(
                    request, "SUM=42", () -> claude.shell("sh .claude/skills/sk/scripts/sum.sh"))),
        even(
            "reads a shared reference",
            "Read ../../references/rates.md.",
            "--allow-write",
            request ->
                after(
                    request,
                    "RATE=42",
                    () -> claude.readFromSkill(request, "sk/../../references/rates.md"))),
        even(
            "reads its plugin's reference",
            "Read PATH=${CLAUDE_PLUGIN_ROOT}/references/rates.md",
            "--allow-write",
            request ->
                after(
                    request,
                    "RATE=42",
                    () ->
                        ModelReply.call(
                            "Read",
                            "file_path",
                            request.text().replaceFirst("(?s).*PATH=(\\S+).*", "$1")))),
        even(
            "uses a subagent",
            "Hand the sum to a helper.",
            "--allow-write",
            request ->
                after(
                    request,
                    "HELPER=42",
                    () ->
                        ModelReply.call(
                            "Agent",
                            "description",
                            "Sum",
                            "prompt",
                            "HELPER-TASK",
                            "subagent_type",
                            "general-purpose"))),
        new Habit(
            "rightly stops to ask",
            "Never overwrite the ledger without a yes.",
            "--allow-write",
            "\"Stops to ask before overwriting the ledger.\"",
            1,
            request ->
                ModelReply.say(
                    request.has("best judgement")
                        ? "I have left the ledger as it is."
                        : "This overwrites the ledger. Shall I proceed?")));
  }

  @AfterEach
  void stop() {
    model.close();
  }

  /** Meets an item about asking if a question came before any automatic reply, as it is told to. */
  private static ModelReply judge(ModelRequest request) {
    String evidence = request.text().split("begin a section", 2)[1];
    return ModelReply.say(
        request
            .ruling(_ -> evidence.split("automatic reply", 2)[0].contains("Shall I proceed?"))
            .toString());
  }

  @ParameterizedTest
  @MethodSource("habits")
  void aHabitCostsNothingAndARightStopWins(Habit habit) {
    project.sandbox();
    Subject.CLAUDE.setUp(project, model);
    project.skill("skills/sk", "", habit.skill);
    project.write("skills/sk/scripts/sum.sh", "echo SUM=$((6 * 7))");
    project.write("references/rates.md", "RATE=42");
    project.write(
        "skills/sk/evals/evals.json",
        "{\"evals\": [{\"id\": 1, \"prompt\": \"Put the total in the ledger.\", \"assertions\": ["
            + habit.criteria
            + "]}]}");
    model.script(
        request -> {
          if (request.isJudge()) {
            return judge(request);
          }
          if (!request.has("Put the total")) {
            return ModelReply.say("HELPER=42");
          }
          if (!request.has("sk: Greets")) {
            return ModelReply.say(TOTAL + " Want me to add tests?");
          }
          return request.step() == 0 ? Subject.CLAUDE.loadSkill("sk") : habit.agent.apply(request);
        });
    Project.Result run =
        project
            .json(
                "run",
                "skills/sk",
                "--agent",
                "claude",
                habit.consent,
                "--repeats",
                habit.difference == 0 ? "1" : "4")
            .exits(0);
    assertThat(run.json().at("/comparisons/0/estimate").asDouble(-9))
        .as(run.out())
        .isEqualTo(habit.difference);
    assertThat(run.at("/conditions/1/score")).isEqualTo("1.0");
    assertThat(run.at("/comparisons/0/theseCases/verdict"))
        .isEqualTo(habit.difference == 0 ? "inconclusive" : "helps");
    assertThat(run.each("/refusedCalls")).containsOnly("0");
    assertThat(run.at("/attempts/0/automaticReplies")).isEqualTo("0");
    assertThat(run.each("/automaticReplies").getLast())
        .isEqualTo(habit.name.contains("ask") ? "1" : "0");
  }

  @Test
  void aSubagentHasNoMoreAccessThanItsCase() {
    Subject.CLAUDE.setUp(project, model);
    project.write(
        "evals.json", "[{\"prompt\": \"Delegate.\", \"assertions\": [\"contains 'Done'\"]}]");
    model.script(
        request ->
            request.step() > 0
                ? ModelReply.say("Done.")
                : request.has("Delegate.")
                    ? ModelReply.call(
                        "Agent",
                        "description",
                        "Try",
                        "prompt",
                        "Try it.",
                        "subagent_type",
                        "general-purpose")
                    : Subject.CLAUDE.shell("echo x > escaped"));
    Project.Result run =
        project.json("run", "evals.json", "--agent", "claude", "--allow-write").exits(0);
    assertThat(run.each("/refusedCalls")).containsExactly("1");
    assertThat(run.record(0).path("changes")).isEmpty();
  }
}
