package dev.assay.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.value.Json;
import java.nio.file.Path;
import java.time.Instant;

/** Writes a conversation as Claude Code would have saved it in a project's home folder. */
final class SavedChat {
  private final Project project;
  private final String id;
  private final Path folder;
  private final Instant time = Instant.now();
  private final StringBuilder lines = new StringBuilder();

  SavedChat(Project project, String id, Path folder) {
    this.project = project;
    this.id = id;
    this.folder = folder;
  }

  SavedChat user(String text) {
    ObjectNode line = line("user");
    line.putObject("message").put("content", text);
    return add(line);
  }

  SavedChat agent(String text) {
    ObjectNode line = line("assistant");
    line.putObject("message").putArray("content").addObject().put("type", "text").put("text", text);
    return add(line);
  }

  SavedChat call(String tool, String key, String value) {
    ObjectNode line = line("assistant");
    line.putObject("message")
        .putArray("content")
        .addObject()
        .put("type", "tool_use")
        .put("name", tool)
        .putObject("input")
        .put(key, value);
    return add(line);
  }

  SavedChat output(String text) {
    ObjectNode line = line("user");
    line.putObject("message")
        .putArray("content")
        .addObject()
        .put("type", "tool_result")
        .put("content", text);
    return add(line);
  }

  SavedChat edited(String path, String before) {
    ObjectNode line = line("user");
    line.putObject("toolUseResult")
        .put("filePath", folder.resolve(path).toString())
        .put("originalFile", before);
    return add(line);
  }

  SavedChat status(String status, String commit) {
    ObjectNode line = line("attachment");
    line.putObject("attachment")
        .putObject("context")
        .put("gitStatus", "…\nStatus:\n" + status + "\n\nRecent commits:\n" + commit + " one");
    return add(line);
  }

  Path save() {
    return project.write(
        "../home/.claude/projects/"
            + folder.toString().replaceAll("[^A-Za-z0-9]", "-")
            + "/"
            + id
            + ".jsonl",
        lines.toString());
  }

  private ObjectNode line(String type) {
    return Json.object()
        .put("type", type)
        .put("sessionId", id)
        .put("parentUuid", "p" + lines.length())
        .put("cwd", folder.toString())
        .put("timestamp", time.toString());
  }

  private SavedChat add(ObjectNode line) {
    lines.append(line).append('\n');
    return this;
  }
}
