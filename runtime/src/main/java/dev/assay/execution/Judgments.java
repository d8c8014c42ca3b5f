package dev.assay.execution;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.assay.attempt.Outcome;
import dev.assay.compare.Recorded;
import dev.assay.judge.Judge;
import dev.assay.judgment.Judgment;
import dev.assay.masking.MaskedFolder;
import dev.assay.plan.Slot;
import dev.assay.runner.CallFiles;
import dev.assay.runner.Caller;
import dev.assay.runs.Briefs;
import dev.assay.runs.Ledger;
import dev.assay.runs.OpenWork;
import dev.assay.store.RunFolder;
import dev.assay.store.Staging;
import dev.assay.suite.Performer;
import dev.assay.value.AttemptId;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Optional;

/** Has one saved attempt judged, on the rubric items that are still open. */
final class Judgments {
  private static final String CALL = "call-";

  private final Ledger ledger;
  private final Bench bench;

  Judgments(Ledger ledger, Bench bench) {
    this.ledger = ledger;
    this.bench = bench;
  }

  Judgment make(Slot slot) throws IOException {
    Performer judge = requireNonNull(ledger.grading().judge());
    AttemptId filed = Ledger.filedAs(slot, ledger.last(slot).orElseThrow().attempt().id());
    RunFolder.Series series = ledger.run().judgments(filed);
    int number = series.next();
    Staging staging = series.stage(number, bench.secretsKnownTo(judge));
    return judge(
        slot,
        number,
        staging,
        (request, call) -> Optional.of(bench.ask(judge, request, staging.files().in(CALL + call))));
  }

  /** Goes through the replies that a killed process left, so that none is paid for again. */
  void salvage(Slot slot, Staging staging, int number) throws IOException {
    Performer judge = ledger.grading().judge();
    if (judge == null || !new OpenWork(ledger).needsJudgment(slot)) {
      return;
    }
    judge(
        slot,
        number,
        staging,
        (request, call) -> {
          MaskedFolder folder = staging.files().in(CALL + call);
          if (!Files.isDirectory(folder.path(""))) {
            return Optional.empty();
          }
          Caller.Called saved =
              bench.caller().salvage(bench.roster().of(judge), judge.model(), folder);
          // A replay may have changed the rubric since, and then the reply answers another
          // question.
          boolean current =
              Arrays.equals(
                  folder.stored(CallFiles.INPUT),
                  folder.secrets().mask(bench.masked(request)).getBytes(UTF_8));
          return Optional.of(
              current && saved.whole()
                  ? new Caller.Called(
                      saved.call().withOutcome(Outcome.Completed.NORMALLY),
                      saved.transcript(),
                      true)
                  : saved);
        });
  }

  private Judgment judge(Slot slot, int number, Staging staging, Judge.Asker asker)
      throws IOException {
    Recorded last = ledger.last(slot).orElseThrow();
    Judgment judgment =
        new Judge(requireNonNull(ledger.grading().judge()), asker)
            .judge(
                number,
                requireNonNull(last.grade()).seal(),
                Briefs.of(ledger, slot, last),
                new OpenWork(ledger).itemsToJudge(slot));
    staging.commit(Ledger.JUDGMENT, judgment);
    ledger.amend(slot, recorded -> recorded.with(judgment));
    return judgment;
  }
}
