package dev.assay.cli;

import dev.assay.dispatch.Cluster;
import dev.assay.dispatch.Order;
import dev.assay.dispatch.Reply;
import dev.assay.dispatch.Ticket;
import dev.assay.engine.Gauge;
import dev.assay.engine.Ledger;
import dev.assay.plan.Budget;
import dev.assay.report.Printable;
import dev.assay.store.Store;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.RunId;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Hands a saved run to the workers, follows it, and prints its result. */
record Submission(Surroundings around, TemporalOptions temporal, CommonOptions options) {
  private static final Duration PATIENCE = Duration.ofSeconds(8);
  private static final Duration OUTAGE = Duration.ofMinutes(1);
  private static final Duration HANDOVER = Duration.ofSeconds(3);

  /**
   * Gives the exit code. {@code changed} is whether the user asked for other limits than before.
   */
  int follow(Cluster cluster, Ledger ledger, int parallel, Budget budget, boolean changed)
      throws IOException {
    Store store = options.store(around);
    RunId id = ledger.plan().run();
    String resume = "assay resume " + id + " " + server() + options.storeOption();
    Cluster.Handle handle =
        cluster.submit(new Order(Ticket.of(ledger), ledger.plan().serial() ? 1 : parallel, budget));
    if (handle.attached() && changed) {
      throw new ProblemException(
          "the workers already have run " + id + ", with the limits that it was given",
          "Follow it with `"
              + resume
              + "`, stop it with Ctrl-C, and then resume it with the new ones.");
    }
    around
        .terminal()
        .tell(
            Printable.line(
                handle.attached()
                    ? "The workers already have run " + id + "; following it."
                    : "Submitted run "
                        + id
                        + ". Ctrl-C stops it; if this command is killed, it goes on."));
    Reply reply;
    try {
      reply = await(handle);
    } catch (IOException e) {
      throw new ProblemException(
          String.valueOf(e.getMessage()),
          "The workers may still be at it. `" + resume + "` follows or finishes the run.");
    }
    List<Problem> problems =
        reply instanceof Reply.Undone
            ? List.of(Problem.error(null, "the run was stopped", null))
            : reply.problems(store);
    int code =
        new ResultPrinter(around, options)
            .conclude(Ledger.read(store, store.run(id), Wiring.parsers(), null), problems, _ -> {});
    if (!problems.isEmpty()) {
      around.terminal().tell(Printable.line("To go on with the workers: " + resume));
    }
    return code;
  }

  private Reply await(Cluster.Handle handle) throws IOException {
    long ledAt = System.nanoTime();
    long heardAt = ledAt;
    boolean silent = false;
    boolean told = false;
    boolean cancelled = false;
    try (var progress = Progress.ofWorkers(around.terminal())) {
      while (true) {
        if (!cancelled && !silent && around.interrupted().getAsBoolean()) {
          handle.cancel();
          cancelled = true;
        }
        Optional<Reply> outcome = handle.outcome();
        if (outcome.isPresent()) {
          return outcome.get();
        }
        Optional<Gauge.Reading> reading;
        try {
          reading = handle.progress();
          heardAt = System.nanoTime();
          silent = false;
        } catch (IOException e) {
          if (around.interrupted().getAsBoolean()
              || System.nanoTime() - heardAt > OUTAGE.toNanos()) {
            throw e;
          }
          if (!silent) {
            progress.say("The Temporal server does not answer; trying for a minute.");
            silent = true;
          }
          continue;
        }
        if (reading.isPresent()) {
          progress.show(reading.get());
          ledAt = System.nanoTime();
          told = false;
        } else if (cancelled && System.nanoTime() - ledAt > HANDOVER.toNanos()) {
          // Only a worker could confirm it. The server keeps the request for the next one.
          return new Reply.Undone();
        } else if (System.nanoTime() - ledAt > PATIENCE.toNanos() && !told) {
          progress.say(
              "Waiting for a worker. Start one with: assay worker "
                  + server()
                  + " --store "
                  + Printable.argument(options.store(around).root().toString()));
          told = true;
        }
      }
    }
  }

  private String server() {
    return "--temporal "
        + temporal.address
        + (temporal.queue == null ? "" : " --task-queue " + temporal.queue);
  }
}
