package dev.assay.runner;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.attempt.Transcript;
import dev.assay.value.ProblemException;
import dev.assay.value.Words;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The parsers, by the name that attempts record. */
public record Parsers(Map<String, OutputParser> byName) {
  public Parsers {
    byName = Map.copyOf(byName);
  }

  /** The files of one call, by relative path. */
  public interface Source {
    /** A file's bytes; null if there is no such file. */
    byte @Nullable [] read(String name) throws IOException;
  }

  public OutputParser named(String stream) {
    OutputParser parser = byName.get(stream);
    if (parser == null) {
      throw new ProblemException(
          "this Assay cannot read output of the kind " + Words.quote(stream),
          "A newer release made the attempt; upgrade to read it.");
    }
    return parser;
  }

  /** Reads a whole conversation. */
  public Transcript read(String stream, Source files) throws IOException {
    OutputParser parser = named(stream);
    Transcript transcript = parser.parse(text(files.read(CallFiles.OUTPUT)));
    for (int turn = 2; ; turn++) {
      byte[] message = files.read(CallFiles.of(turn, CallFiles.INPUT));
      if (message == null) {
        return transcript;
      }
      transcript =
          transcript.then(
              text(message),
              parser.parse(text(files.read(CallFiles.of(turn, CallFiles.OUTPUT)))),
              parser.runningTotals());
    }
  }

  private static String text(byte @Nullable [] bytes) {
    return bytes == null ? "" : new String(bytes, UTF_8);
  }
}
