package dev.assay.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.testing.ModelReply;
import dev.assay.testing.ModelServer;
import dev.assay.testing.Outside;
import dev.assay.testing.Slow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A machine, a provider or a file at its worst. */
@Slow
class HostileConditionsTest extends ProjectTest {
  private static final String CASES =
      "defaults: {checks: [contains: hi]}\ncases: [task: a, task: b]\n";

  @AfterEach
  void nothingIsLeftBehind() {
    assertThat(project.tmp).isEmptyDirectory();
  }

  private Map<Path, String> sealed() {
    Map<Path, String> files = new HashMap<>(Project.contents(project.root.resolve(".assay/runs")));
    files.keySet().removeIf(file -> !file.toString().contains("/attempts/"));
    return files;
  }

  @Test
  void aFullDiskStopsTheRunAndResumeFinishesIt() throws Exception {
    project.suite("echo call >> $1/calls; echo hi", "repeats: 20\nparallel: 1\n" + CASES);
    assertThat(
            project.mounting(
                "mkdir .assay; mount -t tmpfs -o size=300k none .assay; assay run .; cp -r"
                    + " .assay/runs/*/attempts before; mount -o remount,size=9m .assay; assay"
                    + " resume last; cp -r .assay/runs/*/attempts after"))
        .containsSubsequence("No space left on device", "exit 2", "40 passed", "exit 0");
    assertThat(calls()).isBetween(40L, 41L);
    assertThat(Project.contents(project.root.resolve("before")))
        .isNotEmpty()
        .allSatisfy(
            (file, text) ->
                assertThat(Project.read(Path.of(file.toString().replace("/before/", "/after/"))))
                    .isEqualTo(text));
  }

  @Test
  void aReadOnlyStoreCanBeReadAndStopsARunBeforeItSpends() throws Exception {
    project.suite("echo call >> $1/calls; echo hi", CASES);
    project.assay("run", ".").exits(0);
    assertThat(project.mounting("mount --bind -o ro .assay .assay; assay show last; assay run ."))
        .containsSubsequence("2 passed", "exit 0", "Read-only file system", "exit 2");
    assertThat(calls()).isEqualTo(2);
  }

  @Test
  void twoRunsShareANewStore() throws Exception {
    project.write("fixture/a.txt", "a");
    project.suite(
        "echo call >> $1/calls; echo hi",
        "repeats: 20\ncases: [{task: a, fixture: fixture, checks: [contains: hi]}]");
    for (Process run :
        List.of(project.start(List.of(), "run", "."), project.start(List.of(), "run", "."))) {
      assertThat(run.waitFor()).as(project.output()).isZero();
    }
    assertThat(calls()).isEqualTo(40);
    assertThat(project.json("runs").exits(0).json().path("runs")).hasSize(2);
  }

  @Test
  void killsAtRandomMomentsLoseAndChangeNothing() throws Exception {
    project.suite(
        "echo call >> $1/calls; sleep 0.03; echo hi $$", "repeats: 60\nparallel: 2\n" + CASES);
    var random = new Random(9);
    Map<Path, String> before = Map.of();
    for (int kill = 0; kill < 4; kill++) {
      long seen = calls();
      Process assay =
          kill == 0
              ? project.start(List.of(), "run", ".")
              : project.start(List.of(), "resume", "last");
      Project.await(() -> calls() > seen || !assay.isAlive());
      Thread.sleep(random.nextInt(200));
      assay.destroyForcibly().waitFor();
      assertThat(sealed().entrySet().containsAll(before.entrySet())).isTrue();
      before = sealed();
    }
    Project.Result run = project.json("resume", "last").exits(0);
    assertThat(sealed().entrySet().containsAll(before.entrySet())).isTrue();
    assertThat(run.each("/outcome")).hasSize(120).containsOnly("completed");
    assertThat(run.attempts().stream().flatMap(attempt -> attempt.path("tries").valueStream()))
        .allMatch(earlier -> earlier.path("fault").asText().equals("interrupted"));
  }

  @Test
  void stormsAndGarbageCostNoAnswerAndNoKeyIsStored() {
    try (var model = new ModelServer()) {
      Subject.OPENAI.setUp(project, model);
      String key = project.env.get("OPENAI_API_KEY");
      var random = new Random(4);
      var answers = new AtomicInteger();
      model.script(
          _ ->
              switch (random.nextInt(6)) {
                case 0, 1 -> ModelReply.fail(429, "slow down").with(Map.of("retry-after-ms", "1"));
                case 2 ->
                    ModelReply.fail(500, "no such key as " + key)
                        .with(Map.of("retry-after-ms", "1"));
                case 3 -> ModelReply.raw(200, "<html>\0" + key);
                default -> ModelReply.say("hi " + answers.incrementAndGet() + " " + key);
              });
      project.write("assay.yaml", "agent: openai\nmodel: m\nrepeats: 25\nparallel: 8\n" + CASES);
      var said = new StringBuilder();
      Project.Result run = project.assay("run", ".", "--verbose");
      for (int resumes = 0; run.code() == 2 && resumes < 9; resumes++) {
        said.append(run);
        run = project.assay("resume", "last", "--verbose");
      }
      said.append(run.exits(0)).append(project.json("show", "last"));
      assertThat(answers).hasValue(50);
      assertThat(said + Project.contents(project.root).toString())
          .contains("no such key as [masked ")
          .doesNotContain(key);
    }
  }

  @Test
  void fiveAnswersOfTwentyMebibytesFitInASmallHeap() throws Exception {
    project.suite(
        "yes hi-hi-hi-hi-hi-hi-hi-hi | head -c 20971520",
        "repeats: 5\nparallel: 5\ncases: [{task: a, checks: [contains: hi, matches: 'h.']}]");
    assertThat(project.start(List.of("-Xmx512m"), "run", ".").waitFor())
        .as(project.output())
        .isZero();
  }

  @Test
  void fiveAnswersOfTwentyMebibytesFromAnApiFitInASmallHeap() throws Exception {
    try (var model = new ModelServer()) {
      String answer = "hi-hi-hi-hi-hi-\n".repeat((20 << 20) / 16 - 1) + "hi-hi-hi-hi-last";
      model.script(
          _ -> {
            // The first attempt runs alone. The other five are held, so that they arrive together.
            Project.await(() -> model.requests().size() == 1 || model.requests().size() >= 6);
            return ModelReply.say(answer);
          });
      project.write(
          "assay.yaml",
          Subject.OPENAI.setUp(project, model)
              + "repeats: 6\n"
              + "parallel: 5\n"
              + "cases: [{task: a, checks: [contains: last, matches: 'h.']}]");
      assertThat(project.start(List.of("-Xmx512m"), "run", ".").waitFor())
          .as(project.output())
          .isZero();
      assertThat(model.requests()).hasSize(6);
      assertThat(project.json("show", "last").each("/path"))
          .hasSize(6)
          .allSatisfy(path -> assertThat(Path.of(path, "answer.md")).hasSize(20L << 20));
    }
  }

  private void sparse(String path, long size) throws IOException {
    try (var file = new java.io.RandomAccessFile(project.write(path, "").toFile(), "rw")) {
      file.setLength(size);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"256 MiB", "100 deep", "64 MiB", "1,000,000", "4 GiB"})
  void aLimitRefusesInASmallHeap(String limit) throws Exception {
    sparse("big/cases.yaml", 5L << 30);
    project.suite(
        "echo call >> $1/calls",
        switch (limit) {
          case "256 MiB" -> "cases: [big/cases.yaml]";
          case "100 deep" -> "cases: " + "[".repeat(100_000);
          case "64 MiB" ->
              "a0: &a0 [x]\n"
                  + IntStream.range(1, 40)
                      .mapToObj(
                          i ->
                              "a"
                                  + i
                                  + ": &a"
                                  + i
                                  + " "
                                  + Collections.nCopies(9, "*a" + (i - 1))
                                  + "\n")
                      .collect(joining());
          case "1,000,000" ->
              "repeats: 1000\ndefaults: {checks: [contains: hi]}\ncases: "
                  + IntStream.range(0, 1001).mapToObj(i -> "task: t" + i).toList();
          default -> "cases: [{task: a, fixture: big, checks: [contains: hi]}]";
        });
    assertThat(project.start(List.of("-Xmx512m"), "run", ".").waitFor()).isEqualTo(2);
    assertThat(project.output()).contains(limit);
    assertThat(calls()).isZero();
  }

  @Test
  void tooManyFilesInAFixtureAreRefusedInASmallHeap() throws Exception {
    // One folder is given under 500 names, since making half a million files takes too long.
    IntStream.range(0, 1000).forEach(i -> project.write("many/" + i, ""));
    for (int i = 0; i < 500; i++) {
      Files.createSymbolicLink(project.root.resolve("copy" + i), Path.of("many"));
    }
    project.write(
        "evals.json",
        "[{\"prompt\": \"a\", \"must_contain\": [\"hi\"], \"files\": "
            + IntStream.range(0, 500).mapToObj(i -> "\"copy" + i + "\"").toList()
            + "}]");
    project.suite("echo call >> $1/calls", "cases: [evals.json]");
    assertThat(project.start(List.of("-Xmx512m"), "run", ".", "--allow-write").waitFor())
        .as(project.output())
        .isEqualTo(2);
    assertThat(project.output()).contains("the limit of 500,000 files");
    assertThat(calls()).isZero();
  }

  @Test
  void aHugeFileIsListedAndAnEditThatHidesItsTimeIsSeen() {
    project
        .install(Outside.program("dd"))
        .install(Outside.program("touch"))
        .install(Outside.program("mv"));
    IntStream.range(0, 300).forEach(i -> project.write("fixture/z/" + i, "same"));
    Stream.of("a/x", "b/x", "c")
        .forEach(path -> project.write("fixture/" + path, path.substring(0, 1)));
    project.suite(
        "dd if=/dev/null of=huge bs=1 seek=5000000000; touch -r c time; printf C > c; touch -r time"
            + " c; rm time; mv a t; mv b a; mv t b; echo hi",
        "cases: [{task: a, fixture: fixture, access: write, checks: [contains: hi]}]");
    assertThat(
            project
                .json("run", ".", "--allow-write")
                .exits(0)
                .record(0)
                .path("changes")
                .findValuesAsText("path"))
        .containsExactly("a/x", "b/x", "c", "huge");
  }

  @Test
  void textSurvivesAnotherDefaultCharset() throws Exception {
    project.suite("cat", "cases: [{task: 你好 🙂, checks: [equals: 你好 🙂]}]");
    assertThat(project.start(List.of("-Dfile.encoding=ISO-8859-1"), "run", ".").waitFor()).isZero();
    assertThat(project.json("show", "last").file(0, "answer.md").strip()).isEqualTo("你好 🙂");
  }

  @Test
  void aShimIsFoundByTheEndingsThatWindowsLists() {
    assertThat(project.write("../bin/shim.cmd", "#!/bin/sh\necho hi").toFile().setExecutable(true))
        .isTrue();
    project.write("assay.yaml", "agent: {type: command, command: [shim]}\n" + CASES);
    project.assay("run", ".").exits(2);
    project.env.put("PATHEXT", ".exe;.cmd");
    project.assay("run", ".").exits(0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          evals.json | {"evals": [{"id": 1, "prompt": "a", "files": [{"path": "p", "content": "c"}], "must_not": ["n"], "assertions": ["b", {"type": "regex", "value": "a+", "weight": 2}]}]}
          c.jsonl | {"input": "a", "criteria": "b", "passThreshold": 70, "quickCheck": {"maxLength": 3, "containsAll": ["x"]}}
          w.yaml | [{id: a, prompt: b, judgeChecklist: [c], cliExpect: {requiredSkills: [d], forbiddenExecutedCommands: [^e]}}]
          c.csv | id,task,contains,rubric,tags\\n1,"a, b",c,"[""d""]",e\\n2,f,g,h,i
          """)
  void anyDamageToADialectGivesCasesOrANamedProblem(String file, String text) {
    List<String> pieces =
        List.of(
            "", "[]", "{}", "null", "-1", "1e99", "\"", "\"\"", ",", "(", "[", "\n", "\0", "../");
    var random = new Random(3);
    List<String> tokens =
        List.of(text.replace("\\n", "\n").splitWithDelimiters("\"[^\"]*\"|\\w+", 0));
    for (int i = 0; i < 400; i++) {
      var damaged = new ArrayList<>(tokens);
      damaged.set(random.nextInt(tokens.size()), pieces.get(random.nextInt(pieces.size())));
      project.write(file, String.join("", damaged));
      Project.Result list = project.assay("list", file);
      assertThat(list.code() == 0 || list.err().contains(file))
          .as("%s%n%s", String.join("", damaged), list.err())
          .isTrue();
    }
  }

  @Test
  void pruningKeepsWhatLaterRunsReuse() throws IOException {
    project.write(
        "assay.yaml",
        "agent: {type: scripted, script: {rules: [say: hi]}}\n"
            + "cases: [{task: a, fixture: fixture, checks: [contains: hi]}]");
    var runs = new ArrayList<String>();
    for (String content : List.of("obsolete", "current", "current")) {
      project.write("fixture/a.txt", content);
      runs.add(project.json("run", ".").exits(0).at("/run"));
    }
    Path store = project.root.resolve(".assay");
    try (Stream<Path> all = Files.walk(store)) {
      all.filter(path -> !path.toString().contains(runs.getLast()))
          .forEach(path -> path.toFile().setLastModified(1000));
    }
    Map<Path, String> before = Project.contents(store);
    project.assay("runs", "--prune").exits(2);
    project.typing("n\n", "runs", "--prune").exits(0);
    assertThat(Project.contents(store)).isEqualTo(before);
    assertThat(project.assay("runs", "--prune", "--yes").exits(0).out())
        .contains("Removed 1 run and 2 blobs", "Kept 1 old run");
    assertThat(project.json("runs").json().path("runs").findValuesAsText("run"))
        .containsExactly(runs.get(2), runs.get(1));
    assertThat(Project.contents(store).values()).contains("current").doesNotContain("obsolete");
    project.assay("replay", "last").exits(0);
  }
}
