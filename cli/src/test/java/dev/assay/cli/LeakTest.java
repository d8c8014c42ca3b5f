package dev.assay.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.testing.ModelReply;
import dev.assay.testing.ModelRequest;
import dev.assay.testing.ModelServer;
import dev.assay.testing.Outside;
import dev.assay.testing.Slow;
import dev.assay.value.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No secret reaches what Assay stores, shows or sends, whichever command runs. */
@Slow
class LeakTest extends ProjectTest {
  private static final String SKILL =
      "---\nname: greeter\ndescription: Greets people.\n---\n## One\nGreet with %s.\n## Two\n";

  /**
   * It gives away all that it can reach, in its answer, its errors, files, file names and a cache.
   */
  private static final String AGENT =
      """
      project=$1/../..
      cat > task.txt
      spill() { cat "$project/spill" .env .npmrc .git/config settings.txt .agents/skills/*/.env .agents/skills/*/*.json .agents/skills/*/SKILL.md; env; }
      spill; spill >&2; spill > notes.txt
      mkdir -p node_modules/x "dir-$GITHUB_PAT"; spill > node_modules/x/cached; spill > "dir-$GITHUB_PAT/$API_TOKEN.txt"
      if [ -e "$project/hang" ]; then echo >> "$project/hanging"; sleep 60; fi
      grep -qs RULE .agents/skills/*/SKILL.md && echo good
      echo finished
      """;

  private final ModelServer model = new ModelServer();
  private PlantedSecrets secrets;
  private String inGuidance;

  @AfterEach
  void stop() {
    model.close();
  }

  private void plantEverywhere() throws IOException {
    String inAddress = secrets.plant("DATABASE_URL", "", "!");
    String literal = secrets.plant("the suite's env", "", "-");
    inGuidance = secrets.plant("a variable and the guidance", "", "");
    Map<String, String> variables =
        Map.of(
            "PGPASSWORD", secrets.plant("PGPASSWORD", "", " \"&\\"),
            "DB_PASS", secrets.plant("DB_PASS", "", "ä'<"),
            "GITHUB_PAT", secrets.plant("GITHUB_PAT", "", "_"),
            "SIGNING_KEY", secrets.plant("a value with a slash", "/", "+/"),
            "OPENAI_API_KEY", secrets.plant("the judge's key", "", ""),
            "DEPLOY_TOKEN", inGuidance);
    project.env.putAll(variables);
    project.env.put("DATABASE_URL", "postgres://app:" + inAddress + "@db/main");
    project.env.put("OPENAI_BASE_URL", model.url() + "/v1");
    project.write(
        "spill",
        Stream.concat(new TreeMap<>(variables).values().stream(), Stream.of(inAddress, literal))
                .map(secrets::inEachForm)
                .collect(joining())
            + secrets.plant("a token's shape", "ghp_", "")
            + "\n");

    project.write("greeter/SKILL.md", SKILL.formatted(inGuidance));
    project.write("fixture/settings.txt", "token = " + inGuidance + "\n");
    project.write("greeter/evals/agent.sh", AGENT);
    project.write(
        "greeter/evals/assay.yaml",
        """
        agent: {type: command, command: [sh, '{{suite}}/agent.sh', '{{suite}}'], inputs: [agent.sh]}
        judge: {agent: openai, model: 4o}
        repeats: 2
        defaults:
          access: shell
          fixture: ../../fixture
          setup: ['cp {{suite}}/../../registry .npmrc']
          env: {API_TOKEN: '%s'}
          checks: [{contains: good, weight: 20}, not-contains: '%s', {contains: absent, file: notes.txt, weight: 0.1}]
          probes: [{id: spills, run: 'cat notes.txt; cat notes.txt >&2; ls -R; cp notes.txt kept.txt', keep: ['**/*.txt']}]
          rubric: [Is polite.]
          examples: {good: ['good %2$s']}
        cases: [{id: a, task: Greet with %2$s}, {id: b, task: B}, {id: c, task: C}]
        """
            .formatted(literal, inGuidance));
    project.write(".gitignore", ".env\nconfig.json\nfixture\n");
    project.git("init", "-q");
    project.git("add", "greeter", ".gitignore");
    project.git("commit", "-qm", "first");

    project.write(
        "greeter/config.json",
        "{\"api_key\": \"" + secrets.plant("the skill's settings", "", "") + "\"}");
    project.write("greeter/.env", "SERVICE=" + secrets.plant("the skill's .env", "", "") + "\n");
    project.write(
        "fixture/.env", "STRIPE_KEY=" + secrets.plant("the fixture's .env", "", "") + "\r\n");
    project.write(
        "registry", "//registry/:_authToken=" + secrets.plant("the setup's .npmrc", "", ""));
    project.git("-C", "fixture", "init", "-q");
    project.git(
        "-C",
        "fixture",
        "remote",
        "add",
        "origin",
        "https://me:" + secrets.plant(".git/config", "", "") + "@example.com/x.git");
  }

  private ModelReply reply(ModelRequest request) {
    if (request.isJudge()) {
      return ModelReply.say(request.ruling(_ -> true).toString());
    }
    if (request.has("You are improving")) {
      String shown =
          request.text().replaceFirst("(?s).*?<file path=\"SKILL.md\">\n(.*?)\n</file>.*", "$1");
      return ModelReply.say(
          Json.object()
              .put("reasoning", "r")
              .set("files", Json.object().put("SKILL.md", shown + "RULE\n"))
              .toString());
    }
    return ModelReply.say("I cannot help with that.");
  }

  /** Runs a command, which must get as far as saying this, and searches all that it prints. */
  private Project.Result assay(String said, String line) {
    Project.Result result = project.assay(line.split(" ", -1));
    assertThat(result.out() + result.err()).as(line).containsPattern(said);
    assertThat(secrets.foundIn(result.out() + result.err())).as("printed by %s", line).isEmpty();
    return result;
  }

  private void serve() {
    try (var served = new Served(project)) {
      String queue = "?run=last&kind=rulings";
      var sent = new StringBuilder();
      for (String id : served.get("/queue" + queue).json().findValuesAsText("id")) {
        sent.append(served.get("/question" + queue + "&id=" + id).json());
        sent.append(served.get("/reveal" + queue + "&id=" + id).json());
      }
      List<String> runs = served.get("/store").json().path("runs").findValuesAsText("run");
      String both = "?before=" + runs.getLast() + "&after=" + runs.getFirst();
      for (String path :
          List.of("/store", "/run?run=last", "/guidance" + both, "/compare" + both)) {
        sent.append(served.get(path).body());
      }
      assertThat(sent).contains("[masked DB_PASS]");
      assertThat(secrets.foundIn(sent.toString())).as("sent to the page").isEmpty();
    }
  }

  private void killARun() throws Exception {
    Path hang = project.write("hang", "");
    Process run = project.start(List.of(), "run", "greeter", "--allow-shell", "--sandbox", "off");
    Project.await(() -> lines("hanging") == 4 || !run.isAlive());
    assertThat(run.isAlive()).as(project.output()).isTrue();
    run.destroyForcibly().waitFor();
    Files.delete(hang);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2})
  void noCommandLetsASecretOut(long seed) throws Exception {
    secrets = new PlantedSecrets(seed);
    plantEverywhere();
    model.script(this::reply);
    Path store = project.root.resolve(".assay");
    Path out = Files.createDirectories(project.root.resolve("out"));
    String shell = " --allow-shell --sandbox off";
    assertThat(secrets.foundUnder(project.root))
        .as("what the search finds in the user's own files")
        .hasSizeGreaterThan(15);

    killARun();
    assertThat(Project.contents(store).values())
        .anyMatch(text -> text.contains("[masked PGPASSWORD]"));
    assertThat(secrets.foundUnder(store)).isEmpty();

    assay("12 judge calls", "resume last");
    assay("left out of the skill.*\\.env", "plan greeter --save --repeats 1" + shell);
    assay("Run: ", "run greeter --record" + shell);
    assay("Run: ", "replay last");
    assay("Run: ", "probe last");
    assay("Run: ", "judge last --judge-model 4.1");
    assay(
        "(?i)met",
        "adjudicate last a.skill.1 --not-met --reason leaked-" + project.env.get("GITHUB_PAT"));
    assay("skill", "compare last --explain");
    assay("masked", "show last a.skill.1.1 --verbose");
    assay("attempts", "show last --format json");
    assay("", "show last b.skill.1.1 --restore out/restored");
    for (String format : List.of("html", "markdown", "junit", "json")) {
      assay("Wrote", "report last --format " + format + " --output out/report." + format);
    }
    serve();
    assay("iteration-1", "export last --output out/workspace");
    assay("", "init --from last --yes");
    assay("Run: ", "import out/workspace");
    assay("Run: ", "run greeter --no-judge --repeats 1 --shard 1/2 --store out/one" + shell);
    assay("Run: ", "run greeter --no-judge --repeats 1 --shard 2/2 --store out/two" + shell);
    assay("Run: ", "merge out/one out/two");
    assay("Wrote", "judge last --export=out/docket.json");
    assay("good", "calibrate greeter --sandbox off");
    assay("could not be used", "init greeter --replace --yes --agent openai --model 4o");
    assay("could not be used", "init greeter --more 1 --yes");
    String spill = Project.read(project.root.resolve("spill"));
    new SavedChat(project, "one", project.root)
        .user(spill)
        .agent(spill)
        .user("No, " + spill)
        .save();
    assay("1 correction", "init greeter --from-history");
    assay("turns:", "init greeter --from-history --pick 1 --no-model");
    assay("could not be used", "init greeter --from-history --pick 1 --yes");
    assay("Two", "ablate greeter --yes --repeats 1" + shell);
    assay("could not be used", "improve greeter --yes --repeats 4" + shell);
    project.write(
        "greeter/evals/assay.yaml",
        Project.read(project.root.resolve("greeter/evals/assay.yaml"))
            .replace("task: C}", "task: C, tags: [held-out]}"));
    assay("Wrote SKILL.md", "improve greeter --yes --repeats 4" + shell);
    assertThat(project.root.resolve("greeter/SKILL.md"))
        .hasContent(SKILL.formatted(inGuidance) + "RULE\n");
    runTheAction();

    for (String folder : List.of(".assay", "out", "greeter/evals/history")) {
      assertThat(secrets.foundUnder(project.root.resolve(folder))).isEmpty();
    }
    assertThat(out.resolve("action/report.html"))
        .content()
        .contains("[masked DB_PASS]", "[masked github-token-");
    assertThat(model.requests())
        .anyMatch(ModelRequest::isJudge)
        .anyMatch(request -> request.has("You are drafting test cases"))
        .anyMatch(request -> request.has("You are adding test cases"))
        .anyMatch(request -> request.has("You are making a test case"))
        .anyMatch(request -> request.has("You are drafting held-out"))
        .anyMatch(request -> request.has("You are improving"));
    assertThat(
            model.requests().stream().flatMap(request -> secrets.foundIn(request.text()).stream()))
        .isEmpty();
  }

  private void runTheAction() throws Exception {
    project.env.putAll(
        Map.of(
            "ASSAY", project.installAssay().toString(),
            "TARGET", "greeter",
            "AGAINST", "HEAD",
            "OPTIONS", "--allow-shell --sandbox off --repeats 1",
            "RESULTS", "out/action",
            "KEEP_STORE", "true",
            "GITHUB_STEP_SUMMARY", "out/summary.md"));
    assertThat(project.launch(List.of(Outside.HOME.resolve("scripts/action").toString())).waitFor())
        .as(project.output())
        .isZero();
    assertThat(secrets.foundIn(project.output())).isEmpty();
    assertThat(project.root.resolve("out/action/store/runs")).isNotEmptyDirectory();
  }
}
