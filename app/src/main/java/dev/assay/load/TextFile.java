package dev.assay.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.value.Position;
import dev.assay.value.ProblemException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads a user's text file: UTF-8 or UTF-16, with or without a byte order mark. */
final class TextFile {
  private static final long LARGEST = 256L << 20;

  private TextFile() {}

  /** Throws a {@link ProblemException} if the file cannot be read as text. */
  static String read(Path path, String name) {
    try {
      if (!Files.isRegularFile(path)) {
        throw new ProblemException(
            Position.of(name),
            Files.exists(path) ? "this is not a regular file" : "there is no such file",
            null);
      }
      if (Files.size(path) > LARGEST) {
        throw new ProblemException(
            Position.of(name),
            "the file is larger than 256 MiB, which is the limit",
            "Split it into several files.");
      }
      return decode(Files.readAllBytes(path), name);
    } catch (IOException e) {
      throw new ProblemException(
          Position.of(name),
          "the file cannot be read"
              + (e instanceof AccessDeniedException
                  ? ": permission denied"
                  : ": " + e.getMessage()),
          null);
    }
  }

  /** The position just after this much of a file. */
  static Position endOf(String file, String text) {
    return new Position(
        file,
        (int) text.chars().filter(c -> c == '\n').count() + 1,
        text.length() - text.lastIndexOf('\n'));
  }

  static Charset charset(byte[] bytes) {
    if (bytes.length < 2) {
      return UTF_8;
    }
    if ((bytes[0] == (byte) 0xFF && bytes[1] == (byte) 0xFE) || (bytes[0] != 0 && bytes[1] == 0)) {
      return StandardCharsets.UTF_16LE;
    }
    return (bytes[0] == (byte) 0xFE && bytes[1] == (byte) 0xFF) || (bytes[0] == 0 && bytes[1] != 0)
        ? StandardCharsets.UTF_16BE
        : UTF_8;
  }

  private static String decode(byte[] bytes, String name) {
    Charset charset = charset(bytes);
    CharBuffer text = CharBuffer.allocate(bytes.length);
    CoderResult result = charset.newDecoder().decode(ByteBuffer.wrap(bytes), text, true);
    String decoded = text.flip().toString();
    if (result.isError()) {
      throw new ProblemException(
          endOf(name, decoded),
          "the file is not " + charset + " text from here on",
          "Save it with the encoding UTF-8.");
    }
    return decoded.startsWith("\uFEFF") ? decoded.substring(1) : decoded;
  }
}
