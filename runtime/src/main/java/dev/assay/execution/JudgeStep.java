package dev.assay.execution;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.assay.attempt.Evidence;
import dev.assay.attempt.Outcome;
import dev.assay.compare.RecordedAttempt;
import dev.assay.judge.Judge;
import dev.assay.judge.JudgeCalls;
import dev.assay.judgment.JudgeRequest;
import dev.assay.judgment.Judgment;
import dev.assay.judgment.Ruling;
import dev.assay.masking.MaskedFolder;
import dev.assay.plan.Slot;
import dev.assay.runner.AgentCaller;
import dev.assay.runner.CallFiles;
import dev.assay.runs.JudgeRequestBuilder;
import dev.assay.runs.OpenWork;
import dev.assay.runs.RunRecords;
import dev.assay.store.Series;
import dev.assay.store.Staging;
import dev.assay.suite.AgentAndModel;
import dev.assay.suite.RubricItem;
import dev.assay.value.AttemptId;
import dev.assay.value.Digest;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Has one saved attempt judged, on the rubric items that are still open. */
final class JudgeStep {
  private static final String CALL = "call-";

  private final RunRecords records;
  private final ExecutionContext context;

  JudgeStep(RunRecords records, ExecutionContext context) {
    this.records = records;
    this.context = context;
  }

  Judgment make(Slot slot) throws IOException {
    AgentAndModel judge = requireNonNull(records.grading().judge());
    AttemptId filed = RunRecords.storedAs(slot, records.last(slot).orElseThrow().attempt().id());
    Series series = records.run().judgments(filed);
    int number = series.next();
    Staging staging = series.stage(number, context.secretsKnownTo(judge));
    boolean paired = isJudgedWithAnother(slot);
    return judge(
        slot,
        number,
        staging,
        (request, call) ->
            Optional.of(
                context.ask(
                    judge, paired ? request : request.alone(), staging.files().in(CALL + call))));
  }

  /**
   * Whether another attempt at the case is judged at about the same time, and so repays a write to
   * the provider's cache. The next round may come too late, and a reused attempt has its rulings.
   */
  private boolean isJudgedWithAnother(Slot slot) {
    return records.slotsOf(slot.caseId()).stream()
        .anyMatch(
            other ->
                other.repeat() == slot.repeat()
                    && !other.condition().equals(slot.condition())
                    && other.stage() == slot.stage()
                    && (other.reuse() == null) == (slot.reuse() == null));
  }

  /** Goes through the replies that a killed process left, so that none is paid for again. */
  void sealUnfinished(Slot slot, Staging staging, int number) throws IOException {
    AgentAndModel judge = records.grading().judge();
    if (judge == null || !new OpenWork(records).needsJudgment(slot)) {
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
          AgentCaller.CallResult saved =
              context
                  .caller()
                  .readInterruptedCall(context.runners().of(judge), judge.model(), folder);
          // A replay may have changed the rubric since, and then the reply answers another
          // question.
          boolean current =
              Arrays.equals(
                  folder.stored(CallFiles.INPUT),
                  folder.secrets().mask(context.masked(request.text())).getBytes(UTF_8));
          return Optional.of(
              current && saved.outputComplete()
                  ? new AgentCaller.CallResult(
                      saved.call().withOutcome(Outcome.Completed.NORMALLY),
                      saved.transcript(),
                      true)
                  : saved);
        });
  }

  private Judgment judge(Slot slot, int number, Staging staging, JudgeCalls.Asker asker)
      throws IOException {
    RecordedAttempt last = records.last(slot).orElseThrow();
    AgentAndModel judge = requireNonNull(records.grading().judge());
    Digest seal = requireNonNull(last.grade()).seal();
    List<RubricItem> items = new OpenWork(records).itemsToJudge(slot);
    JudgeRequest request;
    try {
      request = JudgeRequestBuilder.of(records, slot, last);
    } catch (Evidence.ReaderFailedException e) {
      String reference = records.grading().of(slot.caseId()).reference();
      List<Ruling> errors =
          items.stream()
              .map(
                  item ->
                      Ruling.errored(
                          item.id(), Ruling.question(item, reference, judge), e.reason()))
              .toList();
      return seal(
          slot,
          staging,
          new Judgment(
              number,
              seal,
              judge,
              null,
              JudgeRequest.VERSION,
              errors,
              null,
              null,
              List.of(),
              List.of(),
              List.of()));
    }
    return seal(
        slot,
        staging,
        new Judge(judge, context.takesPictures(judge) ? request : request.withoutPictures(), asker)
            .judge(number, seal, items));
  }

  private Judgment seal(Slot slot, Staging staging, Judgment judgment) throws IOException {
    staging.commit(RunRecords.JUDGMENT, judgment);
    records.updateLastInMemory(slot, recorded -> recorded.with(judgment));
    return judgment;
  }
}
