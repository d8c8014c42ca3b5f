package dev.assay.store;

import dev.assay.files.Disk;
import dev.assay.format.Records;
import dev.assay.value.Digest;
import dev.assay.value.FileTree;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A folder whose files have been verified against its seal. */
public final class Sealed {
  private final Path folder;
  private final Seal seal;
  private final long size;

  /** Small files as they were verified, so that their first reader need not hash them again. */
  private final Map<String, byte[]> unread = new ConcurrentHashMap<>();

  Sealed(Path folder, Seal seal, long size) {
    this.folder = folder;
    this.seal = seal;
    this.size = size;
  }

  public Path folder() {
    return folder;
  }

  public Seal seal() {
    return seal;
  }

  /** The bytes in its files; 0 if they have not been looked at. */
  public long size() {
    return size;
  }

  /** The folder's files are not as they were sealed. */
  public static final class DamagedException extends IOException {
    DamagedException(Path folder, String what) {
      super(folder + " is damaged: " + what);
    }
  }

  static Sealed open(Path folder) throws DamagedException {
    String current = Seal.FILE;
    try {
      Seal seal = trusting(folder).seal;
      long size = 0;
      var small = new HashMap<String, byte[]>();
      for (Map.Entry<String, Digest> entry : seal.files().entrySet()) {
        current = entry.getKey();
        Disk.Hashed found =
            FileTree.staysInside(current) ? Disk.hash(folder.resolve(current)) : null;
        if (found == null || !found.digest().equals(entry.getValue())) {
          throw new DamagedException(folder, current + " does not match its seal");
        }
        size += found.size();
        ByteBuffer content = found.content();
        if (content != null && !current.contains("/")) {
          byte[] bytes = new byte[content.remaining()];
          content.get(bytes);
          small.put(current, bytes);
        }
      }
      var sealed = new Sealed(folder, seal, size);
      sealed.unread.putAll(small);
      return sealed;
    } catch (DamagedException e) {
      throw e;
    } catch (IOException e) {
      throw new DamagedException(
          folder, current + (e instanceof NoSuchFileException ? " is missing" : " cannot be read"));
    }
  }

  static Sealed trusting(Path folder) throws IOException {
    Path file = folder.resolve(Seal.FILE);
    return new Sealed(folder, Records.read(Files.readAllBytes(file), Seal.class, file), 0);
  }

  /** A sealed file. One that was put there later, and so is not under the seal, does not exist. */
  public byte[] bytes(String name) throws IOException {
    if (!seal.files().containsKey(name)) {
      throw new DamagedException(folder, name + " is not under its seal");
    }
    byte[] verified = unread.remove(name);
    if (verified != null) {
      return verified;
    }
    byte[] bytes = Files.readAllBytes(folder.resolve(name));
    if (!Digest.of(bytes).equals(seal.files().get(name))) {
      throw new DamagedException(folder, name + " does not match its seal");
    }
    return bytes;
  }

  public <T extends Record> T read(String name, Class<T> type) throws IOException {
    return Records.read(bytes(name), type, folder.resolve(name));
  }
}
