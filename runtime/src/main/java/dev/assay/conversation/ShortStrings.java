package dev.assay.conversation;

import java.io.IOException;
import java.io.Reader;

/**
 * JSON text in which long strings are cut short. One picture or command's output can be most of a
 * conversation, and a JSON parser would hold it whole.
 */
final class ShortStrings extends Reader {
  /** The chars of a string that are kept, as they are written. */
  static final int LONGEST = 256 << 10;

  /** How a string ends that was cut. */
  static final String CUT = " [cut short by Assay]";

  private final Reader in;
  private final char[] buffer = new char[1 << 16];
  private final StringBuilder ready = new StringBuilder();
  private int given;

  /** The length of the open string so far, or -1 outside one. */
  private long length = -1;

  /** The chars that are still to come of an escape, in which a string cannot be cut. */
  private int escape;

  private boolean afterBackslash;
  private boolean dropping;

  ShortStrings(Reader in) {
    this.in = in;
  }

  @Override
  public int read(char[] into, int offset, int most) throws IOException {
    while (given == ready.length()) {
      ready.setLength(0);
      given = 0;
      int count = in.read(buffer);
      if (count < 0) {
        return -1;
      }
      for (int i = 0; i < count; i++) {
        take(buffer[i]);
      }
    }
    int count = Math.min(most, ready.length() - given);
    ready.getChars(given, given + count, into, offset);
    given += count;
    return count;
  }

  private void take(char c) {
    if (length < 0) {
      length = c == '"' ? 0 : -1;
    } else if (c == '\n' || (c == '"' && !afterBackslash)) {
      // No string holds a line break, so a line that was cut off does not spoil the next.
      length = -1;
      escape = 0;
      afterBackslash = false;
      dropping = false;
    } else {
      if (length++ >= LONGEST && escape == 0 && !dropping) {
        ready.append(CUT);
        dropping = true;
      }
      boolean opens = c == '\\' && !afterBackslash;
      escape = opens ? 1 : afterBackslash && c == 'u' ? 4 : Math.max(0, escape - 1);
      afterBackslash = opens;
    }
    if (!dropping) {
      ready.append(c);
    }
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
