package dev.assay.masking;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.assay.secret.MaskingStream;
import dev.assay.secret.Secrets;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A folder to which nothing is written until its secrets are masked, in its content and in its
 * name. What was really written stays in memory, for the first checks and probes.
 */
public final class MaskedFolder {
  /** A file of up to this size in the root is also kept in memory, so that it is not read back. */
  private static final int SMALL = 1 << 14;

  private final AtomicReference<Path> root;
  private final String prefix;
  private final Secrets secrets;
  private final Set<String> masked;

  /** Every file that has been written, by its real name within the root. */
  private final Map<String, Content> files;

  public MaskedFolder(Path root, Secrets secrets) {
    this.root = new AtomicReference<>(root);
    prefix = "";
    masked = new ConcurrentSkipListSet<>();
    this.secrets = secrets.noting(masked);
    files = new ConcurrentHashMap<>();
  }

  private MaskedFolder(MaskedFolder parent, String name) {
    root = parent.root;
    prefix = parent.prefix + name + "/";
    masked = parent.masked;
    secrets = parent.secrets;
    files = parent.files;
  }

  /** Follows the whole folder to its new name. */
  public void movedTo(Path other) {
    root.set(other);
  }

  /** A folder within this one. */
  public MaskedFolder in(String name) {
    return new MaskedFolder(this, name);
  }

  /** What this folder masks. Whatever they mask elsewhere counts as masked here. */
  public Secrets secrets() {
    return secrets;
  }

  /** Other secrets, for a file that is masked by its writer. What they mask counts here too. */
  public Secrets noting(Secrets others) {
    return others.noting(masked);
  }

  /** The names of the secrets that have been masked so far. */
  public List<String> masked() {
    return List.copyOf(masked);
  }

  /** Where a file is on the disk. */
  public Path path(String name) {
    return requireNonNull(root.get()).resolve(prefix + secrets.mask(name));
  }

  public void write(String name, byte[] bytes) throws IOException {
    try (OutputStream out = open(name, true)) {
      out.write(bytes);
    }
  }

  /**
   * Stores a text, masked, in place of a file whose secrets cannot be masked in its own bytes. The
   * real file stays in memory.
   */
  public void writeInstead(String name, byte[] real, String text) throws IOException {
    var content = new Content(name);
    files.put(prefix + name, content);
    try (content) {
      content.store(real, secrets.mask(text).getBytes(UTF_8));
    }
  }

  /**
   * Starts a file.
   *
   * @param always whether it is made even if nothing is written; each file costs a sync
   */
  public OutputStream open(String name, boolean always) throws IOException {
    var content = new Content(name);
    files.put(prefix + name, content);
    if (always) {
      content.file();
    }
    return content;
  }

  /** The real names of the files that this process has written. */
  public Set<String> names() {
    return files.keySet().stream()
        .filter(name -> name.startsWith(prefix))
        .map(name -> name.substring(prefix.length()))
        .collect(toSet());
  }

  /** The small files in the root that this process has finished, as they are on the disk. */
  public Map<String, byte[]> smallFiles() {
    var small = new HashMap<String, byte[]>();
    files.forEach(
        (name, content) -> content.finishedCopy().ifPresent(copy -> small.put(name, copy)));
    return small;
  }

  /** A file as it is on the disk; null if there is none. */
  public byte @Nullable [] stored(String name) throws IOException {
    return Files.exists(path(name)) ? Files.readAllBytes(path(name)) : null;
  }

  /** What was really written to a file, or else what an earlier process left; null for neither. */
  public byte @Nullable [] unmasked(String name) throws IOException {
    Content content = files.get(prefix + name);
    return content == null ? stored(name) : content.real();
  }

  /** One file. Up to its first secret, the disk has its real bytes. */
  private final class Content extends OutputStream {
    private final String name;
    private final MaskingStream stream = new MaskingStream(secrets, this::store);
    private @Nullable OutputStream file;
    private int unchanged;
    private @Nullable ByteArrayOutputStream rest;
    private @Nullable ByteArrayOutputStream copy;
    private boolean closed;

    /** Two masked names may be the same, so such a file is kept in memory from its start. */
    Content(String name) {
      this.name = name;
      rest = secrets.mask(name).equals(name) ? null : new ByteArrayOutputStream();
      copy = rest == null && !(prefix + name).contains("/") ? new ByteArrayOutputStream(0) : null;
    }

    @Override
    public void write(int b) throws IOException {
      write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
      if (closed) {
        throw new IOException(path(name) + " is closed");
      }
      stream.write(bytes, offset, length);
    }

    @Override
    public synchronized void close() throws IOException {
      closed = true;
      try {
        stream.close();
      } finally {
        if (file != null) {
          file.close();
        }
      }
    }

    synchronized Optional<byte[]> finishedCopy() {
      return Optional.ofNullable(closed && rest == null ? copy : null)
          .map(ByteArrayOutputStream::toByteArray);
    }

    synchronized byte[] real() throws IOException {
      byte[] start =
          copy != null
              ? copy.toByteArray()
              : unchanged == 0 ? new byte[0] : Files.readAllBytes(path(name));
      byte[] held = stream.held();
      if (rest == null && held.length == 0) {
        return start;
      }
      var all = new ByteArrayOutputStream();
      all.write(start, 0, unchanged);
      if (rest != null) {
        rest.writeTo(all);
      }
      all.writeBytes(held);
      return all.toByteArray();
    }

    private void store(byte[] real, byte[] masked) throws IOException {
      if (rest == null && !Arrays.equals(real, masked)) {
        rest = new ByteArrayOutputStream();
      }
      if (rest == null) {
        unchanged += real.length;
      } else {
        rest.writeBytes(real);
      }
      file().write(masked);
      if (copy != null && copy.size() + masked.length <= SMALL) {
        copy.writeBytes(masked);
      } else {
        copy = null;
      }
    }

    private OutputStream file() throws IOException {
      if (file == null) {
        Path path = path(name);
        Path folder = requireNonNull(path.getParent());
        if (!Files.isDirectory(folder)) {
          Files.createDirectories(folder);
        }
        file = Files.newOutputStream(path);
      }
      return file;
    }
  }
}
