package dev.assay.judgment;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.assay.attempt.Change;
import dev.assay.attempt.Evidence;
import dev.assay.attempt.Step;
import dev.assay.judgment.JudgeEvidence.Part;
import dev.assay.secret.KeyFiles;
import dev.assay.value.FileTree;
import dev.assay.value.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Chooses the starting files that a judge is shown: all of a small fixture, and of a larger one
 * those that the case names or the agent opened.
 */
record ShownInputs(Evidence evidence, UnaryOperator<String> secretMask) {
  private static final int MOST_SHOWN = 30;
  private static final int MOST_LISTED = 200;
  private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{M}\\p{N}_.@+-]*[\\p{L}\\p{N}]");
  private static final Pattern NO_INPUT =
      Pattern.compile(
          "(?s)(.*/)?(\\.git/.*|\\.DS_Store|[^/]*(\\.lock|-lock\\.(json|yaml)|\\.pyc))");

  /** The parts, and whether they would be the same had the agent opened other files. */
  record Chosen(List<Part> parts, boolean ofCase) {}

  /**
   * Chooses the parts.
   *
   * @param asked the task, the rubric and the reference
   * @param chars the room for them
   */
  Chosen choose(String asked, List<Step> steps, int chars) {
    // A changed file is shown with the work, as a diff.
    Set<String> changed =
        evidence.attempt().changes().stream()
            .filter(change -> !isPicture(change))
            .map(Change::path)
            .collect(toSet());
    Map<String, FileTree.Regular> files = evidence.fixture().files();
    List<String> all =
        files.keySet().stream()
            .filter(path -> !NO_INPUT.matcher(path).matches() && !KeyFiles.isInPackage(path))
            .filter(path -> !changed.contains(path))
            .sorted(Comparator.comparingLong(path -> path.chars().filter(c -> c == '/').count()))
            .toList();
    List<String> named = namedIn(asked, all).toList();
    List<String> needed =
        Stream.concat(named.stream(), namedIn(targets(steps), all)).distinct().toList();
    boolean few = all.size() <= MOST_SHOWN;
    var parts = new ArrayList<Part>();
    var rest = new ArrayList<>(all);
    long used = 0;
    for (String path :
        Stream.concat(needed.stream().limit(MOST_SHOWN), few ? all.stream() : Stream.empty())
            .distinct()
            .toList()) {
      // With a handful of files, each is what the task is about, whether or not it is named.
      boolean wanted = needed.contains(path) || all.size() <= 3;
      Part part = part(path, wanted).orElse(null);
      if (part != null && (wanted || used + part.text().length() <= chars)) {
        parts.add(part);
        rest.remove(path);
        used += part.text().length();
      }
    }
    if (!rest.isEmpty()) {
      parts.add(new Part("other input files, not shown", listing(rest)));
    }
    return new Chosen(parts, few || needed.equals(named));
  }

  private boolean isPicture(Change change) {
    return change.before() != null && evidence.original(change.path()) instanceof Evidence.Image;
  }

  private static String targets(List<Step> steps) {
    return steps.stream()
        .flatMap(
            step -> step instanceof Step.ToolCall call ? Stream.of(call.target()) : Stream.of())
        .collect(joining("\n"));
  }

  /** A file is named by its path, or by its last part if no other file has that. */
  private static Stream<String> namedIn(String text, List<String> paths) {
    Set<String> words = NAME.matcher(text).results().map(MatchResult::group).collect(toSet());
    List<String> mentioned =
        paths.stream()
            .filter(
                path ->
                    words.contains(nameOf(path))
                        || (nameOf(path).contains(".") && isSpelledOut(nameOf(path), text)))
            .toList();
    return mentioned.stream()
        .filter(
            path ->
                text.contains(path)
                    || mentioned.stream()
                            .filter(other -> nameOf(other).equals(nameOf(path)))
                            .count()
                        == 1);
  }

  /** A name with spaces is not one word, and nor is any name in a script that has no spaces. */
  private static boolean isSpelledOut(String name, String text) {
    int at = text.indexOf(name);
    return at == 0 || (at > 0 && !String.valueOf(text.charAt(at - 1)).matches("[\\w.-]"));
  }

  private static String nameOf(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  private Optional<Part> part(String path, boolean wanted) {
    String title = "input file: " + path;
    Evidence.Content content = evidence.original(path);
    if (wanted && content instanceof Evidence.Image image) {
      return Optional.of(Part.of(title, image.picture()));
    }
    if (wanted && content instanceof Evidence.Unreadable(String reason)) {
      return Optional.of(Part.unread(title, path, reason));
    }
    return text(path, content).map(text -> new Part(title, secretMask.apply(text), Part.Kind.FILE));
  }

  /** The text of a starting file, unless it has none or holds a key. */
  static Optional<String> text(String path, Evidence.Content content) {
    return switch (content) {
      case Evidence.Text(String text) when !KeyFiles.isPrivate(path, text.getBytes(UTF_8)) ->
          Optional.of(text);
      case Evidence.Document(String text) -> Optional.of(text);
      default -> Optional.empty();
    };
  }

  private static String listing(List<String> paths) {
    return paths.stream().limit(MOST_LISTED).collect(joining("\n"))
        + (paths.size() > MOST_LISTED
            ? "\nand " + Words.count(paths.size() - MOST_LISTED, "more file")
            : "");
  }
}
