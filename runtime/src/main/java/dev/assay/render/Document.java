package dev.assay.render;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.format.Records;
import dev.assay.secret.MaskingStream;
import dev.assay.secret.Secrets;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;

/** A file's text, which is made as it is written. */
public interface Document {
  void writeTo(Writer out) throws IOException;

  /**
   * Writes it as UTF-8. A document may go anywhere, so tokens are masked in it whatever their
   * source.
   */
  default void writeMasked(OutputStream to) throws IOException {
    try (var out =
        new BufferedWriter(new OutputStreamWriter(new MaskingStream(Secrets.SHAPES, to), UTF_8))) {
      writeTo(out);
    }
  }

  static Document json(Object value) {
    return out -> out.write(Records.pretty(value) + "\n");
  }
}
