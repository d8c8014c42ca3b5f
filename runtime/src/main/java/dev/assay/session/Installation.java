package dev.assay.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;

/** This build of Assay, and the files that come with it. */
public final class Installation {
  private Installation() {}

  public static String version() {
    try (InputStream in = requireNonNull(Installation.class.getResourceAsStream("/version.txt"))) {
      return new String(in.readAllBytes(), UTF_8).strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A file of the checkout or the unpacked release, whose folder the launcher names. */
  public static Path file(String path) {
    return Path.of(System.getProperty("assay.home", "."), path);
  }
}
