package dev.assay.runner.claude;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.runner.Job;
import dev.assay.runner.Turn;
import dev.assay.suite.Plugin;
import dev.assay.value.Json;
import dev.assay.value.Picture;
import java.util.List;

/** One of the user's messages, as a line of Claude Code's {@code stream-json} input. */
final class ClaudeMessage {
  private ClaudeMessage() {}

  /** Without client_composed, a leading / runs a command and an @name attaches a file. */
  static String line(Job job, Turn turn) {
    ObjectNode line = Json.object().put("type", "user");
    ObjectNode message = line.putObject("message").put("role", "user");
    List<Picture> pictures = job.attachments().pictures();
    if (pictures.isEmpty()) {
      message.put("content", turn.message());
    } else {
      message.set("content", blocks(pictures, turn.message()));
    }
    Job.GivenPlugin plugin = job.guidance().plugin();
    boolean isCommand =
        job.role() == Job.Role.PLUGIN_TRIAL
            || (job.role() == Job.Role.INVOCATION && turn.first())
            || (plugin != null && Plugin.invokedBy(turn.message(), plugin.name()).isPresent());
    return (isCommand ? line : line.put("client_composed", true)) + "\n";
  }

  private static ArrayNode blocks(List<Picture> pictures, String text) {
    ArrayNode blocks = Json.array();
    for (int i = 0; i < pictures.size(); i++) {
      blocks.addObject().put("type", "text").put("text", Picture.label(i));
      blocks
          .addObject()
          .put("type", "image")
          .putObject("source")
          .put("type", "base64")
          .put("media_type", pictures.get(i).mediaType())
          .put("data", pictures.get(i).base64());
    }
    return blocks.add(Json.object().put("type", "text").put("text", text));
  }
}
