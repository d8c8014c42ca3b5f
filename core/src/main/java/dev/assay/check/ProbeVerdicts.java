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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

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
                        ? outOfDate(probe)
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
            : latest(probe).map(probed -> printed(probe, probed)).orElse(Map.of());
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

  /** The number that a named result earns; null if it has none. */
  public @Nullable Double degree(Probe probe, String result) {
    return decided(results(probe).get(result))
        ? latest(probe).map(probed -> probed.degrees().get(result)).orElse(null)
        : null;
  }

  /**
   * The number that the probe's own check earns; null if it has none. A result that is not declared
   * holds it down to its own number, as a false one fails it.
   */
  public @Nullable Double degree(Probe probe) {
    if (!decided(verdict(probe))) {
      return null;
    }
    Observation.Probed probed = latest(probe).orElseThrow();
    List<String> undeclared =
        probed.results().keySet().stream().filter(name -> !probe.results().contains(name)).toList();
    boolean failedOutright =
        (probed.degree() == null
                && (probed.own() instanceof Verdict.Failed
                    || !probed.process().equals(ProcessStatus.exited(0))))
            || undeclared.stream()
                .anyMatch(
                    name ->
                        !probed.degrees().containsKey(name)
                            && probed.results().get(name) instanceof Verdict.Failed);
    return failedOutright
        ? null
        : Stream.concat(
                Stream.ofNullable(probed.degree()),
                undeclared.stream().flatMap(name -> Stream.ofNullable(probed.degrees().get(name))))
            .min(Double::compare)
            .orElse(null);
  }

  private static boolean decided(@Nullable Verdict verdict) {
    return verdict instanceof Verdict.Passed || verdict instanceof Verdict.Failed;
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

  private String outOfDate(Probe probe) {
    return runsOf(probe).findAny().isPresent()
        ? "out of date: the case's vars, reference or ignore have changed"
        : "out of date: the probe has changed";
  }

  private Optional<Observation.Probed> latest(Probe probe) {
    return runsOf(probe)
        .filter(probed -> probed.given() == null || probed.given().equals(criteria.givenToProbes()))
        .findFirst();
  }

  /** The runs of the probe as it is defined now, the latest first. */
  private Stream<Observation.Probed> runsOf(Probe probe) {
    Digest definition = criteria.definition(probe);
    return observations.reversed().stream()
        .flatMap(round -> round.probes().stream())
        .filter(probed -> probed.definition().equals(definition));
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
    if (probed.own() instanceof Verdict.Errored errored) {
      return errored;
    }
    if (probe.isGrader() && code != 0 && !probe.results().isEmpty() && probed.results().isEmpty()) {
      return new Verdict.Errored(
          "the grader ended before it printed its results: " + probed.summary());
    }
    List<String> failed =
        printed(probe, probed).entrySet().stream()
            .filter(
                result ->
                    !probe.results().contains(result.getKey())
                        && result.getValue() instanceof Verdict.Failed)
            .map(Map.Entry::getKey)
            .toList();
    if (code == 0
        && failed.isEmpty()
        && probed.results().values().stream().anyMatch(Verdict.Errored.class::isInstance)) {
      return new Verdict.Errored(
          "a result that it printed is not true, false or a number from 0 to 1");
    }
    Verdict own =
        probed.own() == null
            ? new Verdict.Passed(probed.summary())
            : atThreshold(probe, probed.own(), probed.degree());
    return Verdict.of(
        code == 0 && failed.isEmpty() && own instanceof Verdict.Passed,
        failed.isEmpty() ? own.detail() : Words.some(failed) + " failed; " + own.detail());
  }

  private static Map<String, Verdict> printed(Probe probe, Observation.Probed probed) {
    var results = new LinkedHashMap<>(probed.results());
    results.replaceAll((name, verdict) -> atThreshold(probe, verdict, probed.degrees().get(name)));
    return results;
  }

  /** The threshold is applied on reading, so that changing it runs nothing again. */
  private static Verdict atThreshold(Probe probe, Verdict printed, @Nullable Double degree) {
    return degree == null || probe.threshold() == null
        ? printed
        : Verdict.of(degree >= probe.threshold(), printed.detail());
  }

  private static boolean wasCutShort(Observation.Probed probed) {
    return probed.process().end() == ProcessStatus.End.DISK_FULL || probed.process().killed();
  }
}
