package dev.assay.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.assay.store.Blobs;
import dev.assay.value.Digest;
import dev.assay.value.FileTree;
import dev.assay.value.Position;
import dev.assay.value.ProblemException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What is to be copied into the store. It is listed first, so that too much is refused before any
 * is stored.
 */
final class Listing {
  static final long MOST_BYTES = 4L << 30;
  private static final int MOST_FILES = 500_000;

  private final Map<String, Path> paths = new TreeMap<>();
  private final Map<String, byte[]> written = new TreeMap<>();
  private final Map<String, FileTree.Entry> stored = new TreeMap<>();
  private final List<String> relocated = new ArrayList<>();
  private long bytes;

  void add(String path, Path source) throws IOException {
    if (!path.isEmpty()) {
      paths.put(path, source);
    }
    bytes += Files.isRegularFile(source, NOFOLLOW_LINKS) ? Files.size(source) : 0;
    if (bytes > MOST_BYTES || paths.size() > MOST_FILES) {
      throw new ProblemException(
          Position.of(source.toString()),
          "with this, the fixture or skill passes the limit of "
              + (bytes > MOST_BYTES ? "4 GiB" : "500,000 files"),
          "Leave out build output and installed packages.");
    }
  }

  /** Adds a file, or gives one that is listed another content. */
  void write(String path, String text) {
    written.put(path, text.getBytes(UTF_8));
  }

  /** Gives a listed file a text in which {@link FileTree#ROOT} stands for the workspace. */
  void relocate(String path, String text) {
    write(path, text);
    relocated.add(path);
  }

  /** Adds a stored tree as a folder. */
  void add(String folder, FileTree tree) {
    stored.put(folder, new FileTree.Folder());
    tree.entries().forEach((path, entry) -> stored.put(join(folder, path), entry));
  }

  Digest store(Blobs blobs) throws IOException {
    var entries = new TreeMap<>(stored);
    for (Map.Entry<String, Path> listed : paths.entrySet()) {
      Path path = listed.getValue();
      if (!written.containsKey(listed.getKey())) {
        entries.put(
            listed.getKey(),
            Files.isSymbolicLink(path)
                ? new FileTree.Link(Files.readSymbolicLink(path).toString())
                : Files.isDirectory(path)
                    ? new FileTree.Folder()
                    : new FileTree.Regular(
                        blobs.put(path), Files.size(path), Modes.isExecutable(path), null));
      }
    }
    for (Map.Entry<String, byte[]> file : written.entrySet()) {
      boolean executable =
          relocated.contains(file.getKey())
              && Modes.isExecutable(requireNonNull(paths.get(file.getKey())));
      entries.put(
          file.getKey(),
          new FileTree.Regular(
              blobs.put(file.getValue()), file.getValue().length, executable, null));
    }
    return blobs.put(new FileTree(entries, relocated));
  }

  static String join(String folder, String name) {
    return folder.isEmpty() ? name : folder + "/" + name;
  }
}
