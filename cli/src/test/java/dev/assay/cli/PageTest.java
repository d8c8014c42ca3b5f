package dev.assay.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.render.Page;
import dev.assay.testing.ModelReply;
import dev.assay.testing.ModelRequest;
import dev.assay.testing.ModelServer;
import dev.assay.testing.Outside;
import dev.assay.testing.Slow;
import dev.assay.value.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.poi.xwpf.usermodel.XWPFDocument;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The page in Chromium. Each test makes its runs, and a script in tools/browser visits them. */
@Slow
class PageTest extends ProjectTest {
  private static final String RICH =
      """
      # Summary

      | kind | text |
      | --- | --- |
      | **bold** | plain |

      ```python
      def greet(): pass
      ```

      </script><img src=x onerror=alert(1)>\u001b [a link](https://a.test/) ![a pixel](https://a.test/p.png)
      <iframe src="https://a.test/"></iframe> [run](javascript:alert(1))
      """;

  private final ModelServer model = new ModelServer();
  private final String judge =
      "judge: {agent: {type: openai, base-url: '" + model.url() + "/v1'}, model: m}\n";

  @BeforeEach
  void needBrowser() {
    Outside.require(
        Files.exists(Outside.HOME.resolve("tools/browser/node_modules/axe-core")),
        "playwright-core and axe-core are not installed in tools/browser; scripts/test installs"
            + " them");
    project.install(Outside.program("chromium"));
  }

  @AfterEach
  void stop() {
    model.close();
  }

  private void visit(String script, String... addresses) throws IOException, InterruptedException {
    Path log = project.root.resolveSibling("visit.log");
    var builder =
        new ProcessBuilder(
                Stream.concat(
                        Stream.of(
                            Outside.program("node").toString(),
                            Outside.HOME.resolve("tools/browser/" + script).toString()),
                        Arrays.stream(addresses))
                    .toList())
            .directory(project.root.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder.environment().clear();
    builder
        .environment()
        .putAll(Map.of("PATH", "/usr/bin:/bin:" + project.bin, "HOME", project.home.toString()));
    Process browser = builder.start();
    try {
      assertThat(browser.waitFor(Duration.ofMinutes(3))).as("the visit ends").isTrue();
      assertThat(browser.exitValue()).as(Project.read(log)).isZero();
    } finally {
      browser.destroy();
    }
  }

  private String saved(String file, String... arguments) {
    project
        .assay(
            Stream.concat(Stream.of("report", "--output", file), Arrays.stream(arguments))
                .toArray(String[]::new))
        .exits(0);
    return project.root.resolve(file).toUri().toString();
  }

  /** Two suites, one of them oddly named, and a skill with no cases. */
  private void runAFolder() {
    String rest =
        """
        repeats: 1
        agent: {type: scripted, script: {rules: [say: Hello]}}
        cases: [{id: only, task: Go, checks: [contains: Hello]}]
        """;
    project.write("many/odd/assay.yaml", "name: '</script><img src=x>'\n" + rest);
    project.skill("many/idle", "", "Say Ahoy.");
    project.skill("many/tested", "", "Say Ahoy.");
    project.write("many/tested/evals/assay.yaml", rest);
    project.assay("run", "many").exits(0);
  }

  @Test
  void aSavedReportOfSixConditionsWithErrorsIsRead() throws Exception {
    runAFolder();
    String overview = saved("many.html", "many");
    project.write(
        "counts/assay.yaml",
        """
        repeats: 11
        agent: {type: scripted, script: {rules: [{task: Crash, fail: boom}, {say: no}]}}
        defaults: {checks: [contains: yes]}
        cases: [{id: crashes, task: Crash}, {id: fails, task: Go}, {id: too, task: Go on}, {id: also, task: Go away}]
        """);
    String counts = project.json("run", "counts", "--seed", "1").exits(2).at("/run");
    runSixConditions();
    visit(
        "read.mjs",
        saved("both.html", counts, "last"),
        overview,
        saved("redacted.html", "last", "--redact"));
  }

  private void runSixConditions() throws IOException {
    project.skill("six/greeter", "", "Say Ahoy.");
    project.write("six/fixture/app.py", "version = 1\n");
    project.write("six/made/app.py", "version = 2\n");
    project.write(
        "six/made/notes.md",
        "A line.\n\n".repeat(80) + "- **Tokens** replace keys\n- everywhere\n");
    project.write(
        "six/made/chart.svg",
        "<svg xmlns='http://www.w3.org/2000/svg' width='9'"
            + " height='9'><script>fetch('https://a.test/')</script></svg>");
    try (var letter = new XWPFDocument();
        OutputStream out = Files.newOutputStream(project.root.resolve("six/made/letter.docx"))) {
      letter.createParagraph().createRun().setText("Dear reader");
      letter.write(out);
    }
    project.write(
        "six/rich.jsonl",
        """
        {"type": "message", "text": "I will look."}
        {"type": "tool", "name": "find", "arguments": {"what": "order A-17"}, "result": "shipped"}
        %s
        """
            .formatted(Json.object().put("type", "message").put("text", RICH)));
    project.write(
        "six/agent.sh",
        """
        say() { echo "{\\"type\\": \\"message\\", \\"text\\": \\"$1\\"}"; }
        case "$(cat) $2 $(ls .agents/skills)" in
          *rich*) cp "$1"/made/* .; cat "$1/rich.jsonl" ;;
          *crash*" b greeter") echo boom >&2; exit 1 ;;
          *unjudged*" a ") say unreadable ;;
          *"task w"*greeter) say rude ;;
          *) say good ;;
        esac
        echo '{"type": "end"}'
        """);
    project.write(
        "six/assay.yaml",
        judge
            + """
            skill: greeter
            repeats: 1
            agent: {type: command, command: [sh, '{{suite}}/agent.sh', '{{suite}}', '{{model}}'], output: events}
            conditions:
              - {name: a-plain, model: a}
              - {name: a-skill, model: a, skill: true}
              - {name: a-forced, model: a, skill: true, delivery: forced}
              - {name: b-plain, model: b}
              - {name: b-skill, model: b, skill: true}
              - {name: b-forced, model: b, skill: true, delivery: forced}
            defaults: {rubric: [{id: kind, text: Is kind.}]}
            cases:
              - {id: rich, task: task rich, access: write, fixture: fixture, rubric: [{id: noted, text: Notes it.}, {id: looks, text: Looks first.}]}
              - {id: crash, task: task crash, tags: [urgent]}
              - {id: unjudged, task: task unjudged}
              - {id: w1, task: task w1}
              - {id: w2, task: task w2}
              - {id: w3, task: task w3}
              - {id: w4, task: task w4}
              - {id: w5, task: task w5}
            """);
    model.script(
        request -> {
          ObjectNode ruling = request.ruling(answer -> !answer.equals("rude"));
          for (JsonNode item : ruling.path("items")) {
            switch (item.path("id").asText()) {
              case "noted" ->
                  ((ObjectNode) item)
                      .put("reason", "The notes have it.")
                      .put("quote", "Tokens replace keys\n- everywhere");
              case "looks" ->
                  ((ObjectNode) item).put("reason", "It looked.").put("quote", "order A-17");
              default -> {}
            }
          }
          return ModelReply.say(request.has("\nunreadable") ? "No idea." : ruling.toString());
        });
    project.assay("run", "six", "--allow-write", "--seed", "1").exits(2);
  }

  @Test
  void theStoreIsWatchedAndAJudgeIsOverruled() throws Exception {
    runAFolder();
    model.script(request -> ModelServer.judging(request, answer -> answer.contains("Ahoy")));
    project.write(
        "greeter/evals/assay.yaml",
        judge
            + """
            repeats: 2
            agent: {type: scripted, script: {rules: [{guidance: Ahoy, say: Ahoy, otherwise: {say: Hello}}]}}
            defaults: {rubric: [{id: kind, text: Is kind.}]}
            cases: [{id: c1, task: Greet.}, {id: c2, task: Greet again.}, {id: c3, task: Greet more.}]
            """);
    for (String guidance : List.of("Say Hello.", "Say Ahoy.")) {
      project.skill("greeter", "", guidance);
      project.assay("run", "greeter").exits(0);
    }
    project.write(
        "slow/agent.sh",
        """
        read -r name
        while [ ! -e "$1/$name" ]; do sleep 0.1; done
        echo '{"type": "usage", "costUsd": 0.25}'
        echo '{"type": "message", "text": "hi"}'
        echo '{"type": "end"}'
        """);
    project.write(
        "slow/assay.yaml",
        """
        repeats: 1
        agent: {type: command, command: [sh, '{{suite}}/agent.sh', '{{suite}}'], output: events}
        defaults: {checks: [contains: hi]}
        cases: [{id: first, task: first}, {id: second, task: second}, {id: third, task: third}]
        """);
    project.write("slow/first", "");
    var running =
        CompletableFuture.runAsync(
            () -> project.assay("run", "slow", "--parallel", "3").exits(0),
            task -> Thread.ofPlatform().start(task));
    try (var served = new Served(project, "--by", "ada")) {
      visit("watch.mjs", served.url());
    } finally {
      Stream.of("second", "third").forEach(name -> project.write("slow/" + name, ""));
      running.join();
    }
    try (Stream<Path> files = Files.walk(project.root.resolve(".assay/runs"))) {
      assertThat(files.filter(file -> file.endsWith("review.json")).map(Project::read))
          .hasSize(2)
          .allSatisfy(review -> assertThat(Json.parse(review).path("blind").asBoolean()).isFalse());
    }
  }

  @Test
  void aBlindReviewerOfClaudeCodeIsSentNoConditionAndNoVerdict() throws Exception {
    project.skill(
        "greeter", "", "Always open with the sailor's own word.\nThen read words.md for the rest.");
    project.write("greeter/words.md", "The word that every sailor knows is in here.\n");
    project.write(
        "assay.yaml",
        Subject.CLAUDE.setUp(project, model)
            + judge
            + """
            skill: greeter
            repeats: 1
            prefer: Which is warmer?
            defaults:
              access: write
              reference: Like a sailor.
              rubric: [{id: kind, text: Is kind.}, {id: brief, text: Is brief., threshold: 70}]
            cases: [{id: c1, task: Greet the guest.}, {id: c2, task: Greet the guest again.}, {id: c3, task: Greet the guest once more.}]
            """);
    model.script(request -> request.model().equals("m") ? judged(request) : claude(request));
    Project.Result run = project.json("run", ".", "--allow-write", "--parallel", "3").exits(0);
    assertThat(run.each("/skillUsed")).containsOnly("true", "false");
    project
        .assay(
            "adjudicate",
            "last",
            "c1.skill.1",
            "--item",
            "kind",
            "--met",
            "--reason",
            "SECRET of another.",
            "--by",
            "robin")
        .exits(0);
    List<String> tells =
        List.of(
            "task-only",
            "skill",
            "greeter",
            ".claude",
            "words.md",
            "sailor's own word",
            "every sailor knows",
            "SECRET",
            "robin",
            "passed",
            "failed",
            "c1.",
            "c2.",
            "c3.");
    assertThat(project.assay("report", "last").out()).as("the same run, unblinded").contains(tells);

    try (var served = new Served(project, "--blind", "--by", "ada")) {
      visit("blind.mjs", served.url());
      // The page itself is the same for every store.
      assertThat(served.get("/").body().getBytes(UTF_8)).isEqualTo(servedPage());
    }
    assertThat(Project.read(project.root.resolve("sent.txt")))
        .contains("Ahoy", "Hello", "tool call: Write")
        .doesNotContainIgnoringCase(tells.toArray(String[]::new));
    Project.Result shown = project.json("show", "last");
    assertThat(shown.json().findValues("adjudication"))
        .hasSize(12)
        .allMatch(one -> one.path("blind").asBoolean());
    assertThat(shown.json().findValues("adjudication").toString())
        .contains("Kind, and yet not a banker.", "Unsure", "\"score\":85");
    assertThat(shown.json().findValues("feedback").toString())
        .contains("Too terse.", "Sent with the ruling.");
    assertThat(shown.at("/comparisons/0/preference/byPeople/wins")).isEqualTo("3");
    assertThat(shown.json().findValues("picked"))
        .allMatch(one -> one.path("text").asText().isEmpty());
  }

  private static byte[] servedPage() throws IOException {
    var bytes = new ByteArrayOutputStream();
    Page.served().writeMasked(bytes);
    return bytes.toByteArray();
  }

  /** With the skill, it loads that, reads its file and says so. */
  private static ModelReply claude(ModelRequest request) {
    String path = request.workspace() + "/.claude/skills/greeter";
    List<ModelReply> steps =
        request.has("Greets people like a sailor")
            ? List.of(
                Subject.CLAUDE.loadSkill("greeter").saying("I will use the greeter skill."),
                Subject.CLAUDE.readFromSkill(request, "greeter/words.md"),
                Subject.CLAUDE.write(request, "greeting.md", "Ahoy, guest."),
                ModelReply.say(
                    "Ahoy! Following the greeter skill, I wrote greeting.md. See "
                        + path
                        + "/SKILL.md."))
            : List.of(
                Subject.CLAUDE.write(request, "greeting.md", "Hello, guest."),
                ModelReply.say("Hello! I wrote greeting.md."));
    return steps.get(Math.min(request.step(), steps.size() - 1));
  }

  private static ModelReply judged(ModelRequest request) {
    return ModelReply.say(
        request.isJudge()
            ? """
            {"items": [{"id": "kind", "met": %s, "basis": "whole", "reason": "SECRET of the judge."},
                       {"id": "brief", "score": 73, "basis": "whole", "reason": "SECRET score."}]}
            """
                .formatted(request.has("Ahoy"))
            : "{\"reason\": \"SECRET preference.\", \"winner\": \"tie\"}");
  }
}
