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
import dev.assay.runs.ReviewRecorder;
import dev.assay.runs.RunRecords;
import dev.assay.runs.StoredRunFiles;
import dev.assay.session.ProcessContext;
import dev.assay.session.SavedSuite;
import dev.assay.store.Store;
import dev.assay.suite.AgentAndModel;
import dev.assay.suite.Suite;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Suggests further checks and a regression case from what a run showed. */
record SuggestFromRun(Assay assay, RunRequest request) {
  List<Path> suggest(String run, @Nullable String attempt, boolean noModel) throws IOException {
    ProcessContext context = assay.settings().context();
    Store store = context.store();
    RunRecords records = RunRecords.read(store, store.find(run), Agents.parsers(), null);
    RunResult result = records.result();
    var problems = new Problems();
    Suite suite =
        SavedSuite.today(records.plan(), store, context, problems)
            .orElseThrow(() -> new ProblemException("this run has no suite to add to", null));
    var archive = new StoredRunFiles(records);
    ScoredAttempt failure = failure(records, result, attempt);
    try (var authoringSession = new AuthoringSession(assay, suite, request)) {
      SuggestedChecks suggested =
          new SuggestedChecks(
              List.of(),
              failure == null
                  ? null
                  : failure
                      .items()
                      .filter(item -> item.failed() && item.matters())
                      .map(item -> item.label() + " (" + item.verdict().detail() + ")")
                      .collect(joining("; ", "Avoids this earlier failure: ", "")));
      if (!noModel) {
        AgentAndModel author = authoringSession.drafter.author(JudgeOverrides.NONE, problems);
        String asked = SuggestedChecks.request(result, archive, failure);
        Drafter.Reading<SuggestedChecks> reading =
            reply -> SuggestedChecks.read(reply, records.plan(), failure != null);
        authoringSession.drafter.announce(author, asked, reading, DraftSize.ONE_CASE);
        if (!authoringSession.maySpend("Have " + author + " suggest checks, in one call?", true)) {
          return List.of();
        }
        suggested = authoringSession.drafter.ask(author, asked, reading);
        authoringSession.show(
            suggested.checks().isEmpty()
                ? "No further check is suggested.\n"
                : "\n"
                    + "Checks to copy into those cases. They were chosen on this run's outputs,"
                    + " so only a fresh run can test with them.\n"
                    + Printable.text(suggested.tried(result, archive)).indent(2));
      }
      if (failure == null) {
        authoringSession.show(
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
          SuggestedChecks.regression(
              records.plan(),
              failure,
              archive.evidence(failure).orElseThrow(),
              requireNonNull(suggested.lesson()),
              fixture);
      authoringSession.show("\n" + Printable.text(text) + "\n");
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
      RunRecords records, RunResult result, @Nullable String id) {
    Slot named = id == null ? null : new ReviewRecorder(records).find(id);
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
