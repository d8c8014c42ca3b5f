package dev.assay.api;

import dev.assay.render.Inventory;
import dev.assay.render.LiveReport;
import dev.assay.session.ProcessContext;
import dev.assay.session.Session;
import dev.assay.store.Store;
import dev.assay.suite.Suite;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** {@code doctor --live}: plans one small run for each agent, asks, and makes them side by side. */
record LiveCheck(Assay assay, LiveRequest request) {
  LiveReport run() throws IOException {
    ProcessContext context = assay.context();
    Suite own = readSuite();
    Inventory.Findings machine = assay.machine().examine();
    Store project = context.store();
    // A store of its own keeps these runs out of the project's list, and from being its last.
    Store store = project.at(project.root().resolve("doctor"));
    Path folder = store.root().resolve("suite");
    try (var session = new Session(context, store, own == null ? folder : Path.of(own.file()))) {
      List<LiveAttempt> attempts =
          new LiveAgents(request, own, machine, session.runners())
              .choose().stream()
                  .map(agent -> new LiveAttempt(assay, store.root(), agent, request))
                  .toList();
      project.create();
      store.create();
      try {
        var suites = new LiveSuite(context, folder, project.root(), own);
        if (sideBySide(attempts, attempt -> attempt.prepare(suites)).contains(true)) {
          new LiveForecast(attempts, request.limit()).lines().forEach(assay.listener()::message);
          obtainConsent();
        }
        return new LiveReport(
            machine,
            context.name(store.root()),
            sideBySide(attempts, attempt -> attempt.run(session.runners())));
      } finally {
        for (LiveAttempt attempt : attempts) {
          attempt.close();
        }
      }
    }
  }

  private @Nullable Suite readSuite() {
    if (request.target() == null) {
      return null;
    }
    var problems = new Problems();
    Suite suite = assay.context().reader(problems).readSettings(request.target());
    problems.stopOnError();
    return suite;
  }

  private void obtainConsent() {
    Approvals approvals = assay.approvals();
    if (!approvals.assumeYes() && !approvals.ask(Question.Kind.SPENDING, "Make these calls?")) {
      throw new ProblemException(
          "no model was called, since that needs your consent",
          approvals.canAsk() ? null : "Pass --yes.");
    }
  }

  private static <T> List<T> sideBySide(List<LiveAttempt> attempts, Function<LiveAttempt, T> work) {
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      List<CompletableFuture<T>> started =
          attempts.stream()
              .map(attempt -> CompletableFuture.supplyAsync(() -> work.apply(attempt), threads))
              .toList();
      return started.stream().map(CompletableFuture::join).toList();
    }
  }
}
