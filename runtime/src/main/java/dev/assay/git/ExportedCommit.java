package dev.assay.git;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One commit of {@code git fast-export --no-data --show-original-ids}, with a char for each byte.
 *
 * @param people its author, committer and encoding lines
 * @param parents their marks, in order
 * @param changes against the first parent
 */
record ExportedCommit(
    String mark,
    String id,
    String people,
    String message,
    List<String> parents,
    List<FileChange> changes) {
  private static final Pattern ESCAPE = Pattern.compile("\\\\([0-7]{3}|.)");

  /**
   * A file that is written or deleted.
   *
   * @param line as git wrote it, to be given back
   * @param blob null for a deletion or a submodule
   */
  record FileChange(String line, String path, @Nullable String blob) {}

  /** The commits of a stream, each after its parents. */
  static List<ExportedCommit> parse(String stream) {
    var commits = new ArrayList<ExportedCommit>();
    int at = 0;
    while (at < stream.length()) {
      if (!stream.startsWith("commit ", at)) {
        at = stream.indexOf('\n', at) + 1;
        continue;
      }
      int data = stream.indexOf("\ndata ", at) + 1;
      int start = stream.indexOf('\n', data) + 1;
      int end = start + Integer.parseInt(stream.substring(data + "data ".length(), start - 1));
      int last = stream.charAt(end) == '\n' ? end : stream.indexOf("\n\n", end) + 1;
      commits.add(
          of(
              stream.substring(at, data),
              stream.substring(start, end),
              stream.substring(end, last)));
      at = last + 1;
    }
    return commits;
  }

  private static ExportedCommit of(String header, String message, String body) {
    List<String> above = List.of(header.split("\n", -1));
    List<String> below = List.of(body.split("\n", -1));
    return new ExportedCommit(
        after(above, "mark ").getFirst(),
        after(above, "original-oid ").getFirst(),
        above.stream()
            .filter(line -> line.matches("(?s)(author|committer|encoding) .*"))
            .collect(joining("\n", "", "\n")),
        message,
        Stream.concat(after(below, "from ").stream(), after(below, "merge ").stream()).toList(),
        below.stream()
            .filter(line -> line.startsWith("M ") || line.startsWith("D "))
            .map(ExportedCommit::change)
            .toList());
  }

  private static List<String> after(List<String> lines, String keyword) {
    return lines.stream()
        .filter(line -> line.startsWith(keyword))
        .map(line -> line.substring(keyword.length()))
        .toList();
  }

  private static FileChange change(String line) {
    if (line.startsWith("D ")) {
      return new FileChange(line, path(line.substring(2)), null);
    }
    String[] fields = line.split(" ", 4);
    return new FileChange(line, path(fields[3]), fields[1].equals("160000") ? null : fields[2]);
  }

  /** Undoes git's quoting, which is that of C. */
  static String path(String written) {
    return GitCommands.decoded(
        !written.startsWith("\"")
            ? written
            : ESCAPE
                .matcher(written.substring(1, written.length() - 1))
                .replaceAll(
                    escape ->
                        Matcher.quoteReplacement(String.valueOf(unescaped(escape.group(1))))));
  }

  private static char unescaped(String escape) {
    int named = "abfnrtv".indexOf(escape);
    return escape.length() == 3
        ? (char) Integer.parseInt(escape, 8)
        : named >= 0 ? "\007\b\f\n\r\t\013".charAt(named) : escape.charAt(0);
  }
}
