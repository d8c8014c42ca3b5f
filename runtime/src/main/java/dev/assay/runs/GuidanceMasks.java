package dev.assay.runs;

import dev.assay.attempt.Attempt;
import dev.assay.attempt.SkillUse;
import dev.assay.judgment.GuidanceMask;
import dev.assay.plan.PlannedCase;
import dev.assay.plan.PluginSnapshot;
import dev.assay.plan.Slot;
import dev.assay.suite.RubricItem;
import java.util.List;
import java.util.Set;

/** Builds the mask that keeps an attempt's guidance from the judge and from the simulated user. */
public final class GuidanceMasks {
  private GuidanceMasks() {}

  /** The mask for an attempt that is under way. The criteria have no say in it. */
  public static GuidanceMask forUser(RunRecords records, Slot slot, Attempt begun) {
    var inputs =
        new AttemptEvidence(
            begun,
            new AttemptEvidence.AttemptFiles(Set.of(), _ -> null, 0),
            null,
            records.blobs(),
            records.parsers(),
            records.store().contents());
    return of(records.plan().caseOf(slot), inputs, List.of());
  }

  static GuidanceMask of(PlannedCase planned, AttemptEvidence evidence, List<RubricItem> rubric) {
    var guidance =
        new GuidanceMask.Guidance(
            planned.testedSkills(),
            planned.installableSkills(),
            evidence.sharedNames(),
            evidence.skillPaths(),
            evidence.guidance(),
            evidence.fixture().entries().keySet(),
            planned.plugins().stream().map(PluginSnapshot::name).distinct().toList());
    return new GuidanceMask(SkillUse.of(evidence), guidance, planned.task().text(), rubric);
  }
}
