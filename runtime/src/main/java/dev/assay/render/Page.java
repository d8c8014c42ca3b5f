package dev.assay.render;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.Writer;
import java.util.List;

/**
 * One HTML file that needs nothing else. The data is JSON, which the page's script puts into text
 * nodes only, and its policy lets no other script run and nothing load.
 */
public record Page(List<ReportInput> runs, boolean redact) implements Document {
  @Override
  public void writeTo(Writer out) throws IOException {
    PageScript script = redact ? PageScript.WITHOUT_WORK : PageScript.SAVED;
    begin(out, script);
    for (ReportInput input : runs) {
      writeRun(out, new RunData(input, redact, new PageRoom()));
    }
    end(out, script);
  }

  /** The page that a server gives. It holds no data, and asks that server alone for it. */
  public static Document served() {
    return out -> {
      begin(out, PageScript.SERVED);
      end(out, PageScript.SERVED);
    };
  }

  /** All that comes before the data. */
  static void begin(Writer out, PageScript script) throws IOException {
    out.write(
        """
        <!doctype html>
        <html lang="en">
        <meta charset="utf-8">
        <meta name="viewport" content="width=device-width, initial-scale=1">
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:; script-src 'sha256-%s'; connect-src %s; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'">
        <link rel="icon" href="data:,">
        <title>Assay</title>
        <style>
        %s</style>
        <noscript>This report needs JavaScript. <code>assay report --format markdown</code> does not.</noscript>
        <main id="page"></main>
        """
            .formatted(
                script.hash(), script == PageScript.SERVED ? "'self'" : "'none'", script.style()));
  }

  static void writeRun(Writer out, RunData run) throws IOException {
    out.write("<script type=\"application/json\" class=\"run\">");
    run.writeTo(out);
    out.write("</script>\n");
  }

  static void end(Writer out, PageScript script) throws IOException {
    out.write("<script>" + script.text() + "</script>\n</html>\n");
  }

  /** Escapes the angle brackets in JSON, so that no text in it can end its script element. */
  static String inert(JsonNode json) {
    return json.toString().replace("<", "\\u003c");
  }
}
