package dev.assay.runner;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.attempt.SkillUse;
import java.io.ByteArrayOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** Passes an agent's output on, and notices when it shows one of some skills being loaded. */
final class SkillWatch extends FilterOutputStream {
  private final StreamParser parser;
  private final SkillUse use;
  private final List<String> skills;
  private final ByteArrayOutputStream seen = new ByteArrayOutputStream();
  private volatile boolean loaded;

  SkillWatch(OutputStream out, StreamParser parser, SkillUse use, List<String> skills) {
    super(out);
    this.parser = parser;
    this.use = use;
    this.skills = skills;
  }

  boolean loaded() {
    return loaded;
  }

  @Override
  public void write(int b) throws IOException {
    write(new byte[] {(byte) b}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    out.write(bytes, offset, length);
    if (!loaded && !skills.isEmpty()) {
      seen.write(bytes, offset, length);
      if (IntStream.range(offset, offset + length).anyMatch(at -> bytes[at] == '\n')) {
        loaded = !Collections.disjoint(skills, use.loaded(parser.parse(seen.toString(UTF_8))));
      }
    }
  }
}
