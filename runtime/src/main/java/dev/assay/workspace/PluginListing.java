package dev.assay.workspace;

import dev.assay.suite.Plugin;
import dev.assay.value.FileTree;
import dev.assay.value.Problems;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Lists a plugin as an agent loads it: all of its folder but the cases, answers and history. */
final class PluginListing {
  private static final Pattern NEVER_IN_A_PLUGIN =
      Pattern.compile(
          "(?s)(.*/)?(\\.git|\\.assay|\\.DS_Store|__pycache__)"
              + "|(?!(.*/)?node_modules/)(.*/)?(evals|evals\\.json|([^/]*\\.)?assay(-settings)?\\.(ya?ml|json))");

  private final Plugin plugin;
  private final Map<String, FileTree> skills;
  private final HiddenFiles hiddenFiles;
  private final Problems problems;
  private final Path root;
  private final Listing listing = new Listing();
  private final List<String> hidden = new ArrayList<>();

  /** Takes the tree of each skill, by its path, since a skill has rules of its own. */
  PluginListing(
      Plugin plugin, Map<String, FileTree> skills, HiddenFiles hiddenFiles, Problems problems)
      throws IOException {
    this.plugin = plugin;
    this.skills = skills;
    this.hiddenFiles = hiddenFiles;
    this.problems = problems;
    root = Path.of(plugin.folder()).toRealPath();
  }

  Listing list() throws IOException {
    add(root, "", List.of(root));
    if (!hidden.isEmpty()) {
      problems.warn(
          plugin.file(),
          "left out of the installed plugin, since they hold results, criteria or another version"
              + " of it, or cannot be copied: "
              + Words.some(hidden),
          "A file that one of its parts names is installed all the same.");
    }
    return listing;
  }

  private void add(Path folder, String at, List<Path> above) throws IOException {
    for (Path child : FolderEntries.children(folder)) {
      String path = Listing.join(at, String.valueOf(child.getFileName()));
      Path real = Files.exists(child) ? child.toRealPath() : child;
      FileTree skill = skills.get(path);
      if (skill == null && isAnswer(path, real)) {
        continue;
      }
      if (skill != null) {
        listing.add(path, skill);
      } else if (Files.isSymbolicLink(child) && !FolderEntries.leadsOut(root, child)) {
        // A script in node_modules/.bin finds its modules only from where it really is.
        listing.add(path, child);
      } else if (Files.isSymbolicLink(real)
          || !FolderEntries.usable(real)
          || above.stream().anyMatch(parent -> parent.startsWith(real))
          || hiddenFiles.hidesFromPlugin(real, isPart(path))) {
        hidden.add(path);
      } else if (Files.isRegularFile(real)) {
        listing.add(path, real);
      } else {
        // A folder is not listed itself, since an empty one would differ from every commit.
        add(real, path, Stream.concat(above.stream(), Stream.of(real)).toList());
      }
    }
  }

  private boolean isAnswer(String path, Path real) {
    return NEVER_IN_A_PLUGIN.matcher(path).matches()
        || path.equals(plugin.evals())
        || (!path.equals(".claude-plugin") && hiddenFiles.isAnswer(real, root));
  }

  /** What else lies among the skills is no part for that alone. */
  private boolean isPart(String path) {
    return plugin.paths().stream()
        .anyMatch(
            part ->
                (part + "/").startsWith(path + "/")
                    || (path.startsWith(part + "/") && !part.equals("skills")));
  }
}
