package dev.assay.authoring;

import java.util.HashMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Gives a model's text the line ends of the file that it replaces. */
final class LineEnds {
  private static final Pattern LINE = Pattern.compile("([^\\n]*?)(\\r?\\n)");

  private LineEnds() {}

  /** A line that the old text has keeps its end, and a new one gets the commonest. */
  static String like(String old, String text) {
    var endByLine = new HashMap<String, String>();
    int balance = 0;
    for (MatchResult line : LINE.matcher(wholeLines(old)).results().toList()) {
      endByLine.merge(line.group(1), line.group(2), (one, other) -> one.equals(other) ? one : "");
      balance += line.group(2).length() == 2 ? 1 : -1;
    }
    String usual = balance > 0 ? "\r\n" : "\n";
    String lines = wholeLines(text);
    return LINE.matcher(lines)
            .replaceAll(
                line -> {
                  String end = endByLine.getOrDefault(line.group(1), "");
                  return Matcher.quoteReplacement(line.group(1) + (end.isEmpty() ? usual : end));
                })
        + text.substring(lines.length());
  }

  private static String wholeLines(String text) {
    return text.substring(0, text.lastIndexOf('\n') + 1);
  }
}
