package dev.assay.document;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;

/** What a library made of a file. It follows from the file's bytes, so it can be cached. */
public record Reading(Kind kind, String value) {
  /** What the value is. */
  public enum Kind {
    /** A document's text, with labels. */
    TEXT,
    /** Empty: the file is a sound picture that models take as it is. */
    PICTURE,
    /** The picture in base64, after it was scaled or converted. */
    CONVERTED_PICTURE,
    /** The reason. */
    UNREADABLE
  }

  public static Reading unreadable(String reason) {
    return new Reading(Kind.UNREADABLE, reason);
  }

  public void writeTo(DataOutputStream out) throws IOException {
    byte[] bytes = value.getBytes(UTF_8);
    out.writeUTF(kind.name());
    out.writeInt(bytes.length);
    out.write(bytes);
    out.flush();
  }

  static Reading readFrom(DataInputStream in) throws IOException {
    String name = in.readUTF();
    Optional<Kind> kind =
        Arrays.stream(Kind.values()).filter(one -> one.name().equals(name)).findFirst();
    int length = in.readInt();
    if (kind.isEmpty() || length < 0) {
      throw new IOException("this is no reading of a file");
    }
    byte[] bytes = in.readNBytes(length);
    if (bytes.length < length) {
      throw new EOFException();
    }
    return new Reading(kind.get(), new String(bytes, UTF_8));
  }
}
