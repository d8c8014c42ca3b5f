package dev.assay.engine;

import dev.assay.attempt.Observation;
import dev.assay.attempt.ProcessStatus;
import dev.assay.check.Probing;
import dev.assay.plan.Slot;
import dev.assay.store.Disk;
import dev.assay.store.RunFolder;
import dev.assay.store.Staging;
import dev.assay.suite.Criteria;
import dev.assay.suite.Probe;
import dev.assay.value.Verdict;
import dev.assay.value.Words;
import dev.assay.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;

/**
 * Runs a case's probes on one saved attempt. Probes that need one another share a copy of its
 * workspace.
 */
record Observations(Ledger ledger, Bench bench) {
  /** Whether the attempt is one that probes are run on. */
  static boolean applies(Ledger ledger, Slot slot) {
    Criteria criteria = ledger.grading().of(slot.caseId());
    return !criteria.probes().isEmpty()
        && ledger
            .last(slot)
            .filter(
                last ->
                    last.grade() != null
                        && last.grade().whyNotProbed(last.attempt(), criteria) == null)
            .isPresent();
  }

  static boolean open(Ledger ledger, Slot slot) {
    return applies(ledger, slot)
        && new Probing(
                ledger.grading().of(slot.caseId()), ledger.last(slot).orElseThrow().observations())
            .open();
  }

  void make(Slot slot) throws IOException {
    Criteria criteria = ledger.grading().of(slot.caseId());
    StoredEvidence evidence = ledger.evidence(slot, ledger.last(slot).orElseThrow().attempt().id());
    RunFolder.Series series =
        ledger.run().observations(Ledger.filedAs(slot, evidence.attempt().id()));
    int number = series.next();
    Staging staging = series.restage(number);
    var probed = new ArrayList<Observation.Probed>();
    for (List<Probe> group : groups(criteria.probes())) {
      probed.addAll(run(group, criteria, evidence, staging.folder()));
    }
    if (bench.cancelled().getAsBoolean()) {
      Disk.remove(staging.folder());
      return;
    }
    var observation = new Observation(number, evidence.seal(), bench.sandbox().name(), probed);
    staging.commit(Ledger.OBSERVATION, observation);
    ledger.amend(slot, recorded -> recorded.with(observation));
  }

  private List<Observation.Probed> run(
      List<Probe> group, Criteria criteria, StoredEvidence evidence, Path folder)
      throws IOException {
    var probed = new ArrayList<Observation.Probed>();
    var passed = new HashSet<String>();
    try (Workspace copy = bench.scratch().open()) {
      List<String> lost = evidence.restore(copy.layout(), true);
      for (Probe probe : group) {
        if (!passed.containsAll(probe.needs())) {
          continue;
        }
        copy.layout().lay(probe.launch().files(), "", ledger.blobs());
        probed.add(
            lost.isEmpty()
                ? bench
                    .prober()
                    .run(probe, criteria.definition(probe), copy, folder.resolve(probe.id()))
                : new Observation.Probed(
                    probe.id(),
                    criteria.definition(probe),
                    ProcessStatus.of(ProcessStatus.End.NOT_STARTED),
                    Duration.ZERO,
                    "the workspace cannot be restored, since these were too large to keep: "
                        + Words.some(lost),
                    Map.of(),
                    List.of()));
        if (Probing.verdict(probe, probed.getLast()) instanceof Verdict.Passed) {
          passed.add(probe.id());
        }
      }
    }
    return probed;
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
