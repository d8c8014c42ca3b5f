package dev.assay.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.engine.Ledger;
import dev.assay.engine.Reviews;
import dev.assay.load.Documents;
import dev.assay.load.ShareReader;
import dev.assay.plan.Plan;
import dev.assay.plan.Revision;
import dev.assay.plan.Slot;
import dev.assay.process.Waiting;
import dev.assay.report.Page;
import dev.assay.report.Printable;
import dev.assay.review.ReviewServer;
import dev.assay.review.Sharing;
import dev.assay.runner.Host;
import dev.assay.secret.Secrets;
import dev.assay.store.RunFolder;
import dev.assay.store.Store;
import dev.assay.value.Json;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import dev.assay.value.Stored;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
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
  private final Surroundings around;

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

  @Mixin CommonOptions options = new CommonOptions();

  ServeCommand(Surroundings around) {
    this.around = around;
  }

  @Override
  public Integer call() throws IOException {
    if (port != null && port > 65_535) {
      throw new ProblemException("--port is at most 65535", null);
    }
    Store store = options.store(around);
    RunFolder run = name.in(store);
    Ledger opened = Ledger.read(store, run, Wiring.parsers(), null);
    try (var server =
            new ReviewServer(
                requireNonNullElse(port, 0),
                () -> page(store, run, Page.Mode.REVIEW),
                request -> review(store, run, request));
        Host host = Host.of(around.variables(), store.secrets(), around.workingFolder());
        var sharing =
            new Sharing(
                host.processes(),
                host.web(),
                host.environment().where(_ -> true),
                around.workingFolder())) {
      String shared = share ? share(sharing, store, run, opened.plan()) : null;
      String url = server.url() + (blind ? "&blind=1" : "");
      options.print(
          around,
          () ->
              Json.object()
                  .put("format", 1)
                  .put("run", opened.plan().run().text())
                  .put("url", url)
                  .put("publicUrl", shared),
          () ->
              "Review: "
                  + url
                  + "\n"
                  + (shared == null ? "" : Printable.line("Public, read-only: " + shared) + "\n"));
      around
          .terminal()
          .tell(
              "The review address works on this machine only, and lets whoever has it rule. Ctrl-C"
                  + " stops it.");
      Waiting.until(System.nanoTime() + Duration.ofDays(365).toNanos(), around.interrupted());
    }
    return Exit.PASSED;
  }

  private byte[] page(Store store, RunFolder run, Page.Mode mode) throws IOException {
    var text = new StringWriter();
    new Page(
            List.of(
                new Exhibits(store, around).of(Ledger.read(store, run, Wiring.parsers(), null))),
            mode)
        .writeTo(text);
    return Secrets.SHAPES.mask(text.toString().getBytes(UTF_8));
  }

  private void review(Store store, RunFolder run, JsonNode request) throws IOException {
    try (var _ = run.lock()) {
      var reviews = new Reviews(Ledger.resume(store, run, Wiring.parsers()));
      Slot slot = reviews.find(request.path("slot").asText());
      var reviewer =
          new Reviews.Reviewer(around.userOr(by), around.now(), request.path("blind").asBoolean());
      if (!request.has("item")) {
        reviews.feedback(slot, request.path("text").asText(""), reviewer);
      } else if (request.path("met").isBoolean()) {
        reviews.adjudicate(
            slot,
            request.path("item").asText(),
            request.path("met").asBoolean(),
            request.path("text").asText(""),
            reviewer);
      } else {
        throw new ProblemException("a ruling must say whether the item is met", null);
      }
      new Exhibits(store, around).refresh(reviews.ledger(), reviews.ledger().result());
    }
  }

  private @Nullable String share(Sharing sharing, Store store, RunFolder run, Plan plan)
      throws IOException {
    try {
      Path file = Wiring.configuration(around).resolve("config.yaml");
      List<String> command =
          ShareReader.command(
              around.variable("ASSAY_SHARE").orElse(null),
              file,
              new Documents(around.workingFolder(), new Problems()));
      around.terminal().tell("Waiting for the tunnel, for at most 45 seconds.");
      Sharing.Shared shared =
          sharing.open(
              page(store, run, redact ? Page.Mode.REDACTED : Page.Mode.PLAIN),
              command,
              around.interrupted());
      try (var _ = run.lock()) {
        Revision revision = plan.origin().revision();
        run.shares()
            .restage(run.shares().next(), store.secrets().inOutput(true))
            .commit(
                "share.json",
                new Share(
                    around.now(),
                    shared.port(),
                    command,
                    revision == null ? null : revision.commit(),
                    shared.url(),
                    redact));
      }
      return shared.url();
    } catch (ProblemException e) {
      sharing.close();
      e.problems()
          .forEach(
              problem ->
                  around
                      .terminal()
                      .report(
                          List.of(
                              Problem.warning(
                                  problem.position(),
                                  "local only, since " + problem.message(),
                                  problem.hint()))));
      return null;
    }
  }

  /** The record that a report was made public. */
  @Stored("Share")
  record Share(
      Instant created,
      int port,
      List<String> command,
      @Nullable String commit,
      String url,
      boolean redacted) {}
}
