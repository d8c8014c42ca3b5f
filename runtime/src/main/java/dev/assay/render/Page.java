package dev.assay.render;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.value.Digest;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One HTML file that needs nothing else. The data is JSON, which the page's script puts into text
 * nodes only, and its policy lets no other script run and nothing load.
 */
public record Page(List<ReportInput> runs, Mode mode) implements Document {
  /** Attempts are rendered on every core, but few are held at once. */
  private static final int BATCH = 64;

  /** What the page holds, and whether it takes reviews. */
  public enum Mode {
    PLAIN,
    REDACTED,
    REVIEW
  }

  @Override
  public void writeTo(Writer out) throws IOException {
    begin(out, mode);
    for (ReportInput input : runs) {
      writeRun(out, input, mode, PageData.room());
    }
    end(out);
  }

  private static String script() {
    return Stream.of(
            "dom", "overview", "preference", "attempt", "details", "grid", "folder", "main")
        .map(name -> resource(name + ".js"))
        .collect(joining("\n"));
  }

  /** All that comes before the data. */
  static void begin(Writer out, Mode mode) throws IOException {
    out.write(
        """
        <!doctype html>
        <html lang="en">
        <meta charset="utf-8">
        <meta name="viewport" content="width=device-width, initial-scale=1">
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:; script-src 'sha256-%s'; connect-src %s; base-uri 'none'; form-action 'none'">
        <link rel="icon" href="data:,">
        <title>Assay</title>
        <style>
        %s</style>
        <noscript>This report needs JavaScript. <code>assay report --format markdown</code> does not.</noscript>
        <main id="page"></main>
        """
            .formatted(
                Base64.getEncoder()
                    .encodeToString(Digest.hasher().digest(script().getBytes(UTF_8))),
                mode == Mode.REVIEW ? "'self'" : "'none'",
                resource("report.css")));
  }

  /** One run's data, whose answers and files are taken from the room that is left. */
  static void writeRun(Writer out, ReportInput input, Mode mode, AtomicLong room)
      throws IOException {
    var data = new PageData(input, mode == Mode.REDACTED, room);
    out.write(
        "<script type=\"application/json\" class=\"run\">{\"review\":"
            + (mode == Mode.REVIEW)
            + ",\"about\":"
            + inert(data.about())
            + ",\"attempts\":[");
    writeEach(out, input.report().attempts().size(), data::attempt);
    out.write("],\"followUps\":[");
    writeEach(out, input.report().followUps().attempts().size(), data::followUp);
    out.write("]}</script>\n");
  }

  static void end(Writer out) throws IOException {
    out.write("<script type=\"module\">" + script() + "</script>\n</html>\n");
  }

  private static void writeEach(Writer out, int count, IntFunction<JsonNode> attempts)
      throws IOException {
    String separator = "\n";
    for (int from = 0; from < count; from += BATCH) {
      for (String attempt :
          IntStream.range(from, Math.min(from + BATCH, count))
              .parallel()
              .mapToObj(index -> inert(attempts.apply(index)))
              .toList()) {
        out.write(separator + attempt);
        separator = ",\n";
      }
    }
  }

  /** Escapes the angle brackets in JSON, so that no text in it can end its script element. */
  static String inert(JsonNode json) {
    return json.toString().replace("<", "\\u003c");
  }

  private static String resource(String name) {
    try (InputStream in = requireNonNull(Page.class.getResourceAsStream("/report/" + name), name)) {
      // A browser hashes a script with its line ends made uniform.
      return new String(in.readAllBytes(), UTF_8).replace("\r\n", "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
