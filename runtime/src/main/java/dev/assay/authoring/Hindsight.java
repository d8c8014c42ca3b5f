package dev.assay.authoring;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.assay.agents.Agents;
import dev.assay.api.Assay;
import dev.assay.api.RunRequest;
import dev.assay.compare.RunResult;
import dev.assay.compare.ScoredAttempt;
import dev.assay.files.Disk;
import dev.assay.plan.JudgeOverrides;
import dev.assay.plan.Slot;
import dev.assay.render.Printable;
import dev.assay.runs.Ledger;
import dev.assay.runs.Reviews;
import dev.assay.runs.StoredArchive;
import dev.assay.session.ProcessContext;
import dev.assay.session.SavedSuite;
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

/** Further checks and a regression case, from what a run showed. */
record Hindsight(Assay assay, RunRequest request) {
  List<Path> suggest(String run, @Nullable String attempt, boolean noModel) throws IOException {
    ProcessContext context = assay.settings().context();
    Store store = context.store();
    Ledger ledger = Ledger.read(store, store.find(run), Agents.parsers(), null);
    RunResult result = ledger.result();
    var problems = new Problems();
    Suite suite =
        SavedSuite.today(ledger.plan(), store, context, problems)
            .orElseThrow(() -> new ProblemException("this run has no suite to add to", null));
    var archive = new StoredArchive(ledger);
    ScoredAttempt failure = failure(ledger, result, attempt);
    try (var workshop = new Workshop(assay, suite, request)) {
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
        Performer author = workshop.drafter.author(JudgeOverrides.NONE, problems);
        if (!workshop.maySpend("Have " + author + " suggest checks, in one call?", true)) {
          return List.of();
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
        return List.of();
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
      return new FileSaver(assay, List.of())
          .offer(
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
