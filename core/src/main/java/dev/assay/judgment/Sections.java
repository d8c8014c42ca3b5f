package dev.assay.judgment;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.value.Fingerprint;
import dev.assay.value.Picture;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lays out a request in sections, which no text within them can end or imitate. */
final class Sections {
  private final List<String> titles = new ArrayList<>();
  private final List<String> bodies = new ArrayList<>();
  private final List<Picture> pictures = new ArrayList<>();
  private int shared;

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

  /**
   * Says that the sections so far are the same in other requests, so that a cache can hold them.
   */
  Sections endShared() {
    shared = titles.size();
    return this;
  }

  /**
   * A mark is a digest of its sections, so none of them can contain it. The shared sections have a
   * mark of their own, which later text could know, and which therefore stops counting after them.
   */
  ModelRequest request(String instructions, @Nullable JsonNode replySchema) {
    String mark = mark(titles.size());
    String sharedMark = mark(shared);
    var text = new StringBuilder(instructions);
    if (shared == 0
        || Stream.concat(titles.stream(), bodies.stream())
            .anyMatch(section -> section.contains(sharedMark.strip()))) {
      text.append("\nOnly " + rule(mark) + layOut(mark, 0, titles.size()));
      return new ModelRequest(text.toString(), 0, pictures, replySchema);
    }
    text.append("\nOnly " + rule(sharedMark) + layOut(sharedMark, 0, shared));
    int sharedChars = text.length();
    text.append("\n" + sharedMark + "From here to the end, only " + rule(mark))
        .append(layOut(mark, shared, titles.size()));
    return new ModelRequest(text.toString(), sharedChars, pictures, replySchema);
  }

  private String mark(int sections) {
    return "====="
        + Fingerprint.of("mark", titles.subList(0, sections), bodies.subList(0, sections)).brief()
        + " ";
  }

  private static String rule(String mark) {
    return "lines that start with " + mark + "begin a section.\n";
  }

  private String layOut(String mark, int from, int to) {
    return IntStream.range(from, to)
        .mapToObj(i -> "\n" + mark + titles.get(i) + "\n" + bodies.get(i) + "\n")
        .collect(joining());
  }
}
