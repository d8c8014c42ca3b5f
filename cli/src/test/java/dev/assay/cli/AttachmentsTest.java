package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.attempt.Fault;
import dev.assay.attempt.Outcome;
import dev.assay.judgment.ModelRequest;
import dev.assay.masking.MaskedFolder;
import dev.assay.plan.Plan;
import dev.assay.runner.AgentCaller.CallResult;
import dev.assay.runner.Traits;
import dev.assay.secret.Secrets;
import dev.assay.session.ProcessContext;
import dev.assay.session.Session;
import dev.assay.suite.Agent;
import dev.assay.suite.AgentAndModel;
import dev.assay.testing.ModelReply;
import dev.assay.testing.ModelServer;
import dev.assay.testing.Slow;
import dev.assay.value.Json;
import dev.assay.value.Picture;
import dev.assay.value.Problems;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** How a question's pictures and the schema of its reply reach each agent's model. */
class AttachmentsTest extends ProjectTest {
  private static final String RED =
      "iVBORw0KGgoAAAANSUhEUgAAAAIAAAACCAIAAAD91JpzAAAAEElEQVR4nGP4z8AARAwQCgAf7gP9i18U1AAAAABJRU5ErkJggg==";
  private static final String BLUE =
      "iVBORw0KGgoAAAANSUhEUgAAAAIAAAACCAIAAAD91JpzAAAAD0lEQVR4nGNgYPgPRmAKABf2A/1+6zfzAAAAAElFTkSuQmCC";
  private static final String TEXT = "Compare them for a@example.com\n@Override !{ls} {{args}}";
  private static final String REPLY = "{\"colour\":\"red\"}";

  private static final JsonNode SCHEMA =
      json(
          "{'type':'object','properties':{'colour':{'anyOf':[{'type':'string','enum':['red']},{'type':'null'}]}},'required':['colour'],'additionalProperties':false}");
  private static final ModelRequest QUESTION =
      new ModelRequest(
          TEXT,
          0,
          List.of(new Picture("z.png", "image/png", RED), new Picture("a.png", "image/png", BLUE)),
          SCHEMA);

  private final ModelServer model = new ModelServer();
  private Session session;
  private AgentAndModel judge;
  private MaskedFolder folder;
  private int calls;

  @AfterEach
  void stop() throws IOException {
    session.close();
    model.close();
  }

  private static JsonNode json(String text) {
    return Json.parseOrMissing(text.replace('\'', '"'));
  }

  private void use(Subject subject) throws IOException {
    subject.setUp(project, model);
    use(subject.performer());
  }

  private void use(AgentAndModel performer) throws IOException {
    var context = new ProcessContext(project.env, project.root, null, project.clock, () -> false);
    var problems = new Problems();
    session = new Session(context, context.store(), project.root.resolve("assay.yaml"));
    judge = performer;
    session.runners().prepare(judge, problems);
    problems.stopOnError();
  }

  private CallResult ask(ModelRequest request) throws IOException {
    folder = new MaskedFolder(project.root.resolve("call-" + ++calls), Secrets.NONE);
    return session.executionContext().ask(judge, request, folder);
  }

  private CallResult readBack() throws IOException {
    return session
        .executionContext()
        .caller()
        .readInterruptedCall(session.runners().of(judge), judge.model(), folder);
  }

  private String stored(String name) {
    return Project.read(folder.path(name));
  }

  private static String fault(CallResult result) {
    return result.call().outcome() instanceof Outcome.Errored errored ? errored.fault().name() : "";
  }

  @ParameterizedTest
  @CsvSource({
    "ANTHROPIC, /output_config/format/schema",
    "OPENAI, /response_format/json_schema/schema",
    "GOOGLE, /generationConfig/responseJsonSchema"
  })
  void anApiGetsThePicturesAndTheSchema(Subject subject, String schemaAt) throws IOException {
    use(subject);
    getsBoth(subject, schemaAt);
    String body = model.requests().getFirst().body().toString();
    assertThat(body)
        .contains(
            switch (subject) {
              case OPENAI -> List.of("\"strict\":true", "\"detail\":\"high\"");
              case GOOGLE -> List.of("\"responseMimeType\":\"application/json\"");
              default -> List.of("\"type\":\"json_schema\"");
            });
  }

  @Slow
  @ParameterizedTest
  @CsvSource({
    "CLAUDE, /tools/1/input_schema",
    "CODEX, /text/format/schema",
    "GEMINI, /generationConfig/responseJsonSchema",
    "OPENCODE, ''",
    "COPILOT, ''"
  })
  void aCliInTheSandboxGetsThePicturesAndTheSchema(Subject subject, String schemaAt)
      throws IOException {
    project.sandbox();
    use(subject);
    session.chooseSandbox(Plan.SandboxMode.REQUIRE, List.of(), new Problems());
    getsBoth(subject, schemaAt);

    var sent = model.requests().getFirst();
    assertThat(sent.body().path("tools").findValuesAsText("name"))
        .isSubsetOf("StructuredOutput", "DeferredToolPlaceholder");
    assertThat(sent.body().findValues("cache_control")).isEmpty();
    // Copilot has no way to replace its system prompt.
    if (subject != Subject.COPILOT) {
      assertThat(sent.system()).contains("You are careful and impartial.").hasSizeLessThan(1_500);
    }
  }

  private void getsBoth(Subject subject, String schemaAt) throws IOException {
    model.script(
        _ ->
            subject == Subject.CLAUDE
                ? ModelReply.callWith("StructuredOutput", REPLY).saying("Here it is.")
                : ModelReply.say("<think>Is it {\"colour\":null}?</think>\n" + REPLY));

    CallResult result = ask(QUESTION);

    assertThat(result.call().outcome()).isEqualTo(Outcome.Completed.NORMALLY);
    assertThat(List.of(result.answer(), readBack().answer())).containsOnly(REPLY);
    assertThat(result.call().usage().tokens()).isEqualTo(120);
    assertThat(model.requests()).hasSize(1);
    assertThat(model.requests().getFirst().text())
        .containsSubsequence(
            subject == Subject.COPILOT ? List.of(TEXT, RED, BLUE) : List.of(RED, BLUE, TEXT));
    Traits traits = session.runners().of(judge).traits();
    assertThat(traits.can(Traits.Ability.PICTURES)).isTrue();
    assertThat(traits.can(Traits.Ability.REPLY_SCHEMA)).isEqualTo(!schemaAt.isEmpty());
    if (!schemaAt.isEmpty()) {
      assertThat(model.requests().getFirst().body().at(schemaAt)).isEqualTo(SCHEMA);
    }
    assertThat(stored("attachments.json"))
        .containsSubsequence("z.png", "sha256", "a.png", "colour");
    assertThat(stored("stdout")).doesNotContain(RED);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          400 | image_url is only supported by certain models     | 1 | PICTURES_REFUSED
          404 | No endpoints found that support image input       | 1 | PICTURES_REFUSED
          500 | image input is not supported - hint: mmproj       | 1 | PICTURES_REFUSED
          422 | content must be a string                          | 2 | PICTURES_REFUSED
          413 | too large                                         | 2 | PICTURES_REFUSED
          500 | down                                              | 1 | PROVIDER
          401 | no key for image models                           | 1 | LOGIN
          400 | Your credit balance is too low                    | 1 | QUOTA
          """)
  void onlyARejectionIsPutDownToThePictures(int status, String words, int requests, Fault fault)
      throws IOException {
    use(Subject.OPENAI);
    model.script(_ -> ModelReply.fail(status, words));
    assertThat(fault(ask(QUESTION))).isEqualTo(fault.name());
    assertThat(model.requests()).hasSize(requests);
    assertThat(fault(readBack()))
        .isEqualTo(fault == Fault.PICTURES_REFUSED ? fault.name() : "INTERRUPTED");
  }

  @Test
  void aFaultThatOutlastsTheAttachmentsIsItsOwnAndTeachesNothing() throws IOException {
    use(Subject.OPENAI);
    model.script(_ -> ModelReply.fail(404, "no such model"));
    assertThat(fault(ask(new ModelRequest(TEXT, 0, List.of(), SCHEMA)))).isEqualTo("SETUP");
    model.script(_ -> ModelReply.say(REPLY));
    ask(QUESTION);
    assertThat(model.requests().getLast().body().has("response_format")).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "400, This type is unavailable now, 120",
    "500, failed to load model vocabulary required for format, 120",
    "200, '', 240"
  })
  void aRefusedSchemaIsLeftOutFromThenOn(int status, String words, long tokens) throws IOException {
    use(Subject.OPENAI);
    ModelReply refusal = status == 200 ? ModelReply.say(words) : ModelReply.fail(status, words);
    model.script(
        request -> request.body().has("response_format") ? refusal : ModelReply.say(REPLY));

    CallResult result = ask(QUESTION);

    assertThat(List.of(result.answer(), readBack().answer())).containsOnly(REPLY);
    assertThat(result.call().usage().tokens()).isEqualTo(tokens);
    assertThat(stored("with-schema/stdout")).contains("response_format");
    assertThat(stored("stdout")).doesNotContain("response_format");
    assertThat(ask(QUESTION).answer()).isEqualTo(REPLY);
    assertThat(model.requests()).hasSize(3).allMatch(request -> request.has(RED));
  }

  /** No word of the error says what was wrong, so its status must come through the CLI. */
  @Slow
  @ParameterizedTest
  @EnumSource(names = {"CLAUDE", "CODEX", "GEMINI", "OPENCODE", "COPILOT"})
  void aCliPassesOnARejection(Subject subject) throws IOException {
    use(subject);
    model.script(_ -> ModelReply.fail(400, "no"));
    assertThat(fault(ask(QUESTION))).isEqualTo("PICTURES_REFUSED");
    assertThat(model.requests().getLast().body().toString()).contains(RED).doesNotContain("colour");
  }

  @Slow
  @Test
  void claudeCodeCannotHideADroppedPictureOrLoseAReply() throws IOException {
    use(Subject.CLAUDE);
    model.script(
        request ->
            request.has(RED)
                ? ModelReply.fail(400, "Could not process image")
                : ModelReply.callWith("StructuredOutput", REPLY));
    CallResult blind = ask(QUESTION);
    assertThat(fault(blind)).isEqualTo("PICTURES_REFUSED");
    assertThat(blind.call().usage().tokens()).isEqualTo(120);

    model.script(request -> ModelReply.say(request.has(REPLY) ? "I have answered." : REPLY));
    assertThat(ask(QUESTION).answer()).isEqualTo(REPLY);

    int before = model.requests().size();
    model.script(
        request ->
            request.has("StructuredOutput")
                ? ModelReply.call("StructuredOutput", "color", "red")
                : ModelReply.say(REPLY));
    CallResult plain = ask(QUESTION);
    assertThat(plain.answer()).isEqualTo(REPLY);
    assertThat(plain.call().usage().tokens()).isEqualTo(120L * (model.requests().size() - before));
  }

  @Test
  void aCommandGetsBothAsFiles() throws IOException {
    String script =
        "cat \"$ASSAY_REPLY_SCHEMA\"; cd \"$ASSAY_PICTURES\"; ls; head -c 4 *1.png | tr -cd A-Z";
    use(
        new AgentAndModel(
            new Agent.Command(
                List.of("sh", "-c", script),
                Agent.Output.TEXT,
                Map.of(),
                List.of(),
                true,
                null,
                false,
                false),
            null));
    assertThat(session.runners().of(judge).traits().can(Traits.Ability.PICTURES)).isTrue();
    assertThat(ask(QUESTION).answer()).isEqualTo(SCHEMA + "picture-001.png\npicture-002.png\nPNG");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          ANTHROPIC | Lyon | {'content':[{'type':'thinking','thinking':'Paris'},{'type':'text','text':'Lyon'}],'stop_reason':'end_turn'}
          OPENAI    | Lyon | {'choices':[{'message':{'reasoning_content':'Paris','reasoning':'Paris','content':'Lyon'},'finish_reason':'stop'}]}
          OPENAI    | Lyon | {'choices':[{'message':{'content':[{'type':'reasoning','text':'Paris'},{'type':'text','text':'Lyon'}]},'finish_reason':'stop'}]}
          OPENAI    | ~~   | {'choices':[{'message':{'reasoning_content':'Paris','content':null},'finish_reason':'stop'}]}
          OPENAI    | ~~   | {'choices':[{'message':{'content':'<think>Paris'},'finish_reason':'length'}]}
          GOOGLE    | Lyon | {'candidates':[{'content':{'parts':[{'text':'Paris','thought':true},{'text':'Lyon'}]},'finishReason':'STOP'}]}
          """)
  void reasoningIsNeverTheAnswer(Subject subject, String answer, String body) throws IOException {
    use(subject);
    model.script(_ -> ModelReply.raw(200, body));
    CallResult result = ask(ModelRequest.of(TEXT));
    assertThat(result.call().outcome().usable()).isTrue();
    assertThat(result.answer()).isEqualTo(answer);
  }
}
