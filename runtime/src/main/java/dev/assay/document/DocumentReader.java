package dev.assay.document;

import java.io.IOException;

/** Reads documents and pictures. It keeps the code that opens stored runs apart from processes. */
public interface DocumentReader {
  /**
   * Reads a file. A fault of the file gives a reading that says so.
   *
   * @throws IOException for a fault of the machine
   */
  Reading read(Format format, byte[] bytes) throws IOException;
}
