package dev.assay.conversation;

import dev.assay.value.Fingerprint;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a case needs of a conversation that an agent CLI saved. Its texts are not masked.
 *
 * @param parent the id of the conversation that started this one, if it is a subagent's
 * @param messages the user's own, from the first request on
 * @param skills those that were loaded
 * @param ranCommands whether the agent used its shell for more than reading files
 * @param gaps what the file lacks, or what could not be read of it
 */
public record SavedConversation(
    Cli cli,
    String id,
    @Nullable String parent,
    Start start,
    List<UserMessage> messages,
    List<String> skills,
    boolean ranCommands,
    List<String> gaps) {

  /** The program that saved a conversation. */
  public enum Cli {
    CLAUDE("Claude Code"),
    CODEX("Codex"),
    GEMINI("Gemini CLI"),
    OPENCODE("OpenCode");

    private final String title;

    Cli(String title) {
      this.title = title;
    }

    public String title() {
      return title;
    }
  }

  /**
   * What is recorded of the files at the start. Null means that it is not.
   *
   * @param commit its id, or the start of that
   * @param snapshot the id of OpenCode's git tree of all the files
   * @param status the lines of {@code git status --short}
   * @param files the text of those that were read or edited before anything could have changed
   *     them, by absolute path
   * @param stagedByAgent whether the agent may have changed what is staged
   */
  public record Start(
      @Nullable Path folder,
      @Nullable Instant time,
      @Nullable String commit,
      @Nullable String snapshot,
      @Nullable List<String> status,
      Map<Path, String> files,
      boolean stagedByAgent) {}

  /** A name that is short enough to type, and stays the same as the conversation goes on. */
  public String shortId() {
    return Fingerprint.of("conversation", cli.name(), id).brief();
  }

  /** The later messages that look like corrections. */
  public List<UserMessage> corrections() {
    return messages.stream().skip(1).filter(UserMessage::looksLikeCorrection).toList();
  }
}
