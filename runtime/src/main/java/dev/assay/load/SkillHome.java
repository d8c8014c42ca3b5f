package dev.assay.load;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The folders around a skill, as real paths.
 *
 * @param pluginRoot two folders up, if it is in no plugin
 * @param boundary nothing outside this is installed
 * @param project where its user would start the agent
 */
record SkillHome(Path pluginRoot, Path boundary, Path project) {
  static SkillHome of(Path skill) throws IOException {
    List<Path> above =
        Stream.iterate(skill.toRealPath(), Objects::nonNull, Path::getParent).toList();
    Path twoUp = above.get(Math.min(2, above.size() - 1));
    Path pluginRoot =
        above.stream()
            .filter(one -> Files.isDirectory(one.resolve(".claude-plugin")))
            .findFirst()
            .orElse(twoUp);
    List<Path> checkouts = above.stream().filter(one -> Files.exists(one.resolve(".git"))).toList();
    // A folder above the skill's own checkout is no part of its project.
    Path withoutCheckout =
        checkouts.isEmpty() || !pluginRoot.equals(twoUp) ? pluginRoot : above.getFirst();
    Path boundary =
        checkouts.stream().filter(pluginRoot::startsWith).findFirst().orElse(withoutCheckout);
    boolean inSettings = String.valueOf(twoUp.getFileName()).startsWith(".");
    return new SkillHome(
        pluginRoot, boundary, inSettings ? requireNonNull(twoUp.getParent()) : boundary);
  }
}
