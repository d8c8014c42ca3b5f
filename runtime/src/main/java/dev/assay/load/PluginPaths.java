package dev.assay.load;

import dev.assay.value.FileTree;
import dev.assay.value.Words;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Finds the files and folders of a plugin's parts, and remembers them. */
final class PluginPaths {
  private static final Pattern MENTION =
      Pattern.compile("\\$\\{?CLAUDE_PLUGIN_ROOT}?\"?/([\\w.@+/-]*[\\w-])");

  private final Path folder;
  private final Documents documents;
  private final Set<String> found = new TreeSet<>();

  PluginPaths(Path folder, Documents documents) {
    this.folder = folder;
    this.documents = documents;
  }

  /** Every path found so far, from the plugin's folder. */
  List<String> all() {
    return List.copyOf(found);
  }

  Path folder() {
    return folder;
  }

  String relative(Path path) {
    return folder.relativize(path).toString().replace('\\', '/');
  }

  /** A place where a part may be, if anything is there. */
  Optional<Path> usual(String path) {
    if (!FileTree.staysInside(path) || !Files.exists(folder.resolve(path))) {
      return Optional.empty();
    }
    found.add(path);
    return Optional.of(folder.resolve(path));
  }

  /** The paths that the manifest names, each of which must be there. */
  List<Path> named(Value value) {
    var named = new ArrayList<Path>();
    for (Value item : value.items()) {
      String written = item.text().orElse(".");
      String path = written.replaceFirst("^(\\./+)+|^\\.$", "").replaceFirst("/+$", "");
      if (!(written + "/").startsWith("./") || !(path.isEmpty() || FileTree.staysInside(path))) {
        item.error(
            Words.quote(written) + " is no path within the plugin",
            "Claude Code takes only paths that start with ./ and stay in the plugin's folder.");
      } else if (path.isEmpty()) {
        named.add(folder);
      } else {
        usual(path)
            .ifPresentOrElse(
                named::add,
                () ->
                    item.error(
                        "there is nothing at " + documents.name(folder.resolve(path)),
                        "Paths start at the plugin's folder, which holds .claude-plugin."));
      }
    }
    return named;
  }

  /** Notes what a text names from the plugin's root, and gives the paths that are not there. */
  List<String> noteMentions(String text) {
    return MENTION
        .matcher(text)
        .results()
        .map(mention -> mention.group(1).replaceFirst("^(\\./)+", ""))
        .filter(path -> usual(path).isEmpty())
        .toList();
  }
}
