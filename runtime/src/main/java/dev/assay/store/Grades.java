package dev.assay.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.check.Grade;
import dev.assay.files.Disk;
import dev.assay.format.Records;
import dev.assay.value.AttemptId;
import dev.assay.value.Stored;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The check results under one grading, a line for each attempt. They cost nothing to make again, so
 * the file is not synced, and a line that cannot be read counts as absent.
 */
public final class Grades {
  private static final int MOST_UNWRITTEN = 1 << 16;

  private final Path file;
  private final StringBuilder unwritten = new StringBuilder();
  private final Map<AttemptId, Grade> known = new ConcurrentHashMap<>();
  private boolean begun;

  @Stored("Line")
  record Line(AttemptId attempt, Grade grade) {}

  Grades(Path file) {
    this.file = file;
    try (var lines = Files.newBufferedReader(file, StandardCharsets.ISO_8859_1)) {
      lines
          .lines()
          .filter(line -> !line.isEmpty())
          .forEach(line -> take(line.getBytes(StandardCharsets.ISO_8859_1)));
    } catch (IOException | UncheckedIOException e) {
      // What is missing is graded again.
    }
  }

  public Optional<Grade> of(AttemptId attempt) {
    return Optional.ofNullable(known.get(attempt));
  }

  /** Adds a grade, which reaches the file with the next {@link #flush}. */
  public void add(AttemptId attempt, Grade grade) throws IOException {
    append(Records.line(new Line(attempt, grade)));
    known.put(attempt, grade);
  }

  private synchronized void append(String line) throws IOException {
    if (unwritten.append(line).append('\n').length() > MOST_UNWRITTEN) {
      flush();
    }
  }

  public synchronized void flush() throws IOException {
    if (unwritten.isEmpty()) {
      return;
    }
    if (!begun) {
      Files.createDirectories(Disk.parent(file));
    }
    // A killed process may have left half a line.
    String text = (!begun && Files.exists(file) ? "\n" : "") + unwritten;
    unwritten.setLength(0);
    Files.write(file, text.getBytes(UTF_8), StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    begun = true;
  }

  private void take(byte[] bytes) {
    try {
      Line line = Records.read(bytes, Line.class, file);
      known.put(line.attempt, line.grade);
    } catch (IOException e) {
      // This attempt is graded again.
    }
  }
}
