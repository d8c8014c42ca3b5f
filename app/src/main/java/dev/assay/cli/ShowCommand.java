package dev.assay.cli;

import dev.assay.attempt.Fault;
import dev.assay.attempt.Outcome;
import dev.assay.compare.RunResult;
import dev.assay.compare.ScoredAttempt;
import dev.assay.engine.Ledger;
import dev.assay.engine.Restoration;
import dev.assay.plan.PlannedCase;
import dev.assay.plan.Slot;
import dev.assay.report.Details;
import dev.assay.report.Headline;
import dev.assay.report.Listings;
import dev.assay.report.Printable;
import dev.assay.report.ResultJson;
import dev.assay.secret.Marks;
import dev.assay.store.Disk;
import dev.assay.store.Store;
import dev.assay.value.AttemptId;
import dev.assay.value.Json;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import dev.assay.value.Suggestions;
import dev.assay.value.Words;
import dev.assay.workspace.Layout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code assay show}: one run, case or attempt. It changes nothing. */
@Command(
    description = "Shows a run, one of its cases, or one attempt.",
    footer = {"", "Example: assay show last breaking-change"})
final class ShowCommand implements Callable<Integer> {
  private final Surroundings around;

  @Mixin RunName name = new RunName();

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "CASE",
      description = "The id of a case, or of an attempt.")
  @Nullable String part;

  @Option(
      names = "--grade",
      paramLabel = "N",
      description = "Show an earlier grade. Default: the latest.")
  @Nullable Integer grade;

  @Option(
      names = "--restore",
      paramLabel = "DIR",
      description = "Write the attempt's final workspace into a new or empty folder.")
  @Nullable Path restore;

  @Option(names = "--start", description = "With --restore, write the starting workspace instead.")
  boolean start;

  @Mixin CommonOptions options = new CommonOptions();

  ShowCommand(Surroundings around) {
    this.around = around;
  }

  @Override
  public Integer call() throws IOException {
    Store store = options.store(around);
    Ledger ledger = Ledger.read(store, name.in(store), Wiring.parsers(), grade);
    RunResult result = ledger.result();
    if (restore != null) {
      restore(ledger, result, around.resolve(restore));
    } else if (start) {
      throw new ProblemException("--start has no meaning without --restore", null);
    } else if (part == null) {
      showRun(ledger, result);
    } else {
      showPart(ledger, result, part);
    }
    return Exit.PASSED;
  }

  /** A try's id names that try, and a slot's or a case's names the one that counts. */
  private void restore(Ledger ledger, RunResult result, Path folder) throws IOException {
    var matching = new LinkedHashMap<AttemptId, Slot>();
    for (ScoredAttempt attempt : result.all().attempts()) {
      if (part == null
          || attempt.slot().caseId().equals(part)
          || attempt.slot().id().equals(part)) {
        matching.put(attempt.attempt().id(), attempt.slot());
      }
      attempt
          .tries()
          .map(tried -> tried.attempt().id())
          .filter(id -> id.toString().equals(part))
          .forEach(id -> matching.put(id, attempt.slot()));
    }
    if (matching.size() != 1) {
      throw new ProblemException(
          "--restore needs the id of one attempt",
          matching.isEmpty()
              ? "`assay show RUN CASE` lists them."
              : "Choose from: "
                  + Words.some(matching.keySet().stream().map(AttemptId::toString).toList()));
    }
    if (Files.exists(folder) && !(Files.isDirectory(folder) && Disk.names(folder).isEmpty())) {
      throw new ProblemException(
          folder + " is not empty, and nothing is overwritten", "Name a new folder.");
    }
    Map.Entry<AttemptId, Slot> only = matching.firstEntry();
    Restoration.Gaps gaps =
        ledger
            .evidence(only.getValue(), only.getKey())
            .restore(new Layout(Files.createDirectories(folder).toRealPath()), !start);
    var problems = new Problems();
    if (!gaps.tooLarge().isEmpty()) {
      problems.warn(null, "too large to have been kept: " + Words.some(gaps.tooLarge()), null);
    }
    if (!gaps.masked().isEmpty()) {
      problems.warn(null, "a secret is masked in: " + Words.some(gaps.masked()), null);
    }
    if (ledger.plan().withheld().anyValue()) {
      problems.warn(
          null,
          "where the inputs held "
              + Words.some(
                  ledger.plan().withheld().values().stream().map(Marks::nameOf).distinct().toList())
              + ", the files have a mark",
          null);
    }
    around.terminal().report(problems.all());
    if (options.json()) {
      around
          .terminal()
          .print(
              Json.object()
                  .put("format", 1)
                  .put("attempt", only.getKey().toString())
                  .put("restored", folder.toString()));
    } else {
      around
          .terminal()
          .out()
          .println(
              Printable.line(
                  "The "
                      + (start ? "starting" : "final")
                      + " workspace of "
                      + only.getKey()
                      + " is in "
                      + folder));
    }
  }

  private void showRun(Ledger ledger, RunResult result) {
    Terminal terminal = around.terminal();
    terminal.report(
        ledger.plan().warnings().stream()
            .map(warning -> Problem.note("before the run: " + warning))
            .toList());
    if (!options.json()) {
      terminal.out().println(Headline.of(ledger.plan()));
      Optional.ofNullable(ledger.plan().execution().fresh())
          .ifPresent(reason -> terminal.out().println(Printable.line("Sampled afresh: " + reason)));
    }
    new ResultPrinter(around, options).print(ledger, result, _ -> {});
    if (!options.json()) {
      terminal
          .out()
          .print(terminal.pasteable(Listings.gradings(ledger.plan().run(), ledger.gradings())));
    }
    terminal.report(result.errors());
  }

  private void showPart(Ledger ledger, RunResult result, String id) throws IOException {
    PlannedCase planned = ledger.plan().cases().get(id);
    Predicate<ScoredAttempt> meant =
        attempt ->
            planned != null
                ? attempt.slot().caseId().equals(id)
                : attempt.slot().id().equals(id)
                    || attempt
                        .tries()
                        .anyMatch(tried -> tried.attempt().id().toString().equals(id));
    List<ScoredAttempt> attempts = result.all().where(meant).attempts();
    if (planned == null && attempts.isEmpty()) {
      throw new ProblemException(
          "this run has no case or attempt " + Words.quote(id),
          Suggestions.hint(id, ledger.plan().cases().keySet()));
    }
    Terminal terminal = around.terminal();
    if (planned == null
        && attempts.getFirst().earlier().stream()
            .anyMatch(tried -> tried.attempt().id().toString().equals(id))) {
      terminal.report(
          List.of(Problem.note(id + " was tried again; it is listed under the try that counts")));
    }
    if (options.json()) {
      terminal.print(ResultJson.of(result, ledger.gradings(), meant));
      return;
    }
    var opened = new ArrayList<Details.Opened>();
    for (ScoredAttempt attempt : attempts) {
      opened.add(open(ledger, attempt));
    }
    var details = new Details(result, terminal.style());
    terminal
        .out()
        .print(
            planned != null
                ? details.ofCase(planned, opened, options.storeOption())
                : details.ofAttempt(opened.getFirst()));
  }

  private static Details.Opened open(Ledger ledger, ScoredAttempt scored) throws IOException {
    AttemptId id = scored.attempt().id();
    boolean damaged =
        scored.outcome() instanceof Outcome.Errored errored && errored.fault() == Fault.DAMAGED;
    return new Details.Opened(
        scored,
        damaged ? null : ledger.evidence(scored.slot(), id).transcript(),
        ledger.gradings().stream()
            .flatMap(grading -> ledger.grade(scored.slot(), id, grading).stream())
            .toList());
  }
}
