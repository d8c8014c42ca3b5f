package dev.assay.files;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Forces all that was written to a file system to the disk, with Linux's {@code syncfs}. For a
 * hundred small files that takes a tenth of the processor time of syncing each.
 */
final class FileSystemSync {
  /** Elsewhere, as on FUSE, the call may return before anything is durable. */
  private static final Set<String> TRUSTED = Set.of("ext4", "xfs", "btrfs");

  /** Before Linux 5.8 the call hid failed writes. Without leave, the JVM would print a warning. */
  private static final boolean AVAILABLE =
      System.getProperty("os.name").equals("Linux")
          && !System.getProperty("os.version").matches("([0-4]|5\\.[0-7])\\..*")
          && FileSystemSync.class.getModule().isNativeAccessEnabled();

  private static final Map<Object, Boolean> TRUSTED_BY_DEVICE = new ConcurrentHashMap<>();

  private FileSystemSync() {}

  /** Syncs the file system that holds a path, and says whether that was done. */
  static boolean of(Path path) throws IOException {
    if (!AVAILABLE) {
      return false;
    }
    // Finding the type means reading the table of mounts.
    Object device = Files.getAttribute(path, "unix:dev");
    if (!TRUSTED_BY_DEVICE.containsKey(device)) {
      TRUSTED_BY_DEVICE.put(device, isTrusted(path));
    }
    return TRUSTED_BY_DEVICE.getOrDefault(device, false) && Libc.syncfs(path);
  }

  private static boolean isTrusted(Path path) {
    try {
      return TRUSTED.contains(Files.getFileStore(path).type());
    } catch (IOException e) {
      // A chroot may have no table of mounts.
      return false;
    }
  }

  /** Linked on first use, which most commands never reach. */
  private static final class Libc {
    private static final int READ_ONLY = 0;
    private static final MethodHandle OPEN =
        link("open", FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_INT));
    private static final MethodHandle SYNCFS =
        link("syncfs", FunctionDescriptor.of(JAVA_INT, JAVA_INT));
    private static final MethodHandle CLOSE =
        link("close", FunctionDescriptor.of(JAVA_INT, JAVA_INT));

    @SuppressWarnings("restricted") // Java has no syncfs of its own.
    private static MethodHandle link(String name, FunctionDescriptor type) {
      Linker linker = Linker.nativeLinker();
      return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), type);
    }

    static boolean syncfs(Path path) {
      try (Arena arena = Arena.ofConfined()) {
        int file = (int) OPEN.invokeExact(arena.allocateFrom(path.toString()), READ_ONLY);
        if (file < 0) {
          return false;
        }
        int synced = (int) SYNCFS.invokeExact(file);
        return (int) CLOSE.invokeExact(file) == 0 && synced == 0;
      } catch (Throwable e) {
        throw new IllegalStateException("cannot call syncfs", e);
      }
    }
  }
}
