package dev.assay.suite;

import dev.assay.value.Digest;
import dev.assay.value.Fingerprint;
import dev.assay.value.Stored;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a case is graded. The agent never sees any of it.
 *
 * @param reference a description of a good answer, for the judge and the probes
 * @param ignore the files that do not count as changes; null for the default patterns
 * @param needsPositive whether what forbids earns nothing unless some other criterion is met
 * @param vars the case's variables, if it has probes to give them to
 */
@Stored("Criteria")
public record Criteria(
    List<Check> checks,
    List<Probe> probes,
    List<RubricItem> rubric,
    @Nullable String reference,
    @Nullable Ignore ignore,
    boolean needsPositive,
    Map<String, String> vars) {
  public Criteria {
    checks = List.copyOf(checks);
    probes = List.copyOf(probes);
    rubric = List.copyOf(rubric);
    vars = Collections.unmodifiableMap(new TreeMap<>(vars));
  }

  /** The changes that do not count. */
  @Stored("Ignore")
  public record Ignore(List<String> patterns) {
    public Ignore {
      patterns = List.copyOf(patterns);
    }
  }

  /** Whether anything here can count in a score. */
  public boolean grades(boolean baselineHasSkill, boolean judged) {
    return probes.stream().anyMatch(probe -> probe.required() || probe.weight() > 0)
        || checks.stream()
            .anyMatch(
                check ->
                    !(check.rule() instanceof Rule.Unsupported)
                        && (check.required() || check.weightWhen(baselineHasSkill) > 0))
        || (judged && rubric.stream().anyMatch(item -> item.weight() > 0));
  }

  /** The share of the weight that is sure to have no result; empty if nothing has a weight. */
  public OptionalDouble unrunShare(boolean baselineHasSkill, boolean judged) {
    double ofRubric = rubric.stream().mapToDouble(RubricItem::weight).sum();
    double total =
        ofRubric
            + checks.stream().mapToDouble(check -> check.weightWhen(baselineHasSkill)).sum()
            + probes.stream()
                .mapToDouble(probe -> probe.ownWeight() + probe.weight() * probe.results().size())
                .sum();
    double unsupported =
        checks.stream()
            .filter(check -> check.rule() instanceof Rule.Unsupported)
            .mapToDouble(check -> check.weightWhen(baselineHasSkill))
            .sum();
    return total == 0
        ? OptionalDouble.empty()
        : OptionalDouble.of((unsupported + (judged ? 0 : ofRubric)) / total);
  }

  /** The id of each check, probe, named result and rubric item, and what each says. */
  public Stream<String> names() {
    return Stream.of(
            checks.stream().flatMap(check -> Stream.of(check.label(), check.id())),
            probes.stream().flatMap(probe -> Stream.of(probe.label(), probe.id())),
            probes.stream()
                .flatMap(
                    probe -> probe.results().stream().map(result -> probe.id() + "." + result)),
            rubric.stream().flatMap(item -> Stream.of(item.text().strip(), item.id())))
        .flatMap(names -> names);
  }

  /** The digest of what is asked, which does not depend on where a probe's files are. */
  public Digest digest() {
    return Fingerprint.of(
        "criteria", checks, probes.stream().map(this::asked).toList(), rubric, reference, ignore);
  }

  private List<Object> asked(Probe probe) {
    var parts =
        new ArrayList<Object>(
            List.of(
                probe.id(), definition(probe), probe.results(), probe.weight(), probe.required()));
    if (probe.threshold() != null) {
      parts.add(probe.threshold());
    }
    if (probe.readsEvidence()) {
      parts.add(vars);
    }
    return parts;
  }

  /** The digest of what the criteria put into a probe's evidence file. */
  public Digest givenToProbes() {
    return Fingerprint.of("given", vars, reference, ignore);
  }

  public Probe probe(String id) {
    return probes.stream().filter(probe -> probe.id().equals(id)).findFirst().orElseThrow();
  }

  /**
   * The digest of a probe and of every probe that it needs. If it changes, the probe's result is
   * out of date.
   */
  public Digest definition(Probe probe) {
    return Fingerprint.of(
        "probe", probe.launch(), probe.needs().stream().map(id -> definition(probe(id))).toList());
  }
}
