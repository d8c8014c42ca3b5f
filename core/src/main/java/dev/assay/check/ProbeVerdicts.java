package dev.assay.check;

import static java.util.Objects.requireNonNullElse;

import dev.assay.attempt.Observation;
import dev.assay.attempt.ProcessStatus;
import dev.assay.suite.Criteria;
import dev.assay.suite.Probe;
import dev.assay.value.Digest;
import dev.assay.value.Verdict;
import dev.assay.value.Words;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Turns recorded observations into verdicts. It runs nothing. */
public record ProbeVerdicts(Criteria criteria, List<Observation> observations) {
  public ProbeVerdicts {
    observations = List.copyOf(observations);
  }

  /** The verdict under the probe's own id. */
  public Verdict verdict(Probe probe) {
    for (String id : probe.needs()) {
      Verdict needed = verdict(criteria.probe(id));
      boolean failed =
          needed instanceof Verdict.Failed
              || (needed instanceof Verdict.Unrun unrun && unrun.why() == Verdict.Why.BLOCKED);
      if (failed || needed instanceof Verdict.Errored) {
        return new Verdict.Unrun(
            failed ? Verdict.Why.BLOCKED : Verdict.Why.PENDING,
            "it needs " + id + ", which " + (failed ? "did not pass" : "errored"));
      }
    }
    return latest(probe)
        .map(probed -> verdict(probe, probed))
        .orElseGet(
            () ->
                new Verdict.Unrun(
                    Verdict.Why.PENDING,
                    observations.stream()
                            .flatMap(round -> round.probes().stream())
                            .anyMatch(probed -> probed.id().equals(probe.id()))
                        ? "out of date: the probe has changed"
                        : "not probed yet"));
  }

  /**
   * The verdicts of the named results: those that the probe declares, then any others that it
   * printed.
   */
  public Map<String, Verdict> results(Probe probe) {
    Verdict own = verdict(probe);
    Map<String, Verdict> printed =
        own instanceof Verdict.Unrun || latest(probe).filter(ProbeVerdicts::wasCutShort).isPresent()
            ? Map.of()
            : latest(probe).map(Observation.Probed::results).orElse(Map.of());
    var results = new LinkedHashMap<String, Verdict>();
    for (String name : probe.results()) {
      results.put(
          name,
          printed.getOrDefault(
              name,
              switch (own) {
                case Verdict.Passed _ ->
                    new Verdict.Errored("the probe printed no result named " + name);
                case Verdict.Failed _ ->
                    new Verdict.Unrun(
                        Verdict.Why.BLOCKED, "the probe failed before it printed this result");
                case Verdict.Unrun _, Verdict.Errored _ -> own;
              }));
    }
    printed.forEach(results::putIfAbsent);
    return results;
  }

  /** Whether some probe has no result under its present definition. */
  public boolean open() {
    return criteria.probes().stream()
        .map(this::verdict)
        .anyMatch(
            verdict ->
                verdict instanceof Verdict.Errored
                    || (verdict instanceof Verdict.Unrun unrun
                        && unrun.why() == Verdict.Why.PENDING));
  }

  private Optional<Observation.Probed> latest(Probe probe) {
    Digest definition = criteria.definition(probe);
    return observations.reversed().stream()
        .flatMap(round -> round.probes().stream())
        .filter(probed -> probed.definition().equals(definition))
        .findFirst();
  }

  /** A shell says with 126 and 127 that it could not start a program. */
  public static Verdict verdict(Probe probe, Observation.Probed probed) {
    int code = requireNonNullElse(probed.process().exitCode(), -1);
    if (probed.process().end() == ProcessStatus.End.NOT_STARTED
        || wasCutShort(probed)
        || code == 126
        || code == 127) {
      return new Verdict.Errored(probed.summary());
    }
    List<String> failed =
        probed.results().entrySet().stream()
            .filter(
                result ->
                    !probe.results().contains(result.getKey())
                        && result.getValue() instanceof Verdict.Failed)
            .map(Map.Entry::getKey)
            .toList();
    if (code == 0
        && failed.isEmpty()
        && probed.results().values().stream().anyMatch(Verdict.Errored.class::isInstance)) {
      return new Verdict.Errored("a result that it printed is neither true nor false");
    }
    return Verdict.of(
        code == 0 && failed.isEmpty(),
        failed.isEmpty() ? probed.summary() : Words.some(failed) + " failed; " + probed.summary());
  }

  private static boolean wasCutShort(Observation.Probed probed) {
    return probed.process().end() == ProcessStatus.End.DISK_FULL || probed.process().killed();
  }
}
