package dev.assay.runner;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A file that is only made once something is written, since each file costs a sync. */
final class LateFile extends OutputStream {
  private final Path file;
  private @Nullable OutputStream out;
  private boolean closed;

  LateFile(Path file) {
    this.file = file;
  }

  @Override
  public void write(int b) throws IOException {
    write(new byte[] {(byte) b}, 0, 1);
  }

  @Override
  public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
    if (closed) {
      throw new IOException(file + " is closed");
    }
    if (length > 0) {
      out = out != null ? out : Files.newOutputStream(file);
      out.write(bytes, offset, length);
    }
  }

  @Override
  public synchronized void close() throws IOException {
    closed = true;
    if (out != null) {
      out.close();
    }
  }
}
