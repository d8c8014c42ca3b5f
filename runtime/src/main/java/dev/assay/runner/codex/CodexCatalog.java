package dev.assay.runner.codex;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.assay.process.RecentAnswers;
import dev.assay.runner.Job;
import dev.assay.value.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The list of models that {@code codex debug models} prints. */
final class CodexCatalog {
  private @Nullable JsonNode withoutTools;

  /** Reads the output of {@code codex debug models}. */
  static boolean listsAsTextOnly(String catalog, String model) {
    return Json.parseOrMissing(catalog)
        .path("models")
        .valueStream()
        .filter(entry -> entry.path("slug").asText().equals(model))
        .map(entry -> entry.path("input_modalities"))
        .anyMatch(
            inputs ->
                inputs.isArray()
                    && inputs.valueStream().noneMatch(input -> input.asText().equals("image")));
  }

  /**
   * The options that give Codex its own list back, less the tools that each model has there. No
   * setting turns those off. There are no options if Codex prints no list.
   *
   * @param listing asked only for the first job
   */
  synchronized List<String> optionsWithoutTools(Job job, RecentAnswers.Question<String> listing)
      throws IOException {
    if (withoutTools == null) {
      withoutTools = Json.parseOrMissing(listing.ask());
      for (JsonNode entry : withoutTools.path("models")) {
        if (entry instanceof ObjectNode model) {
          model.remove(List.of("tool_mode", "apply_patch_tool_type"));
          model.putArray("experimental_supported_tools");
        }
      }
    }
    if (withoutTools.path("models").isEmpty()) {
      return List.of();
    }
    Path file = Files.writeString(job.temp().resolve("models.json"), withoutTools.toString());
    return List.of("-c", "model_catalog_json=" + TextNode.valueOf(file.toString()));
  }
}
