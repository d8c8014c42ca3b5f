package dev.assay.load;

import dev.assay.value.Digest;
import dev.assay.value.FileTree;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Reads the folders that hold a case's answers. */
final class AnswerFolders {
  private AnswerFolders() {}

  /** The files under a folder, by relative path. */
  static Map<String, Path> files(Value where, Path folder) {
    var files = new TreeMap<String, Path>();
    try (Stream<Path> walk = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      walk.filter(Files::isRegularFile)
          .forEach(
              file ->
                  files.put(
                      folder.relativize(file).toString().replace(File.separatorChar, '/'), file));
    } catch (IOException | UncheckedIOException e) {
      where.error("the folder cannot be read: " + e.getMessage(), null);
    }
    return files;
  }

  /** The digests of some files. Their contents are stored when a run needs them. */
  static FileTree tree(Value where, Map<String, Path> files) {
    var entries = new TreeMap<String, FileTree.Entry>();
    files.forEach(
        (path, file) -> {
          try {
            entries.put(
                path,
                new FileTree.Regular(
                    Digest.of(Files.readAllBytes(file)),
                    Files.size(file),
                    Files.isExecutable(file),
                    null));
          } catch (IOException e) {
            where.error(
                where.documents().name(file)
                    + (Files.exists(file) ? " cannot be read" : " does not exist"),
                null);
          }
        });
    return new FileTree(entries);
  }
}
