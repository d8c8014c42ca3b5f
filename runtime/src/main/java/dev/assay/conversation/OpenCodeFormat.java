package dev.assay.conversation;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.regex.Pattern;

/** What {@code opencode export} prints: the session's info, and then messages with their parts. */
record OpenCodeFormat(ConversationBuilder found) implements FormatReader {
  /** {@code opencode run} puts quotes around an argument that has a space. */
  private static final Pattern QUOTED = Pattern.compile("(?s)\"(?=.* )(?:\\\\\"|[^\"])*+\"");

  @Override
  public SavedConversation.Cli cli() {
    return SavedConversation.Cli.OPENCODE;
  }

  @Override
  public boolean recognises(JsonNode record) {
    return record.at("/info/id").asText().startsWith("ses_");
  }

  @Override
  public void read(JsonNode record) {
    JsonNode info = record.path("info");
    JsonNode parts = record.path("parts");
    if (recognises(record)) {
      found.id = info.path("id").asText();
      found.parent = FormatReader.textOrNull(info.path("parentID"));
      JsonNode created = info.at("/time/created");
      found.at(
          info.path("directory").asText(),
          created.isNumber() ? Instant.ofEpochMilli(created.asLong()).toString() : "");
    } else if (info.path("role").asText().equals("user")) {
      user(parts);
    } else if (!info.path("summary").asBoolean()) {
      found.agent(FormatReader.text(parts, OpenCodeFormat::isOwnText));
      parts.forEach(this::part);
      if (info.at("/error/name").asText().equals("MessageAbortedError")) {
        found.interrupted();
      }
    }
  }

  private void user(JsonNode parts) {
    if (parts.findValuesAsText("mime").stream().anyMatch(type -> type.matches("image/.*|.*/pdf"))) {
      found.attachment();
    }
    String text = FormatReader.text(parts, OpenCodeFormat::isOwnText);
    found.user(
        "",
        QUOTED.matcher(text).matches()
            ? text.substring(1, text.length() - 1).replace("\\\"", "\"")
            : text);
  }

  private void part(JsonNode part) {
    if (found.snapshot == null && part.path("type").asText().equals("step-start")) {
      // A later one would have the agent's work in it.
      found.snapshot = part.path("snapshot").asText();
    }
    JsonNode state = part.path("state");
    switch (part.path("tool").asText()) {
      case "skill" -> found.skill(state.at("/input/name").asText());
      case "bash" -> found.shell(state.at("/input/command").asText());
      case "question" -> {
        JsonNode answers = state.at("/metadata/answers");
        for (int i = 0; i < answers.size(); i++) {
          found.answer(
              state.at("/input/questions/" + i + "/question").asText(),
              answers.path(i).valueStream().map(JsonNode::asText).collect(joining(", ")));
        }
      }
      default -> {}
    }
  }

  private static boolean isOwnText(JsonNode part) {
    return part.path("type").asText().equals("text")
        && !part.path("synthetic").asBoolean()
        && !part.path("ignored").asBoolean();
  }
}
