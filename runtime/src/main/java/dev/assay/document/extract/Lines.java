package dev.assay.document.extract;

import dev.assay.attempt.DocumentLabels;
import dev.assay.document.Reading;

/** Collects the text of a document, up to a limit. */
final class Lines {
  private static final int MOST_CHARACTERS = 8_000_000;

  /** How every label of a picture or chart ends. */
  private static final String NOT_SHOWN = ", not shown";

  private final StringBuilder text = new StringBuilder();

  /** The label of something that a person would see, and the text cannot give. */
  static String unseen(String what) {
    return DocumentLabels.of(what + NOT_SHOWN);
  }

  /** Adds labels and escaped words, unless they are blank. */
  void add(String line) {
    if (!line.isBlank()) {
      text.append(line.stripTrailing()).append('\n');
    }
    if (text.length() > MOST_CHARACTERS) {
      throw new UnreadableException("it is too large: its text is over 8 million characters");
    }
  }

  void label(String words) {
    add(DocumentLabels.of(words));
  }

  /** Adds a text after a label, unless it is blank. */
  void add(String label, String line) {
    if (!line.isBlank()) {
      add(DocumentLabels.of(label) + " " + line);
    }
  }

  String text() {
    return text.toString();
  }

  boolean hasWords() {
    return !DocumentLabels.remove(text()).isEmpty();
  }

  /**
   * A blank document is read as blank. One that is all pictures is not, since they may hold text.
   */
  Reading reading() {
    return text.indexOf(NOT_SHOWN + "⟧") >= 0 && !hasWords()
        ? Reading.unreadable("it has no text, only pictures or embedded content")
        : new Reading(Reading.Kind.TEXT, text());
  }
}
