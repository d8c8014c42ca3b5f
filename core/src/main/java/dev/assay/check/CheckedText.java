package dev.assay.check;

import dev.assay.attempt.Evidence;
import dev.assay.value.Regex;
import dev.assay.value.Unicode;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The text that a {@link TextRule} reads, in Unicode's normal form. */
public final class CheckedText {
  private final String text;
  private final String folded;
  private final boolean ignoreCase;
  private final Evidence evidence;

  CheckedText(String text, boolean ignoreCase, Evidence evidence) {
    this.text = Unicode.normal(text);
    this.ignoreCase = ignoreCase;
    this.evidence = evidence;
    folded = fold(text);
  }

  String text() {
    return text;
  }

  /** The text in the form in which it is compared. */
  String folded() {
    return folded;
  }

  /** Any text in that form, in which every line break is LF. */
  String fold(String other) {
    return foldCase(other).replace("\r\n", "\n").replace('\r', '\n');
  }

  /** With {@code ignore-case}, upper case makes one letter of the Greek sigmas, and of ß and ss. */
  private String foldCase(String other) {
    String normal = Unicode.normal(other);
    return ignoreCase
        ? Unicode.normal(normal.toLowerCase(Locale.ROOT).toUpperCase(Locale.ROOT))
        : normal;
  }

  /** As in a pattern, a CR in what is wanted sees the line breaks as they are. */
  boolean contains(String wanted) {
    return wanted.contains("\r")
        ? foldCase(text).contains(foldCase(wanted))
        : folded.contains(fold(wanted));
  }

  /** The first match of a regular expression. */
  Optional<String> find(String pattern) {
    return Regex.compile(pattern, ignoreCase).find(text);
  }

  /** Every text that the agent was given. */
  Stream<String> inputs() {
    return evidence.inputs().map(Unicode::normal);
  }
}
