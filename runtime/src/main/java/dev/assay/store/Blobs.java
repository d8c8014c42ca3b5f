package dev.assay.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.assay.files.Disk;
import dev.assay.format.Records;
import dev.assay.secret.KnownSecrets;
import dev.assay.secret.MaskingStream;
import dev.assay.secret.RecordTexts;
import dev.assay.secret.Secrets;
import dev.assay.suite.Criteria;
import dev.assay.suite.Probe;
import dev.assay.value.Digest;
import dev.assay.value.FileTree;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.security.DigestInputStream;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Content by its digest: tasks, prompts, and the files and trees of skills and fixtures. Known
 * credentials are masked on the way in, and a digest is that of the masked content.
 */
public final class Blobs {
  private final Path root;
  private final Map<Digest, FileTree> trees = new ConcurrentHashMap<>();

  /** When each blob that this process has verified was last written. */
  private final Map<Digest, FileTime> verified = new ConcurrentHashMap<>();

  private final KnownSecrets secrets;

  /** The ids of the credentials that are put back on the way out; null for none. */
  private final @Nullable Predicate<String> filled;

  Blobs(Path root, KnownSecrets secrets) {
    this(root, secrets, null);
  }

  private Blobs(Path root, KnownSecrets secrets, @Nullable Predicate<String> filled) {
    this.root = root;
    this.secrets = secrets;
    this.filled = filled;
  }

  /** The same blobs as an agent or a probe gets them, with these credentials put back. */
  public Blobs filling(Predicate<String> ids) {
    return new Blobs(root, secrets, ids);
  }

  public BlobBatch batch() {
    return new BlobBatch(this);
  }

  public Digest put(byte[] bytes) throws IOException {
    return alone(batch -> batch.put(bytes));
  }

  public Digest put(Path file) throws IOException {
    return alone(batch -> batch.put(file));
  }

  /** The digest that a file would be stored under. */
  public Digest digestOf(Path file) throws IOException {
    if (secrets.inputMasker().isEmpty()) {
      return Disk.digest(file);
    }
    MessageDigest hasher = Digest.hasher();
    copyMasked(file, new DigestOutputStream(OutputStream.nullOutputStream(), hasher));
    return Digest.of(hasher);
  }

  public long size(Digest digest) throws IOException {
    return Files.size(path(digest));
  }

  public Digest put(FileTree tree) throws IOException {
    return alone(batch -> batch.put(tree));
  }

  /** Takes in every blob of another store, and fails on one that is damaged. */
  public void putAll(Blobs other) throws IOException {
    try (BlobBatch batch = batch()) {
      for (String folder : Disk.names(other.root)) {
        for (String name : Disk.names(other.root.resolve(folder))) {
          Path file = other.root.resolve(folder).resolve(name);
          if (isBlob(file)
              && !batch.has(new Digest(folder + name))
              && !batch.add(out -> Files.copy(file, out)).hex().equals(folder + name)) {
            throw new IOException(file + " is damaged: its content no longer matches its name");
          }
        }
      }
      batch.commit();
    }
  }

  public byte[] read(Digest digest) throws IOException {
    var bytes = new ByteArrayOutputStream();
    copy(digest, bytes);
    return bytes.toByteArray();
  }

  public String text(Digest digest) throws IOException {
    return new String(read(digest), UTF_8);
  }

  /** A stored tree; no digest stands for an empty one. */
  public FileTree tree(@Nullable Digest digest) throws IOException {
    if (digest == null) {
      return FileTree.EMPTY;
    }
    FileTree tree = trees.get(digest);
    if (tree == null) {
      var bytes = new ByteArrayOutputStream();
      copyStored(digest, bytes);
      tree = Records.read(bytes.toByteArray(), FileTree.class, path(digest));
      Predicate<String> ids = filled;
      tree = ids == null ? tree : RecordTexts.replace(tree, text -> secrets.unmask(text, ids));
      trees.put(digest, tree);
    }
    return tree;
  }

  /** Copies a blob out. It is verified on the way, unless it has been and is still the same. */
  public void copy(Digest digest, OutputStream out) throws IOException {
    if (filled == null) {
      copyStored(digest, out);
      return;
    }
    try (OutputStream filling = secrets.unmasking(out, filled)) {
      copyStored(digest, filling);
    }
  }

  private void copyStored(Digest digest, OutputStream out) throws IOException {
    FileTime written = Files.getLastModifiedTime(path(digest));
    if (written.equals(verified.get(digest))) {
      Files.copy(path(digest), out);
      return;
    }
    MessageDigest hasher = Digest.hasher();
    try (var in = new DigestInputStream(Files.newInputStream(path(digest)), hasher)) {
      in.transferTo(out);
    }
    if (!Digest.of(hasher).equals(digest)) {
      throw new IOException(path(digest) + " is damaged: its content no longer matches its name");
    }
    verified.put(digest, written);
  }

  boolean has(Digest digest) {
    return Files.exists(path(digest));
  }

  /** Whether a tree and all its files are there. */
  boolean holds(Digest tree) {
    try {
      return intact(tree)
          && tree(tree).files().values().stream().allMatch(file -> has(file.digest()));
    } catch (IOException e) {
      return false;
    }
  }

  /** The user's file that a probe gets at this path. */
  static Path sourceOf(Probe probe, String path) {
    Path hidden = Path.of(requireNonNull(probe.source()), path + Probe.HIDDEN);
    return Files.isRegularFile(hidden) ? hidden : Path.of(probe.source(), path);
  }

  /** Stores the files of probes, unless that has been done. */
  public void putFilesOf(Collection<Criteria> criteria) throws IOException {
    for (Probe probe :
        criteria.stream().flatMap(ofCase -> ofCase.probes().stream()).distinct().toList()) {
      for (Map.Entry<String, FileTree.Regular> file : probe.launch().files().files().entrySet()) {
        if (!intact(file.getValue().digest())
            && !put(sourceOf(probe, file.getKey())).equals(file.getValue().digest())) {
          throw new IOException(
              probe.source() + "/" + file.getKey() + " changed while it was being read");
        }
      }
    }
  }

  /** Whether a file is named as a blob is. The folder may hold the user's own files too. */
  static boolean isBlob(Path file) {
    return (Disk.parent(file).getFileName() + "/" + file.getFileName())
        .matches("[0-9a-f]{2}/[0-9a-f]{62}");
  }

  /** Whether a file is one that a killed process was storing. */
  static boolean isDraft(Path file) {
    return String.valueOf(file.getFileName()).matches("\\.\\d{5,}\\.draft");
  }

  private interface Put {
    Digest into(BlobBatch batch) throws IOException;
  }

  private Digest alone(Put put) throws IOException {
    try (BlobBatch batch = batch()) {
      Digest digest = put.into(batch);
      batch.commit();
      return digest;
    }
  }

  Secrets masker() {
    return secrets.inputMasker();
  }

  void copyMasked(Path file, OutputStream out) throws IOException {
    try (var masking = new MaskingStream(secrets.inputMasker(), out)) {
      Files.copy(file, masking);
    }
  }

  /**
   * Whether a blob is there and undamaged. Also marks it as in use, so that it is not pruned before
   * a plan names it.
   */
  boolean intact(Digest digest) throws IOException {
    Path file = path(digest);
    if (!Files.exists(file) || !Disk.digest(file).equals(digest)) {
      return false;
    }
    Instant now = Instant.now();
    if (Files.getLastModifiedTime(file).toInstant().isBefore(now.minus(Duration.ofHours(1)))) {
      Files.setLastModifiedTime(file, FileTime.from(now));
    }
    return true;
  }

  Path newDraft() throws IOException {
    return Files.createTempFile(Disk.ensure(root), ".", ".draft");
  }

  Path path(Digest digest) {
    return root.resolve(digest.hex().substring(0, 2)).resolve(digest.hex().substring(2));
  }
}
