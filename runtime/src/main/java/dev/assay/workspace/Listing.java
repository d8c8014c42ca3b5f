package dev.assay.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.assay.store.BlobBatch;
import dev.assay.store.Blobs;
import dev.assay.value.Digest;
import dev.assay.value.FileTree;
import dev.assay.value.Position;
import dev.assay.value.ProblemException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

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
  private final Set<String> listedByName = new HashSet<>();
  private final List<String> leftOut = new ArrayList<>();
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

  /** Notes that a case names this very file as an input. */
  void listedByName(String path) {
    listedByName.add(path);
  }

  /** Adds a stored tree as a folder. */
  void add(String folder, FileTree tree) {
    stored.put(folder, new FileTree.Folder());
    tree.entries().forEach((path, entry) -> stored.put(join(folder, path), entry));
  }

  /** The key files that {@link #store} left out, whole or in part. */
  List<String> leftOut() {
    return leftOut;
  }

  /**
   * Stores the listed files. If a setup made them, it is given the fixture that the setup started
   * from.
   */
  Digest store(Blobs blobs, KeyFileFilter keyFiles, @Nullable FileTree beforeSetup)
      throws IOException {
    try (BlobBatch batch = blobs.batch()) {
      Digest tree = put(batch, keyFiles, beforeSetup);
      batch.commit();
      return tree;
    }
  }

  private Digest put(BlobBatch blobs, KeyFileFilter keyFiles, @Nullable FileTree beforeSetup)
      throws IOException {
    var entries = new TreeMap<>(stored);
    for (Map.Entry<String, byte[]> file : written.entrySet()) {
      if (!paths.containsKey(file.getKey())) {
        entries.put(file.getKey(), regular(blobs.put(file.getValue()), false, blobs));
      }
    }
    for (Map.Entry<String, Path> listed : paths.entrySet()) {
      String path = listed.getKey();
      Path source = listed.getValue();
      byte[] text = written.get(path);
      if (text == null && !Files.isRegularFile(source, NOFOLLOW_LINKS)) {
        entries.put(
            path,
            Files.isSymbolicLink(source)
                ? new FileTree.Link(Files.readSymbolicLink(source).toString())
                : new FileTree.Folder());
        continue;
      }
      // A case's own text for a file takes the place of the one on the disk.
      boolean own = text != null && !relocated.contains(path);
      KeyFileFilter.Choice choice =
          own
              ? new KeyFileFilter.Keep()
              : keyFiles.choose(path, source, listedByName.contains(path), beforeSetup);
      if (!(choice instanceof KeyFileFilter.Keep)) {
        leftOut.add(path);
        relocated.remove(path);
      }
      Digest digest =
          switch (choice) {
            case KeyFileFilter.Keep _ -> text != null ? blobs.put(text) : blobs.put(source);
            case KeyFileFilter.Replace(byte[] content) -> blobs.put(content);
            case KeyFileFilter.LeaveOut _ -> null;
          };
      if (digest != null) {
        entries.put(path, regular(digest, !own && FileModes.isExecutable(source), blobs));
      }
    }
    return blobs.put(new FileTree(entries, relocated));
  }

  private static FileTree.Regular regular(Digest digest, boolean executable, BlobBatch blobs)
      throws IOException {
    return new FileTree.Regular(digest, blobs.size(digest), executable, null);
  }

  static String join(String folder, String name) {
    return folder.isEmpty() ? name : folder + "/" + name;
  }
}
