package dev.assay.render;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.assay.value.Digest;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The script and the styles of each kind of page, joined from their files. */
enum PageScript {
  /** A page with no text of a model's needs no library to show it. */
  WITHOUT_WORK("saved", "report"),
  SAVED("saved", "report work"),
  SERVED("server store trend compare evidence question card queue served", "report work served");

  private static final String SHARED =
      "dom figures address quotes code markdown status overview preference work forms attempt"
          + " details filters panel grid run folder ";

  /** Each comes after those that it extends. */
  private static final String LANGUAGES =
      "markup css clike javascript jsx typescript tsx json yaml toml ini bash docker python ruby"
          + " java kotlin c cpp go rust sql";

  private static final String MARKDOWN_IT = "/META-INF/resources/webjars/markdown-it/14.1.0/";
  private static final String PRISM = "/META-INF/resources/webjars/prismjs/1.30.0/";
  private static final Map<PageScript, String> TEXTS = new ConcurrentHashMap<>();

  private final String scripts;
  private final String styles;

  PageScript(String scripts, String styles) {
    this.scripts = scripts;
    this.styles = styles;
  }

  String text() {
    return TEXTS.computeIfAbsent(
        this,
        _ ->
            (this == WITHOUT_WORK ? "" : libraries())
                + "\n(() => {\n\"use strict\";\n"
                + joined("/report/", SHARED + scripts, ".js")
                + "})();\n");
  }

  /** What the page's policy knows the script by. */
  String hash() {
    return Base64.getEncoder().encodeToString(Digest.hasher().digest(text().getBytes(UTF_8)));
  }

  String style() {
    return joined("/report/", styles, ".css");
  }

  /** The page takes only tokens from these two, and builds the elements itself. */
  private static String libraries() {
    return """
    /* markdown-it
    %s*/
    %s
    /* Prism
    %s*/
    window.Prism = { manual: true, disableWorkerMessageHandler: true };
    %s
    """
        .formatted(
            resource(MARKDOWN_IT + "LICENSE"),
            // Its first line is a comment with an address, and a report names none.
            resource(MARKDOWN_IT + "dist/markdown-it.min.js").replaceFirst("^/\\*!.*?\\*/", ""),
            resource(PRISM + "LICENSE"),
            joined(PRISM + "components/prism-", "core " + LANGUAGES, ".min.js"));
  }

  private static String joined(String prefix, String names, String suffix) {
    return Arrays.stream(names.split(" "))
        .map(name -> resource(prefix + name + suffix))
        .collect(joining("\n"));
  }

  private static String resource(String name) {
    try (InputStream in = requireNonNull(PageScript.class.getResourceAsStream(name), name)) {
      // A browser hashes a script with its line ends made uniform.
      return new String(in.readAllBytes(), UTF_8).replace("\r\n", "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
