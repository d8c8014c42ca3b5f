package dev.assay.authoring;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.TextNode;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Writes a model's text into a suite file so that it stays text. */
final class Yaml {
  private Yaml() {}

  /**
   * A JSON string is YAML too, once the characters that YAML forbids or takes for line breaks are
   * escaped.
   */
  static String text(String text) {
    return Pattern.compile("[\\x7f-\\x9f\\u2028\\u2029\\ufeff\\ufffe\\uffff]")
        .matcher(TextNode.valueOf(text).toString())
        .replaceAll(odd -> String.format(Locale.ROOT, "\\\\u%04x", (int) odd.group().charAt(0)));
  }

  static String comment(String text) {
    return "# " + text.replaceAll("[\\p{Cc}\\p{Z}\\ufeff]+", " ") + "\n";
  }

  static String files(Map<String, String> files) {
    return files.isEmpty()
        ? ""
        : files.entrySet().stream()
            .map(file -> "  " + text(file.getKey()) + ": " + text(file.getValue()) + "\n")
            .collect(joining("", "files:\n", ""));
  }
}
