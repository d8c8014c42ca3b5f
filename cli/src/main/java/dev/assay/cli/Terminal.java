package dev.assay.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.process.Waiting;
import dev.assay.render.Printable;
import dev.assay.render.Style;
import dev.assay.render.Text;
import dev.assay.render.Wrapping;
import dev.assay.secret.Secrets;
import dev.assay.value.Problem;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The user's terminal. Results go to standard output; progress, problems and questions go to
 * standard error.
 */
final class Terminal {

  private final InputStream in;
  private final PrintStream out;
  private final PrintStream errors;
  private final Attached attached;
  private final boolean dumb;

  private final boolean colour;
  private final @Nullable Integer columns;
  private volatile String storeOption = "";

  /**
   * Which of the three streams are terminals.
   *
   * @param columns the window's width; 0 if it is not known
   */
  record Attached(boolean in, boolean out, boolean errors, int columns) {}

  Terminal(
      InputStream in,
      PrintStream out,
      PrintStream errors,
      Attached attached,
      Map<String, String> variables) {
    this.in = in;
    this.out = new Masking(out);
    this.errors = new Masking(errors);
    this.attached = attached;
    dumb = variables.getOrDefault("TERM", "").equals("dumb");
    colour = !dumb && variables.getOrDefault("NO_COLOR", "").isEmpty();
    String wanted = variables.getOrDefault("COLUMNS", "");
    columns = wanted.matches("\\d{1,4}") ? Integer.valueOf(wanted) : null;
  }

  /** What is printed may end in a public log, so tokens are masked in it. */
  private static final class Masking extends PrintStream {
    Masking(PrintStream stream) {
      super(stream, true, UTF_8);
    }

    @Override
    public void print(String text) {
      super.print(Secrets.SHAPES.mask(text));
    }
  }

  PrintStream out() {
    return out;
  }

  PrintStream errors() {
    return errors;
  }

  Style style() {
    return new Style(colour && attached.out, storeOption, width(attached.out));
  }

  /** Whether a line of progress can be drawn over. */
  boolean redraws() {
    return attached.errors && !dumb;
  }

  boolean showsOutput() {
    return attached.out;
  }

  boolean interactive() {
    return attached.in;
  }

  /** Prints a result. */
  void show(Text result) {
    out.print(wrapped(result.text(style()), attached.out));
  }

  void tell(String line) {
    errors.println(wrapped(line, attached.errors));
  }

  void tell(Text text) {
    errors.print(wrapped(text.text(errorStyle()), attached.errors));
  }

  private Style errorStyle() {
    return new Style(colour && attached.errors, storeOption, width(attached.errors));
  }

  /** A pipe gets whole lines, unless COLUMNS asks otherwise. */
  private int width(boolean toTerminal) {
    return columns != null ? columns : toTerminal ? attached.columns : 0;
  }

  /** Masking comes first, since it needs whole lines. */
  private String wrapped(String text, boolean toTerminal) {
    return width(toTerminal) == 0
        ? text
        : Wrapping.of(Secrets.SHAPES.mask(text), width(toTerminal));
  }

  void report(List<Problem> problems) {
    problems.forEach(problem -> tell(errorStyle().problem(problem)));
  }

  /** Sets what a suggested command needs in order to find the store that is in use. */
  void suggestWith(String option) {
    storeOption = option;
  }

  /** Asks a question. Anything but a yes is a no, and so is an interrupt. */
  boolean confirm(String question, BooleanSupplier interrupted) {
    return ask(question + " [y/N]", interrupted).matches("(?i)y|yes");
  }

  /** The line that the user types; empty after an interrupt. */
  String ask(String question, BooleanSupplier interrupted) {
    return reply(question, interrupted).orElse("");
  }

  /** The same, with no line after an interrupt or at the end of the input. */
  Optional<String> reply(String question, BooleanSupplier interrupted) {
    errors.print(Printable.line(question) + " ");
    errors.flush();
    CompletableFuture<Optional<String>> answer =
        CompletableFuture.supplyAsync(
            this::readLine, task -> Thread.ofPlatform().daemon().start(task));
    Waiting.until(
        System.nanoTime() + Duration.ofDays(365).toNanos(),
        () -> answer.isDone() || interrupted.getAsBoolean());
    return answer.getNow(Optional.empty()).map(String::strip);
  }

  private Optional<String> readLine() {
    var line = new ByteArrayOutputStream();
    try {
      int next = in.read();
      for (; next >= 0 && next != '\n'; next = in.read()) {
        line.write(next);
      }
      return next < 0 && line.size() == 0 ? Optional.empty() : Optional.of(line.toString(UTF_8));
    } catch (IOException e) {
      return Optional.empty();
    }
  }
}
