package dev.assay.load;

import dev.assay.suite.Prompt;
import dev.assay.suite.Skill;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * What guidance names outside itself, whether that is there or not. A file that is missing today
 * may have been delivered at an earlier commit.
 */
public final class References {
  private References() {}

  /** The files and folders that a skill's references lead to, directly or through one another. */
  public static List<Path> sharedBy(Skill skill) throws IOException {
    Path folder = Path.of(skill.folder());
    return new SharedFiles(folder, folder, skill.name(), false).sought();
  }

  /** Whether a file or folder of this name is left out of a shared folder. */
  public static boolean isNeverShared(Path path) {
    return SharedFiles.isPassedOver(String.valueOf(path.getFileName()));
  }

  /** The folders whose presence decides which plugin a skill's references start from. */
  public static List<Path> pluginMarkers(Path skill) {
    return Stream.iterate(skill, Objects::nonNull, Path::getParent)
        .map(folder -> folder.resolve(".claude-plugin"))
        .toList();
  }

  /** Those of the folders whose skills this one calls by name. */
  public static List<Path> calledBy(Skill skill, List<Path> folders) throws IOException {
    String text = GuidanceReader.instructions(skill);
    return folders.stream()
        .filter(
            folder -> {
              String name = String.valueOf(folder.getFileName());
              return text.contains(name) && SiblingSkills.calls(text, name);
            })
        .toList();
  }

  /** The paths that a prompt and its imports would import. */
  public static List<Path> importedBy(Prompt prompt) throws IOException {
    var paths = new ArrayList<>(Imports.named(prompt.text(), Path.of(prompt.file())));
    for (Prompt.Import file : prompt.imports()) {
      paths.add(Path.of(file.file()));
      paths.addAll(Imports.named(file.text(), Path.of(file.file())));
    }
    return paths;
  }
}
