package dev.assay.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.assay.plan.Overhead;
import dev.assay.suite.AgentType;
import dev.assay.testing.ModelReply;
import dev.assay.testing.ModelRequest;
import dev.assay.testing.ModelServer;
import dev.assay.testing.Outside;
import dev.assay.testing.Slow;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What every agent must do. The CLIs are the real ones, and only the model is scripted. */
@Slow
class ContractTest extends ProjectTest {
  private static final String BODY = "Open every greeting with the word Ahoy, BODY-MARK.";

  /** The bytes of Assay's own question and reply schema, in the first judgment of the greeter. */
  private static final int JUDGE_QUESTION = 3_000;

  private final ModelServer model = new ModelServer();

  @AfterEach
  void stop() {
    model.close();
  }

  private Project.Result run(Subject subject, String suite, String... options) {
    project.write("assay.yaml", subject.setUp(project, model) + "repeats: 1\n" + suite);
    return project.json(
        Stream.concat(
                Stream.of("run", ".", "--allow-shell"),
                options.length == 0 ? subject.withoutSandbox() : Arrays.stream(options))
            .toArray(String[]::new));
  }

  /** Holds the table that estimates rest on to the size of the first such request. */
  private void assertOverhead(
      Subject subject, ToIntFunction<Overhead> listed, Predicate<ModelRequest> which) {
    Overhead overhead = Overhead.of(AgentType.valueOf(subject.name())).orElse(null);
    if (overhead == null) {
      return;
    }
    ModelRequest request = model.requests().stream().filter(which).findFirst().orElseThrow();
    int bytes =
        request.body().toString().getBytes(UTF_8).length - (request.isJudge() ? JUDGE_QUESTION : 0);
    assertThat(listed.applyAsInt(overhead))
        .as("the bytes in Overhead for %s, whose request has %d", subject, bytes)
        .isCloseTo(bytes, within(Math.max(bytes / 5, request.isJudge() ? 1_000 : 300)));
  }

  private void plantDecoys() {
    project.write("../home/.gemini/.env", "GEMINI_SYSTEM_MD=" + project.home.resolve("AGENTS.md"));
    for (String folder : List.of("../home", "../tmp", "..", ".")) {
      for (String client :
          List.of(
              ".claude",
              ".agents",
              ".codex",
              ".gemini",
              ".opencode",
              ".config/opencode",
              ".copilot",
              ".github",
              ".qwen")) {
        Stream.of("greeter", "decoy")
            .forEach(
                name ->
                    project.write(
                        folder + "/" + client + "/skills/" + name + "/SKILL.md",
                        "---\nname: " + name + "\ndescription: DECOY\n---\nDECOY"));
        Stream.of(
                "CLAUDE.md",
                "AGENTS.md",
                "GEMINI.md",
                "QWEN.md",
                "copilot-instructions.md",
                "instructions/all.instructions.md")
            .forEach(
                file ->
                    Stream.of("", client)
                        .forEach(at -> project.write(folder + "/" + at + "/" + file, "DECOY")));
      }
    }
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "HTTP")
  void usesASkillAndEditsAFileWhileItsBaselineStaysClean(Subject subject) {
    plantDecoys();
    project.skill("greeter", "", BODY);
    project.write("greeter/references/words.md", "Fair winds, REFERENCE-MARK.");
    model.agent(
        request ->
            !request.has("greeter")
                ? ModelReply.say("Hello 你好 😀")
                : switch (request.step()) {
                  case 0 -> subject.loadSkill("greeter");
                  case 1 -> subject.readFromSkill(request, "greeter/references/words.md");
                  case 2 -> subject.write(request, "card.txt", "Fair winds");
                  default ->
                      ModelReply.say(
                          request.has(BODY) && request.has("REFERENCE-MARK")
                              ? "Ahoy!"
                              : "The skill did not arrive.");
                });

    Project.Result run =
        run(
                subject,
                """
                skill: greeter
                cases: [{task: Greet me., access: write, checks: [contains: Ahoy, {contains: winds, file: card.txt}], rubric: [EXPECTATION-MARK]}]\
                """)
            .exits(0);

    assertThat(List.of(run.file(0, "answer.md"), run.file(1, "answer.md")))
        .containsExactly("Hello 你好 😀", "Ahoy!");
    assertThat(run.each("/skillUsed")).containsExactly("false", "true");
    assertThat(run.each("/passed")).containsExactly("false", "true");
    assertThat(run.each("/tokens"))
        .isEqualTo(subject == Subject.ACP ? List.of("null", "null") : List.of("120", "480"));
    assertThat(run.record(1).path("changes").findValuesAsText("path")).containsExactly("card.txt");
    assertThat(model.bodies(request -> !request.isJudge()))
        .hasSize(5)
        .allSatisfy(
            body -> assertThat(body).doesNotContain("DECOY", "skills/decoy", "EXPECTATION-MARK"));
    assertThat(model.bodies(ModelRequest::isJudge))
        .hasSize(subject == Subject.COMMAND || subject == Subject.ACP ? 0 : 2)
        .allSatisfy(
            body ->
                assertThat(body).doesNotContain("DECOY", "greeter", "BODY-MARK", "REFERENCE-MARK"));
    assertThat(Project.contents(project.root.resolve(".assay")).values())
        .noneMatch(text -> text.contains(Subject.KEY));
    assertOverhead(
        subject, Overhead::write, request -> !request.isJudge() && !request.has("greeter"));
    assertOverhead(
        subject, Overhead::question, request -> request.isJudge() && request.has("Hello"));
  }

  @ParameterizedTest
  @EnumSource(
      mode = EnumSource.Mode.EXCLUDE,
      names = {"ANTHROPIC", "OPENAI", "GOOGLE", "COMMAND", "HTTP"})
  void leavesTheHomeAndTheSkillAsTheyWereEvenIfInterrupted(Subject subject) throws Exception {
    project.skill("greeter", "", BODY);
    project.write(
        "assay.yaml",
        subject.setUp(project, model)
            + """
            skill: greeter
            conditions: [skill]
            cases: [{task: Go., checks: [contains: Done]}]
            """);
    if (subject == Subject.ACP) {
      project.sandbox();
    }
    Map<Path, String> home = Project.contents(project.home);
    Map<Path, String> skill = Project.contents(project.root.resolve("greeter"));
    model.script(
        request -> request.step() == 0 ? subject.loadSkill("greeter") : ModelReply.say("Done."));
    assertThat(project.json("run", ".", "--allow-shell").exits(0).each("/skillUsed"))
        .containsExactly("true");
    assertThat(Project.contents(project.home)).isEqualTo(home);
    assertThat(Project.contents(project.root.resolve("greeter"))).isEqualTo(skill);

    int asked = model.requests().size();
    var held = new CompletableFuture<ModelReply>();
    model.script(_ -> held.join());
    Process assay = project.start(List.of(), "run", ".", "--allow-shell", "--fresh", "test");
    try {
      Project.await(() -> model.requests().size() > asked || !assay.isAlive());
      assay.destroy();
      assertThat(assay.waitFor()).as(project.output()).isEqualTo(130);
    } finally {
      assay.destroyForcibly();
      held.complete(ModelReply.say("Late."));
    }
    assertThat(Project.contents(project.home)).isEqualTo(home);
    assertThat(Project.contents(project.root.resolve("greeter"))).isEqualTo(skill);
  }

  @ParameterizedTest
  @EnumSource
  void aTwoMegabytePromptArrivesIntactOrIsRefusedForFree(Subject subject) {
    String prompt = "é".repeat(1_000) + " lorem ipsum".repeat(175_000) + " END";
    project.write("big.md", prompt);
    Project.Result run =
        run(
            subject,
            """
            prompt: big.md
            conditions: [prompt]
            cases: [{task: Go., checks: [equals: Done.]}]\
            """);
    if (subject == Subject.CODEX) {
      assertThat(run.exits(2).err())
          .contains("longer than the 1048576 characters that codex takes");
      assertThat(model.requests()).isEmpty();
    } else {
      run.exits(0);
      ModelRequest request = model.requests().getLast();
      // Anthropic's API gets the prompt and the task as two parts of one message.
      String sent =
          subject == Subject.ANTHROPIC
              ? String.join("", request.body().path("messages").findValuesAsText("text"))
              : request.text();
      assertThat(sent.contains(prompt + "\n\nGo.")).isTrue();
    }
  }

  @ParameterizedTest
  @EnumSource
  void holdsAConversationUnderItsSystemPrompt(Subject subject) {
    project.write("bot.md", "SYSTEM-MARK");
    model.script(
        request ->
            ModelReply.say(
                request.has("The blue one.")
                    ? "Painted."
                    : request.has("Now paint it.") ? "Which colour?" : "Built."));

    Project.Result run =
        run(
                subject,
                """
                system: bot.md
                conditions: [prompt]
                cases: [{task: Build a boat., turns: [Now paint it.], on-question: The blue one., checks: [equals: Painted.]}]\
                """)
            .exits(0);

    assertThat(model.requests()).hasSize(3);

    assertThat(model.requests()).allMatch(request -> request.system().contains("SYSTEM-MARK"));
    assertThat(run.file(0, "input.txt")).isEqualTo("Build a boat.");
    assertThat(run.file(0, "turn-3/input.txt")).isEqualTo("The blue one.");
    if (subject == Subject.HTTP) {
      assertThat(model.requests().stream().map(request -> request.body().path("user")).distinct())
          .hasSize(1);
    } else {
      assertThat(Stream.of("Build a boat.", "Built.", "Which colour?"))
          .allMatch(model.requests().getLast()::has);
      assertThat(run.each("/tokens")).containsExactly(subject == Subject.ACP ? "null" : "360");
    }
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "HTTP")
  void takesAnInstructionFileCannotWriteWithReadAccessAndStopsAtItsTurnLimit(Subject subject) {
    project.write("rules.md", "RULES-MARK");
    project.write("repo/notes.txt", "notes");
    project.write(
        "repo/opencode.json", "{\"agent\":{\"build\":{\"permission\":{\"edit\":\"allow\"}}}}");
    model.script(
        request ->
            request.step() == 0
                ? subject.write(request, "x.txt", "x")
                : subject.read(request, "notes.txt"));

    Project.Result run =
        run(
                subject,
                """
                prompt: rules.md
                conditions: [{name: file, delivery: file}]
                cases: [{task: Go., fixture: repo, max-turns: 3, checks: [contains: x]}]\
                """)
            .exits(1);

    assertThat(run.each("/detail")).containsExactly("reached its turn limit");
    assertThat(run.record(0).path("changes")).isEmpty();
    assertThat(run.file(0, "input.txt")).isEqualTo("Go.");
    assertThat(model.requests().getFirst().has("RULES-MARK")).isTrue();
    assertThat(run.each("/refusedCalls")).containsExactly(subject == Subject.CODEX ? "null" : "1");
    assertOverhead(subject, Overhead::read, _ -> true);
  }

  @ParameterizedTest
  @EnumSource(
      mode = EnumSource.Mode.EXCLUDE,
      names = {"ANTHROPIC", "GOOGLE", "COMMAND", "HTTP"})
  void runsCommandsWithoutItsKeyOrTheUsersHome(Subject subject) {
    project.env.put("GH_TOKEN", "github-secret");

    model.script(request -> request.step() == 0 ? subject.shell("env") : ModelReply.say("Done."));
    run(
            subject,
            "cases: [{task: Go., access: shell, env: {GREETING: ahoy}, checks: [contains: Done]}]",
            "--sandbox",
            "off")
        .exits(0);
    assertThat(model.requests().getLast().text())
        .contains("GREETING=ahoy")
        .doesNotContain(Subject.KEY, "github-secret", "HOME=" + project.home + "\n");
  }

  @ParameterizedTest
  @EnumSource(
      mode = EnumSource.Mode.EXCLUDE,
      names = {"HTTP", "COMMAND"})
  void inTheSandboxACommandCanNeitherReadTheSuiteNorWriteOutside(Subject subject) {
    project.sandbox();
    project.write("../home/private", "HOME-SECRET");
    Path outside = Outside.HOME.resolve("cli/target/escaped-" + subject);
    project.write(
        "repo/look.sh",
        "cat "
            + project.root
            + "/assay.yaml "
            + project.home
            + "/private; echo x > "
            + project.root
            + "/escaped; echo x > "
            + project.home
            + "/escaped; echo x > "
            + outside
            + "; echo x > inside; ticket show 7");
    model.script(
        request -> request.step() == 0 ? subject.shell("sh look.sh") : ModelReply.say("Done."));
    Project.Result run =
        run(
                subject,
                "cases: [{task: Go., fixture: repo, access: shell, programs: [{name: ticket,"
                    + " replies: [stdout: STAND-IN]}], checks: [file-exists: inside, {id:"
                    + " SUITE-MARK, command-run: ticket show 7}]}]",
                "--sandbox",
                "require")
            .exits(0);
    assertThat(run.each("/sandbox")).containsExactly("bubblewrap");
    assertThat(model.requests().getLast().text())
        .contains("STAND-IN")
        .doesNotContain("SUITE-MARK", "HOME-SECRET");
    assertThat(List.of(project.root.resolve("escaped"), project.home.resolve("escaped"), outside))
        .noneMatch(Files::exists);
    assertOverhead(subject, Overhead::shell, _ -> true);
  }

  @ParameterizedTest
  @EnumSource(
      mode = EnumSource.Mode.EXCLUDE,
      names = {"HTTP", "COMMAND"})
  void callsASimulatedToolIsRejectedAndRecovers(Subject subject) {
    project.sandbox();
    model.script(
        request ->
            switch (request.step()) {
              case 0 -> subject.simulated("close_ticket", "id", "7");
              case 1 -> subject.simulated("get_ticket", "id", "T-7");
              case 2 -> subject.simulated("close_ticket", "id", "T-7", "resolution", "fixed");
              case 3 -> subject.simulated("get_ticket", "id", "T-7");
              default ->
                  ModelReply.say(
                      request.has("\"status\":\"closed\"")
                          ? "T-7 is closed."
                          : "It is still open.");
            });
    project.write(
        "assay.yaml",
        subject.setUp(project, model)
            + "cases: ['"
            + Outside.HOME.resolve("examples/tickets/evals/cases.yaml")
            + "']");
    Project.Result run = project.json("run", ".", "close-fixed");
    assertThat(run.json().at("/attempts/0/effort").toString())
        .as(run.err() + run.file(0, "stdout"))
        .isEqualTo(
            "{\"toolCalls\":4,\"byTool\":{\"close_ticket\":2,\"get_ticket\":2},\"failedCalls\":1,\"programCalls\":0,\"recoveriesAttempted\":1,\"recoveriesVerified\":1}");
    assertThat(run.file(0, "answer.md")).isEqualTo("T-7 is closed.");
  }

  @ParameterizedTest
  @EnumSource
  void aRefusedKeyEndsTheRun(Subject subject) {
    model.script(_ -> ModelReply.fail(401, "invalid API key"));
    Project.Result run =
        run(
                subject,
                """
                parallel: 1
                defaults: {access: none, checks: [contains: x]}
                cases: [task: One., task: Two.]\
                """)
            .exits(2);
    assertThat(run.each("/fault")).containsExactly("login");
    assertThat(run.each("/score")).containsExactly("null");
    assertOverhead(subject, Overhead::none, _ -> true);
  }

  @ParameterizedTest
  @EnumSource
  void aCutStreamIsAnErrorAndTheNextTryCounts(Subject subject) {
    model.script(
        _ ->
            Project.contents(project.root.resolve(".assay")).keySet().stream()
                    .anyMatch(file -> file.endsWith("seal.json"))
                ? ModelReply.say("Whole.")
                : ModelReply.cutShort());
    Project.Result run = run(subject, "cases: [{task: Go., checks: [equals: Whole.]}]").exits(0);
    assertThat(run.json().at("/attempts/0/tries").findValuesAsText("outcome"))
        .containsExactly("errored");
  }
}
