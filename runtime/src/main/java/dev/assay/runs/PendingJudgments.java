package dev.assay.runs;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.compare.RecordedAttempt;
import dev.assay.judgment.JudgeEvidence;
import dev.assay.judgment.JudgeReply;
import dev.assay.judgment.JudgeRequest;
import dev.assay.judgment.Judgment;
import dev.assay.judgment.Ruling;
import dev.assay.plan.Grading;
import dev.assay.plan.Slot;
import dev.assay.secret.Secrets;
import dev.assay.store.Series;
import dev.assay.suite.Agent;
import dev.assay.suite.AgentAndModel;
import dev.assay.suite.RubricItem;
import dev.assay.value.Digest;
import dev.assay.value.Fingerprint;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The attempts that wait for a judge under some grading, for someone outside Assay to judge. */
public record PendingJudgments(RunRecords records, Grading grading) {
  /**
   * One attempt, with nothing that tells its condition.
   *
   * @param id stands for the attempt in this run, and means nothing else
   */
  public record Waiting(
      String id, Slot slot, Digest seal, JudgeRequest brief, List<RubricItem> items) {}

  /** The rulings on one attempt, verified. */
  public record Filled(Waiting waiting, JudgeReply reply) {}

  /** The attempts that wait, in the order of their ids, which shuffles them. */
  public List<Waiting> waiting() throws IOException {
    var waiting = new ArrayList<Waiting>();
    for (Slot slot : records.slots()) {
      RecordedAttempt last = records.last(slot).orElse(null);
      List<RubricItem> open =
          last == null ? List.of() : new OpenWork(records).itemsWithoutRuling(last, grading, slot);
      if (last != null && !open.isEmpty()) {
        Digest seal = requireNonNull(last.grade()).seal();
        JudgeRequest brief =
            new JudgeRequestBuilder(records, slot, last, grading.of(slot.caseId()))
                .build(JudgeEvidence.Room.WHOLE);
        waiting.add(
            new Waiting(
                Fingerprint.of("docket", records.plan().run().text(), seal).hex().substring(0, 12),
                slot,
                seal,
                brief,
                open));
      }
    }
    waiting.sort(Comparator.comparing(Waiting::id));
    return waiting;
  }

  /** Reads an attempt's entry as a judge's reply is read. */
  public JudgeReply verify(Waiting waiting, JsonNode entry) {
    return JudgeReply.of(
        entry,
        waiting.items,
        asked -> Ruling.question(asked, waiting.brief.reference(), requireNonNull(grading.judge())),
        waiting.brief.judgeEvidence());
  }

  /** Seals the rulings. The caller holds the run's lock. */
  public void accept(List<Filled> all, String by, Instant now) throws IOException {
    records.adoptIfOther(grading);
    for (Filled filled : all) {
      Slot slot = filled.waiting.slot;
      Series series =
          records
              .run()
              .judgments(
                  RunRecords.storedAs(slot, records.last(slot).orElseThrow().attempt().id()));
      int number = series.next();
      // What a killed judge left under this number was paid for, and stays where it is.
      while (series.isStaged(number)) {
        number++;
      }
      JudgeEvidence judgeEvidence = filled.waiting.brief.judgeEvidence();
      var judgment =
          new Judgment(
              number,
              filled.waiting.seal,
              new AgentAndModel(new Agent.Outside(), by),
              now,
              JudgeRequest.VERSION,
              filled.reply.rulings(),
              filled.reply.blocked(),
              filled.reply.feedback(),
              judgeEvidence.shortened(),
              judgeEvidence.unreadPaths(),
              List.of());
      Secrets secrets = records.secrets().outputMasker(true);
      series.stage(number, secrets).commit(RunRecords.JUDGMENT, judgment);
      records.updateLastInMemory(slot, recorded -> recorded.with(secrets.mask(judgment)));
    }
  }
}
