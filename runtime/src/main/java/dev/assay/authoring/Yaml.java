package dev.assay.authoring;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.assay.files.Disk;
import dev.assay.suite.User;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Writes a model's text into a suite file so that it stays text. */
final class Yaml {
  private static final Pattern AS_BLOCK =
      Pattern.compile(
          "(?!\\s)[^\\x00-\\x08\\x0b-\\x1f\\x7f-\\x9f\\p{Cs}\\u2028\\u2029\\ufeff\\ufffe\\uffff]*+");

  /** An editor would take these away. */
  private static final Pattern SPACE_AT_END = Pattern.compile("(?m)\\h$");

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

  /**
   * The same, but several lines stay lines where YAML allows it, for a value at this depth of
   * indentation.
   */
  static String lines(String text, int indent) {
    if (!text.strip().contains("\n")
        || !AS_BLOCK.matcher(text).matches()
        || text.endsWith("\n\n")
        || SPACE_AT_END.matcher(text).find()) {
      return text(text);
    }
    return text.lines()
        .map(line -> line.isEmpty() ? "" : " ".repeat(indent + 2) + line)
        .collect(joining("\n", text.endsWith("\n") ? "|\n" : "|-\n", ""));
  }

  /** A key with a list of texts; nothing if there are none. */
  static String list(String key, List<String> texts, int indent) {
    String margin = " ".repeat(indent);
    return texts.isEmpty()
        ? ""
        : texts.stream()
            .map(text -> margin + "  - " + lines(text, indent + 2) + "\n")
            .collect(joining("", margin + key + ":\n", ""));
  }

  static String user(User user) {
    return "user:\n  goal: " + text(user.goal()) + "\n" + list("knows", user.knows(), 2);
  }

  /** A fixture that is one commit, in a file of this folder. */
  static String fixture(Path folder, Path repository, String commit) {
    String relative = Disk.relative(folder, repository);
    return "fixture: {repo: "
        + text(
            relative.matches("[./]*")
                ? (relative.isEmpty() ? "." : relative)
                : repository.toString())
        + ", ref: "
        + text(commit)
        + "}\n";
  }

  static String comment(String text) {
    return "# " + text.replaceAll("[\\p{Cc}\\p{Cs}\\p{Z}\\ufeff\\ufffe\\uffff]+", " ") + "\n";
  }

  static String files(Map<String, String> files) {
    return files.isEmpty()
        ? ""
        : files.entrySet().stream()
            .map(file -> "  " + text(file.getKey()) + ": " + lines(file.getValue(), 2) + "\n")
            .collect(joining("", "files:\n", ""));
  }
}
