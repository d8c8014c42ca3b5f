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
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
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
  private final CommitQueue commits;

  Staging(Path folder, Path destination, Secrets secrets, CommitQueue commits) {
    this.commits = commits;
    files = new MaskedFolder(folder, secrets);
    this.folder = folder.toAbsolutePath();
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
    byte[] bytes = Records.write(files.secrets().mask(record));
    Files.write(folder.resolve(name), bytes);
    var known = new HashMap<>(files.smallFiles());
    known.put(name, bytes);
    var digests = new TreeMap<String, Digest>();
    long size = gather(folder, "", known, digests);
    var seal = new Seal(digests);
    Files.write(folder.resolve(Seal.FILE), Records.write(seal));
    return moveIntoPlace(seal, size);
  }

  /**
   * Hashes what a folder holds, and gives its size. A crash may have left half a seal.
   *
   * @param known the content of files that need not be read
   */
  private static long gather(
      Path from, String prefix, Map<String, byte[]> known, Map<String, Digest> digests)
      throws IOException {
    long size = 0;
    for (String name : Disk.names(from)) {
      String within = prefix + name;
      byte[] content = known.get(within);
      if (content != null) {
        digests.put(within, Digest.of(content));
        size += content.length;
      } else if (Files.isDirectory(from.resolve(name), NOFOLLOW_LINKS)) {
        size += gather(from.resolve(name), within + "/", known, digests);
      } else if (!within.equals(Seal.FILE)) {
        Disk.Hashed hashed = Disk.hash(from.resolve(name));
        digests.put(within, hashed.digest());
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
    var content = new LinkedHashSet<>(List.of(folder.resolve(Seal.FILE)));
    for (String name : seal.files().keySet()) {
      for (Path path = folder.resolve(name); !path.equals(folder); path = Disk.parent(path)) {
        content.add(path);
      }
    }
    commits.commit(folder, List.copyOf(content), destination);
    files.movedTo(destination);
    return new Sealed(destination, seal, size);
  }
}
