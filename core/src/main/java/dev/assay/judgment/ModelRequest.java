package dev.assay.judgment;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.value.Picture;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A question for a model that has no tools.
 *
 * @param sharedChars how many chars at the start of the text other questions start with too
 * @param pictures attached in this order, by which the text numbers them from 1
 * @param replySchema the JSON Schema of the reply, for agents that can enforce one
 */
public record ModelRequest(
    String text, int sharedChars, List<Picture> pictures, @Nullable JsonNode replySchema) {
  public ModelRequest {
    pictures = List.copyOf(pictures);
  }

  public static ModelRequest of(String text) {
    return new ModelRequest(text, 0, List.of(), null);
  }

  /** The same question, where no other will start as it does. */
  public ModelRequest alone() {
    return new ModelRequest(text, 0, pictures, replySchema);
  }
}
