package dev.assay.judgment;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.value.Fingerprint;
import dev.assay.value.Picture;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lays out a request in sections, which no text within them can end or imitate. */
final class Sections {
  private final List<String> titles = new ArrayList<>();
  private final List<String> bodies = new ArrayList<>();
  private final List<Picture> pictures = new ArrayList<>();

  Sections add(String title, String body) {
    titles.add(title.replaceAll("\\R", " "));
    bodies.add(body);
    return this;
  }

  /** Adds parts of the evidence, each with the prefix before its title. */
  Sections add(String prefix, List<JudgeEvidence.Part> parts) {
    for (JudgeEvidence.Part part : parts) {
      if (part.picture() != null) {
        pictures.add(part.picture());
      }
      add(
          prefix + part.title(),
          part.picture() == null ? part.text() : "(attached as picture " + pictures.size() + ")");
    }
    return this;
  }

  ModelRequest request(String instructions, @Nullable JsonNode replySchema) {
    // The mark is a digest of the sections, so none of them can contain it.
    String mark = "=====" + Fingerprint.of("mark", titles, bodies).brief() + " ";
    var text =
        new StringBuilder(instructions)
            .append("\nOnly lines that start with ")
            .append(mark)
            .append("begin a section.\n");
    for (int i = 0; i < titles.size(); i++) {
      text.append('\n').append(mark).append(titles.get(i));
      text.append('\n').append(bodies.get(i)).append('\n');
    }
    return new ModelRequest(text.toString(), pictures, replySchema);
  }
}
