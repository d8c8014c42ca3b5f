package dev.assay.review;

import dev.assay.api.Assay;
import dev.assay.api.ReviewSession;
import dev.assay.api.Run;
import dev.assay.api.RunOrSet;
import dev.assay.load.ShareReader;
import dev.assay.runner.Host;
import dev.assay.secret.KnownSecrets;
import dev.assay.session.ProcessContext;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import dev.assay.value.RunId;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The store's page on loopback, where a person can watch, read and review. */
public final class ReviewSite implements AutoCloseable {
  private final Assay assay;
  private final Routes routes;
  private final ReviewServer server;
  private final String view;
  private final Host host;
  private final Sharing sharing;

  /**
   * Starts serving the whole store.
   *
   * @param first what the page opens on; null for the list of suites and runs
   * @param port 0 for any free one
   * @param reviewer null for the user's login name
   */
  public static ReviewSite open(
      Assay assay, @Nullable RunOrSet first, int port, @Nullable String reviewer)
      throws IOException {
    var session = new ReviewSession(assay, reviewer);
    if (first != null) {
      // A run that cannot be read is refused now, and not in the browser.
      session.runOrSet(first.id().text());
    }
    return new ReviewSite(assay, session, port, first == null ? "" : "run=" + first.id(), null);
  }

  /** Starts serving one run's review queues, and nothing that tells a condition or a verdict. */
  public static ReviewSite blind(Assay assay, Run run, int port, @Nullable String reviewer)
      throws IOException {
    var session = new ReviewSession(assay, reviewer);
    session.runOrSet(run.id().text());
    return new ReviewSite(assay, session, port, "", run.id());
  }

  private ReviewSite(
      Assay assay, ReviewSession session, int port, String view, @Nullable RunId blindRun)
      throws IOException {
    this.assay = assay;
    this.view = view;
    routes = new Routes(session, assay.listener(), blindRun);
    server = new ReviewServer(port, session.key(), routes);
    if (view.isEmpty() && blindRun == null) {
      routes.prepareStore();
    }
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
    return server.url(view);
  }

  /**
   * Offers a read-only copy of a run through the user's tunnel, and gives its address; null, after
   * a warning, if that fails.
   */
  public @Nullable String share(Run run, boolean redact) throws IOException {
    ProcessContext context = assay.settings().context();
    try {
      List<String> command =
          ShareReader.command(
              context.variable("ASSAY_SHARE").orElse(null),
              context.configuration().resolve("config.yaml"),
              context.documents(new Problems()));
      assay.listener().message("Waiting for the tunnel, for at most 45 seconds.");
      Sharing.Shared shared =
          sharing.open(Routes.bytesOf(run.page(redact)), command, context.cancelled());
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

  @Override
  public void close() throws IOException {
    try (routes;
        server;
        host) {
      sharing.close();
    }
  }
}
