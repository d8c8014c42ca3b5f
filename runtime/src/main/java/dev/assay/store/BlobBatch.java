package dev.assay.store;

import dev.assay.files.Disk;
import dev.assay.files.UserFiles;
import dev.assay.format.Records;
import dev.assay.value.Digest;
import dev.assay.value.FileTree;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;

/**
 * Stores many blobs with few waits for the disk, by syncing them together. None can be read before
 * {@link #commit}.
 */
public final class BlobBatch implements AutoCloseable {
  private static final int MOST_DRAFTS = 256;

  private final Blobs blobs;
  private final Map<Digest, Path> drafts = new HashMap<>();

  BlobBatch(Blobs blobs) {
    this.blobs = blobs;
  }

  public Digest put(byte[] bytes) throws IOException {
    return keep(blobs.masker().mask(bytes));
  }

  public Digest put(Path file) throws IOException {
    Digest digest = blobs.digestOf(file);
    return has(digest) ? digest : add(out -> blobs.copyMasked(file, out));
  }

  public Digest put(FileTree tree) throws IOException {
    return keep(Records.write(blobs.masker().mask(tree)));
  }

  public long size(Digest digest) throws IOException {
    return Files.size(drafts.getOrDefault(digest, blobs.path(digest)));
  }

  /** A blob gets its name only once its content is on the disk. */
  public void commit() throws IOException {
    Disk.syncInBulk(drafts.values());
    var folders = new HashSet<Path>();
    for (Map.Entry<Digest, Path> draft : drafts.entrySet()) {
      Path file = blobs.path(draft.getKey());
      folders.add(Files.createDirectories(Disk.parent(file)));
      Files.move(draft.getValue(), file, StandardCopyOption.ATOMIC_MOVE);
    }
    drafts.clear();
    Disk.syncInBulk(folders);
  }

  /** Drops what has not been committed. */
  @Override
  public void close() throws IOException {
    for (Path draft : drafts.values()) {
      Files.deleteIfExists(draft);
    }
  }

  boolean has(Digest digest) throws IOException {
    return drafts.containsKey(digest) || blobs.intact(digest);
  }

  private Digest keep(byte[] bytes) throws IOException {
    Digest digest = Digest.of(bytes);
    return has(digest) ? digest : add(out -> out.write(bytes));
  }

  /** Names the blob after what was really copied, in case the source changed meanwhile. */
  Digest add(UserFiles.Content source) throws IOException {
    if (drafts.size() >= MOST_DRAFTS) {
      commit();
    }
    Path draft = blobs.newDraft();
    boolean kept = false;
    try {
      MessageDigest hasher = Digest.hasher();
      try (OutputStream out = Files.newOutputStream(draft)) {
        source.writeTo(new DigestOutputStream(out, hasher));
      }
      Digest digest = Digest.of(hasher);
      kept = drafts.putIfAbsent(digest, draft) == null;
      return digest;
    } finally {
      if (!kept) {
        Files.deleteIfExists(draft);
      }
    }
  }
}
