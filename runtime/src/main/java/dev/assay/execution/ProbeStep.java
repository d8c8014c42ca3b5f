package dev.assay.execution;

import static java.util.Objects.requireNonNull;

import dev.assay.attempt.Evidence;
import dev.assay.attempt.Observation;
import dev.assay.attempt.ProcessStatus;
import dev.assay.check.MaskEffect;
import dev.assay.check.ProbeVerdicts;
import dev.assay.compare.RecordedAttempt;
import dev.assay.masking.MaskedFolder;
import dev.assay.plan.Slot;
import dev.assay.probe.EvidenceFile;
import dev.assay.probe.ProbeEvidence;
import dev.assay.runs.RunRecords;
import dev.assay.runs.StoredEvidence;
import dev.assay.runs.WorkspaceRestorer;
import dev.assay.secret.Marks;
import dev.assay.secret.RecordTexts;
import dev.assay.store.Series;
import dev.assay.store.Staging;
import dev.assay.suite.Criteria;
import dev.assay.suite.Probe;
import dev.assay.value.Digest;
import dev.assay.value.Verdict;
import dev.assay.value.Words;
import dev.assay.workspace.FixtureCopy;
import dev.assay.workspace.TreeWriter;
import dev.assay.workspace.Workspace;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;

/**
 * Runs a case's probes on one saved attempt. Probes that need one another share a copy of its
 * workspace.
 */
record ProbeStep(RunRecords records, ExecutionContext context) {
  /** Turns a copy of the fixture into an attempt's final workspace. */
  interface Work {
    WorkspaceRestorer.Gaps restore(TreeWriter writer) throws IOException;
  }

  void make(Slot slot) throws IOException {
    StoredEvidence evidence =
        records.evidence(slot, records.last(slot).orElseThrow().attempt().id());
    make(slot, evidence, writer -> evidence.applyChanges(writer, records.unmaskedInputs().blobs()));
  }

  void make(Slot slot, Evidence evidence, Work work) throws IOException {
    RecordedAttempt last = records.last(slot).orElseThrow();
    var earlier = new ProbeVerdicts(records.grading().of(slot.caseId()), last.observations());
    Series series = records.run().observations(RunRecords.storedAs(slot, last.attempt().id()));
    int number = series.next();
    // A probe has no variables but its own, and sees any other secret only in the agent's work.
    Staging staging =
        series.restage(
            number, records.secrets().outputMasker(!last.attempt().call().masked().isEmpty()));
    var given =
        new ProbeEvidence(
            records.plan().caseOf(slot).task().text(),
            earlier.criteria(),
            evidence,
            text -> records.secrets().unmask(text, _ -> true));
    var probed = new ArrayList<Observation.Probed>();
    for (List<Probe> group : groups(earlier.criteria().probes())) {
      try (Workspace copy = context.scratch().newWorkspace();
          FixtureCopy _ =
              context
                  .fixtures()
                  .forProbes(
                      copy,
                      evidence.attempt().provenance().fixture(),
                      records.unmaskedInputs().blobs())) {
        probed.addAll(
            run(group, earlier, given, copy, work.restore(copy.writer()), staging.files()));
      }
    }
    if (context.cancelled().getAsBoolean()) {
      staging.discard();
      return;
    }
    var observation =
        staging
            .files()
            .secrets()
            .mask(
                new Observation(
                    number, requireNonNull(last.grade()).seal(), context.sandbox().name(), probed));
    staging.commit(RunRecords.OBSERVATION, observation);
    records.updateLastInMemory(slot, recorded -> recorded.with(observation));
  }

  private List<Observation.Probed> run(
      List<Probe> group,
      ProbeVerdicts earlier,
      ProbeEvidence evidence,
      Workspace copy,
      WorkspaceRestorer.Gaps gaps,
      MaskedFolder folder)
      throws IOException {
    var probed = new ArrayList<Observation.Probed>();
    var passed = new HashSet<String>();
    Criteria criteria = earlier.criteria();
    // What one probe took from the evidence, it may leave in the copy for those that follow.
    boolean read = false;
    for (Probe probe : group) {
      if (!passed.containsAll(probe.needs())) {
        continue;
      }
      Digest definition = criteria.definition(probe);
      Verdict verdict = earlier.verdict(probe);
      boolean masked = !gaps.masked().isEmpty();
      Observation.Probed now =
          notRun(probe, definition, masked ? MaskEffect.REASON : tooLarge(gaps));
      if (!masked && gaps.tooLarge().isEmpty()) {
        try {
          EvidenceFile file = EvidenceFile.write(evidence, copy.temp());
          Observation.Probed ran = run(probe, definition, copy, file, folder);
          read |= probe.readsEvidence() || file.mayHaveBeenRead();
          masked = read && file.hasMarks();
          now = masked ? notRun(probe, definition, MaskEffect.REASON) : ran;
        } catch (Evidence.ReaderFailedException e) {
          now = notRun(probe, definition, e.reason());
        }
      }
      // What a probe found on the real work stands, since that work is gone.
      if (!masked || !(verdict instanceof Verdict.Passed || verdict instanceof Verdict.Failed)) {
        probed.add(read ? now.restingOn(criteria.givenToProbes()) : now);
        verdict = ProbeVerdicts.verdict(probe, now);
      }
      if (verdict instanceof Verdict.Passed) {
        passed.add(probe.id());
      }
    }
    return probed;
  }

  private Observation.Probed run(
      Probe stored, Digest definition, Workspace copy, EvidenceFile evidence, MaskedFolder folder)
      throws IOException {
    Probe probe = records.secrets().unmask(stored);
    if (RecordTexts.any(probe, text -> !Marks.inInput(text).isEmpty())) {
      return notRun(probe, definition, MaskEffect.REASON);
    }
    copy.writer().lay(probe.launch().files(), "", records.blobs().filling(_ -> true));
    return context.prober().run(probe, definition, copy, evidence, folder.in(probe.id()));
  }

  private static String tooLarge(WorkspaceRestorer.Gaps gaps) {
    return "the workspace cannot be restored, since these were too large to keep: "
        + Words.some(gaps.tooLarge());
  }

  private static Observation.Probed notRun(Probe probe, Digest definition, String why) {
    return new Observation.Probed(
        probe.id(),
        definition,
        ProcessStatus.of(ProcessStatus.End.NOT_STARTED),
        Duration.ZERO,
        why,
        Map.of(),
        List.of(),
        Map.of(),
        null,
        null,
        null);
  }

  /** The probes that are joined by needs, each group in the suite's order. */
  private static List<List<Probe>> groups(List<Probe> probes) {
    var groups = new ArrayList<List<Probe>>();
    for (Probe probe : probes) {
      List<List<Probe>> joined =
          groups.stream()
              .filter(group -> group.stream().anyMatch(other -> probe.needs().contains(other.id())))
              .toList();
      groups.removeAll(joined);
      groups.add(
          probes.stream()
              .filter(
                  other ->
                      other.equals(probe)
                          || joined.stream().anyMatch(group -> group.contains(other)))
              .toList());
    }
    return groups;
  }
}
