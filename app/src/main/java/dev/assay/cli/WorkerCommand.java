package dev.assay.cli;

import dev.assay.dispatch.Cluster;
import dev.assay.dispatch.Sites;
import dev.assay.dispatch.Worker;
import dev.assay.engine.Bench;
import dev.assay.engine.Engine;
import dev.assay.engine.Ledger;
import dev.assay.plan.Budget;
import dev.assay.plan.Plan;
import dev.assay.report.Printable;
import dev.assay.store.Store;
import dev.assay.suite.Performer;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import dev.assay.value.Words;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code assay worker}: works on the runs that others submit, until it is stopped. */
@Command(
    description =
        "Makes, probes and judges attempts for the runs that are submitted with --temporal.",
    footer = {
      "",
      "Example: assay worker --temporal localhost:7233 --store /mnt/assay --allow-write"
    })
final class WorkerCommand implements Callable<Integer> {
  private final Surroundings around;

  @Mixin TemporalOptions temporal = new TemporalOptions();

  @Option(
      names = "--parallel",
      paramLabel = "N",
      description = "Attempts at once on this machine. Default: 4.")
  Integer parallel = 4;

  @Mixin Consent consent = new Consent();
  @Mixin SandboxOption sandbox = new SandboxOption();
  @Mixin StoreOptions options = new StoreOptions();

  WorkerCommand(Surroundings around) {
    this.around = around;
  }

  @Override
  public Integer call() throws IOException {
    Store store = options.store(around);
    try (Cluster cluster = temporal.connect(around);
        var sites =
            new Sites(store, Wiring.parsers(), ledger -> open(ledger, store, cluster.identity()))) {
      store.create();
      around
          .terminal()
          .tell(
              Printable.line(
                  "Worker "
                      + cluster.identity()
                      + " serves the task queue "
                      + temporal.queue()
                      + " from "
                      + store.root()
                      + ", "
                      + parallel
                      + " at once. Ctrl-C stops it."));
      cluster.serve(
          new Worker(cluster, store, Wiring.parsers(), sites, this::report),
          parallel,
          around.interrupted());
    }
    return Exit.INTERRUPTED;
  }

  private synchronized void report(List<Problem> problems) {
    around.terminal().report(problems);
  }

  private Sites.Site open(Ledger ledger, Store store, String name) throws IOException {
    var session =
        new Session(around, ledger.store(), SavedSuite.file(ledger.plan(), store), Wiring::runner);
    try {
      List<Performer> paid = Engine.paid(ledger);
      var problems = new Problems();
      check(new Readiness(session, ledger, problems), paid);
      problems.stopOnError();
      report(
          Stream.concat(
                  Stream.of(Problem.note("working on run " + ledger.plan().run())),
                  problems.all().stream())
              .toList());
      return new Ready(session, paid);
    } catch (ProblemException e) {
      session.close();
      throw new ProblemException(
          e.problems().stream()
              .map(
                  one ->
                      new Problem(
                          one.severity(),
                          one.position(),
                          "on the worker " + name + ": " + one.message(),
                          one.hint()))
              .toList());
    } catch (IOException | RuntimeException e) {
      session.close();
      throw e;
    }
  }

  /**
   * What the submitter agreed to counts for nothing here, though a plan may ask for more safety.
   */
  private void check(Readiness readiness, List<Performer> paid) throws IOException {
    Plan plan = readiness.ledger().plan();
    readiness.check(
        paid,
        plan.execution().sandbox() == Plan.SandboxMode.REQUIRE
            ? Plan.SandboxMode.REQUIRE
            : sandbox.or(Plan.SandboxMode.AUTO));
    if (!consent.covers(readiness.access())) {
      String level = Words.of(readiness.access());
      readiness
          .problems()
          .error(
              null,
              "the cases ask for " + level + " access, to which it has not agreed",
              "Start it with --allow-" + level + ".");
    }
    List<String> skills =
        plan.cases().values().stream()
            .flatMap(planned -> planned.testedSkills().stream())
            .distinct()
            .toList();
    plan.conditions()
        .forEach(
            condition ->
                readiness
                    .session()
                    .roster()
                    .of(condition.performer())
                    .warn(readiness.tasks(), skills, readiness.problems()));
  }

  private record Ready(Session session, List<Performer> paid) implements Sites.Site {
    @Override
    public Bench bench(BooleanSupplier cancelled) throws IOException {
      return session.bench(cancelled);
    }

    @Override
    public void check(Budget budget) {
      var problems = new Problems();
      if (budget.maxCost() != null) {
        session.requirePrices(paid, "--max-cost", problems);
      }
      problems.stopOnError();
    }

    @Override
    public void close() throws IOException {
      session.close();
    }
  }
}
