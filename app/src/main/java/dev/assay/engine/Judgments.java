package dev.assay.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.assay.attempt.Outcome;
import dev.assay.attempt.SkillUse;
import dev.assay.compare.Recorded;
import dev.assay.judge.Judge;
import dev.assay.judgment.Blindfold;
import dev.assay.judgment.Brief;
import dev.assay.judgment.Dossier;
import dev.assay.judgment.Judgment;
import dev.assay.judgment.Review;
import dev.assay.masking.MaskedFolder;
import dev.assay.plan.Grading;
import dev.assay.plan.PlannedCase;
import dev.assay.plan.Slot;
import dev.assay.runner.CallFiles;
import dev.assay.runner.Caller;
import dev.assay.store.RunFolder;
import dev.assay.store.Staging;
import dev.assay.suite.Criteria;
import dev.assay.suite.Performer;
import dev.assay.suite.RubricItem;
import dev.assay.value.AttemptId;
import dev.assay.value.Utf8;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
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

  /** The items on which the run's judge is still to be called. */
  static List<RubricItem> open(Ledger ledger, Slot slot) {
    return ledger
        .last(slot)
        .filter(_ -> ledger.grading().callableJudge() != null)
        .map(last -> open(last, ledger.grading(), slot))
        .orElse(List.of());
  }

  static List<RubricItem> open(Recorded last, Grading grading, Slot slot) {
    if (grading.judge() == null
        || last.grade() == null
        || !last.grade().worthJudging(last.attempt())) {
      return List.of();
    }
    Criteria criteria = grading.of(slot.caseId());
    return Judgment.open(last.judgments(), criteria, grading.judge()).stream()
        .filter(item -> Review.of(last.reviews(), item, criteria.reference()).isEmpty())
        .toList();
  }

  /** An attempt as a judge may see it. */
  static Brief brief(Ledger ledger, Slot slot, Recorded recorded) throws IOException {
    StoredEvidence evidence = ledger.evidence(slot, recorded.attempt().id()).withoutKeyFiles();
    PlannedCase planned = ledger.plan().caseOf(slot);
    Map<String, Path> kept = ledger.keptFiles(slot, recorded);
    var blindfold =
        new Blindfold(
            SkillUse.of(evidence),
            planned.installableSkills(),
            evidence.sharedNames(),
            evidence.guidance());
    return new Brief(
        planned.task().text(),
        ledger.grading().of(slot.caseId()).reference(),
        Dossier.of(
            evidence,
            blindfold,
            path ->
                Optional.ofNullable(kept.get(path))
                    .flatMap(
                        file ->
                            Utf8.decode(
                                StoredEvidence.unchecked(() -> Files.readAllBytes(file))))));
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
    if (judge == null || open(ledger, slot).isEmpty()) {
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
                brief(ledger, slot, last),
                open(ledger, slot));
    staging.commit(Ledger.JUDGMENT, judgment);
    ledger.amend(slot, recorded -> recorded.with(judgment));
    return judgment;
  }
}
