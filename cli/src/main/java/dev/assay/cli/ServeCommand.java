package dev.assay.cli;

import static java.util.Objects.requireNonNullElse;

import dev.assay.api.Assay;
import dev.assay.api.Run;
import dev.assay.process.Waiting;
import dev.assay.render.Printable;
import dev.assay.render.Printout;
import dev.assay.review.ReviewSite;
import dev.assay.value.Json;
import dev.assay.value.ProblemException;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code assay serve}: the report on loopback, where a reviewer can rule and leave feedback. */
@Command(
    description = "Serves a run's report on this machine, for adjudicating and leaving feedback.",
    footer = {"", "Example: assay serve last --blind"})
final class ServeCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Mixin RunName name = new RunName();

  @Option(names = "--port", paramLabel = "N", description = "Default: any free one.")
  @Nullable Integer port;

  @Option(
      names = "--by",
      paramLabel = "NAME",
      description = "Who reviews. Default: your user name.")
  @Nullable String by;

  @Option(names = "--blind", description = "Start with the conditions and the verdicts hidden.")
  boolean blind;

  @Option(
      names = "--share",
      description = "Also offer a read-only copy through the tunnel that you have configured.")
  boolean share;

  @Option(names = "--redact", description = "Leave the raw text out of the shared copy.")
  boolean redact;

  @Mixin ResultOptions options = new ResultOptions();

  ServeCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() throws IOException {
    if (port != null && port > 65_535) {
      throw new ProblemException("--port is at most 65535", null);
    }
    try (Assay assay = invocation.openAssay(options)) {
      serve(assay, name.in(assay));
    }
    return Exit.PASSED;
  }

  private void serve(Assay assay, Run run) throws IOException {
    try (var site = new ReviewSite(assay, run, requireNonNullElse(port, 0), by)) {
      String shared = share ? site.share(redact) : null;
      String url = site.url() + (blind ? "&blind=1" : "");
      options.print(
          invocation,
          Printout.of(
              () ->
                  Json.object()
                      .put("format", 1)
                      .put("run", run.id().text())
                      .put("url", url)
                      .put("publicUrl", shared),
              _ ->
                  "Review: "
                      + url
                      + "\n"
                      + (shared == null
                          ? ""
                          : Printable.line("Public, read-only: " + shared) + "\n")));
      invocation
          .terminal()
          .tell(
              "The review address works on this machine only, and lets whoever has it rule. Ctrl-C"
                  + " stops it.");
      Waiting.until(System.nanoTime() + Duration.ofDays(365).toNanos(), invocation.interrupted());
    }
  }
}
