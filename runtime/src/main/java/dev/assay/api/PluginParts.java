package dev.assay.api;

import static java.util.Objects.requireNonNullElse;

import dev.assay.files.Disk;
import dev.assay.git.ChangedPaths;
import dev.assay.git.ChangedPaths.Compared;
import dev.assay.git.CheckoutAtRef;
import dev.assay.load.Discovery;
import dev.assay.load.GuidanceReader;
import dev.assay.session.FolderPlugins;
import dev.assay.suite.Plugin;
import dev.assay.value.Problem;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Compares what a plugin has besides its skills with what it had at a ref.
 *
 * @param store the real path of the store, which may lie in the plugin
 */
record PluginParts(CheckoutAtRef checkout, Path store) {
  /** Where a plugin's parts usually are, for one that has none left. */
  private static final List<String> USUAL =
      List.of("commands", "agents", "hooks", "bin", "output-styles", ".mcp.json", ".lsp.json");

  /** What a plugin that is a whole repository holds for people and for Assay. */
  private static final Pattern NO_PART =
      Pattern.compile(
          "\\.git.*|docs|evals|(?i:README|CHANGELOG|CONTRIBUTING|LICENSE)[^/]*|(.*/)?assay-settings\\.ya?ml");

  /** {@code earlier} is where the plugin was, or null for a new one. */
  boolean haveChanged(FolderPlugins.Untested untested, @Nullable Path earlier) throws IOException {
    Path folder = Discovery.real(untested.folder());
    Path place = requireNonNullElse(earlier, folder);
    Plugin plugin = untested.plugin();
    if (plugin != null
        && plugin.parts().isEmpty()
        && untested.problems().stream().noneMatch(Problem::isError)
        && USUAL.stream().map(place::resolve).noneMatch(checkout::had)) {
      return false;
    }
    var parts =
        new Compared(
            folder,
            place,
            path ->
                path.equals(store)
                    || NO_PART.matcher(Disk.relative(folder, path)).matches()
                    || GuidanceReader.skillFile(path).isPresent()
                    || Renames.wasSkill(checkout, place.resolve(folder.relativize(path)))
                    || checkout.ignores(path));
    return !ChangedPaths.among(checkout, Map.of(folder, List.of(parts))).isEmpty();
  }
}
