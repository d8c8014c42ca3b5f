package dev.assay.document;

import static java.util.stream.Collectors.joining;

import dev.assay.process.Launch;
import dev.assay.process.PipedProgram;
import dev.assay.value.Words;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads files in a child JVM with limits on its memory and time, so that no file can end or hang
 * Assay. The child starts with the first file, serves one at a time, and ends when it is idle.
 */
public final class ReaderProcess implements DocumentReader {
  /** One for the whole process, so that the limit on memory holds however many runs are open. */
  public static final ReaderProcess SHARED =
      new ReaderProcess(512, Duration.ofSeconds(60), Duration.ofMinutes(10));

  /** The child's exit code when a file has used up its processor time. */
  public static final int OUT_OF_TIME = 4;

  /** The exit code of {@code -XX:+ExitOnOutOfMemoryError}. */
  private static final int OUT_OF_MEMORY = 3;

  private final int heapMegabytes;
  private final Duration processorTime;
  private final Duration deadline;
  private @Nullable PipedProgram child;

  /**
   * Takes the limits for one file.
   *
   * @param processorTime a file that needs more is unreadable. Other work on the machine does not
   *     count towards it.
   * @param deadline by the clock. To miss it is the machine's fault.
   */
  ReaderProcess(int heapMegabytes, Duration processorTime, Duration deadline) {
    this.heapMegabytes = heapMegabytes;
    this.processorTime = processorTime;
    this.deadline = deadline;
  }

  @Override
  public synchronized Reading read(Format format, byte[] bytes) throws IOException {
    if (child != null) {
      try {
        return ask(child, format, bytes);
      } catch (InterruptedIOException e) {
        throw e;
      } catch (IOException e) {
        // It may have ended because it was idle.
      }
    }
    child = new PipedProgram(launch());
    return ask(child, format, bytes);
  }

  private Reading ask(PipedProgram program, Format format, byte[] bytes) throws IOException {
    var answered = new CompletableFuture<Boolean>();
    var _ =
        answered
            .orTimeout(deadline.toMillis(), TimeUnit.MILLISECONDS)
            .exceptionally(
                _ -> {
                  program.kill();
                  return false;
                });
    try {
      var out = new DataOutputStream(program.input());
      out.writeUTF(format.name());
      out.writeInt(bytes.length);
      out.write(bytes);
      out.flush();
      return Reading.readFrom(new DataInputStream(program.output()));
    } catch (IOException e) {
      child = null;
      return afterEnd(program, answered.isCompletedExceptionally());
    } finally {
      answered.complete(true);
    }
  }

  private Reading afterEnd(PipedProgram program, boolean late) throws IOException {
    PipedProgram.Ending ending;
    try {
      ending = program.end();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Assay was interrupted");
    }
    if (late) {
      throw new InterruptedIOException(
          "the reader did not answer in time; the machine may be overloaded");
    }
    return switch (ending.code()) {
      case OUT_OF_MEMORY ->
          Reading.unreadable("it is too large: it needs over " + heapMegabytes + " MiB of memory");
      case OUT_OF_TIME ->
          Reading.unreadable(
              "it is too large or damaged: it needs over "
                  + Words.count(processorTime.toSeconds(), "second")
                  + " of processor time");
      default ->
          throw new IOException(
              "the Java process that reads documents ended with code "
                  + ending.code()
                  + ending.errors().lines().limit(2).map(line -> ": " + line).collect(joining()));
    };
  }

  /** Beside assay.jar, the libraries that only the child needs have a folder of their own. */
  private static String classPath() {
    return Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator, -1))
        .map(entry -> Path.of(entry).toAbsolutePath())
        .flatMap(
            entry ->
                entry.endsWith("assay.jar")
                    ? Stream.of(entry, entry.resolveSibling("lib/documents/*"))
                    : Stream.of(entry))
        .map(Path::toString)
        .collect(joining(File.pathSeparator));
  }

  private Launch launch() {
    Path java = Path.of(System.getProperty("java.home"));
    return new Launch(
        List.of(
            java.resolve("bin").resolve("java").toString(),
            "-Xmx" + heapMegabytes + "m",
            "-Xms16m",
            "-XX:+ExitOnOutOfMemoryError",
            "-XX:+UseSerialGC",
            "-XX:+UseCompactObjectHeaders",
            "-XX:TieredStopAtLevel=1",
            "-XX:CompressedClassSpaceSize=64m",
            // The JVM is to leave no file, and write nothing between the replies.
            "-XX:-UsePerfData",
            "-XX:+SuppressFatalErrorMessage",
            "-XX:+DisplayVMOutputToStderr",
            "-Xlog:disable",
            "-Djava.awt.headless=true",
            // Numbers and dates read the same on every machine.
            "-Duser.language=en",
            "-Duser.country=US",
            "-Duser.timezone=UTC",
            "-cp",
            classPath(),
            "dev.assay.document.extract.ReaderMain",
            Long.toString(processorTime.toMillis())),
        java,
        Map.of("LC_ALL", "C.UTF-8", "MALLOC_ARENA_MAX", "1"));
  }
}
