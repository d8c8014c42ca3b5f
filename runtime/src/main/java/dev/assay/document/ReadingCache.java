package dev.assay.document;

import dev.assay.value.Digest;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** Readings on disk, by the digest of the file. An entry that is lost or damaged is read again. */
record ReadingCache(Path folder) {
  /** Raise it when a change could alter a reading, and raise the version of grades with it. */
  private static final int VERSION = 1;

  static String key(Format format, byte[] bytes) {
    return Digest.of(bytes).hex() + "-" + format + "-" + VERSION + ".gz";
  }

  Optional<Reading> get(String key) {
    try (var file = Files.newInputStream(folder.resolve(key));
        var in = new DataInputStream(new GZIPInputStream(file))) {
      Reading reading = Reading.readFrom(in);
      // Reading to the end verifies the checksum.
      return in.read() < 0 ? Optional.of(reading) : Optional.empty();
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  void put(String key, Reading reading) {
    try {
      Path draft = Files.createTempFile(Files.createDirectories(folder), ".", ".draft");
      try {
        try (var out = new DataOutputStream(new GZIPOutputStream(Files.newOutputStream(draft)))) {
          reading.writeTo(out);
        }
        Files.move(draft, folder.resolve(key), StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
    } catch (IOException e) {
      // The store may be read-only.
    }
  }
}
