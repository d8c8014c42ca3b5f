package dev.assay.workspace;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.assay.files.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.stream.Stream;

/** What a folder holds, and which of it can be copied. No link is followed. */
final class FolderEntries {
  private static final List<String> SYSTEM_FOLDERS =
      List.of("/usr/", "/bin/", "/opt/homebrew/", "/nix/store/");

  private FolderEntries() {}

  static List<Path> children(Path folder) throws IOException {
    if (!Files.isDirectory(folder, NOFOLLOW_LINKS)) {
      return List.of();
    }
    try (Stream<Path> children = Files.list(folder)) {
      return children.sorted().toList();
    }
  }

  /** False for a pipe, a socket, a device, or a name that is not text. */
  static boolean usable(Path entry) throws IOException {
    return hasTextName(entry)
        && !Files.readAttributes(entry, BasicFileAttributes.class, NOFOLLOW_LINKS).isOther();
  }

  static boolean hasTextName(Path entry) {
    try {
      return entry.resolveSibling(String.valueOf(entry.getFileName())).equals(entry);
    } catch (InvalidPathException e) {
      return false;
    }
  }

  /** Whether it is a link through which an agent could reach something outside the root. */
  static boolean leadsOut(Path root, Path entry) throws IOException {
    if (!Files.isSymbolicLink(entry)) {
      return false;
    }
    Path target = Files.readSymbolicLink(entry);
    if (isInstalledProgram(entry, target) && !entry.toRealPath().startsWith(root)) {
      return false;
    }
    return target.isAbsolute()
        || !root.relativize(Disk.parent(entry))
            .resolve(target)
            .normalize()
            .toString()
            .matches("(?s)(?!\\.\\.($|[/\\\\])).*")
        || (Files.exists(entry) && !entry.toRealPath().startsWith(root));
  }

  /** The system's programs, and the Python of a virtual environment, hold nothing of the user's. */
  private static boolean isInstalledProgram(Path link, Path target) throws IOException {
    return Files.isExecutable(link)
        && Files.isRegularFile(link)
        && (SYSTEM_FOLDERS.stream().anyMatch(target.normalize().toString()::startsWith)
            || (Files.exists(Disk.parent(link).resolveSibling("pyvenv.cfg"))
                && String.valueOf(link.toRealPath().getFileName())
                    .matches("(python|pypy)[\\d.]*t?")));
  }
}
