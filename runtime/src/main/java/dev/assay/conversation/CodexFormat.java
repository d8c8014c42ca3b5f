package dev.assay.conversation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.value.Json;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Codex's rollouts. What was said is taken from the events, since the model's own items give the
 * user's role to injected context too.
 */
record CodexFormat(ConversationBuilder found) implements FormatReader {
  private static final Pattern NAMED_SKILL = Pattern.compile("<skill>\\s*<name>([^<]+)</name>");
  private static final Pattern READS_SKILL =
      Pattern.compile(
          "\\b(?:cat|sed|head|nl|Get-Content)"
              + " [^|;&>]*skills/(?:[^\\s|;&>]*/)?([\\w.-]+)/SKILL\\.md");
  private static final Pattern PRINTS_FILE =
      Pattern.compile("(?:cat|sed -n '1,(\\d{1,6})p') ([\\w./-]+)");

  /** The editors' extensions put the open files before this heading. */
  private static final Pattern EDITOR_CONTEXT =
      Pattern.compile("(?s)\\A\\s*# .*?\\n## My request(?: for Codex)?:");

  @Override
  public SavedConversation.Cli cli() {
    return SavedConversation.Cli.CODEX;
  }

  @Override
  public boolean recognises(JsonNode record) {
    return record.has("payload")
        && record.path("type").asText().matches("session_meta|event_msg|response_item");
  }

  @Override
  public void read(JsonNode record) {
    JsonNode payload = record.path("payload");
    switch (record.path("type").asText()) {
      case "session_meta" -> meta(payload);
      case "event_msg" -> event(payload);
      case "response_item" -> modelItem(payload);
      case "compacted" -> found.compacted();
      default -> {}
    }
  }

  private void meta(JsonNode meta) {
    // A fork repeats its parent's record after its own.
    if (found.id.isEmpty()) {
      found.id = meta.path("id").asText();
      found.commit = FormatReader.textOrNull(meta.at("/git/commit_hash"));
      found.at(meta.path("cwd").asText(), meta.path("timestamp").asText());
      if (meta.path("source").has("subagent")) {
        found.parent = meta.findPath("parent_thread_id").asText();
      }
    }
  }

  private void event(JsonNode event) {
    switch (event.path("type").asText()) {
      case "item_completed" -> item(event.path("item"));
      case "user_message" ->
          user(
              event.path("message").asText(),
              event.path("images").size() + event.path("local_images").size() > 0);
      case "agent_message" -> found.agent(event.path("message").asText());
      case "turn_aborted" -> found.interrupted();
      case "thread_rolled_back" -> found.takeBack(event.path("num_turns").asInt());
      default -> {}
    }
  }

  private void item(JsonNode item) {
    JsonNode content = item.path("content");
    switch (item.path("type").asText()) {
      case "UserMessage" ->
          user(
              FormatReader.text(content, _ -> true),
              content.valueStream().anyMatch(part -> part.path("type").asText().contains("image")));
      case "AgentMessage" -> found.agent(FormatReader.text(content, _ -> true));
      case "CommandExecution" -> printed(lastWord(item.path("command")), item);
      default -> {}
    }
  }

  private void user(String text, boolean withPictures) {
    if (withPictures) {
      found.attachment();
    }
    found.user("", EDITOR_CONTEXT.matcher(text).replaceFirst(""));
  }

  private void modelItem(JsonNode item) {
    Matcher named = NAMED_SKILL.matcher(FormatReader.text(item.path("content"), _ -> true));
    if (named.lookingAt()) {
      found.skill(named.group(1).replaceFirst("^.*:", ""));
    }
    if (!item.path("type").asText().matches("function_call|custom_tool_call|local_shell_call")) {
      return;
    }
    found.agent("");
    JsonNode arguments = Json.parseOrMissing(item.path("arguments").asText());
    String command =
        lastWord(arguments.has("cmd") ? arguments.path("cmd") : arguments.path("command"));
    if (!command.isEmpty()) {
      ran(command);
    } else if (!item.path("name").asText().equals("update_plan")) {
      found.mayHaveEdited();
    }
  }

  private void ran(String command) {
    found.shell(command);
    READS_SKILL.matcher(command).results().forEach(skill -> found.skill(skill.group(1)));
  }

  /** Codex has no tool for reading, so a file's text is known only if a command printed it all. */
  private void printed(String command, JsonNode item) {
    ran(command);
    Matcher prints = PRINTS_FILE.matcher(command);
    String output = item.path("aggregated_output").asText();
    if (prints.matches()
        && item.path("exit_code").asInt(-1) == 0
        && !output.contains(" truncated")
        && (prints.group(1) == null
            || output.lines().count() < Integer.parseInt(prints.group(1)))) {
      String folder = item.path("cwd").asText().replaceFirst("^file://", "");
      found.read(
          prints.group(2).startsWith("/") || folder.isEmpty()
              ? prints.group(2)
              : folder + "/" + prints.group(2),
          output);
    }
  }

  /** A command is a line, or a shell with its arguments. */
  private static String lastWord(JsonNode command) {
    return (command.isArray() ? command.path(command.size() - 1) : command).asText();
  }
}
