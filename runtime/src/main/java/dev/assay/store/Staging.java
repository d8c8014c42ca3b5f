package dev.assay.store;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.assay.files.Disk;
import dev.assay.format.Records;
import dev.assay.masking.MaskedFolder;
import dev.assay.secret.Secrets;
import dev.assay.value.Digest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The folder in which an attempt or judgment is written until it is sealed. One that is left over
 * shows that the work began.
 */
public final class Staging {
  private final Path folder;
  private final Path destination;

  private final MaskedFolder files;

  Staging(Path folder, Path destination, Secrets secrets) {
    files = new MaskedFolder(folder, secrets);
    this.folder = folder;
    this.destination = destination;
  }

  /** The folder's files. All writing goes through this, which masks secrets. */
  public MaskedFolder files() {
    return files;
  }

  /** Gives up work that cost nothing. */
  public void discard() throws IOException {
    Disk.remove(folder);
  }

  /** Adds a further record. */
  public void write(String name, Record record) throws IOException {
    files.write(name, Records.write(record));
  }

  /** A record that was added; empty if there is none, or a kill left only a part of it. */
  public <T extends Record> Optional<T> read(String name, Class<T> type) throws IOException {
    byte[] bytes = files.stored(name);
    try {
      return bytes == null
          ? Optional.empty()
          : Optional.of(Records.read(bytes, type, folder.resolve(name)));
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /** Adds the record, seals and syncs every file, and commits the folder by renaming it. */
  public Sealed commit(String name, Record record) throws IOException {
    // Text by text, since the ids in it must stay as they are.
    Files.write(folder.resolve(name), Records.write(files.secrets().mask(record)));
    var digests = new TreeMap<String, Digest>();
    long size = gather(folder, "", digests);
    var seal = new Seal(digests);
    Disk.write(folder.resolve(Seal.FILE), Records.write(seal));
    return moveIntoPlace(seal, size);
  }

  /**
   * Hashes and syncs what a folder holds, and gives its size. A crash may have left half a seal.
   */
  private static long gather(Path from, String prefix, Map<String, Digest> files)
      throws IOException {
    long size = 0;
    for (String name : Disk.names(from)) {
      Path path = from.resolve(name);
      if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
        size += gather(path, prefix + name + "/", files);
        Disk.sync(path);
      } else if (!(prefix + name).equals(Seal.FILE)) {
        Disk.Hashed hashed = Disk.hash(path, true);
        files.put(prefix + name, hashed.digest());
        size += hashed.size();
      }
    }
    return size;
  }

  /** Commits a folder that a crash left sealed but not yet renamed, and says whether it was one. */
  public boolean commitIfSealed() throws IOException {
    Sealed sealed;
    try {
      sealed = Sealed.open(folder);
    } catch (Sealed.DamagedException e) {
      return false;
    }
    moveIntoPlace(sealed.seal(), sealed.size());
    return true;
  }

  private Sealed moveIntoPlace(Seal seal, long size) throws IOException {
    Disk.sync(folder);
    Path parent = Disk.ensure(Disk.parent(destination));
    // Renaming onto a folder that has files in it fails, so nothing is ever replaced.
    Files.move(folder, destination, StandardCopyOption.ATOMIC_MOVE);
    Disk.sync(parent);
    files.movedTo(destination);
    return new Sealed(destination, seal, size);
  }
}
