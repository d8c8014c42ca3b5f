package dev.assay.conversation;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Claude Code's session files, in which tool results and injected texts are user lines too. */
record ClaudeFormat(ConversationBuilder found) implements FormatReader {
  private static final Pattern INJECTED =
      Pattern.compile(
          "\\s*<(?:system-reminder|ide_\\w+|local-command-\\w+|bash-\\w+|task-notification|teammate-message|user-\\w+-\\w+(?:-hook)?)["
              + " >]");
  private static final Pattern COMMAND = Pattern.compile("<command-name>/?([^<]*)</command-name>");
  private static final Pattern ARGUMENTS = Pattern.compile("(?s)<command-args>(.*)</command-args>");
  private static final Pattern SKILL_BODY =
      Pattern.compile("Base directory for this skill: .*[/\\\\](.+)");
  private static final Pattern REFUSAL =
      Pattern.compile("(?s)The user doesn't want to .{0,400}?(?:the user said:(.*)|\\z)");
  private static final Pattern RECORDS_ITS_EDITS =
      Pattern.compile(
          "Read|Edit|MultiEdit|Write|Glob|Grep|LS|Web\\w+|Todo\\w+|Task(Create|Update|List|Get)|ToolSearch|AskUserQuestion|\\w+PlanMode");

  @Override
  public SavedConversation.Cli cli() {
    return SavedConversation.Cli.CLAUDE;
  }

  @Override
  public boolean recognises(JsonNode record) {
    return record.has("parentUuid") && record.has("sessionId");
  }

  @Override
  public void read(JsonNode record) {
    if (!recognises(record)) {
      return;
    }
    boolean ofSubagent = record.path("isSidechain").asBoolean();
    if (found.id.isEmpty()) {
      found.id = record.path("sessionId").asText();
      found.parent = ofSubagent ? found.id : null;
    }
    found.at(record.path("cwd").asText(), record.path("timestamp").asText());
    JsonNode content = record.at("/message/content");
    switch (record.path("type").asText()) {
      case "assistant" -> {
        found.agent(ofSubagent ? "" : FormatReader.text(content, _ -> true));
        content.valueStream().filter(part -> is(part, "tool_use")).forEach(this::call);
      }
      case "user" -> {
        if (!ofSubagent) {
          user(record, content);
        }
      }
      case "attachment" -> {
        if (!ofSubagent) {
          attachment(record.path("attachment"));
        }
      }
      default -> {}
    }
  }

  private void call(JsonNode call) {
    String tool = call.path("name").asText();
    if (tool.equals("Skill")) {
      found.skill(call.at("/input/skill").asText().replaceFirst("^.*[:/]", ""));
    } else if (tool.equals("Bash")) {
      found.shell(call.at("/input/command").asText());
    } else if (!RECORDS_ITS_EDITS.matcher(tool).matches()) {
      found.mayHaveEdited();
    }
  }

  private void user(JsonNode record, JsonNode content) {
    String text = FormatReader.text(content, part -> !isInjected(part.path("text").asText()));
    content.valueStream().filter(part -> is(part, "tool_result")).forEach(this::refusal);
    result(record.path("toolUseResult"));
    Matcher skill = SKILL_BODY.matcher(text);
    if (record.path("isCompactSummary").asBoolean()) {
      found.compacted();
    } else if (record.path("isMeta").asBoolean()) {
      if (skill.lookingAt()) {
        found.skill(skill.group(1));
      }
    } else if (text.startsWith("[Request interrupted by user")) {
      found.interrupted();
    } else if (text.startsWith("<bash-input>")) {
      found.mayHaveEdited();
    } else if (text.startsWith("<local-command-")) {
      found.user("", "");
    } else if (!text.isBlank()
        && !isInjected(text)
        && record.at("/origin/kind").asText("human").equals("human")) {
      typed(record, content, text);
    }
  }

  private void typed(JsonNode record, JsonNode content, String text) {
    // After a rewind, the new message follows the same line as the one that it replaces.
    String key = "after " + record.path("parentUuid").asText();
    found.rewindTo(key);
    if (content.valueStream().anyMatch(part -> is(part, "image") || is(part, "document"))) {
      found.attachment();
    }
    Matcher command = COMMAND.matcher(text);
    Matcher arguments = ARGUMENTS.matcher(text);
    if (text.startsWith("<command-") && command.find()) {
      found.command(
          key, "/" + command.group(1) + (arguments.find() ? " " + arguments.group(1) : ""));
    } else {
      found.user(key, text);
    }
  }

  /** A user who refuses an edit can say what to do instead. */
  private void refusal(JsonNode result) {
    Matcher refusal = REFUSAL.matcher(FormatReader.text(result.path("content"), _ -> true));
    if (result.path("is_error").asBoolean() && refusal.lookingAt()) {
      found.interrupted();
      if (refusal.group(1) != null) {
        found.user("", refusal.group(1).replaceFirst("(?s)\\n\\nNote: The user's next .*", ""));
      }
    }
  }

  private void result(JsonNode result) {
    JsonNode file = result.path("file");
    if (file.path("content").isTextual()
        && file.path("startLine").asInt() == 1
        && file.path("numLines").equals(file.path("totalLines"))) {
      found.read(file.path("filePath").asText(), file.path("content").asText());
    }
    if (result.has("filePath")) {
      // An edit that makes a file has an empty original.
      String before = result.path("originalFile").asText("");
      found.edit(result.path("filePath").asText(), before.isEmpty() ? null : before);
    }
    result
        .path("answers")
        .forEachEntry((question, answer) -> found.answer(question, answer.asText()));
  }

  private void attachment(JsonNode attachment) {
    result(attachment.path("content"));
    String status = attachment.at("/context/gitStatus").asText();
    // The status is recorded again after a compaction.
    if (found.status == null
        && status.contains("\nStatus:\n")
        && !status.contains("was compacted")) {
      found.status =
          section(status, "Status").stream().filter(line -> !line.equals("(clean)")).toList();
      found.commit =
          section(status, "Recent commits").stream()
              .map(line -> line.replaceFirst(" .*", ""))
              .findFirst()
              .orElse(null);
    }
    String queued = FormatReader.text(attachment.path("prompt"), _ -> true);
    if (is(attachment, "queued_command")
        && attachment.path("commandMode").asText("prompt").equals("prompt")
        && !isInjected(queued)) {
      found.user("", queued);
    }
  }

  private static List<String> section(String status, String heading) {
    return status
        .lines()
        .dropWhile(line -> !line.equals(heading + ":"))
        .skip(1)
        .takeWhile(line -> !line.isBlank())
        .toList();
  }

  private static boolean isInjected(String text) {
    return INJECTED.matcher(text).lookingAt();
  }

  private static boolean is(JsonNode part, String type) {
    return part.path("type").asText().equals(type);
  }
}
