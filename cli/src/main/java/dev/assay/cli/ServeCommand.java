package dev.assay.cli;

import static java.util.Objects.requireNonNullElse;

import dev.assay.api.Assay;
import dev.assay.api.Run;
import dev.assay.api.RunOrSet;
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
import picocli.CommandLine.Parameters;

/** {@code assay serve}: the store's page on loopback, for watching, reading and reviewing. */
@Command(
    description = "Opens the store in a page on this machine: watch runs, read them and review.",
    footer = {"", "Example: assay serve last --blind"})
final class ServeCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Parameters(
      arity = "0..1",
      paramLabel = "RUN",
      description =
          "The run or folder to open on. Default: the list of all, or last for --blind and"
              + " --share.")
  @Nullable String name;

  @Option(names = "--port", paramLabel = "N", description = "Default: any free one.")
  @Nullable Integer port;

  @Option(
      names = "--by",
      paramLabel = "NAME",
      description = "Who reviews. Default: your user name.")
  @Nullable String by;

  @Option(
      names = "--blind",
      description = "Serve only the run's review queue, with no condition or verdict.")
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
      serve(assay);
    }
    return Exit.PASSED;
  }

  private void serve(Assay assay) throws IOException {
    Run one = blind || share ? assay.run(requireNonNullElse(name, "last")) : null;
    RunOrSet run = one != null || name == null ? one : assay.runOrSet(name);
    int wanted = requireNonNullElse(port, 0);
    try (var site =
        one != null && blind
            ? ReviewSite.blind(assay, one, wanted, by)
            : ReviewSite.open(assay, run, wanted, by)) {
      String shared = one != null && share ? site.share(one, redact) : null;
      String url = site.url();
      options.print(
          invocation,
          Printout.of(
              () ->
                  Json.object()
                      .put("format", 1)
                      .put("run", run == null ? null : run.id().text())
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
              (blind ? "" : "Once you have opened a run, your reviews of it are no longer blind.\n")
                  + "The address works on this machine only, and lets whoever has it rule. Ctrl-C"
                  + " stops it.");
      Waiting.until(System.nanoTime() + Duration.ofDays(365).toNanos(), invocation.interrupted());
    }
  }
}
