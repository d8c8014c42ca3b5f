package dev.assay.runs;

import dev.assay.attempt.SkillUse;
import dev.assay.compare.Recorded;
import dev.assay.judgment.Blindfold;
import dev.assay.judgment.Brief;
import dev.assay.judgment.Dossier;
import dev.assay.plan.PlannedCase;
import dev.assay.plan.Slot;
import dev.assay.value.Utf8;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** Builds what a judge is shown of a stored attempt. */
public final class Briefs {
  private Briefs() {}

  /** The task and the work of an attempt, with whatever would tell its condition taken out. */
  public static Brief of(Ledger ledger, Slot slot, Recorded recorded) throws IOException {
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
}
