package dev.assay.runs;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.compare.Recorded;
import dev.assay.judgment.Brief;
import dev.assay.judgment.Dossier;
import dev.assay.judgment.Judgment;
import dev.assay.judgment.Reply;
import dev.assay.judgment.Ruling;
import dev.assay.plan.Grading;
import dev.assay.plan.Slot;
import dev.assay.secret.Secrets;
import dev.assay.store.RunFolder;
import dev.assay.suite.Agent;
import dev.assay.suite.Performer;
import dev.assay.suite.RubricItem;
import dev.assay.value.Digest;
import dev.assay.value.Fingerprint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The attempts that wait for a judge under some grading, for someone outside Assay to judge. */
public record Docket(Ledger ledger, Grading grading) {
  /**
   * One attempt, with nothing that tells its condition.
   *
   * @param id stands for the attempt in this run, and means nothing else
   */
  public record Waiting(String id, Slot slot, Digest seal, Brief brief, List<RubricItem> items) {}

  /** The rulings on one attempt, verified. */
  public record Filled(Waiting waiting, Reply reply) {}

  /** In the order of their ids, which is a shuffle. */
  public List<Waiting> waiting() throws IOException {
    var waiting = new ArrayList<Waiting>();
    for (Slot slot : ledger.plan().slots()) {
      Recorded last = ledger.last(slot).orElse(null);
      List<RubricItem> open =
          last == null ? List.of() : OpenWork.itemsWithoutRuling(last, grading, slot);
      if (last != null && !open.isEmpty()) {
        Digest seal = requireNonNull(last.grade()).seal();
        Brief brief = Briefs.of(ledger, slot, last);
        waiting.add(
            new Waiting(
                Fingerprint.of("docket", ledger.plan().run().text(), seal).hex().substring(0, 12),
                slot,
                seal,
                new Brief(brief.task(), grading.of(slot.caseId()).reference(), brief.dossier()),
                open));
      }
    }
    waiting.sort(Comparator.comparing(Waiting::id));
    return waiting;
  }

  /** Reads an attempt's entry as a judge's reply is read. */
  public Reply verify(Waiting waiting, JsonNode entry) {
    return Reply.of(
        entry,
        waiting.items,
        asked -> Ruling.question(asked, waiting.brief.reference(), requireNonNull(grading.judge())),
        waiting.brief.dossier().quotes());
  }

  /** Seals the rulings. The caller holds the run's lock. */
  public void accept(List<Filled> all, String by, Instant now) throws IOException {
    ledger.adoptIfOther(grading);
    for (Filled filled : all) {
      Slot slot = filled.waiting.slot;
      RunFolder.Series series =
          ledger
              .run()
              .judgments(Ledger.filedAs(slot, ledger.last(slot).orElseThrow().attempt().id()));
      int number = series.next();
      // What a killed judge left under this number was paid for, and stays where it is.
      while (Files.exists(Path.of(series.stagingPrefix().toString() + number))) {
        number++;
      }
      Dossier dossier = filled.waiting.brief.dossier();
      var judgment =
          new Judgment(
              number,
              filled.waiting.seal,
              new Performer(new Agent.Outside(), by),
              now,
              Brief.VERSION,
              filled.reply.rulings(),
              filled.reply.blocked(),
              filled.reply.feedback(),
              dossier.shortened(),
              dossier.unread(),
              List.of());
      Secrets secrets = ledger.secrets().inOutput(true);
      series.stage(number, secrets).commit(Ledger.JUDGMENT, judgment);
      ledger.amend(slot, recorded -> recorded.with(secrets.mask(judgment)));
    }
  }
}
