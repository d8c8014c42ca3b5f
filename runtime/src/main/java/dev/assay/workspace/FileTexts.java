package dev.assay.workspace;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import java.util.zip.ZipInputStream;

/** The text in a file, or in the files of an archive, as far as it is searched for secrets. */
final class FileTexts {
  private static final int MOST_BYTES = 16 << 20;

  /** A file with a zero byte this early is not text. */
  private static final int SNIFFED = 4096;

  private FileTexts() {}

  /** A file's text; empty if it is not text. */
  static String of(String name, InputStream file) throws IOException {
    try {
      if (name.matches("(?i).*\\.(zip|skill)")) {
        return unzipped(new ZipInputStream(file, ISO_8859_1));
      }
      // A tar file has the text of its files as it is.
      if (name.matches("(?i).*\\.(tar|t?gz)")) {
        return new String(
            (name.endsWith("gz") ? new GZIPInputStream(file) : file).readNBytes(MOST_BYTES), UTF_8);
      }
    } catch (ZipException | EOFException e) {
      // An agent could not unpack it either.
      return "";
    }
    byte[] start = file.readNBytes(SNIFFED);
    if (new String(start, ISO_8859_1).indexOf('\0') >= 0) {
      return "";
    }
    return new String(
        new SequenceInputStream(new ByteArrayInputStream(start), file).readNBytes(MOST_BYTES),
        UTF_8);
  }

  private static String unzipped(ZipInputStream zip) throws IOException {
    var all = new ByteArrayOutputStream();
    while (all.size() < MOST_BYTES && zip.getNextEntry() != null) {
      all.write(zip.readNBytes(MOST_BYTES - all.size()));
    }
    return all.toString(UTF_8);
  }
}
