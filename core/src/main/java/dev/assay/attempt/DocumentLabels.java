package dev.assay.attempt;

import static java.util.stream.Collectors.joining;

import java.util.regex.Pattern;

/**
 * The labels in a document's text, such as {@code ⟦page 2⟧}. They tell a judge where things stand.
 * They are not the document's own words, so checks read the text without them.
 */
public final class DocumentLabels {
  /** Stands for the value of a formula that neither the file nor the reader could give. */
  public static final String NOT_CALCULATED = "⟦not calculated⟧";

  private static final String LABEL = "⟦(?!not calculated⟧)[^⟧]*+⟧";

  /** A label and the space that was added with it: after it at the start of a line or cell. */
  private static final Pattern SPACED =
      Pattern.compile("(?<=^|\t)(?:" + LABEL + " ?)++| ?" + LABEL);

  private DocumentLabels() {}

  public static String of(String words) {
    return "⟦" + escape(words).replaceAll("\\s+", " ").strip() + "⟧";
  }

  /** Whether the document has a picture, a chart or the like, which its text leaves out. */
  public static boolean hasUnseen(String text) {
    return text.contains(", not shown⟧");
  }

  /** A document's own words, with look-alikes for the brackets so that none reads as a label. */
  public static String escape(String words) {
    return words.replace('⟦', '〚').replace('⟧', '〛');
  }

  /** The text without labels, and without the lines that held nothing else. */
  public static String remove(String text) {
    return text.lines()
        .map(line -> line.indexOf('⟦') < 0 ? line : SPACED.matcher(line).replaceAll(""))
        .filter(line -> !line.isBlank())
        .collect(joining("\n"));
  }
}
