package dev.assay.judgment;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits a line of shell at its separators, and leaves quoted text and here-documents whole. */
final class ShellCommands {
  private static final String QUOTED =
      """
      <<-?\\h*['"]?(?<end>\\w+)['"]?.*?\\n\\h*\\k<end>(?!\\w)|'[^']*+'|"(?:[^"\\\\]++|\\\\.)*+"|\\\\.\
      """;

  private static final Pattern BETWEEN_PIPELINES = splitter("&&|\\|\\||[;\\n]");
  private static final Pattern BETWEEN_STAGES = splitter("\\|");
  private static final Pattern WRAPPED =
      Pattern.compile("(?s)\\S*sh -l?c (['\"])((?:(?!\\1).)*+)\\1");

  /**
   * One pipeline, or one stage of it.
   *
   * @param separator what stands before it; empty for the first
   */
  record Piece(String separator, String text) {}

  private ShellCommands() {}

  private static Pattern splitter(String separators) {
    return Pattern.compile(
        QUOTED + "|(?<separator>(?<!\\h)\\h*+(?:" + separators + ")\\s*+)", Pattern.DOTALL);
  }

  static List<Piece> pipelines(String command) {
    Matcher wrapped = WRAPPED.matcher(command.strip());
    return split(wrapped.matches() ? wrapped.group(2) : command.strip(), BETWEEN_PIPELINES);
  }

  static List<String> stages(String pipeline) {
    return split(pipeline, BETWEEN_STAGES).stream().map(Piece::text).toList();
  }

  static String joined(List<Piece> pieces) {
    var line = new StringBuilder();
    pieces.forEach(piece -> line.append(line.isEmpty() ? "" : piece.separator).append(piece.text));
    return line.toString();
  }

  private static List<Piece> split(String text, Pattern splitter) {
    var pieces = new ArrayList<Piece>();
    String separator = "";
    int from = 0;
    for (Matcher found = splitter.matcher(text); found.find(); ) {
      if (found.group("separator") != null) {
        pieces.add(new Piece(separator, text.substring(from, found.start())));
        separator = found.group();
        from = found.end();
      }
    }
    pieces.add(new Piece(separator, text.substring(from)));
    return pieces;
  }
}
