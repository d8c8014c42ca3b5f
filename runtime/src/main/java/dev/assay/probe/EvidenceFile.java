package dev.assay.probe;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;

/**
 * The file that one probe finds under {@code ASSAY_EVIDENCE}. Its time of access tells whether the
 * probe read it, so that editing a case's reference does not put a plain test run out of date.
 *
 * @param hasMarks whether a secret is masked in it
 * @param showsReads false on a disk that keeps no times of access
 */
public record EvidenceFile(Path path, boolean hasMarks, boolean showsReads) {
  /** Older than the file's last change, since many disks record a read only then. */
  private static final FileTime UNREAD = FileTime.from(Instant.parse("2000-01-01T00:00:00Z"));

  public static EvidenceFile write(ProbeEvidence evidence, Path folder) throws IOException {
    // A new name each time, since an earlier probe may have left a link under a known one.
    Path path = Files.createTempFile(Files.createDirectories(folder), "evidence", ".json");
    boolean hasMarks;
    try (OutputStream out = Files.newOutputStream(path)) {
      hasMarks = evidence.writeTo(out);
    }
    Files.setAttribute(path, "lastAccessTime", UNREAD);
    try (InputStream in = Files.newInputStream(path)) {
      in.readNBytes(1);
    }
    boolean showsReads = isTouched(path);
    Files.setAttribute(path, "lastAccessTime", UNREAD);
    return new EvidenceFile(path, hasMarks, showsReads);
  }

  boolean wasRead() throws IOException {
    return showsReads && Files.exists(path) && isTouched(path);
  }

  public boolean mayHaveBeenRead() throws IOException {
    return !showsReads || !Files.exists(path) || isTouched(path);
  }

  private static boolean isTouched(Path path) throws IOException {
    return !UNREAD.equals(Files.getAttribute(path, "lastAccessTime"));
  }
}
