package dev.assay.runner;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.value.Digest;
import dev.assay.value.Json;
import dev.assay.value.Picture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What comes with the text of a question.
 *
 * @param pictures in the order by which the text numbers them from 1
 * @param replySchema the JSON Schema of the reply, in a form that every provider takes
 * @param sharedChars how many chars at the start of the text other questions start with too
 */
public record Attachments(List<Picture> pictures, @Nullable JsonNode replySchema, int sharedChars) {
  public static final Attachments NONE = new Attachments(List.of(), null, 0);

  public Attachments {
    pictures = List.copyOf(pictures);
  }

  public Attachments withoutSchema() {
    return new Attachments(pictures, null, sharedChars);
  }

  /** Writes the pictures into a folder, under names that sort in their order. */
  public List<Path> pictureFiles(Path folder) throws IOException {
    var files = new ArrayList<Path>();
    for (Picture picture : pictures) {
      String name =
          String.format(
              Locale.ROOT,
              "picture-%03d.%s",
              files.size() + 1,
              picture.mediaType().replace("image/", ""));
      files.add(Files.write(Files.createDirectories(folder).resolve(name), bytes(picture)));
    }
    return files;
  }

  /** Writes the schema into a folder; empty if there is none. */
  public Optional<Path> schemaFile(Path folder) throws IOException {
    return replySchema == null
        ? Optional.empty()
        : Optional.of(
            Files.writeString(folder.resolve("reply-schema.json"), replySchema.toString()));
  }

  /** What is stored with the call. The attempt has the pictures, so their digests are enough. */
  public JsonNode describe() {
    ObjectNode description = Json.object();
    ArrayNode list = description.putArray("pictures");
    pictures.forEach(
        picture ->
            list.addObject()
                .put("path", picture.path())
                .put("mediaType", picture.mediaType())
                .put("sha256", Digest.of(bytes(picture)).hex()));
    return description.set("replySchema", replySchema);
  }

  /** A request's body, with each picture's digest in place of its data. */
  public String abridge(String body) {
    String abridged = body;
    for (Picture picture : pictures) {
      abridged = abridged.replace(picture.base64(), "sha256:" + Digest.of(bytes(picture)));
    }
    return abridged;
  }

  private static byte[] bytes(Picture picture) {
    return Base64.getDecoder().decode(picture.base64());
  }
}
