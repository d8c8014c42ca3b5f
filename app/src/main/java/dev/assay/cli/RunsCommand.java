package dev.assay.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.engine.Ledger;
import dev.assay.format.Records;
import dev.assay.report.Listings;
import dev.assay.report.Printable;
import dev.assay.store.Pruning;
import dev.assay.store.Store;
import dev.assay.value.Json;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.RunId;
import dev.assay.value.Words;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code assay runs}: what is in the store, newest first. */
@Command(
    description = "Lists the runs in the store, newest first, or removes old ones.",
    footer = {"", "Example: assay runs --prune --older-than 90d"})
final class RunsCommand implements Callable<Integer> {
  private static final int USUAL = 20;

  private final Surroundings around;

  @Option(names = "--all", description = "List more than the newest 20. JSON always has them all.")
  boolean all;

  @Option(
      names = "--prune",
      description =
          "Remove old runs that no later run reuses, and the stored files that only they need.")
  boolean prune;

  @Option(
      names = "--older-than",
      paramLabel = "AGE",
      description = "With --prune: how long ago a run's last attempt must be. Default: 30d.")
  Duration age = Duration.ofDays(30);

  @Option(
      names = {"--yes", "-y"},
      description = "With --prune: do not ask.")
  boolean yes;

  @Mixin CommonOptions options = new CommonOptions();

  RunsCommand(Surroundings around) {
    this.around = around;
  }

  @Override
  public Integer call() throws IOException {
    Store store = options.store(around);
    if (prune) {
      return prune(store);
    }
    Terminal terminal = around.terminal();
    List<RunId> ids = store.runs().reversed();
    List<RunId> listed = all || options.json() ? ids : ids.subList(0, Math.min(USUAL, ids.size()));
    var rows = new ArrayList<Listings.RunRow>();
    for (RunId id : listed) {
      try {
        rows.add(
            Listings.RunRow.of(Ledger.read(store, store.run(id), Wiring.parsers(), null).result()));
      } catch (ProblemException e) {
        // One run that cannot be read must not hide the others.
        terminal.report(e.problems());
      }
    }
    if (options.json()) {
      terminal.print(Listings.runsJson(rows));
    } else if (ids.isEmpty()) {
      terminal.out().println(Printable.line("There are no runs in " + store.root() + "."));
    } else {
      terminal
          .out()
          .print(
              Listings.runs(rows)
                  + (listed.size() < ids.size()
                      ? "  … and " + (ids.size() - listed.size()) + " older; --all lists them\n"
                      : ""));
    }
    List<RunId> unfinished = store.unfinished();
    if (!unfinished.isEmpty()) {
      terminal.report(
          List.of(
              Problem.note(
                  "a merge or import has not finished "
                      + Words.some(unfinished.stream().map(RunId::text).toList())
                      + "; if it was killed, `assay runs --prune` removes what it left")));
    }
    return rows.size() == listed.size() ? Exit.PASSED : Exit.NO_RESULT;
  }

  private int prune(Store store) throws IOException {
    Pruning listed = Pruning.of(store, around.now(), age);
    boolean asks = !yes && !listed.runs().isEmpty();
    if (asks && !around.terminal().interactive()) {
      throw new ProblemException(
          "this would remove " + describe(listed) + " for good, and nobody could be asked",
          "Pass --yes.");
    }
    boolean agreed =
        !asks
            || around
                .terminal()
                .confirm("Remove " + describe(listed) + " for good?", around.interrupted());
    Pruning done =
        agreed
            ? listed.carryOut(around.now(), age)
            : new Pruning(store, List.of(), listed.reused(), List.of(), List.of());
    options.print(
        around,
        () ->
            Json.object()
                .put("format", 1)
                .put("removedBlobs", done.blobs().size())
                .<ObjectNode>set("removed", Records.tree(done.runs()))
                .<ObjectNode>set("removedUnfinished", Records.tree(done.unfinished()))
                .set("keptForReuse", Records.tree(done.reused())),
        () ->
            (agreed ? "Removed " + describe(done) + "." : "Nothing was removed.")
                + (done.reused().isEmpty()
                    ? ""
                    : " Kept "
                        + Words.count(done.reused().size(), "old run")
                        + " that later ones reuse.")
                + "\n");
    return Exit.PASSED;
  }

  private static String describe(Pruning pruning) {
    return Words.count(pruning.runs().size(), "run")
        + (pruning.unfinished().isEmpty()
            ? ""
            : ", " + Words.count(pruning.unfinished().size(), "unfinished folder"))
        + " and "
        + Words.count(pruning.blobs().size(), "blob");
  }
}
