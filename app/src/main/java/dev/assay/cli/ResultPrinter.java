package dev.assay.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.compare.HistoryLine;
import dev.assay.compare.RunResult;
import dev.assay.engine.Ledger;
import dev.assay.load.Documents;
import dev.assay.report.Printable;
import dev.assay.report.ResultJson;
import dev.assay.report.Summary;
import dev.assay.store.History;
import dev.assay.value.Problem;
import dev.assay.value.Problems;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/** Prints a run as it stands, in the format asked for. */
record ResultPrinter(Surroundings around, CommonOptions options) {
  /**
   * Prints the result of a command that worked on the run, and gives the run's exit code.
   *
   * @param stop what ended the work early
   * @param extra adds the command's own keys to the JSON result
   */
  int conclude(Ledger ledger, List<Problem> stop, Consumer<ObjectNode> extra) throws IOException {
    return conclude(ledger, ledger.result(), stop, extra);
  }

  int conclude(Ledger ledger, RunResult result, List<Problem> stop, Consumer<ObjectNode> extra)
      throws IOException {
    print(ledger, result, extra);
    if (ledger.plan().execution().record()) {
      record(result);
    }
    new Exhibits(options.store(around), around)
        .refresh(ledger, result)
        .filter(_ -> !options.json())
        .ifPresent(
            page ->
                around
                    .terminal()
                    .out()
                    .println(
                        Printable.line(
                            "Report: "
                                + new Documents(around.workingFolder(), new Problems())
                                    .name(page))));
    // What else is missing follows from the stop, and would only bury its cause.
    around.terminal().report(stop.isEmpty() ? result.errors() : stop);
    return !stop.isEmpty() ? Exit.NO_RESULT : Exit.of(result.standing());
  }

  private void record(RunResult result) throws IOException {
    History history =
        History.of(
            SavedSuite.file(result.plan(), options.store(around)), result.plan().origin().suite());
    if (!result.errors().isEmpty()) {
      around.terminal().tell("The result goes into the history once it is whole.");
    } else if (history.add(HistoryLine.of(result))) {
      around.terminal().tell(Printable.line("Recorded in " + history.file()));
    }
  }

  void print(Ledger ledger, RunResult result, Consumer<ObjectNode> extra) {
    Terminal terminal = around.terminal();
    terminal.report(ledger.damage());
    if (options.json()) {
      ObjectNode json = ResultJson.of(result, ledger.gradings(), _ -> true);
      extra.accept(json);
      terminal.print(json);
    } else {
      terminal
          .out()
          .print("\n" + new Summary(result, terminal.style()).render(options.storeOption()));
    }
  }
}
