package dev.assay.judgment;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.secret.Marks;
import dev.assay.value.Picture;
import dev.assay.value.Words;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The evidence of one attempt, as the judge reads it.
 *
 * @param inputs the files that the agent was given
 * @param inputsOfCase whether the case alone chose them, and not the files that the agent opened
 * @param work its messages, calls and changes
 * @param quotes what the agent itself wrote, unshortened
 * @param shortened the parts that lost their middle to fit
 */
public record JudgeEvidence(
    List<Part> inputs,
    boolean inputsOfCase,
    List<Part> work,
    QuoteCheck quotes,
    List<String> shortened) {
  static final String AUTOMATIC_REPLY = "automatic reply, which no person wrote";

  public JudgeEvidence {
    inputs = List.copyOf(inputs);
    work = List.copyOf(work);
    shortened = List.copyOf(shortened);
  }

  /**
   * One message, call, result or file.
   *
   * @param picture attached in place of a text
   * @param unread set if the part stands for a file that is not shown, and may hold what matters
   */
  public record Part(
      String title, String text, Kind kind, @Nullable Picture picture, @Nullable Unread unread) {
    /** How a page shows its text. The title of a file or a diff ends with the file's name. */
    public enum Kind {
      MESSAGE,
      CALL,
      RESULT,
      FILE,
      DIFF,
      PLAIN
    }

    public Part(String title, String text) {
      this(title, text, Kind.PLAIN);
    }

    Part(String title, String text, Kind kind) {
      this(title, text, kind, null, null);
    }

    static Part of(String title, Picture picture) {
      return new Part(title, "", Kind.FILE, picture, null);
    }

    static Part unread(String title, String path, String reason) {
      return unread(title, new Unread(path, reason, true));
    }

    static Part unreadPicturesIn(String path) {
      String what = "the pictures and charts in " + path;
      return unread(what, new Unread(what, "only a document's text is shown", false));
    }

    private static Part unread(String title, Unread unread) {
      String text = "(unread, since " + unread.reason + ": assume nothing about its content)";
      return new Part(title, text, Kind.PLAIN, null, unread);
    }

    Part withText(String other) {
      return new Part(title, other, kind, picture, unread);
    }

    Part withoutPicture(String reason) {
      return picture == null ? this : unread(title, picture.path(), reason);
    }
  }

  /**
   * What the judge cannot be shown.
   *
   * @param wholeFile false for the pictures in a document whose text is shown
   */
  public record Unread(String path, String reason, boolean wholeFile) {
    static String describe(List<Unread> files) {
      return Words.some(files.stream().map(file -> file.path + " (" + file.reason + ")").toList());
    }
  }

  /**
   * How much a judge is shown of one attempt.
   *
   * @param pictureChars the size of all pictures in base64
   */
  public record Room(int chars, int pictures, int pictureChars) {
    /**
     * About 100,000 tokens, which fits the smallest context that judges have, and as many pictures
     * as every provider takes in one request.
     */
    public static final Room WHOLE = new Room(400_000, 20, 16_000_000);

    /** For each of two attempts that share a request. */
    public static final Room HALF = new Room(200_000, 10, 8_000_000);
  }

  /** The inputs, and then the work. */
  public List<Part> parts() {
    return Stream.concat(inputs.stream(), work.stream()).toList();
  }

  public List<Unread> unread() {
    return parts().stream().map(Part::unread).filter(Objects::nonNull).toList();
  }

  /** The files of which nothing is shown. */
  public List<String> unreadPaths() {
    return unread().stream().filter(Unread::wholeFile).map(Unread::path).toList();
  }

  public boolean hasPictures() {
    return parts().stream().anyMatch(part -> part.picture != null);
  }

  public boolean hasAutomaticReply() {
    return work.stream().anyMatch(part -> part.title.equals(AUTOMATIC_REPLY));
  }

  public boolean hasMaskedSecret() {
    return parts().stream().anyMatch(part -> !Marks.in(part.text).isEmpty());
  }

  /** For a judge that takes no pictures. They become unread files. */
  public JudgeEvidence withoutPictures() {
    UnaryOperator<List<Part>> without =
        parts ->
            parts.stream().map(part -> part.withoutPicture("the judge takes no pictures")).toList();
    return new JudgeEvidence(
        without.apply(inputs), inputsOfCase, without.apply(work), quotes, shortened);
  }

  /** Shows strings unescaped, so that the judge can quote them as it sees them. */
  public static String arguments(JsonNode arguments) {
    if (!arguments.isObject()) {
      return arguments.isTextual() ? arguments.asText() : arguments.toString();
    }
    return arguments.properties().stream()
        .map(
            field ->
                field.getKey()
                    + ": "
                    + (field.getValue().isTextual()
                        ? field.getValue().asText()
                        : field.getValue().toString()))
        .collect(joining("\n"));
  }
}
