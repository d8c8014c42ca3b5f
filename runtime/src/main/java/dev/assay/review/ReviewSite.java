package dev.assay.review;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.api.Assay;
import dev.assay.api.Reviewer;
import dev.assay.api.Run;
import dev.assay.load.ShareReader;
import dev.assay.render.Page;
import dev.assay.runner.Host;
import dev.assay.secret.KnownSecrets;
import dev.assay.session.ProcessContext;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A run's page on loopback, where a reviewer can rule and comment, and perhaps a public copy of it.
 */
public final class ReviewSite implements AutoCloseable {
  private final Assay assay;
  private final Run run;
  private final ReviewServer server;
  private final Host host;
  private final Sharing sharing;

  /**
   * Starts serving.
   *
   * @param port 0 for any free one
   * @param reviewer null for the user's login name
   */
  public ReviewSite(Assay assay, Run run, int port, @Nullable String reviewer) throws IOException {
    this.assay = assay;
    this.run = run;
    // A run that cannot be read is refused now, and not in the browser.
    run.inspect(null);
    server =
        new ReviewServer(port, () -> page(Page.Mode.REVIEW), request -> record(request, reviewer));
    ProcessContext context = assay.settings().context();
    host =
        Host.of(
            context.variables(), new KnownSecrets(context.variables()), context.workingFolder());
    sharing =
        new Sharing(
            host.processes(),
            host.web(),
            host.environment().where(_ -> true),
            context.workingFolder());
  }

  /** Whoever has this address can rule. */
  public String url() {
    return server.url();
  }

  /**
   * Offers a read-only copy through the user's tunnel, and gives its address; null, after a
   * warning, if that fails.
   */
  public @Nullable String share(boolean redact) throws IOException {
    ProcessContext context = assay.settings().context();
    try {
      List<String> command =
          ShareReader.command(
              context.variable("ASSAY_SHARE").orElse(null),
              context.configuration().resolve("config.yaml"),
              context.documents(new Problems()));
      assay.listener().message("Waiting for the tunnel, for at most 45 seconds.");
      Sharing.Shared shared =
          sharing.open(
              page(redact ? Page.Mode.REDACTED : Page.Mode.PLAIN), command, context.cancelled());
      run.recordShare(shared.url(), shared.port(), command, redact);
      return shared.url();
    } catch (ProblemException e) {
      sharing.close();
      e.problems()
          .forEach(
              problem ->
                  assay
                      .listener()
                      .problem(
                          problem.saying("local only, since " + problem.message()).asWarning()));
      return null;
    }
  }

  private byte[] page(Page.Mode mode) throws IOException {
    var bytes = new ByteArrayOutputStream();
    run.page(mode).writeMasked(bytes);
    return bytes.toByteArray();
  }

  private void record(JsonNode request, @Nullable String name) throws IOException {
    String attempt = request.path("slot").asText();
    String text = request.path("text").asText("");
    var reviewer = new Reviewer(name, request.path("blind").asBoolean());
    if (!request.has("item")) {
      run.comment(attempt, text, reviewer);
    } else if (request.path("met").isBoolean()) {
      run.adjudicate(
              attempt,
              request.path("item").asText(),
              request.path("met").asBoolean(),
              text,
              reviewer)
          .commandProblems()
          .forEach(assay.listener()::problem);
    } else if (request.path("score").isInt()) {
      run.adjudicate(
              attempt, request.path("item").asText(), request.path("score").asInt(), text, reviewer)
          .commandProblems()
          .forEach(assay.listener()::problem);
    } else {
      throw new ProblemException(
          "a ruling must say whether the item is met, or give a whole number as its score", null);
    }
  }

  @Override
  public void close() throws IOException {
    try (server;
        host) {
      sharing.close();
    }
  }
}
