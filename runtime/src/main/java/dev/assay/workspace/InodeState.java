package dev.assay.workspace;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/**
 * What shows whether a file, link or folder has been touched. Times are nanoseconds since 1970.
 *
 * @param changed moves to the present with any change of content, mode, links or attributes, and no
 *     program can set it
 */
record InodeState(long inode, long size, long modified, long changed, long accessed) {
  private static final int MOST_PAUSES = 20;

  /** Whether inodes show every change to the files of a workspace. */
  static boolean isKnownIn(Path root) throws IOException {
    return root.getFileSystem().supportedFileAttributeViews().contains("unix")
        && (!hidesMappedWrites(root) || showsReads(root));
  }

  /**
   * Whether a write through a memory map may move no time but that of the last access, as it does
   * in a file system that is held in memory.
   */
  static boolean hidesMappedWrites(Path root) {
    try {
      return Set.of("tmpfs", "ramfs").contains(Files.getFileStore(root).type());
    } catch (IOException e) {
      // A chroot may have no table of mounts.
      return true;
    }
  }

  /** It does not if it is mounted with noatime. */
  private static boolean showsReads(Path root) throws IOException {
    Path marker = Files.write(root.resolveSibling("read"), new byte[1]);
    Files.setAttribute(marker, "lastAccessTime", FileTime.fromMillis(0));
    Files.readAllBytes(marker);
    boolean shown = of(marker).accessed > 0;
    Files.delete(marker);
    return shown;
  }

  static InodeState of(Path path) throws IOException {
    Map<String, Object> read =
        Files.readAttributes(
            path, "unix:ino,size,lastModifiedTime,ctime,lastAccessTime", NOFOLLOW_LINKS);
    return new InodeState(
        (Long) requireNonNull(read.get("ino")),
        (Long) requireNonNull(read.get("size")),
        ((FileTime) requireNonNull(read.get("lastModifiedTime"))).to(NANOSECONDS),
        ((FileTime) requireNonNull(read.get("ctime"))).to(NANOSECONDS),
        ((FileTime) requireNonNull(read.get("lastAccessTime"))).to(NANOSECONDS));
  }

  /** The time by the clock of a workspace's disk, which moves in ticks and may lag the system's. */
  static long now(Path root) throws IOException {
    Path marker = Files.createFile(root.resolveSibling("clock"));
    long now = of(marker).changed;
    Files.delete(marker);
    return now;
  }

  /** Waits for that clock to move, unless it is very coarse. */
  static long nextTick(Path root) throws IOException {
    long last = now(root);
    long now = now(root);
    for (int i = 0; i < MOST_PAUSES && now == last; i++) {
      LockSupport.parkNanos(MILLISECONDS.toNanos(1));
      now = now(root);
    }
    return now;
  }
}
