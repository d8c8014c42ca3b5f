package dev.assay.store;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.assay.format.Records;
import dev.assay.value.Digest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A folder in which an attempt or judgment is written. That it exists records the start. */
public final class Staging {
  private final Path folder;
  private final Path destination;

  Staging(Path folder, Path destination) {
    this.folder = folder;
    this.destination = destination;
  }

  public Path folder() {
    return folder;
  }

  /** Adds a further record, passed through a filter. */
  public void write(String name, Record record, UnaryOperator<byte[]> filter) throws IOException {
    Files.write(folder.resolve(name), filter.apply(Records.write(record)));
  }

  /** Adds the record, seals and syncs every file, and commits the folder by renaming it. */
  public Sealed commit(String name, Record record) throws IOException {
    Files.write(folder.resolve(name), Records.write(record));
    Files.deleteIfExists(folder.resolve(Seal.FILE));
    var files = new TreeMap<String, Digest>();
    try (Stream<Path> walk = Files.walk(folder)) {
      for (Path path : walk.skip(1).toList()) {
        if (Files.isRegularFile(path, NOFOLLOW_LINKS)) {
          files.put(Disk.relative(folder, path), Disk.digest(path));
        }
        Disk.sync(path);
      }
    }
    var seal = new Seal(files);
    Disk.sync(Files.write(folder.resolve(Seal.FILE), Records.write(seal)));
    return publish(seal);
  }

  /** Commits a folder that a crash left sealed but not yet renamed, and says whether it was one. */
  public boolean commitIfSealed() throws IOException {
    Seal seal;
    try {
      seal = Sealed.open(folder).seal();
    } catch (Sealed.DamagedException e) {
      return false;
    }
    publish(seal);
    return true;
  }

  private Sealed publish(Seal seal) throws IOException {
    Disk.sync(folder);
    Path parent = Files.createDirectories(Disk.parent(destination));
    // Renaming onto a folder that has files in it fails, so nothing is ever replaced.
    Files.move(folder, destination, StandardCopyOption.ATOMIC_MOVE);
    Disk.sync(parent);
    return new Sealed(destination, seal);
  }
}
