package dev.assay.runner.gemini;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.secret.Secrets;
import dev.assay.value.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/**
 * Gemini CLI prints a message in pieces, an event each, and a secret that spans two would not be
 * masked. This holds the pieces until the message ends, and joins them if it has a secret.
 */
final class MessagePieces extends OutputStream {
  private final OutputStream out;
  private final Secrets secrets;
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();
  private final ByteArrayOutputStream pieces = new ByteArrayOutputStream();
  private final StringBuilder message = new StringBuilder();

  /** Closing it leaves the other stream open. */
  MessagePieces(OutputStream out, Secrets secrets) {
    this.out = out;
    this.secrets = secrets;
  }

  @Override
  public void write(int b) throws IOException {
    write(new byte[] {(byte) b}, 0, 1);
  }

  @Override
  public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
    // This must be quick, since Gemini CLI exits without waiting for its output to be read.
    int start = offset;
    for (int at = offset; at < offset + length; at++) {
      if (bytes[at] == '\n') {
        line.write(bytes, start, at + 1 - start);
        start = at + 1;
        endLine();
      }
    }
    line.write(bytes, start, offset + length - start);
  }

  @Override
  public synchronized void close() throws IOException {
    endLine();
    endMessage();
  }

  private void endLine() throws IOException {
    JsonNode event = Json.parseOrMissing(line.toString(UTF_8));
    if (event.path("type").asText().equals("message")
        && event.path("role").asText().equals("assistant")) {
      message.append(event.path("content").asText());
      line.writeTo(pieces);
    } else {
      endMessage();
      line.writeTo(out);
    }
    line.reset();
  }

  private void endMessage() throws IOException {
    String text = message.toString();
    if (secrets.mask(text).equals(text)) {
      pieces.writeTo(out);
    } else {
      out.write(
          (Json.object().put("type", "message").put("role", "assistant").put("content", text)
                  + "\n")
              .getBytes(UTF_8));
    }
    pieces.reset();
    message.setLength(0);
  }
}
