package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.testing.ModelReply;
import dev.assay.testing.ModelRequest;
import dev.assay.testing.ModelServer;
import dev.assay.value.Json;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The cost that is shown before any run has measured it. */
class EstimateTest extends ProjectTest {
  private static final String CASES =
      "cases: [{id: a, task: Greet Ann., checks: [contains: Ahoy]}, {id: b, task: Greet Bo.,"
          + " checks: [contains: Ahoy]}]";

  private final ModelServer model = new ModelServer();

  @BeforeEach
  void pointAtTheModel() {
    project.env.putAll(
        Map.of("OPENAI_BASE_URL", model.url() + "/v1", "OPENAI_API_KEY", Subject.KEY));
  }

  @AfterEach
  void stop() {
    model.close();
  }

  private void skill(String name, String suite) {
    project.skill(name, "", "Open with Ahoy.\n".repeat(200));
    project.write(name + "/evals/assay.yaml", "agent: openai\nmodel: 4o\nrepeats: 3\n" + suite);
  }

  private JsonNode estimate(String target) {
    return project.json("plan", target).exits(0).json().path("estimate");
  }

  /** Bills a token for four bytes, with no cache. */
  private static ModelReply billed(ModelRequest request, String text, String tool, String input) {
    ObjectNode reply = Json.object().put("model", request.model());
    ObjectNode choice = reply.putArray("choices").addObject();
    ObjectNode message = choice.putObject("message").put("role", "assistant").put("content", text);
    choice.put("finish_reason", tool == null ? "stop" : "tool_calls");
    if (tool != null) {
      ObjectNode call = message.putArray("tool_calls").addObject();
      call.put("id", "call_" + request.step()).put("type", "function");
      call.putObject("function").put("name", tool).put("arguments", input.replace('\'', '"'));
    }
    reply
        .putObject("usage")
        .put("prompt_tokens", request.body().toString().length() / 4)
        .put("completion_tokens", message.toString().length() / 4);
    return new ModelReply(200, Map.of(), reply.toString(), "", null, null, false);
  }

  private static ModelReply work(ModelRequest request, int reads, int words) {
    String text = "Ahoy " + "there ".repeat(words);
    if (request.isJudge()) {
      ObjectNode ruling = request.ruling(_ -> true);
      ruling.path("items").forEach(item -> ((ObjectNode) item).put("quote", "Ahoy there there"));
      return billed(request, ruling.toString(), null, null);
    }
    if (request.has("You are comparing")) {
      return billed(request, "{\"reason\": \"Alike.\", \"winner\": \"tie\"}", null, null);
    }
    if (request.has("You are playing the user")) {
      return billed(request, "{\"reason\": \"Done.\", \"action\": \"end\"}", null, null);
    }
    int step = request.step() - (request.has("greeter") ? 1 : 0);
    if (step < 0) {
      return billed(request, null, "load_skill", "{'name': 'greeter'}");
    }
    if (step < reads) {
      return billed(request, null, "read_file", "{'path': '" + step + ".txt'}");
    }
    return step == reads
        ? billed(request, null, "write_file", "{'path': 'card.txt', 'content': '" + text + "'}")
        : billed(request, text + request.has("greeter"), null, null);
  }

  @ParameterizedTest
  @CsvSource({"1, 40", "5, 600"})
  void eachPartOfTheBillFallsInItsRangeAndTheFirstRoundNarrowsIt(int reads, int words) {
    for (int i = 0; i < 5; i++) {
      project.write("greeter/evals/crew/" + i + ".txt", "A sailor's name.\n".repeat(200));
    }
    skill(
        "greeter",
        "prefer: Which is warmer?\n"
            + "defaults: {fixture: crew, access: write, rubric: [Is warm], user: {goal: A card}}\n"
            + CASES);
    model.script(request -> work(request, reads, words));
    JsonNode estimate = estimate("greeter");

    Project.Result run = project.json("run", "greeter", "--allow-write").exits(0);

    assertThat(estimate.path("parts")).hasSize(3);
    for (JsonNode part : estimate.path("parts")) {
      JsonNode bill = run.json().path("spend").path(part.path("for").asText());
      assertThat(bill.path("costUsd").asDouble())
          .as("%s against %s", bill, part)
          .isBetween(part.path("lowUsd").asDouble(), part.path("highUsd").asDouble());
      assertThat(bill.path("tokens").asLong())
          .isBetween(part.path("lowTokens").asLong(), part.path("highTokens").asLong());
    }
    assertThat(run.err())
        .containsPattern("Estimated cost: \\S+ to \\S+ \\(attempts .*, simulated user .*, judge ")
        .containsPattern(
            "Going by 4 attempts that cost \\S+, the other 8 attempts will cost about \\S+ \\(\\S+"
                + " to \\S+\\)");
  }

  @Test
  void anEstimateIsNeverTheMeasuredCostAndStopsNoRun() {
    skill("greeter", CASES);
    model.script(_ -> ModelReply.say("Ahoy"));
    JsonNode first = project.json("plan", "greeter").json();
    assertThat(first.path("costUsd").isNull()).isTrue();
    assertThat(first.at("/estimate/highUsd").asDouble()).isGreaterThan(0.1);

    assertThat(project.assay("run", "greeter", "--max-cost", "0.01").exits(0).err())
        .contains("--max-cost stops the run at $0.01");

    assertThat(estimate("greeter").path("parts")).as("all is reused").isEmpty();
    project.skill("greeter", "", "Say Ahoy.");
    JsonNode later = project.json("plan", "greeter").json();
    assertThat(later.path("costUsd").asDouble()).isPositive().isLessThan(0.01);
    assertThat(later.at("/estimate/highUsd").asDouble()).isGreaterThan(0.1);
    assertThat(later.at("/worstCase/estimate/highUsd").asDouble()).isPositive();
    assertThat(project.assay("plan", "greeter").out())
        .contains("going by the last run")
        .doesNotContainIgnoringCase("estimate");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          agent: claude                             | null      | so claude is priced as opus, its default; --model
          agent: codex                              | null      | so codex is priced as astra
          agent: gemini                             | null      | priced as gemini-flash or gemini-pro
          agent: opencode                           | no-model  | tokens have no price; --model names one
          agent: {type: openai, model: llama}       | no-price  | `assay models` says how to add one
          agent: {type: command, command: [sh]}     | own-agent | --max-attempts N limits
          agent: {type: http, url: 'http://127.0.0.1:1'} | own-agent | What the http agent sends
          """)
  void whatIsAssumedOrUnknownIsSaidWithTheNextStep(String agent, String unknown, String said) {
    project.write("assay.yaml", agent + "\n" + CASES);
    JsonNode estimate = estimate(".");
    assertThat(estimate.at("/parts/0/unknown").asText()).isEqualTo(unknown);
    assertThat(List.of(estimate.path("lowUsd"), estimate.path("highUsd")))
        .allMatch(usd -> unknown.equals("null") ? usd.asDouble() > 0 : usd.isNull());
    assertThat(estimate.path("highTokens").isNull()).isEqualTo(unknown.equals("own-agent"));
    assertThat(project.assay("plan", ".").out()).contains(said).doesNotContain("$0.00");
  }

  @Test
  void aJudgeIsPricedThoughTheAgentCannotBe() {
    project.suite(
        "echo Ahoy", "judge: {agent: openai, model: 4o}\ncases: [{task: Go., rubric: [Is warm]}]");
    assertThat(estimate(".").path("highUsd").isNull()).isTrue();
    assertThat(project.assay("plan", ".").out())
        .containsPattern("Estimated cost: .*\\$.*, besides calls of unknown cost");
  }

  @Test
  void aFolderAddsTheRangesAndKeepsThemApartFromWhatWasMeasured() {
    skill("skills/greeter", CASES);
    skill("skills/waver", "defaults: {rubric: [Is warm]}\n" + CASES);
    model.agent(_ -> ModelReply.say("Ahoy there, sailor."));
    JsonNode plan = project.json("plan", "skills").exits(0).json();
    for (String end : List.of("/estimate/lowUsd", "/estimate/highUsd")) {
      assertThat(plan.at(end).asDouble())
          .isPositive()
          .isCloseTo(
              plan.at("/suites/0" + end).asDouble() + plan.at("/suites/1" + end).asDouble(),
              within(1e-5));
    }

    project.assay("run", "skills/greeter").exits(0);

    assertThat(project.assay("run", "skills", "--fresh", "again").exits(0).err())
        .contains(
            "Estimated cost of 1 suite: ",
            "going by their last runs, which makes",
            "greeter: Going by 4 attempts",
            "waver: Going by 4 attempts");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          init skills/bare --agent openai --model 4o | Drafting takes 1 call of openai (gpt-4o) with about
          init skills --agent openai --model 4o      | Drafting takes 2 calls of openai (gpt-4o) with about
          init greeter --more 3                      | Drafting takes 1 call
          improve greeter                            | The final test takes
          ablate greeter                             | This takes
          triggers greeter                           | agent calls
          """)
  void theEstimateComesBeforeTheFirstQuestionOrCall(String command, String size) {
    skill("greeter", "triggers: [{query: Greet me, should-trigger: true}]\n" + CASES);
    project.skill("greeter", "", "# One\nSay Ahoy.\n# Two\nBe warm.");
    project.skill("skills/bare", "", "Say Ahoy.");
    project.skill("skills/blank", "", "Say Hello.");

    String said = project.typing("n\nn\nn\n", command.split(" ", -1)).err();

    assertThat(said.split("\\[y/N]|Going by", -1)[0])
        .contains(size)
        .containsPattern("[Ee]stimated (at|cost:) (up to )?\\$");
    assertThat(model.requests().isEmpty()).isEqualTo(!command.startsWith("triggers"));
  }
}
