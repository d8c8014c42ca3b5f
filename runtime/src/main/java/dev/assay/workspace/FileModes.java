package dev.assay.workspace;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNullElse;

import dev.assay.files.Disk;
import dev.assay.value.FileTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;

/**
 * Files start with one of two modes, whatever the user's umask, so that any other is the agent's
 * doing.
 */
final class FileModes {
  private static final String PLAIN = "rw-r--r--";
  private static final String EXECUTABLE = "rwxr-xr-x";

  private FileModes() {}

  static void apply(Path file, FileTree.Regular entry) throws IOException {
    if (isPosix(file)) {
      Files.setPosixFilePermissions(
          file,
          PosixFilePermissions.fromString(
              requireNonNullElse(entry.mode(), entry.executable() ? EXECUTABLE : PLAIN)));
    }
  }

  /** A file of a final workspace, with its mode if that is unusual. */
  static FileTree.Regular read(Path file, long size) throws IOException {
    String mode =
        isPosix(file)
            ? PosixFilePermissions.toString(Files.getPosixFilePermissions(file, NOFOLLOW_LINKS))
            : PLAIN;
    return new FileTree.Regular(
        Disk.digest(file),
        size,
        mode.charAt(2) == 'x',
        mode.equals(PLAIN) || mode.equals(EXECUTABLE) ? null : mode);
  }

  static boolean isExecutable(Path file) throws IOException {
    return isPosix(file)
        && Files.getPosixFilePermissions(file, NOFOLLOW_LINKS)
            .contains(PosixFilePermission.OWNER_EXECUTE);
  }

  private static boolean isPosix(Path file) {
    return file.getFileSystem().supportedFileAttributeViews().contains("posix");
  }
}
