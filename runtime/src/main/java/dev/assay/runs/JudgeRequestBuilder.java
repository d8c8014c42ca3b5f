package dev.assay.runs;

import static java.util.stream.Collectors.joining;

import dev.assay.attempt.Evidence;
import dev.assay.compare.RecordedAttempt;
import dev.assay.judgment.EvidenceCollector;
import dev.assay.judgment.JudgeEvidence;
import dev.assay.judgment.JudgeRequest;
import dev.assay.plan.PlannedCase;
import dev.assay.plan.Slot;
import dev.assay.suite.Access;
import dev.assay.suite.Agent;
import dev.assay.suite.Criteria;
import dev.assay.suite.RubricItem;
import dev.assay.suite.Task;
import dev.assay.value.Utf8;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Builds what a judge is shown of a stored attempt, without whatever would tell its condition. */
public final class JudgeRequestBuilder {
  private final PlannedCase planned;
  private final Criteria criteria;
  private final boolean couldAct;
  private final StoredEvidence evidence;
  private final EvidenceCollector collector;

  JudgeRequestBuilder(RunRecords records, Slot slot, RecordedAttempt recorded, Criteria criteria)
      throws IOException {
    this.criteria = criteria;
    planned = records.plan().caseOf(slot);
    couldAct =
        !planned.plugins().stream().allMatch(plugin -> plugin.servers().isEmpty())
            || couldAct(
                planned.task(), records.plan().condition(slot.condition()).performer().agent());
    evidence = records.evidence(slot, recorded.attempt().id()).withoutKeyFiles();
    Map<String, Path> kept = records.sideRecords().keptFiles(slot, recorded);
    collector =
        new EvidenceCollector(
            evidence,
            GuidanceMasks.of(planned, evidence, criteria.rubric()),
            records.secrets().outputMasker(false)::mask,
            path -> Optional.ofNullable(kept.get(path)).flatMap(JudgeRequestBuilder::text));
  }

  /** The request on one attempt, under the run's current criteria. */
  public static JudgeRequest of(RunRecords records, Slot slot, RecordedAttempt recorded)
      throws IOException {
    return of(records, slot, recorded, JudgeEvidence.Room.WHOLE);
  }

  public static JudgeRequest of(
      RunRecords records, Slot slot, RecordedAttempt recorded, JudgeEvidence.Room room)
      throws IOException {
    return new JudgeRequestBuilder(records, slot, recorded, records.grading().of(slot.caseId()))
        .build(room);
  }

  JudgeRequest build(JudgeEvidence.Room room) {
    Task task = planned.task();
    String asked =
        Stream.of(
                Stream.of(task.text()),
                task.dialogue().turns().stream(),
                criteria.rubric().stream().map(RubricItem::text),
                Stream.ofNullable(criteria.reference()))
            .flatMap(texts -> texts)
            .collect(joining("\n"));
    return new JudgeRequest(
        task.text(),
        criteria.reference(),
        couldAct,
        collector.collect(asked, criteria.ignore(), room));
  }

  /** The user's own application has its own means, whatever the case allows. */
  private static boolean couldAct(Task task, Agent agent) {
    return !(agent instanceof Agent.Cli || agent instanceof Agent.Api)
        || task.access().includes(Access.WRITE)
        || task.simulation() != null
        || !task.limits().allowTools().isEmpty();
  }

  /** Whether some of these files have a text now, as when a probe has since kept one. */
  boolean hasTextOfAny(List<String> paths) {
    try {
      return paths.stream().anyMatch(collector::hasTextOf);
    } catch (Evidence.ReaderFailedException e) {
      return false;
    }
  }

  private static Optional<String> text(Path file) {
    return Utf8.decode(StoredEvidence.uncheckedIo(() -> Files.readAllBytes(file)));
  }
}
