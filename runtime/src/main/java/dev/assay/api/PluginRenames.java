package dev.assay.api;

import dev.assay.files.Disk;
import dev.assay.git.CheckoutAtRef;
import dev.assay.load.Documents;
import dev.assay.value.Json;
import dev.assay.value.Problems;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds where today's plugins were at a ref: by their names, or else by their skills' moves. */
final class PluginRenames {
  private static final String MANIFEST = ".claude-plugin/plugin.json";

  private final CheckoutAtRef checkout;
  private final Renames skills;
  private @Nullable Map<Path, String> gone;

  PluginRenames(CheckoutAtRef checkout, Renames skills) {
    this.checkout = checkout;
    this.skills = skills;
  }

  /** The real path that a plugin's folder had; empty for a new plugin. */
  Optional<Path> of(Path folder) throws IOException {
    if (checkout.had(folder.resolve(MANIFEST)) || checkout.isUnknown(folder)) {
      return Optional.of(folder);
    }
    String name = nameIn(folder);
    List<Path> ofSkills =
        gone().isEmpty()
            ? List.of()
            : skills.moved().entrySet().stream()
                .filter(move -> move.getKey().startsWith(folder))
                .map(Map.Entry::getValue)
                .toList();
    return Stream.concat(
            gone().entrySet().stream()
                .filter(old -> old.getValue().equals(name))
                .map(Map.Entry::getKey),
            gone().keySet().stream()
                .filter(old -> ofSkills.stream().anyMatch(skill -> skill.startsWith(old))))
        .findFirst()
        .or(() -> Optional.of(folder).filter(checkout::had));
  }

  /** The names of the plugins that have not just moved, by the folders that they had. */
  Map<Path, String> removed() throws IOException {
    var removed = new TreeMap<>(gone());
    for (Path file : removed.isEmpty() ? List.<Path>of() : checkout.filesToday(MANIFEST)) {
      of(folderOf(file)).ifPresent(removed::remove);
    }
    return removed;
  }

  private Map<Path, String> gone() throws IOException {
    if (gone == null) {
      var files =
          new ArrayList<>(
              checkout.files().stream()
                  .filter(
                      file ->
                          file.endsWith(MANIFEST) && !Files.exists(file) && !skills.isInTest(file))
                  .toList());
      if (!files.isEmpty()) {
        files.removeAll(checkout.notCheckedOut());
      }
      Path copy = checkout.export(files);
      gone = new TreeMap<>();
      for (Path file : files) {
        gone.put(folderOf(file), nameIn(checkout.in(copy, folderOf(file))));
      }
    }
    return gone;
  }

  private static Path folderOf(Path manifest) {
    return Disk.parent(Disk.parent(manifest));
  }

  private static String nameIn(Path folder) {
    var quiet = new Documents(folder, new Problems());
    return quiet
        .text(folder.resolve(MANIFEST))
        .map(text -> Json.parseOrMissing(text).path("name").asText())
        .filter(name -> !name.isEmpty())
        .orElse(String.valueOf(folder.getFileName()));
  }
}
