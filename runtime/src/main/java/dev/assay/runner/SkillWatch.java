package dev.assay.runner;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.attempt.SkillUse;
import java.io.ByteArrayOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Passes an agent's output on, and notices when it shows one of some skills being loaded. Each line
 * is parsed once.
 */
final class SkillWatch extends FilterOutputStream {
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();

  /** Null if there is no skill to watch for, or the output shows no tool calls. */
  private final JsonLinesParser.@Nullable Reading reading;

  /** Long enough for a model to write its next call, in a message that loads several skills. */
  private static final Duration NEXT_CALL = Duration.ofSeconds(2);

  private volatile boolean loaded;
  private volatile long loadedAt;
  private volatile boolean wentOn;

  SkillWatch(OutputStream out, OutputParser parser, SkillUse use, List<String> skills) {
    super(out);
    reading =
        !skills.isEmpty() && parser instanceof JsonLinesParser events
            ? events.start(
                new TranscriptBuilder(
                    call -> {
                      if (use.loadedBy(call).anyMatch(skills::contains)) {
                        loadedAt = System.nanoTime();
                        loaded = true;
                      } else if (loaded) {
                        wentOn = true;
                      }
                    }))
            : null;
  }

  boolean loaded() {
    return loaded;
  }

  /**
   * Whether a skill is loaded and no more are to come with it. A CLI may run the first call of a
   * message while the model is still writing the second.
   */
  boolean doneLoading() {
    return loaded && (wentOn || System.nanoTime() - loadedAt > NEXT_CALL.toNanos());
  }

  @Override
  public void write(int b) throws IOException {
    write(new byte[] {(byte) b}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    out.write(bytes, offset, length);
    if (reading == null) {
      return;
    }
    int start = offset;
    for (int at = offset; at < offset + length && !wentOn; at++) {
      if (bytes[at] == '\n') {
        line.write(bytes, start, at - start);
        TranscriptBuilder.events(line.toString(UTF_8)).forEach(reading::accept);
        line.reset();
        start = at + 1;
      }
    }
    if (!wentOn) {
      line.write(bytes, start, offset + length - start);
    }
  }
}
