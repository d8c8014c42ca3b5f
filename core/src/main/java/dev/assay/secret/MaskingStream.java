package dev.assay.secret;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Masks bytes on their way to a sink. A secret may arrive in several writes, so bytes are passed on
 * only at the end of a line, or once they are far from the end.
 */
public final class MaskingStream extends OutputStream {
  private static final int MOST_HELD = 1 << 20;

  /**
   * The bytes that are held back at the end of a long line. No spelling of a secret is expected to
   * be longer.
   */
  private static final int OVERLAP = 1 << 16;

  /** The narrowest width at which base64 is wrapped. */
  private static final int WRAPPED = 60;

  private static final Pattern CONTINUED =
      Pattern.compile("(?:[A-Za-z0-9+/_-]{" + WRAPPED + "}|-BEGIN [A-Z ]+-----)\\r?\\z");

  private final Secrets secrets;
  private final Sink sink;
  private byte[] held = new byte[0];
  private int count;

  /** Takes each stretch of bytes as it came and as it is masked; one array if they are the same. */
  public interface Sink {
    void accept(byte[] real, byte[] masked) throws IOException;
  }

  public MaskingStream(Secrets secrets, Sink sink) {
    this.secrets = secrets;
    this.sink = sink;
  }

  /** Closing it passes on the rest, and leaves the other stream open. */
  public MaskingStream(Secrets secrets, OutputStream out) {
    this(secrets, (_, masked) -> out.write(masked));
  }

  @Override
  public void write(int b) throws IOException {
    write(new byte[] {(byte) b}, 0, 1);
  }

  @Override
  public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
    if (count + length > held.length) {
      held = Arrays.copyOf(held, Math.max(count + length, 2 * count));
    }
    ByteBuffer.wrap(held).put(count, bytes, offset, length);
    count += length;
    for (int at = count - 1; at >= count - length; at--) {
      if (held[at] == '\n' && !mayGoOn(at)) {
        pass(at + 1, at + 1);
        return;
      }
    }
    if (count > MOST_HELD) {
      pass(count - OVERLAP, count);
    }
  }

  /** The bytes that have not been passed on yet. */
  public synchronized byte[] held() {
    return Arrays.copyOf(held, count);
  }

  @Override
  public synchronized void close() throws IOException {
    pass(count, count);
  }

  /** Whether the line that ends here may be part of a key, or of wrapped base64. */
  private boolean mayGoOn(int end) {
    int start = Math.max(0, end - WRAPPED - 1);
    // Most lines are JSON, and need no pattern.
    return end > 0
        && held[end - 1] != '}'
        && CONTINUED.matcher(new String(held, start, end - start, ISO_8859_1)).find();
  }

  /** Searches up to {@code searched}, and passes on up to {@code end} or past a secret there. */
  private void pass(int end, int searched) throws IOException {
    byte[] real = Arrays.copyOf(held, searched);
    List<Secrets.Span> spans =
        secrets.find(real).stream().filter(span -> span.start() < end).toList();
    int cut = spans.isEmpty() ? end : Math.max(end, spans.getLast().end());
    real = cut < searched ? Arrays.copyOf(real, cut) : real;
    ByteBuffer.wrap(held, cut, count - cut).compact();
    count -= cut;
    // Several streams that each kept room for one huge write could fill the heap between them.
    if (held.length > 4 * MOST_HELD) {
      held = Arrays.copyOf(held, count);
    }
    if (cut > 0) {
      sink.accept(real, secrets.mask(real, spans));
    }
  }
}
