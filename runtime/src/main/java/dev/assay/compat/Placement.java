package dev.assay.compat;

import static java.util.Objects.requireNonNull;

import dev.assay.value.FileTree;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Decides where a case's input files go in the workspace: where its prompt says that they are. */
final class Placement {
  /** The words before a path that the agent is to write, where no input belongs. */
  private static final Pattern BEFORE_AN_OUTPUT =
      Pattern.compile(
          "(?i)\\b(?:(?:save|write|export|output|store)\\b[^.\\n"
              + "]{0,60}(?<!according|refer|similar|compared)"
              + " (?:to|as|into)|write|create|generate|produce):? ['\"`]?\\z");

  private final String prompt;
  private final List<String> listed;
  private final Map<String, String> named = new HashMap<>();
  private final Map<String, String> targets = new HashMap<>();

  /** Where the prompt shows a folder to be. Each is a path that ends in a slash, or is empty. */
  private final Map<String, String> folders = new HashMap<>();

  /**
   * Reads the prompt.
   *
   * @param written the paths as the case lists them
   */
  Placement(String prompt, List<String> written) {
    this.prompt = prompt.replace('\\', '/');
    listed = written.stream().map(Placement::inside).distinct().toList();
    listed.forEach(this::findFile);
    listed.forEach(this::findFolder);
    written.forEach(path -> targets.put(path, moved(path)));
    // Two files would share a place, so all keep the paths that tell them apart.
    if (Set.copyOf(targets.values()).size() < listed.size()) {
      targets.replaceAll((path, _) -> inside(path));
    }
  }

  /**
   * The path in the workspace. Files that the prompt does not name stay beside those that it does.
   */
  String target(String written) {
    return requireNonNull(targets.get(written));
  }

  /** Whether the prompt names this path in the workspace, or a folder that holds it. */
  boolean names(String target) {
    // In 'my reports/a.csv', the path may start a word earlier.
    if (Pattern.compile("['\"][\\w-]+ " + Pattern.quote(target) + "['\"]").matcher(prompt).find()) {
      return false;
    }
    for (String path = target; ; path = path.substring(0, path.lastIndexOf('/'))) {
      String end = path.equals(target) || path.contains("/") ? "/?" : "/";
      if (prefixes(path, end + "(?![\\w/-]|\\.\\w)").contains("")) {
        return true;
      }
      if (!path.contains("/")) {
        return false;
      }
    }
  }

  /** Where the prompt says that a starting project is, if it names its folder by a path. */
  Optional<String> ofProject(String written) {
    return Optional.ofNullable(named.get(inside(written))).filter(path -> path.contains("/"));
  }

  private String moved(String written) {
    String path = inside(written);
    String folder =
        folders.keySet().stream()
            .filter(path::startsWith)
            .max(Comparator.comparingInt(String::length))
            .orElse(null);
    if (named.containsKey(path) || folder != null) {
      return named.containsKey(path)
          ? named.get(path)
          : folders.get(folder) + path.substring(requireNonNull(folder).length());
    }
    String name = path.substring(path.lastIndexOf('/') + 1);
    return !path.equals(written) && isUnique(name)
        ? name
        : path.replaceFirst("^(.*/)?evals/", "").replaceFirst("^(files|fixtures|inputs)/", "");
  }

  private void findFile(String path) {
    for (String tail : tails(path)) {
      List<String> prefixes = prefixes(tail, "(?![\\w-]|\\.\\w)");
      if (prefixes.isEmpty() || !(tail.equals(path) || isUnique(tail))) {
        continue;
      }
      String from = path.substring(0, path.length() - tail.length());
      String to = prefixes.getFirst();
      boolean bare = !tail.contains("/");
      // A bare name may mean a file deep in a project, and moving it would break that.
      if (bare && to.isEmpty() && !listed.stream().allMatch(other -> other.startsWith(from))) {
        return;
      }
      named.put(path, to + tail);
      if (!bare || to.isEmpty()) {
        folders.putIfAbsent(from, to);
      }
      return;
    }
  }

  private void findFolder(String path) {
    for (String folder = path; folder.contains("/"); ) {
      folder = folder.substring(0, folder.lastIndexOf('/'));
      for (String tail : tails(folder)) {
        // A single word is a folder only with a slash after it, and at the top.
        boolean word = !tail.contains("/");
        Optional<String> to =
            prefixes(tail, word ? "/" : "(?![\\w-]|\\.\\w)").stream()
                .filter(prefix -> !word || prefix.isEmpty())
                .findFirst();
        if (to.isPresent()) {
          folders.putIfAbsent(folder + "/", to.get() + tail + "/");
          folders.putIfAbsent(folder.substring(0, folder.length() - tail.length()), to.get());
          return;
        }
      }
    }
  }

  /** The relative folders that the prompt puts before a path, the shortest first. */
  private List<String> prefixes(String tail, String followedBy) {
    return Pattern.compile(
            "(?<![\\w./~:-])((?:[\\w.-]+/){0,20})" + Pattern.quote(tail) + followedBy)
        .matcher(prompt)
        .results()
        .filter(
            match ->
                !BEFORE_AN_OUTPUT
                    .matcher(prompt)
                    .region(Math.max(0, match.start() - 80), match.start())
                    .find())
        .map(match -> match.group(1).replaceFirst("^(\\./)+", ""))
        .filter(prefix -> FileTree.staysInside(prefix + tail))
        .sorted(Comparator.comparingInt(String::length))
        .toList();
  }

  private boolean isUnique(String tail) {
    return listed.stream().filter(other -> ("/" + other).endsWith("/" + tail)).count() == 1;
  }

  /** The path, then what is left as each folder is taken off its front. */
  private static List<String> tails(String path) {
    return IntStream.range(0, path.length())
        .filter(at -> at == 0 || path.charAt(at - 1) == '/')
        .mapToObj(path::substring)
        .toList();
  }

  /** A path without the part that leads out of the case's folder. */
  private static String inside(String written) {
    return written.replaceFirst("^(.*/)?\\.\\./|^(\\w:)?/+", "").replaceAll("/(\\.?/)+", "/");
  }
}
