package dev.assay.conversation;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.assay.testing.Outside;
import dev.assay.value.Json;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The recordings are the real CLIs'. The lines that are written out here have the same shapes. */
class ConversationReaderTest {
  private static final Path RECORDED =
      Outside.HOME.resolve("runtime/src/test/resources/conversations");
  private static final String TASK = "Greet Ada in notes.txt.";
  private static final String CORRECTION = "No, that is wrong: use her full name.";

  @TempDir Path temp;

  private static SavedConversation read(Path file) throws IOException {
    return ConversationReader.read(file, Path.of("/project"), _ -> {}).orElseThrow();
  }

  private SavedConversation read(String... lines) throws IOException {
    return read(
        Files.writeString(temp.resolve("chat.jsonl"), String.join("\n", lines).replace('`', '"')));
  }

  private static List<String> said(SavedConversation conversation) {
    return conversation.messages().stream().map(UserMessage::text).toList();
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          claude-2.1.358.jsonl, CLAUDE,   /workspace, d3705da, /greeter Bob
          codex-0.177.3.jsonl,  CODEX,    /workspace, efb8ef5ff37ec8e1e7b42261fdcabe1dcd15c5d3, $greeter Bob
          gemini-0.72.0.jsonl,  GEMINI,   ,           , "No, that is wrong: use her full name."
          opencode-1.19.5.json, OPENCODE, /workspace, , "No, that is wrong: use her full name."
          """,
      quoteCharacter = '"')
  void aRecordingGivesTheUsersWordsAndNothingInjected(
      String file, SavedConversation.Cli cli, Path folder, String commit, String last)
      throws IOException {
    SavedConversation read = read(RECORDED.resolve(file));
    assertThat(read.cli()).isEqualTo(cli);
    assertThat(said(read))
        .startsWith(TASK, CORRECTION)
        .endsWith(last)
        .hasSize(last.equals(CORRECTION) ? 2 : 3);
    assertThat(read.corrections())
        .containsExactly(new UserMessage(UserMessage.Kind.TYPED, CORRECTION, "Done."));
    assertThat(read.skills()).containsExactly("greeter");
    assertThat(read.start().folder()).isEqualTo(folder);
    assertThat(read.start().commit()).isEqualTo(commit);
    assertThat(read.start().time()).isNotNull();
    assertThat(read.ranCommands()).isFalse();
    assertThat(read.gaps()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "claude-2.1.358.jsonl",
        "codex-0.177.3.jsonl",
        "gemini-0.72.0.jsonl",
        "opencode-1.19.5.json"
      })
  void aFileThatIsCutAnywhereGivesTheStartOfTheConversation(String name) throws IOException {
    byte[] whole = Files.readAllBytes(RECORDED.resolve(name));
    List<String> all = said(read(RECORDED.resolve(name)));
    var random = new Random(1);
    for (int i = 0; i < 40; i++) {
      int length = whole.length / 4 + random.nextInt(whole.length * 3 / 4 - 20);
      SavedConversation read = read(Files.write(temp.resolve("cut"), Arrays.copyOf(whole, length)));
      assertThat(said(read)).isEqualTo(all.subList(0, read.messages().size()));
      if (whole[length - 1] != '\n' && whole[length] != '\n') {
        assertThat(read.gaps()).singleElement().asString().contains("line ");
      }
    }
    String text = "\uFEFF" + Files.readString(RECORDED.resolve(name)).replace("\n", "\r\n");
    assertThat(said(read(Files.writeString(temp.resolve("windows"), text, UTF_16LE))))
        .isEqualTo(all);
  }

  private static String claude(String type, String parent, String content, String more) {
    return "{`type`:`%s`,`sessionId`:`s`,`parentUuid`:`%s`,`cwd`:`/p`,`message`:{`content`:%s}%s}"
        .formatted(type, parent, content, more);
  }

  private static String claudeCalls(String tool, String input) {
    return claude(
        "assistant", "", "[{`type`:`tool_use`,`name`:`%s`,`input`:%s}]".formatted(tool, input), "");
  }

  private static String claudeReads(String name) {
    return claude(
        "user",
        "",
        "[{`type`:`tool_result`}]",
        ",`toolUseResult`:{`file`:{`filePath`:`/p/%s`,`content`:`x`,`startLine`:1,`numLines`:1,`totalLines`:1}}"
            .formatted(name));
  }

  @Test
  void claudeCodesSubagentsSummariesAndOwnCommandsAreNotTheUser() throws IOException {
    SavedConversation read =
        read(
            "[1, 2]",
            "{`type`:`from-the-future`,`sessionId`:`s`}",
            claude(
                "user",
                "0",
                "`<command-name>/model</command-name><command-args>opus</command-args>`",
                ""),
            claude("user", "1", "`<local-command-stdout>Set</local-command-stdout>`", ""),
            claude(
                "user",
                "2",
                "[{`type`:`text`,`text`:`<ide_opened_file>a</ide_opened_file>`},{`type`:`image`},{`type`:`text`,`text`:`Fix"
                    + " it`}]",
                ""),
            "not JSON, with an open `string",
            claude("user", "3", "`Look around`", ",`isSidechain`:true"),
            claude(
                "assistant",
                "4",
                "[{`type`:`tool_use`,`name`:`Skill`,`input`:{`skill`:`kit:dates`}}]",
                ",`isSidechain`:true"),
            claude(
                "user",
                "5",
                "[{`type`:`tool_result`,`is_error`:true,`content`:`The user doesn't want to proceed"
                    + " with this tool use. To tell you how to proceed, the user said:\\n"
                    + "use the helper`}]",
                ""),
            claude("assistant", "6", "[{`type`:`text`,`text`:`Fine.`}]", ""),
            claude("user", "7", "`This session is being continued`", ",`isCompactSummary`:true"),
            claude("user", "8", "`Add a tset`", ""),
            claude("assistant", "9", "[{`type`:`text`,`text`:`A what?`}]", ""),
            claude("user", "8", "`Add a test`", ""),
            claude(
                "user",
                "10",
                "[{`type`:`tool_result`}]",
                ",`toolUseResult`:{`answers`:{`Which runner?`:`No runner`}}"),
            claude("user", "11", "`<task-notification>done</task-notification>`", ""));
    assertThat(said(read)).containsExactly("Fix it", "use the helper", "Add a test", "No runner");
    assertThat(read.corrections()).extracting(UserMessage::text).containsExactly("use the helper");
    assertThat(read.messages().get(2).agentBefore()).isEqualTo("Fine.");
    assertThat(read.skills()).containsExactly("dates");
    assertThat(read.gaps())
        .containsExactly(
            "the pictures or attachments of the first request",
            "line 6 of the file, cut off or not JSON");
  }

  @Test
  void aFileCountsAsAStartingOneOnlyWhileNothingCouldHaveChangedIt() throws IOException {
    String start =
        String.join(
            "\n",
            claude("user", "0", "`Fix it`", ""),
            claudeCalls("Bash", "{`command`:`git status && ls 2>/dev/null`}"),
            claudeReads("old"),
            claude("user", "", "[]", ",`toolUseResult`:{`filePath`:`/p/made`,`originalFile`:null}"),
            claudeReads("made"));
    for (String change :
        List.of(
            claudeCalls("Bash", "{`command`:`cat old > late`}"),
            claudeCalls("Agent", "{}"),
            claudeCalls("mcp__files__write", "{}"),
            claude("user", "1", "`I wrote it myself`", ""))) {
      assertThat(read(start, change, claudeReads("late")).start().files())
          .as(change)
          .isEqualTo(Map.of(Path.of("/p/old"), "x"));
    }
    assertThat(read(start, claudeReads("late")).start().files()).hasSize(2);
  }

  @Test
  void aMessageIsACorrectionIfTheAgentThenAdmitsAMistake() throws IOException {
    String[] lines = {
      claude("user", "0", "`Add a package`", ""),
      claude("assistant", "", "`Done, with npm.`", ""),
      claude("user", "1", "`this is a pnpm repo`", ""),
      claude("assistant", "", "`You're absolutely right.`", ""),
      claude("user", "2", "`Now the docs`", ""),
      claude("assistant", "", "`Looking.`", ""),
      claude("assistant", "", "`My mistake, they are in doc/.`", "")
    };
    assertThat(read(lines).corrections())
        .extracting(UserMessage::text)
        .containsExactly("this is a pnpm repo");
  }

  @Test
  void aConversationThatStartsWithItsSummarySaysSo() throws IOException {
    assertThat(
            read(
                    claude("user", "0", "`Summary`", ",`isCompactSummary`:true"),
                    claude("user", "1", "`Go on`", ""))
                .gaps())
        .singleElement()
        .asString()
        .startsWith("the start of the conversation");
  }

  @Test
  void codexKeepsItsFirstRequestThroughACompactionAndDropsWhatWasRolledBack() throws IOException {
    String event = "{`type`:`event_msg`,`payload`:{`type`:%s}}";
    SavedConversation read =
        read(
            "{`type`:`session_meta`,`payload`:{`id`:`c`,`cwd`:`/p`,`git`:{`commit_hash`:`--output=x`}}}",
            event.formatted(
                "`user_message`,`message`:`# Context from my IDE setup:\\n"
                    + "\\n"
                    + "## My request for Codex:\\n"
                    + "Fix it`"),
            event.formatted(
                "`item_completed`,`item`:{`type`:`UserMessage`,`content`:[{`text`:`Fix it`}]}"),
            event.formatted(
                "`item_completed`,`item`:{`type`:`CommandExecution`,`command`:[`sh`,`-c`,`sed -n"
                    + " '1,9p' a.py`],`exit_code`:0,`aggregated_output`:`x\\n"
                    + "`}"),
            event.formatted(
                "`item_completed`,`item`:{`type`:`CommandExecution`,`command`:[`sh`,`-c`,`sed -n"
                    + " '1,1p' b.py`],`exit_code`:0,`aggregated_output`:`x\\n"
                    + "`}"),
            "{`type`:`response_item`,`payload`:{`type`:`function_call`,`arguments`:`{\\`cmd\\`:\\`pytest\\`}`}}",
            "{`type`:`compacted`,`payload`:{`replacement_history`:[{`role`:`user`,`content`:[{`text`:`Summary`}]}]}}",
            event.formatted("`user_message`,`message`:`Oops`"),
            event.formatted("`thread_rolled_back`,`num_turns`:1"),
            event.formatted("`turn_aborted`"),
            event.formatted("`user_message`,`message`:`Use the helper`"));
    assertThat(said(read)).containsExactly("Fix it", "Use the helper");
    assertThat(read.corrections()).hasSize(1);
    assertThat(read.start().files()).isEqualTo(Map.of(Path.of("/p/a.py"), "x\n"));
    assertThat(read.start().commit()).isNull();
    assertThat(read.ranCommands()).isTrue();
    assertThat(
            read("{`type`:`session_meta`,`payload`:{`id`:`d`,`source`:{`subagent`:{`thread_spawn`:{`parent_thread_id`:`c`}}}}}")
                .parent())
        .isEqualTo("c");
  }

  @Test
  void geminisCompactionRemovesAndRepeatsNothing() throws IOException {
    String user = "{`id`:`%s`,`type`:`user`,`content`:[{`text`:`%s`}]}";
    String agent = "{`id`:`g`,`type`:`gemini`,`content`:`Done.`}";
    SavedConversation read =
        read(
            "{`sessionId`:`s`,`projectHash`:`h`,`kind`:`main`}",
            user.formatted(
                "0", "<session_context>\\n- **Workspace Directories:**\\n  - /p q\\n- more"),
            user.formatted("1", "Fix @a\\n--- Content from referenced files ---\\nx"),
            agent,
            user.formatted("2", "No, not so"),
            agent,
            user.formatted("3", "<state_snapshot>s</state_snapshot>"),
            agent,
            user.formatted("4", "No, not so"),
            "{`$patch`:{`removeIds`:[`1`,`2`]}}",
            user.formatted("5", "/stats"),
            user.formatted("6", "Oops"),
            "{`$rewindTo`:`6`}",
            user.formatted("7", "/p/a is still broken"));
    assertThat(said(read)).containsExactly("Fix @a", "No, not so", "/p/a is still broken");
    assertThat(read.start().folder()).isEqualTo(Path.of("/p q"));
  }

  @Test
  void openCodesCompactionAndQuotesAreNotTheUsers() throws IOException {
    SavedConversation read =
        read(
            "{`info`:{`id`:`ses_1`},`messages`:[",
            "{`info`:{`role`:`user`},`parts`:[{`type`:`text`,`text`:`\\`Say"
                + " \\\\\\`hi\\\\\\`\\``}]},",
            "{`info`:{`role`:`assistant`},`parts`:[{`type`:`text`,`text`:`Done.`}]},",
            "{`info`:{`role`:`user`},`parts`:[{`type`:`compaction`}]},",
            "{`info`:{`role`:`assistant`,`summary`:true},`parts`:[{`type`:`text`,`text`:`Summary`}]},",
            "{`info`:{`role`:`user`},`parts`:[{`type`:`text`,`synthetic`:true,`text`:`Continue`}]},",
            "{`info`:{`role`:`user`},`parts`:[{`type`:`text`,`text`:`\\`a\\` is not \\`b\\``}]}]}");
    assertThat(said(read)).containsExactly("Say \"hi\"", "\"a\" is not \"b\"");
    assertThat(read.messages().getLast().agentBefore()).isEqualTo("Done.");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "{}",
        "[]",
        "text",
        "{\"messages\": [{\"role\": \"user\"}]}",
        "{\"messages\": [",
        "\0\1"
      })
  void anotherFileIsNoConversation(String text) throws IOException {
    assertThat(ConversationReader.read(Files.writeString(temp.resolve("f"), text), temp, _ -> {}))
        .isEmpty();
  }

  @Test
  void aLongStringIsCutWhereverItsEscapesFallAndStaysJson() throws IOException {
    var random = new Random(2);
    for (int i = 0; i < 40; i++) {
      var text = new StringBuilder("x".repeat(ShortStrings.LONGEST - 30));
      random.ints(60, 0, 5).forEach(pick -> text.append("\"\\\1u\n".charAt(pick)));
      String json = "[" + TextNode.valueOf(text.toString()) + ",\"next\"]";
      try (var reader = new ShortStrings(new StringReader(json))) {
        var read = Json.parse(reader.readAllAsString());
        assertThat(read.path(0).asText()).endsWith(ShortStrings.CUT);
        assertThat(text.toString().startsWith(read.path(0).asText().replace(ShortStrings.CUT, "")))
            .isTrue();
        assertThat(read.path(1).asText()).isEqualTo("next");
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      textBlock =
          """
          cat a | head -3                 ~ READS_FILES
          cd src && rg -n x 2>&1          ~ READS_FILES
          git diff --staged; ls           ~ READS_GIT
          cat a > b                       ~ OTHER
          cat a | tee b                   ~ OTHER
          find . -name x -delete          ~ OTHER
          ls $(make)                      ~ OTHER
          git stash                       ~ OTHER
          catalog                         ~ OTHER
          """)
  void aCommandOnlyReadsIfEveryPartOfItDoes(String command, ShellUse use) {
    assertThat(ShellUse.of(command)).isEqualTo(use);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      textBlock =
          """
          Done.          ~ no, use the existing helper        ~ true
          Done.          ~ Hmm, that's not right.             ~ true
          Done.          ~ You forgot the changelog           ~ true
          Done.          ~ Use tabs, not spaces               ~ true
          Done.          ~ 不对，用现有的函数                  ~ true
          Anything else? ~ No, you broke the build just now   ~ true
          Add tests?     ~ No                                 ~ false
          Done.          ~ No problem. Now add the docs       ~ false
          Done.          ~ Now note it in the README          ~ false
          Done.          ~ Thanks, not bad                    ~ false
          Which city?    ~ Nottingham                         ~ false
          """)
  void aCorrectionIsToldFromAnAnswerAndFromTheNextTask(
      String agent, String user, boolean corrects) {
    assertThat(new UserMessage(UserMessage.Kind.TYPED, user, agent).looksLikeCorrection())
        .isEqualTo(corrects);
  }
}
