package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.testing.ModelReply;
import dev.assay.testing.ModelRequest;
import dev.assay.testing.ModelServer;
import dev.assay.testing.Slow;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code init --from FILE} and {@code init --from-history}. */
class ConversationCasesTest extends ProjectTest {
  private static final String SKILL = ".agents/skills/greeter";
  private static final String TASK = "Greet Ada in greeting.txt.";
  private static final String CORRECTION = "No, use her full name.";
  private static final String DRAFT =
      """
      {"goal": "A greeting.", "knows": ["She is Ada Lovelace."],
       "criteria": [{"id": "full-name", "text": "Greets her by her full name.", "quote": "use her full name"}]}\
      """;

  private final ModelServer model = new ModelServer();

  @BeforeEach
  void commit() throws IOException {
    project.skill(SKILL, "", "Always say Ahoy.");
    project.write("notes.txt", "committed\n");
    project.write("old.txt", "old\n");
    project.write(".gitignore", ".env\n");
    project.git("init", "-q", "-b", "main");
    project.git("add", "-A");
    project.git("commit", "-qm", "one");
    Subject.OPENAI.setUp(project, model);
    model.script(_ -> ModelReply.say(DRAFT));
  }

  @AfterEach
  void stop() {
    model.close();
  }

  private String head() {
    return Project.read(project.root.resolve(".git/refs/heads/main")).strip();
  }

  private SavedChat chat(String id) {
    return new SavedChat(project, id, project.root);
  }

  private Path corrected() {
    return chat("one")
        .user(TASK)
        .call("Skill", "skill", "greeter")
        .agent("Done.")
        .user(CORRECTION)
        .agent("Sorry.")
        .save();
  }

  private static String[] init(Object... options) {
    return Stream.concat(
            Stream.of("init", SKILL, "--agent", "openai", "--model", "m"),
            Arrays.stream(options).map(String::valueOf))
        .toArray(String[]::new);
  }

  private String saved(Project.Result result) {
    return Project.read(Path.of(result.exits(0).at("/saved/0")));
  }

  /** A file's time of change comes from a coarser clock, and may be a few milliseconds late. */
  private static void letTimePass() {
    Instant later = Instant.now().plusMillis(20);
    Project.await(() -> Instant.now().isAfter(later));
  }

  /** The files with which the run's first attempt started, outside .git. */
  private Map<String, String> startingFiles(Project.Result run) {
    project
        .assay("show", "last", run.each("/id").getFirst(), "--restore", "../start", "--start")
        .exits(0);
    Path start = project.root.resolveSibling("start");
    var files = new TreeMap<String, String>();
    Project.contents(start)
        .forEach((file, text) -> files.put(start.relativize(file).toString(), text));
    files.keySet().removeIf(path -> path.startsWith(".git"));
    return files;
  }

  @Test
  void aCaseStartsFromTheUncommittedWorkAndNeverFromTheAgents() throws IOException {
    String commit = head();
    project.write("staged.txt", "staged\n");
    project.write("draft.txt", "untracked\n");
    project.write("lost.txt", "lost\n");
    project.write("logo.png", "\0");
    project.write(SKILL + "/references/new.md", "Not yet committed.");
    Files.delete(project.root.resolve("old.txt"));
    letTimePass();
    Path file =
        chat("one")
            .user("/greeter Greet Ada in " + project.root + "/notes.txt")
            .status(
                " M notes.txt\n"
                    + " D old.txt\n"
                    + "A  staged.txt\n"
                    + "?? draft.txt\n"
                    + "?? lost.txt\n"
                    + "?? logo.png\n"
                    + "?? "
                    + SKILL
                    + "/references/",
                commit.substring(0, 7))
            .edited("notes.txt", "edited\n")
            .call("Bash", "command", "make")
            .agent("Done.")
            .user(CORRECTION)
            .save();
    letTimePass();
    for (String name : List.of("notes.txt", "lost.txt", "answer.txt")) {
      project.write(name, "Ahoy, Ada Lovelace\n");
    }
    project.git("add", "-A");
    project.git("commit", "-qm", "the answer");

    Project.Result made = project.json(init("--from", file, "--no-model", "--yes"));
    assertThat(saved(made))
        .contains(
            "task: \"Greet Ada in notes.txt\"",
            "access: shell",
            "turns:\n  - \"" + CORRECTION,
            "“" + CORRECTION + "”");
    assertThat(made.json().at("/cases/0/notRestored"))
        .map(JsonNode::asText)
        .containsExactly("the uncommitted changes in lost.txt", "logo.png (not text)");
    assertThat(model.requests()).isEmpty();

    project.write(
        "assay-settings.yaml",
        "agent: {type: command, command: [sh, -c, 'git status --short; git log --all"
            + " --format=%s']}\n");
    project.write(
        SKILL + "/evals/cases/" + made.at("/cases/0/id") + ".yaml",
        saved(made).replaceFirst("(?s)turns:.*", "checks: [{contains: A}]\n"));
    Project.Result run =
        project
            .json("run", SKILL, "--conditions", "task-only", "--allow-shell", "--sandbox", "off")
            .exits(0);
    assertThat(run.file(0, "stdout"))
        .isEqualTo(" M notes.txt\n D old.txt\nA  staged.txt\n?? draft.txt\none\n");
    assertThat(startingFiles(run))
        .isEqualTo(
            Map.of("notes.txt", "edited\n", "staged.txt", "staged\n", "draft.txt", "untracked\n"));
  }

  @Test
  void theStatusIsReadWithItsQuotesRenamesAndFolders() throws IOException {
    project.write("café.txt", "x\n");
    project.write("win.bat", "a\r\n");
    project.git("add", "-A");
    project.git("commit", "-qm", "two");
    project.git("mv", "old.txt", "new name.txt");
    project.write("assay/run.sh", "# CI\nname: greeter\n").toFile().setExecutable(true);
    project.write("assay/b.py", "b\n");
    project.write("draft/post.md", "Post\n");
    letTimePass();
    Path file =
        chat("one")
            .user(TASK)
            .status(
                """
                 D "caf\\303\\251.txt"
                R  old.txt -> "new name.txt"
                MM win.bat
                ?? assay/
                ?? draft/\
                """,
                head())
            .edited("win.bat", "b\n")
            .save();
    letTimePass();
    project.write("assay/b.py", "the answer\n");
    Files.move(project.root.resolve("draft"), project.root.resolve("content"));

    Project.Result made = project.json(init("--from", file, "--no-model", "--yes"));
    assertThat(saved(made))
        .contains(
            "[chmod, --, +x, \"assay/run.sh\"]",
            "[rm, -f, --, \"café.txt\", \"old.txt\"]",
            "add, -f, --, \"new name.txt\", \"old.txt\"]",
            "\"win.bat\": \"b\\r\\n\"")
        .doesNotContain("content/", "the answer");
    assertThat(made.json().at("/cases/0/notRestored"))
        .map(JsonNode::asText)
        .containsExactly(
            "the uncommitted changes in draft",
            "which part of the changes was staged in win.bat",
            "what was uncommitted, if anything, in the files that have changed since: assay/b.py");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void withoutAWholeStatusTheCheckoutTellsWhatWasStagedAndDeleted(boolean cutShort)
      throws IOException {
    project.write("notes.txt", "staged\n");
    project.git("add", "notes.txt");
    project.git("rm", "-q", "old.txt");
    project.write("draft/post.md", "Post\n");
    letTimePass();
    SavedChat chat = chat("one").user(TASK);
    Path file =
        (cutShort
                ? chat.status("M  not\n... (truncated because it exceeds 2k characters)", head())
                : chat)
            .save();
    letTimePass();
    Files.move(project.root.resolve("draft"), project.root.resolve("content"));
    assertThat(saved(project.json(init("--from", file, "--no-model", "--yes"))))
        .contains(
            "[rm, -f, --, \"old.txt\"]",
            "add, -f, --, \"notes.txt\", \"old.txt\"]",
            "changed since: content/post.md",
            "no longer shows")
        .doesNotContain("Post");
  }

  @Test
  void noUncommittedCopyOfTheSkillGetsIntoTheFixture() {
    project.skill("backup/greeter", "", "An older wording.");
    project.write("backup/greeter/references/words.md", "An older wording.");
    project.write(SKILL + "-workspace/iteration-1/answer.md", "An older wording.");
    project.write("pasted.md", "Notes\nAlways say Ahoy.\n");
    project.write("input.md", "Mine.");
    letTimePass();
    assertThat(saved(project.json(init("--from", corrected(), "--no-model", "--yes"))))
        .contains("Mine.")
        .doesNotContain("older", "Ahoy");
  }

  @Test
  void aListOfOpenCodesThatCannotBeReadIsNotAnEmptyOne() {
    project.write("../home/.local/share/opencode/opencode.db", "");
    project.write("../bin/opencode", "#!/bin/sh\necho Migrating\n").toFile().setExecutable(true);
    assertThat(project.assay("init", "--from-history").err())
        .contains("OpenCode's conversations cannot be read");
  }

  @Test
  void aConversationInAnotherWorktreeIsListedAndOutlivesIt() throws IOException {
    project.git("worktree", "add", "-q", "../side");
    new SavedChat(project, "one", project.root.resolveSibling("side"))
        .user(TASK)
        .agent("Done.")
        .user(CORRECTION)
        .save();
    assertThat(saved(project.json(init("--from-history", "--pick", 1, "--no-model", "--yes"))))
        .contains("repo: \"../../../../..\"");
  }

  @Test
  void nothingIsSentOrSavedBeforeTheUserAgreesAndADraftIsPaidForOnce() {
    Path file = corrected();
    assertThat(project.assay(init("--from", file)).exits(2).err())
        .contains("nothing was sent", "--yes");
    assertThat(project.typing("n\n", init("--from", file)).exits(0).out())
        .contains("> " + CORRECTION, "Nothing was saved.");
    assertThat(model.requests()).isEmpty();

    assertThat(project.typing("y\nn\n", init("--from", file)).exits(0).out())
        .contains(
            "goal: \"A greeting.\"",
            "# You said: use her full name",
            "Greets her by her full name.")
        .doesNotContain("turns:");
    assertThat(project.root.resolve(SKILL + "/evals")).doesNotExist();
    assertThat(project.typing("y\n", init("--from", file)).exits(0).out())
        .contains("Next: read the criteria");
    assertThat(model.requests()).hasSize(1);
    assertThat(project.assay("list", SKILL).exits(0).out()).contains("greet-ada-in-");
    assertThat(project.assay(init("--from", file, "--yes")).exits(2).err())
        .contains("has a case already", "--replace");
    assertThat(saved(project.json(init("--from", file, "--yes", "--replace", "--no-model"))))
        .contains("turns:");
    assertThat(project.json("list", SKILL).exits(0).out()).containsOnlyOnce(TASK);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          use her full name | be formal                    | is not in one piece
          A greeting.       | Greets her by her full name. | where the agent could learn it
          criteria          | rules                        | no list of
          """)
  void aDraftThatInventsWordsOrTellsTheUserTheAnswerIsAskedForAgain(
      String good, String bad, String fault) {
    var replies = new ArrayDeque<>(List.of(DRAFT.replace(good, bad), DRAFT));
    model.script(_ -> ModelReply.say(replies.remove()));
    assertThat(saved(project.json(init("--from", corrected(), "--yes"))))
        .doesNotContain("goal: \"" + bad, "said: " + bad);
    assertThat(model.requests().getLast().text()).contains("could not be used", fault);
  }

  @Test
  void aRequestThatIsOnlyTheSkillsCommandIsWordedByTheModel() {
    Path file =
        chat("one")
            .user("<command-name>/greeter</command-name>")
            .agent("Ahoy.")
            .user(CORRECTION)
            .save();
    assertThat(project.assay(init("--from", file, "--no-model", "--yes")).exits(2).err())
        .contains("only the skill's command");
    model.script(_ -> ModelReply.say(DRAFT.replaceFirst("\\{", "{\"task\": \"Greet Ada.\", ")));
    assertThat(saved(project.json(init("--from", file, "--yes")))).contains("task: \"Greet Ada.\"");
  }

  @Test
  void noSecretOfAConversationReachesACaseARequestOrTheTerminal() {
    String token = "ghp_" + "a1B2c3D4e5F6".repeat(3);
    List<String> secrets =
        List.of(
            token,
            "from-env-4f9a81",
            "in-dotenv-77c2d7",
            "hunter2-typed",
            "printed-9b31e0",
            "in-code-51d0aa");
    project.env.put("DEPLOY_TOKEN", secrets.get(1));
    project.write(".env", "SHOP=" + secrets.get(2) + "\n");
    project.write("deploy.py", "password = '" + secrets.get(5) + "'\n");
    letTimePass();
    String all = String.join(" and ", secrets);
    Path file =
        chat("one")
            .user(token + " Greet Ada, the password is hunter2-typed. " + all)
            .edited(".env", "SHOP=" + secrets.get(2) + "\n")
            .output("STRIPE_SECRET=" + secrets.get(4))
            .agent("I used " + all)
            .user(CORRECTION + " " + all)
            .save();
    var seen = new StringBuilder();
    for (String[] command :
        List.of(
            init("--from", file, "--yes", "--no-model"),
            init("--from", file, "--yes", "--replace"))) {
      Project.Result result = project.assay(command).exits(0);
      seen.append(result.out()).append(result.err());
    }
    assertThat(seen)
        .contains("Not restored: .env (may hold real keys)", "the secrets in deploy.py");
    assertThat(model.requests()).hasSize(1);
    seen.append(model.requests().getFirst().text())
        .append(Project.contents(project.root.resolve(SKILL)))
        .append(Project.contents(project.root.resolve(".assay")));
    seen.append(project.json(init("--from-history")).exits(0).out());
    assertThat(seen.toString()).doesNotContain(secrets).doesNotContainIgnoringCase("a1B2c3");
  }

  @Test
  void historyListsThisProjectsCandidatesAndCountsTheSkills() throws IOException {
    project.skill(".claude/skills/unused", "", "Nothing.");
    corrected();
    chat("plain").user("What is this?").agent("A test.").save();
    chat("wrong").user("Sort it \u001b[2J").agent("Done.").user("That is wrong.").save();
    chat("parent").user("Delegate a greeting").agent("Done.").save();
    Path subagent = chat("parent-sub").user("Greet").call("Skill", "skill", "greeter").save();
    project.write(
        subagent.resolveSibling("parent/subagents/agent-1.jsonl").toString(),
        Project.read(subagent).replace("\"parent-sub\"", "\"parent\",\"isSidechain\":true"));
    Files.delete(subagent);
    new SavedChat(project, "other", project.root.resolveSibling("project-two"))
        .user("Private")
        .agent("Done.")
        .user(CORRECTION)
        .save();

    Project.Result listed = project.json(init("--from-history", "--yes")).exits(0);
    assertThat(listed.json().path("candidates").findValuesAsText("request"))
        .containsExactly(TASK, "Sort it \u001b[2J", "Delegate a greeting");
    assertThat(listed.json().path("skills").toString())
        .isEqualTo("[{\"name\":\"greeter\",\"loadedIn\":2},{\"name\":\"unused\",\"loadedIn\":0}]");
    assertThat(project.assay("init", "--from-history").exits(0).out())
        .containsPattern("greeter +2 of 4")
        .contains("Never loaded: unused", "skill, 1 correction")
        .doesNotContain("Private", "\u001b");
    assertThat(model.requests()).isEmpty();
    assertThat(project.root.resolve(SKILL + "/evals")).doesNotExist();

    assertThat(project.assay(init("--from-history", "--pick", "9")).exits(2).err())
        .contains("no conversation of this project has the number or id");
    project.typing("1\ny\ny\n", init("--from-history")).exits(0);
    project
        .assay(
            init("--from-history", "--pick", listed.at("/candidates/1/id"), "--no-model", "--yes"))
        .exits(0);
    assertThat(project.assay("list", SKILL).exits(0).out()).contains("greet-ada-in-", "sort-it-");
    assertThat(Project.read(project.root.resolve(SKILL + "/evals/assay.yaml")))
        .isEqualTo("cases: [\"cases/*.yaml\"]\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          evals/evals.json | {"evals": [{"id": 1, "prompt": "Old one", "expected_output": "Ahoy"}]}
          assay.yaml       | cases: [{task: Old one, rubric: [Greets.]}]
          """)
  void theCasesThatAreThereStay(String file, String text) {
    project.write(SKILL + "/" + file, text);
    project.write(SKILL + "/evals/cases/unlisted.yaml", "task: Not wanted");
    project.assay(init("--from", corrected(), "--no-model", "--yes")).exits(0);
    assertThat(project.json("list", SKILL).exits(0).out())
        .contains("Old one", TASK)
        .doesNotContain("Not wanted");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --from missing.jsonl            | missing.jsonl: error: there is no such file
          --from notes.txt                | notes.txt: error: this is no saved conversation
          --from notes.txt --from-history | only one of
          --pick 1                        | --pick needs --from-history
          --attempt a.skill.1             | --attempt needs --from RUN
          --test make                     | need --from-commits
          --from-commits HEAD             | needs the command that runs the tests
          --from-commits x..y --test make | cannot list the commits "x..y"
          --more 2                        | there are no cases to add to
          """)
  void aMistakeIsNamedBeforeAnyCall(String options, String message) {
    assertThat(project.assay(init((Object[]) (options + " --yes").split(" ", -1))).exits(2).err())
        .contains(message);
    assertThat(model.requests()).isEmpty();
  }

  @Slow
  @Test
  void aConversationOf200MegabytesIsReadInAHeapOf512() throws IOException, InterruptedException {
    Path file = chat("one").user(TASK).output("OUTPUT").save();
    List<String> lines = Files.readAllLines(file);
    String picture = "é0QUJD".repeat(100_000);
    try (Writer out = Files.newBufferedWriter(file, StandardOpenOption.APPEND)) {
      out.write(lines.getLast().substring(0, lines.getLast().indexOf("OUTPUT")));
      for (int i = 0; i < 220; i++) {
        out.write(picture);
      }
      out.write("\"}]}}\n");
      String line =
          lines
                  .getLast()
                  .replace("OUTPUT", "if (token == key) pass;\\n".repeat(20) + "x".repeat(4_500))
              + "\n";
      for (int i = 0; i < 10_000; i++) {
        out.write(line);
      }
      out.write(
          Project.read(chat("end").agent("Done.").user(CORRECTION).save()) + line.substring(0, 99));
    }
    assertThat(Files.size(file)).isGreaterThan(200_000_000);
    int code =
        project.start(List.of("-Xmx512m"), init("--from", file, "--no-model", "--yes")).waitFor();
    assertThat(project.output()).contains(TASK, CORRECTION, "Not restored: line 10006 of the file");
    assertThat(code).isZero();
  }

  @Slow
  @ParameterizedTest
  @EnumSource(names = {"CLAUDE", "CODEX", "GEMINI", "OPENCODE"})
  void whatARealCliSavedBecomesACaseThatRunsFromTheSameFiles(Subject cli)
      throws IOException, InterruptedException {
    cli.setUp(project, model);
    project.write("notes.txt", "uncommitted\n");
    project.write("draft.txt", "untracked\n");
    model.script(request -> converse(cli, request));
    talkTo(cli);
    assertThat(Project.read(project.root.resolve("greeting.txt"))).isEqualTo("Hi Ada");
    project.git("add", "greeting.txt");
    project.git("commit", "-qm", "the work of the agent");

    assertThat(project.json(init("--from-history")).exits(0).json().path("candidates"))
        .singleElement()
        .satisfies(
            found ->
                assertThat(found.path("request").asText() + found.path("corrections"))
                    .isEqualTo(TASK + 1));
    Path file;
    try (Stream<Path> files = Files.walk(project.home)) {
      file =
          files
              .filter(
                  path ->
                      path.toString()
                          .matches(".*/(projects|sessions|chats)/.*\\.jsonl|.*/export\\.json"))
              .findFirst()
              .orElseThrow();
    }
    assertThat(saved(project.json(init("--from", file, "--yes"))))
        .contains("user:", "# You said: use her full name");

    Project.Result run =
        project
            .json(
                "run",
                SKILL,
                "--conditions",
                "task-only",
                "--agent",
                cli.performer().agent().kind(),
                "--model",
                cli.performer().model(),
                "--judge",
                "openai",
                "--judge-model",
                "m",
                "--allow-shell",
                "--sandbox",
                "off")
            .exits(0);
    assertThat(run.each("/score")).containsExactly("1.0");
    assertThat(startingFiles(run))
        .isEqualTo(
            Map.of("notes.txt", "uncommitted\n", "old.txt", "old\n", "draft.txt", "untracked\n"));
  }

  private ModelReply converse(Subject cli, ModelRequest request) {
    if (request.isJudge()) {
      return ModelServer.judging(request, _ -> true);
    }
    if (request.has("You are making a test case")) {
      return ModelReply.say(DRAFT);
    }
    if (request.has("She is Ada Lovelace.")) {
      return ModelReply.say("{\"action\": \"end\", \"message\": null}");
    }
    if (request.step() > 0
        || request.body().path("tools").isEmpty()
        || Files.exists(project.root.resolve("greeting.txt"))) {
      return ModelReply.say("Done.");
    }
    return cli == Subject.CLAUDE
        ? ModelReply.call("Write", "file_path", project.root + "/greeting.txt", "content", "Hi Ada")
        : cli.write(request, "greeting.txt", "Hi Ada");
  }

  /** Has the conversation as its user would, with no part for Assay. */
  private void talkTo(Subject cli) throws IOException, InterruptedException {
    project.write(
        "../home/.gemini/settings.json",
        "{\"security\": {\"auth\": {\"selectedType\": \"gemini-api-key\"}}, \"privacy\":"
            + " {\"usageStatisticsEnabled\": false}}");
    String script =
        switch (cli) {
          case CLAUDE -> "claude -p \"$1\" --permission-mode acceptEdits; claude -c -p \"$2\"";
          case CODEX ->
              "codex exec -m gpt-5.5 -s danger-full-access \"$1\"; codex exec -m gpt-5.5 resume"
                  + " --last \"$2\"";
          case GEMINI ->
              "export GEMINI_CLI_TRUST_WORKSPACE=true GEMINI_CLI_NO_RELAUNCH=true"
                  + " GEMINI_MODEL=gemini-2.5-pro; gemini --yolo -p \"$1\"; gemini -r latest -p"
                  + " \"$2\"";
          default ->
              "opencode run -m mock/m1 \"$1\"; opencode run -m mock/m1 -c \"$2\"; opencode export"
                  + " $(opencode session list | grep -o 'ses_[A-Za-z0-9]*') >~/export.json";
        };
    int code =
        project
            .launch(List.of("/bin/sh", "-ec", "exec </dev/null; " + script, "sh", TASK, CORRECTION))
            .waitFor();
    assertThat(code).as(project.output()).isZero();
  }
}
