package dev.assay.document.extract;

import dev.assay.document.Format;
import dev.assay.document.ReaderProcess;
import dev.assay.document.Reading;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;

/**
 * The program that {@link ReaderProcess} starts. It answers each file on its input with a reading.
 */
public final class ReaderMain {
  private static final long IDLE_SECONDS = 60;

  private ReaderMain() {}

  /** Takes the processor time that one file may use, in milliseconds. */
  public static void main(String[] arguments) throws IOException {
    Duration limit = Duration.ofMillis(Long.parseLong(arguments[0]));
    var in = new DataInputStream(System.in);
    var out =
        new DataOutputStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)));
    silenceLibraries();
    ScheduledExecutorService timer =
        Executors.newSingleThreadScheduledExecutor(Thread.ofPlatform().daemon().factory());
    while (true) {
      ScheduledFuture<?> idle =
          timer.schedule(() -> Runtime.getRuntime().halt(0), IDLE_SECONDS, TimeUnit.SECONDS);
      Format format;
      try {
        format = Format.valueOf(in.readUTF());
      } catch (EOFException e) {
        return;
      }
      idle.cancel(false);
      byte[] bytes = new byte[in.readInt()];
      in.readFully(bytes);
      Duration end = processorTime().plus(limit);
      ScheduledFuture<?> watch =
          timer.scheduleWithFixedDelay(() -> haltAfter(end), 200, 200, TimeUnit.MILLISECONDS);
      Reading reading = read(format, bytes);
      watch.cancel(false);
      reading.writeTo(out);
    }
  }

  /** Reads a file in this JVM, with no limit on memory or time. */
  public static Reading read(Format format, byte[] bytes) {
    try {
      return switch (format) {
        case PDF -> PdfText.read(bytes);
        case WORD -> WordText.read(OfficeFile.open(bytes));
        case EXCEL -> ExcelText.read(OfficeFile.open(bytes));
        case OLD_EXCEL -> ExcelText.readOld(bytes);
        case POWERPOINT -> SlideText.read(OfficeFile.open(bytes));
        case PICTURE -> Pictures.read(bytes);
      };
    } catch (UnreadableException e) {
      return Reading.unreadable(String.valueOf(e.getMessage()));
    } catch (IOException | RuntimeException | StackOverflowError e) {
      // The libraries' messages name their own classes, and may quote the file.
      return Reading.unreadable("it is damaged, or is not " + format.noun());
    }
  }

  /** Only an error that ends the program, such as a missing library, is written out. */
  private static void silenceLibraries() {
    var errors =
        new PrintStream(new FileOutputStream(FileDescriptor.err), true, StandardCharsets.UTF_8);
    Thread.setDefaultUncaughtExceptionHandler((_, error) -> errors.println(error));
    var nowhere = new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8);
    System.setOut(nowhere);
    System.setErr(nowhere);
  }

  private static void haltAfter(Duration end) {
    if (processorTime().compareTo(end) > 0) {
      Runtime.getRuntime().halt(ReaderProcess.OUT_OF_TIME);
    }
  }

  private static Duration processorTime() {
    return ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO);
  }
}
