package dev.assay.cli;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.assay.author.Suggested;
import dev.assay.compare.RunResult;
import dev.assay.compare.ScoredAttempt;
import dev.assay.engine.Ledger;
import dev.assay.engine.Reviews;
import dev.assay.engine.StoredArchive;
import dev.assay.plan.Slot;
import dev.assay.report.Printable;
import dev.assay.store.Disk;
import dev.assay.store.Store;
import dev.assay.suite.Performer;
import dev.assay.suite.Suite;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code assay init --from}: further checks and a regression case, from what a run showed. */
record Hindsight(
    Surroundings around, AttemptOptions attempts, CommonOptions options, Saving saving) {
  int suggest(String run, @Nullable String attempt, boolean noModel) throws IOException {
    Store store = options.store(around);
    Ledger ledger = Ledger.read(store, store.find(run), Wiring.parsers(), null);
    RunResult result = ledger.result();
    var problems = new Problems();
    Suite suite =
        SavedSuite.today(ledger.plan(), store, around, problems)
            .orElseThrow(() -> new ProblemException("this run has no suite to add to", null));
    var archive = new StoredArchive(ledger);
    ScoredAttempt failure = failure(ledger, result, attempt);
    try (var workshop = new Workshop(around, suite, attempts, options)) {
      Suggested suggested =
          new Suggested(
              List.of(),
              failure == null
                  ? null
                  : failure
                      .items()
                      .filter(item -> item.failed() && item.matters())
                      .map(item -> item.label() + " (" + item.verdict().detail() + ")")
                      .collect(joining("; ", "Avoids this earlier failure: ", "")));
      if (!noModel) {
        Performer author = workshop.drafter.author(new AuthorOptions(), problems);
        if (!workshop.agrees("Have " + author + " suggest checks, in one call?", true)) {
          return saving.conclude(List.of());
        }
        suggested =
            workshop.drafter.ask(
                author,
                Suggested.request(result, archive, failure),
                reply -> Suggested.read(reply, ledger.plan(), failure != null));
        workshop.show(
            suggested.checks().isEmpty()
                ? "No further check is suggested.\n"
                : "\n"
                    + "Checks to copy into those cases. They were chosen on this run's outputs,"
                    + " so only a fresh run can test with them.\n"
                    + Printable.text(suggested.tried(result, archive)).indent(2));
      }
      if (failure == null) {
        workshop.show(
            "No attempt with the guidance failed, so there is no regression case to make.\n");
        return saving.conclude(List.of());
      }
      Path file =
          Path.of(suite.file())
              .resolveSibling("regression-" + Slot.slug(failure.slot().caseId()) + ".yaml");
      String fixture =
          suite.cases().stream()
              .filter(
                  c ->
                      c.id().equals(failure.slot().caseId())
                          && c.fixture().files().isEmpty()
                          && c.fixture().setup() == null)
              .flatMap(c -> Stream.ofNullable(c.fixture().folder()))
              .map(folder -> Disk.relative(Disk.parent(file), Path.of(folder.path())))
              .findFirst()
              .orElse(null);
      String text =
          Suggested.regression(
              ledger.plan(),
              failure,
              archive.evidence(failure).orElseThrow(),
              requireNonNull(suggested.lesson()),
              fixture);
      workshop.show("\n" + Printable.text(text) + "\n");
      return saving.offer(
          Map.of(file, text),
          "To run it with the others, list it under `cases` in assay.yaml, as in: cases: ["
              + (Path.of(suite.file()).endsWith("evals.json") ? "evals.json, " : "…, ")
              + file.getFileName()
              + "]");
    }
  }

  private static @Nullable ScoredAttempt failure(
      Ledger ledger, RunResult result, @Nullable String id) {
    Slot named = id == null ? null : new Reviews(ledger).find(id);
    ScoredAttempt found =
        result.all().attempts().stream()
            .filter(
                attempt ->
                    named != null
                        ? attempt.slot().equals(named)
                        : Boolean.FALSE.equals(attempt.score().passed())
                            && (result.comparisons().isEmpty()
                                || result.plan().condition(attempt.slot().condition()).baseline()
                                    != null))
            .findFirst()
            .orElse(null);
    if (found != null && !found.outcome().usable()) {
      throw new ProblemException(
          "the attempt " + id + " errored, which says nothing about the agent", null);
    }
    return found;
  }
}
