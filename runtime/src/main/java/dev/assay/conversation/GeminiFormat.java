package dev.assay.conversation;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Gemini CLI's chats: a log in which a message is written again under its id as it grows. */
final class GeminiFormat implements FormatReader {
  private static final Pattern INJECTED =
      Pattern.compile("\\s*(?:<(?:session|hook)_context>|System: |Please continue\\.\\z)");
  private static final Pattern FOLDER =
      Pattern.compile("\\A<session_context>(?s:.{0,2000}?)Workspace Directories:\\W+?(/.*)");
  private static final Pattern SLASH_COMMAND = Pattern.compile("/[\\w:-]+(?:\\s|\\z)");
  private static final Pattern READS_ONLY =
      Pattern.compile(
          "read_\\w+|list_directory|glob|grep_search|search_file_content|\\w*web_\\w+|write_todos|update_topic|ask_user|\\w+_plan_mode");

  private final ConversationBuilder found;
  private final Set<String> usersMessages = new HashSet<>();

  /** After its summary, a compaction writes the latest messages again, under new ids. */
  private boolean repeating;

  GeminiFormat(ConversationBuilder found) {
    this.found = found;
  }

  @Override
  public SavedConversation.Cli cli() {
    return SavedConversation.Cli.GEMINI;
  }

  @Override
  public boolean recognises(JsonNode record) {
    return record.has("sessionId") && record.has("projectHash");
  }

  @Override
  public void read(JsonNode record) {
    if (recognises(record) && found.id.isEmpty()) {
      found.id = record.path("sessionId").asText();
      found.parent = record.path("kind").asText().equals("subagent") ? "" : null;
      found.at("", record.path("startTime").asText());
    }
    if (record.has("$rewindTo")) {
      found.rewindTo(record.path("$rewindTo").asText());
    }
    record.at("/$set/messages").forEach(this::read);
    repeating &= !record.has("$patch") && !record.path("$set").has("messages");
    String type = record.path("type").asText();
    if (type.equals("user") && usersMessages.add(record.path("id").asText())) {
      user(record);
    } else if (type.equals("gemini") && !repeating) {
      found.agent(FormatReader.text(record.path("content"), part -> !part.has("thought")));
      record.path("toolCalls").forEach(this::call);
    } else if (type.equals("info")
        && record.path("content").asText().startsWith("Request cancel")) {
      found.interrupted();
    }
  }

  private void user(JsonNode message) {
    Matcher folder = FOLDER.matcher(message.at("/content/0/text").asText());
    if (folder.find()) {
      found.at(folder.group(1), "");
    }
    // The content also has the files that were named with @, or what a command stands for.
    JsonNode content = message.path(message.has("displayContent") ? "displayContent" : "content");
    String text =
        FormatReader.text(
                content, part -> !INJECTED.matcher(part.path("text").asText()).lookingAt())
            .replaceFirst("(?s)--- Content from referenced files ---.*", "");
    if (text.contains("<state_snapshot>")) {
      found.compacted();
      repeating = true;
    } else if (SLASH_COMMAND.matcher(text).lookingAt()) {
      found.command(message.path("id").asText(), text);
    } else if (!text.isBlank()
        && content.findPath("functionResponse").isMissingNode()
        && !(repeating && found.hasSaid(text))) {
      if (!message.findPath("inlineData").isMissingNode()) {
        found.attachment();
      }
      found.user(message.path("id").asText(), text);
    }
  }

  private void call(JsonNode call) {
    String tool = call.path("name").asText();
    JsonNode shown = call.path("resultDisplay");
    if (tool.equals("activate_skill")) {
      found.skill(call.at("/args/name").asText());
    } else if (tool.equals("run_shell_command")) {
      found.shell(call.at("/args/command").asText());
    } else if (tool.equals("write_file") || tool.equals("replace")) {
      if (call.path("status").asText().equals("success")) {
        found.edit(
            shown.path("filePath").asText(call.at("/args/file_path").asText()),
            shown.path("isNewFile").asBoolean()
                ? null
                : FormatReader.textOrNull(shown.path("originalContent")));
      }
    } else if (!READS_ONLY.matcher(tool).matches()) {
      found.mayHaveEdited();
    }
  }
}
