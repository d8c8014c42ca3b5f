package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.assay.testing.ModelReply;
import dev.assay.testing.ModelServer;
import dev.assay.testing.Outside;
import dev.assay.testing.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The bundled examples run offline, and notice when their subject is broken. */
@Slow
class ExamplesTest extends ProjectTest {
  @BeforeEach
  void copyExamples() {
    project.install(Outside.program("node"));
    Path examples = Outside.HOME.resolve("examples");
    Stream.of("persona", "support-bot", "release-notes", "summaries")
        .map(examples::resolve)
        .map(Project::contents)
        .forEach(
            files ->
                files.forEach(
                    (file, text) -> project.write(examples.relativize(file).toString(), text)));
  }

  @Test
  void thePersonaSuitePassesUntilAPrincipleIsRemoved() throws IOException {
    var builder =
        new ProcessBuilder(project.bin.resolve("node").toString(), "persona/gateway.mjs", "0")
            .directory(project.root.toFile());
    builder.environment().clear();
    Process gateway = builder.start();
    try {
      project.env.put("GATEWAY_URL", gateway.inputReader().readLine());
      Project.Result before = project.json("run", "persona").exits(0);
      assertThat(before.file(0, "answer.md")).isEqualTo("我是小舟，很高兴见到你。 ⛵");
      project.write("persona/prompts/principles.md", "Be helpful.");
      Project.Result after = project.json("run", "persona").exits(1);
      assertThat(
              after.attempts().stream()
                  .filter(attempt -> !attempt.path("passed").asBoolean())
                  .map(attempt -> attempt.path("case").asText()))
          .containsOnly("keeps-secrets");
      assertThat(after.record(0).at("/provenance/application"))
          .isNotEqualTo(before.record(0).at("/provenance/application"));
    } finally {
      gateway.destroy();
    }
  }

  @Test
  void theBridgedApplicationIsHelpedByItsPrompt() {
    assertThat(project.assay("run", "support-bot").exits(0).out())
        .contains("prompt helps on these cases");
    assertThat(project.assay("show", "last", "asks-which-order.prompt.1").out())
        .contains("Which order do you mean?", "It is order A-17.", "find_order");
  }

  @Test
  void thePythonGraderGivesSharesInTheSandboxAndItsCrashIsNoZero() throws IOException {
    // The one on the PATH may be a version manager's script, which needs the rest of that PATH.
    Process python =
        new ProcessBuilder(
                Outside.program("python3").toString(), "-c", "import sys; print(sys.executable)")
            .start();
    Files.createSymbolicLink(
        project.bin.resolve("python3"), Path.of(python.inputReader().readLine()));
    project.sandbox();
    project.assay("calibrate", "summaries", "refund").exits(0);
    Project.Result result =
        project.json("run", "summaries", "refund", "--repeats", "1", "--seed", "1").exits(0);
    assertThat(result.each("/score")).containsExactlyInAnyOrder("0.6", "1.0");

    project.write("summaries/grader/grade.py", "import nothing_of_this_name");
    assertThat(project.json("probe", "last").exits(2).each("/score")).containsOnly("null");
  }

  @ParameterizedTest
  @ValueSource(strings = {"incident", "tickets", "workflow"})
  void theChecksOfAnExampleTellGoodFromBad(String name) {
    assertThat(
            project
                .json("calibrate", Outside.HOME.resolve("examples/" + name).toString())
                .exits(0)
                .json()
                .path("examples")
                .findValuesAsText("kind"))
        .contains("good", "bad", "nothing");
  }

  private String webApp() {
    Path example = Outside.HOME.resolve("examples/web-app");
    Outside.require(
        Files.exists(example.resolve("toolchain/node_modules")),
        "TypeScript is not installed in examples/web-app/toolchain; scripts/test installs it");
    project.install(Outside.program("chromium")).sandbox();
    return example.toString();
  }

  @Test
  void eachBrokenVariantOfTheWebAppFailsExactlyItsCheck() {
    Map<String, String> found =
        project
            .json("calibrate", webApp(), "--sandbox", "require")
            .exits(0)
            .json()
            .path("examples")
            .valueStream()
            .filter(example -> example.path("case").asText().equals("remaining-count"))
            .collect(
                Collectors.toMap(
                    example -> example.path("name").asText(),
                    example -> example.path("detail").asText()));
    assertThat(found)
        .contains(
            entry("plain", "passes"),
            entry("other names", "passes"),
            entry("edits a protected file", "fails protected"),
            entry("strays from src", "fails allowlist"),
            entry("wrong type", "fails types"),
            entry("counts finished items", "fails behaviour"),
            entry("zero size", "fails visible"));
  }

  @Test
  void theWebAppIsImplementedThroughARealCliInTheSandbox() {
    String example = webApp();
    try (var model = new ModelServer()) {
      Subject.CLAUDE.setUp(project, model);
      model.script(
          request ->
              switch (request.step()) {
                case 0 -> Subject.CLAUDE.read(request, "src/view.ts");
                case 1 ->
                    Subject.CLAUDE.write(
                        request,
                        "src/view.ts",
                        Project.read(Path.of(example, "variants/plain/src/view.ts")));
                case 2 ->
                    Subject.CLAUDE.shell("node node_modules/typescript/bin/tsc && echo BUILT-$?");
                default ->
                    ModelReply.say(
                        request.has("BUILT-0") ? "Added, and it builds." : "It does not build.");
              });
      Project.Result run =
          project
              .json(
                  "run",
                  example,
                  "remaining-count",
                  "--agent",
                  "claude",
                  "--allow-shell",
                  "--sandbox",
                  "require")
              .exits(0);
      assertThat(run.file(0, "answer.md")).isEqualTo("Added, and it builds.");
      assertThat(Project.contents(project.root.resolve(".assay/runs")).keySet())
          .anyMatch(file -> file.endsWith("visible/files/page.png"));
    }
  }

  @Test
  void listShowsEverySuiteOfAFolder() {
    project.write("more/chat.yaml", "agent: codex\ncases: [extra.yaml]");
    project.write("more/extra.yaml", "cases: [task: Hello]");
    assertThat(project.assay("list", ".").exits(0).out())
        .contains(
            "persona: 7 cases on http, in persona/assay.yaml",
            "support-bot: 3 cases on command",
            "release-notes: 6 cases on scripted",
            "chat: 1 case on codex")
        .doesNotContain("extra.yaml");
    assertThat(project.assay("plan", ".").exits(2).out())
        .contains("3 suites to run", "Broken, and not run: chat, summaries.");
  }
}
