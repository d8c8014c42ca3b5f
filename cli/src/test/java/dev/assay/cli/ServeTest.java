package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.testing.Outside;
import dev.assay.testing.Slow;
import dev.assay.value.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code assay serve} gives of a store, and to whom. */
class ServeTest extends ProjectTest {
  private static final String FEEDBACK = "{\"slot\":\"a.skill.1\",\"text\":\"Hm.\"}";

  /** Runs a version of the skill, and gives the run's id. */
  private String run(String guidance) {
    project.skill("greeter", "", guidance);
    project.write(
        "assay.yaml",
        """
        skill: greeter
        repeats: 1
        agent: {type: scripted, script: {rules: [{guidance: Ahoy, say: Ahoy, otherwise: {say: Hello}}]}}
        defaults: {checks: [contains: Ahoy]}
        cases: [{id: a, task: Greet.}, {id: b, task: Greet again.}]
        """);
    return project.json("run", ".").exits(0).at("/run");
  }

  private Path folderOf(String run) {
    return project.root.resolve(".assay/runs/" + run);
  }

  @Test
  void aStoreWithNoRunIsRefusedAndNotMade() {
    assertThat(project.assay("serve").exits(2).err()).contains("there are no runs in");
    assertThat(project.root.resolve(".assay")).doesNotExist();
  }

  @Test
  void readingTakesTheKeyAndWritingTheTokenHostAndOrigin() {
    String run = run("Say Ahoy.");
    try (var served = new Served(project, "last")) {
      String good = served.headers();
      String host = "127.0.0.1:" + served.port();
      String write = "POST " + served.withKey("/reviews?run=last");
      assertThat(served.url())
          .startsWith("http://" + host + "/?key=")
          .contains("#run=" + run + "&token=");
      assertThat(served.get("/").body()).contains("<main").doesNotContain(run, "greeter");
      assertThat(
              Stream.of(
                      List.of("GET /store", good),
                      List.of("GET /run?run=last&key=0", good),
                      List.of("GET " + served.withKey("/store"), "Host: other.test"),
                      List.of(write, good + "0"),
                      List.of(write, good.replace("http://" + host, "http://other.test")),
                      List.of(write, good.replace(host, "other.test")),
                      List.of("POST /reviews?run=last", good))
                  .map(
                      one ->
                          Served.send(served.port(), one.getFirst(), one.getLast(), FEEDBACK)
                              .status()))
          .containsOnly(403);
      assertThat(served.get("/plan.json").status()).isEqualTo(404);
      assertThat(served.get("/run?run=../../x").body()).contains("no run in");
      assertThat(
              Served.send(served.port(), "GET " + served.withKey("/store"), "Host: " + host, "")
                  .status())
          .isEqualTo(200);
      assertThat(Served.send(served.port(), write, good, FEEDBACK).status()).isEqualTo(200);
    }
  }

  @Test
  void aRestartKeepsLinksWorkingAndEndsTheToken() {
    run("Say Ahoy.");
    String key;
    String headers;
    int port;
    try (var first = new Served(project)) {
      key = first.key();
      port = first.port();
      headers = first.headers();
    }
    try (var second = new Served(project)) {
      String old = headers.replace(":" + port, ":" + second.port());
      assertThat(second.key()).isEqualTo(key);
      assertThat(Served.send(second.port(), "POST /reviews?run=last&" + key, old, FEEDBACK).body())
          .contains("the address that `assay serve` printed last");
    }
  }

  @Test
  void aReviewThatIsSentTwiceIsStoredOnceAndReachesTheSavedPage() {
    String run = run("Say Ahoy.");
    try (var served = new Served(project)) {
      served.post("/reviews?run=last", FEEDBACK).json();
      served.post("/reviews?run=last", FEEDBACK).json();
    }
    assertThat(
            project.json("show", "last").json().findValues("feedback").stream()
                .flatMap(JsonNode::valueStream))
        .hasSize(1);
    assertThat(Project.read(folderOf(run).resolve("report.html"))).contains("\"Hm.\"");
  }

  @Test
  void runsOfTheSameGuidanceShareAVersionAndTwoAreCompared() {
    String first = run("Say Hello.");
    String second = run("Say Ahoy.");
    run("Say Hello.");
    try (var served = new Served(project)) {
      JsonNode runs = served.get("/store").json().path("runs");
      List<String> versions = runs.findValuesAsText("version");
      assertThat(versions.getFirst()).isEqualTo(versions.getLast()).isNotEqualTo(versions.get(1));
      assertThat(runs.findValuesAsText("estimate")).containsExactly("0.0", "1.0", "0.0");
      String both = "?before=" + first + "&after=" + second;
      assertThat(served.get("/guidance" + both).json().at("/guidance/0/diff").asText())
          .contains("-Say Hello.\n+Say Ahoy.");
      JsonNode compared = served.get("/compare" + both).json();
      assertThat(compared.at("/about/result/comparisons/0/theseCases"))
          .isEqualTo(project.json("compare", first, second).json().at("/comparisons/0/theseCases"));
      assertThat(compared.path("attempts").findValuesAsText("answer").stream().map(String::strip))
          .containsExactly("Hello", "Hello", "Ahoy", "Ahoy");
      assertThat(served.get("/compare?before=" + first + "&after=" + first).body())
          .contains("the same attempts");
    }
  }

  @Test
  void aSummaryThatIsOldMissingOrStaleIsMadeAgainAndADamagedRunHidesNoOther() throws IOException {
    List<String> runs = Stream.of("One.", "Two.", "Three.", "Say Ahoy.").map(this::run).toList();
    var old = (ObjectNode) Json.parse(Project.read(folderOf(runs.get(1)).resolve("summary.json")));
    Files.writeString(
        folderOf(runs.get(1)).resolve("summary.json"), old.without("listing").toString());
    Files.delete(folderOf(runs.get(2)).resolve("summary.json"));
    Files.writeString(folderOf(runs.get(2)).resolve("plan.json"), "{");
    Path summary = folderOf(runs.get(3)).resolve("summary.json");
    String before = Project.read(summary);
    project.write(
        "assay.yaml",
        Project.read(project.root.resolve("assay.yaml"))
            .replace("contains: Ahoy", "contains: Hello"));
    project.assay("replay", "last");
    Files.writeString(summary, before);
    try (var served = new Served(project)) {
      Project.await(() -> served.get("/store").json().path("unread").asInt() == 0);
      JsonNode store = served.get("/store").json();
      assertThat(store.path("runs").findValuesAsText("run"))
          .containsExactly(runs.get(3), runs.get(1), runs.get(0));
      assertThat(store.at("/runs/0/gains/0/estimate").asDouble()).isEqualTo(-1);
      assertThat(store.path("damaged").toString()).contains(runs.get(2), "damaged");
    }
    assertThat(Project.read(folderOf(runs.get(1)).resolve("summary.json"))).contains("listing");
  }

  @Test
  void aRunInProgressIsLiveUntilItEndsAndTakesNoReviewMeanwhile() {
    project.suite(
        "if grep -q Wait; then while [ ! -e \"$1/go\" ]; do sleep 0.05; done; fi; echo hi",
        """
        repeats: 1
        defaults: {checks: [contains: hi]}
        cases: [{id: a, task: Go}, {id: b, task: Wait}]
        """);
    var running =
        CompletableFuture.runAsync(
            () -> project.assay("run", ".").exits(0), task -> Thread.ofPlatform().start(task));
    try {
      Project.await(() -> project.json("runs").at("/runs/0/attempts").equals("1"));
      try (var served = new Served(project)) {
        JsonNode row = served.get("/store").json().at("/runs/0");
        assertThat(Stream.of("live", "made", "planned").map(key -> row.path(key).asText()))
            .containsExactly("true", "1", "2");
        assertThat(served.post("/reviews?run=last", "{'slot':'a.task-only.1','text':'Hm.'}").body())
            .contains("is still in progress");
        Served.Reply live = served.get("/run?run=last");
        assertThat(live.json().path("live").asBoolean()).isTrue();
        String known =
            served.headers()
                + "|If-None-Match: "
                + live.headers().replaceFirst("(?is).*etag: (\\S+).*", "$1");
        String again = "GET " + served.withKey("/run?run=last");
        assertThat(Served.send(served.port(), again, known, "").status()).isEqualTo(304);
        project.write("go", "");
        running.join();
        JsonNode ended = Served.send(served.port(), again, known, "").json();
        assertThat(ended.path("live").asBoolean()).isFalse();
        assertThat(ended.at("/run/attempts")).hasSize(2);
        assertThat(served.get("/store").json().at("/runs/0/status").asText()).isEqualTo("passed");
      }
    } finally {
      project.write("go", "");
      running.join();
    }
  }

  @Test
  void aRunThatNobodyWorksOnIsIncompleteAndNotLive() {
    run("Say Ahoy.");
    project.assay("plan", ".", "--save", "--fresh", "again").exits(0);
    try (var served = new Served(project)) {
      JsonNode row = served.get("/store").json().at("/runs/0");
      assertThat(Stream.of("live", "status").map(key -> row.path(key).asText()))
          .containsExactly("false", "incomplete");
    }
  }

  @Test
  void theServerListensOnLoopbackOnly() {
    Outside.require(Files.exists(Path.of("/proc/net/tcp")), "this machine has no table of sockets");
    run("Say Ahoy.");
    try (var served = new Served(project)) {
      String port = ":%04X".formatted(served.port());
      // The kernel writes 127.0.0.1 backwards in hex, and 0A for a socket that listens.
      assertThat(
              Stream.of("/proc/net/tcp", "/proc/net/tcp6")
                  .map(Path::of)
                  .filter(Files::exists)
                  .flatMap(table -> Project.read(table).lines())
                  .map(line -> line.strip().split(" +", -1))
                  .filter(socket -> socket[1].endsWith(port) && socket[3].equals("0A"))
                  .map(socket -> socket[1]))
          .singleElement()
          .asString()
          .matches("(0{16}FFFF0000)?0100007F" + port);
    }
  }

  @Slow
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          true  | ''    | honest | Public, read-only: http://127.0.0.1
          false | 1     | honest | Public, read-only: http://127.0.0.1
          true  | false | honest | local only, since ASSAY_SHARE is "false"
          true  | maybe | honest | and not 1, true, 0 or false
          false | ''    | honest | sharing is not enabled
          true  | ''    | liar   | serves something other than the report
          true  | ''    | broken | the tunnel ended: no account
          """)
  void anAddressIsPublicOnlyIfAllowedAndSeenToServeThePage(
      boolean enabled, String policy, String tunnel, String expected) throws Exception {
    String run = run("Say Ahoy.");
    project.install(Outside.program("node")).env.put("ASSAY_SHARE", policy);
    project.write(
        "tunnel.mjs",
        """
        import { createServer } from "node:http";
        const [kind, local] = process.argv.slice(2);
        if (kind === "broken") { console.error("no account"); process.exit(1); }
        const server = createServer(async (request, reply) => {
          if (request.url === "/") return reply.writeHead(302, { location: "/page" }).end();
          if (kind === "liar") return reply.end("Log in first.", () => setTimeout(process.exit, 200));
          reply.end(Buffer.from(await (await fetch(local)).arrayBuffer()));
        }).listen(0, "127.0.0.1", () => console.error(`${local} is at http://127.0.0.1:${server.address().port}`));
        """);
    project.write(
        "../home/.config/assay/config.yaml",
        "share: {enabled: "
            + enabled
            + ", command: [node, tunnel.mjs, "
            + tunnel
            + ", '{{url}}']}");
    try (var served = new Served(project, "--share")) {
      String output = served.output();
      assertThat(output).contains(expected, "Review: ");
      Path record = project.root.resolve(".assay/runs/" + run + "/shares/1/share.json");
      assertThat(Files.exists(record))
          .isEqualTo(output.contains("Public"))
          .isEqualTo(expected.startsWith("Public"));
      if (Files.exists(record)) {
        int copy = Json.parse(Project.read(record)).path("port").asInt();
        assertThat(Served.send(copy, "POST /reviews", "Host: any", FEEDBACK).status())
            .isEqualTo(404);
        assertThat(Served.send(copy, "GET " + served.withKey("/store"), "Host: any", "").status())
            .isEqualTo(404);
      }
    }
  }
}
