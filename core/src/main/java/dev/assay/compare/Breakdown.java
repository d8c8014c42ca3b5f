package dev.assay.compare;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.assay.stats.CaseFlag;
import dev.assay.stats.CaseScores;
import dev.assay.stats.Estimate;
import dev.assay.stats.Interval;
import dev.assay.stats.Intervals;
import dev.assay.stats.Measures;
import dev.assay.stats.Passes;
import dev.assay.stats.Rates;
import dev.assay.stats.ScoreRange;
import dev.assay.suite.Case;
import dev.assay.value.Verdict;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What lies behind a comparison. Only its case flags are corrected for being many, so the rest
 * describes and does not decide.
 */
public record Breakdown(Sides sides) {
  /** One case on both sides. */
  public record OfCase(String id, @Nullable Double before, @Nullable Double after, CaseFlag flag) {}

  /**
   * Some of the cases, or one check.
   *
   * @param name a tag, a file, a check's id or a rubric item's text
   * @param label the same for people
   */
  public record Part(
      String name,
      String label,
      int cases,
      @Nullable Double before,
      @Nullable Double after,
      double estimate,
      Interval interval) {}

  /**
   * How dependable one side is.
   *
   * @param spread the standard deviation of the score between repeats
   * @param flaky the cases that both passed and failed
   */
  public record Consistency(
      @Nullable Double spread,
      List<String> flaky,
      int k,
      @Nullable Estimate anyPass,
      @Nullable Estimate allPass) {}

  /** The mean of a resource for one attempt, and its difference. */
  public record Use(
      Resource resource, double before, double after, @Nullable Estimate difference) {}

  /** An item that earned all, or nothing, in every attempt on both sides. */
  public record Idle(String name, String label, boolean alwaysMet) {}

  public List<OfCase> cases() {
    Iterator<CaseFlag> flags =
        CaseFlag.of(
                sides.paired((_, before, _) -> before.passes()),
                sides.paired((_, _, after) -> after.passes()),
                alpha())
            .iterator();
    return sides.paired(
        (id, before, after) ->
            new OfCase(id, before.score(), after.score(), byDegree(flags.next(), before, after)));
  }

  /** With fractions, passes can fall while the score barely moves, and the other way round. */
  private CaseFlag byDegree(CaseFlag flag, Tally before, Tally after) {
    Double was = before.score();
    Double is = after.score();
    if (was == null
        || is == null
        || before.plus(after).count(one -> one.items().anyMatch(item -> item.degree() != null))
            == 0) {
      return flag;
    }
    List<Item> failed =
        after.attempts().stream()
            .flatMap(ScoredAttempt::items)
            .filter(item -> item.matters() && item.unmet())
            .toList();
    boolean slight =
        was - is < sides.plan().analysis().gate().margin() - 1e-9
            && failed.stream().allMatch(item -> item.degree() != null);
    return slight
        ? flag.as(CaseFlag.Flag.NONE)
        : flag.flag() == CaseFlag.Flag.NONE && was - is >= 0.5 - 1e-9
            ? flag.as(CaseFlag.Flag.CHECK)
            : flag;
  }

  public Consistency consistency(Tally side) {
    Map<String, Tally> cases = side.byCase();
    List<Passes> passes = cases.values().stream().map(Tally::passes).toList();
    int k = cases.values().stream().mapToInt(Tally::size).max().orElse(1);
    return new Consistency(
        Measures.spread(cases.values().stream().map(Tally::scores).toList()),
        cases.entrySet().stream()
            .filter(
                entry ->
                    entry.getValue().passed() > 0
                        && entry.getValue().passed() < entry.getValue().passes().graded())
            .map(Map.Entry::getKey)
            .toList(),
        k,
        Rates.anyPass(passes, k, alpha()),
        Rates.allPass(passes, k, alpha()));
  }

  public List<Part> byTag() {
    return byLabel(Case.Label::tags);
  }

  public List<Part> byTarget() {
    return byLabel(label -> Stream.ofNullable(label.about()).toList());
  }

  private List<Part> byLabel(Function<Case.Label, List<String>> names) {
    return groups(attempt -> names.apply(sides.plan().caseOf(attempt.slot()).label()).stream())
        .entrySet()
        .stream()
        .flatMap(
            group ->
                part(
                    group.getKey(),
                    group.getKey(),
                    group.getValue(),
                    attempt -> requireNonNull(attempt.score().sample()))
                    .stream())
        .toList();
  }

  /** An item with no result is a gap, as an attempt with no score is. */
  public List<Part> byCheck() {
    return items().entrySet().stream()
        .flatMap(
            group ->
                part(
                    group.getKey(),
                    labelOf(group.getKey(), group.getValue()),
                    group.getValue(),
                    attempt -> met(attempt, group.getKey()))
                    .stream())
        .toList();
  }

  public List<Idle> idle() {
    var idle = new ArrayList<Idle>();
    items()
        .forEach(
            (name, group) -> {
              Function<Tally, Set<ScoreRange>> results =
                  side ->
                      side.attempts().stream()
                          .map(attempt -> met(attempt, name))
                          .filter(ScoreRange::scored)
                          .collect(toSet());
              Set<ScoreRange> before = results.apply(group.baselineAttempts());
              if ((before.equals(Set.of(ScoreRange.of(0)))
                      || before.equals(Set.of(ScoreRange.of(1))))
                  && before.equals(results.apply(group.candidateAttempts()))) {
                idle.add(new Idle(name, labelOf(name, group), before.contains(ScoreRange.of(1))));
              }
            });
    return idle;
  }

  public List<Use> uses() {
    var uses = new ArrayList<Use>();
    for (Resource resource : Resource.values()) {
      Sides measured =
          sides.where(attempt -> attempt.outcome().usable() && resource.of(attempt) != null);
      Function<Tally, List<Double>> values =
          side ->
              side.attempts().stream()
                  .map(attempt -> requireNonNull(resource.of(attempt)))
                  .toList();
      List<Measures.OfCase> cases =
          measured.paired(
              (_, before, after) -> new Measures.OfCase(values.apply(before), values.apply(after)));
      if (!cases.isEmpty()) {
        uses.add(
            new Use(
                resource,
                mean(cases.stream().map(Measures.OfCase::baseline)),
                mean(cases.stream().map(Measures.OfCase::candidate)),
                Measures.difference(cases, alpha())));
      }
    }
    return uses;
  }

  private static double mean(Stream<List<Double>> cases) {
    return cases
        .mapToDouble(
            values -> values.stream().mapToDouble(Double::doubleValue).average().orElseThrow())
        .average()
        .orElseThrow();
  }

  private Map<String, Sides> items() {
    return groups(
        attempt ->
            attempt.items().filter(item -> !item.automatic()).map(Breakdown::nameOf).distinct());
  }

  private static String nameOf(Item item) {
    return item.origin() == Item.Origin.RUBRIC ? item.label() : item.id();
  }

  private static String labelOf(String name, Sides group) {
    return group.both().attempts().stream()
        .flatMap(ScoredAttempt::items)
        .filter(item -> nameOf(item).equals(name))
        .findFirst()
        .orElseThrow()
        .label();
  }

  private static ScoreRange met(ScoredAttempt attempt, String name) {
    return attempt
        .items()
        .filter(
            item ->
                nameOf(item).equals(name)
                    && (item.unmet() || item.verdict() instanceof Verdict.Passed))
        .findFirst()
        .map(item -> ScoreRange.of(item.credit()))
        .orElse(ScoreRange.GAP);
  }

  /** The attempts of the cases in which each name occurs. */
  private Map<String, Sides> groups(Function<ScoredAttempt, Stream<String>> names) {
    var cases = new LinkedHashMap<String, Set<String>>();
    sides
        .both()
        .attempts()
        .forEach(
            attempt ->
                names
                    .apply(attempt)
                    .forEach(
                        name ->
                            cases
                                .computeIfAbsent(name, _ -> new LinkedHashSet<>())
                                .add(attempt.slot().caseId())));
    Map<String, Tally> before = sides.baselineAttempts().byCase();
    Map<String, Tally> after = sides.candidateAttempts().byCase();
    var groups = new LinkedHashMap<String, Sides>();
    cases.forEach((name, ids) -> groups.put(name, sides.with(only(before, ids), only(after, ids))));
    return groups;
  }

  private static Tally only(Map<String, Tally> byCase, Set<String> ids) {
    return new Tally(
        ids.stream().flatMap(id -> requireNonNull(byCase.get(id)).attempts().stream()).toList());
  }

  private Optional<Part> part(
      String name, String label, Sides group, Function<ScoredAttempt, ScoreRange> sample) {
    List<CaseScores> scores = group.scores(sample);
    Double before = scoredMean(scores.stream().map(CaseScores::baseline));
    Double after = scoredMean(scores.stream().map(CaseScores::candidate));
    return before == null || after == null
        ? Optional.empty()
        : Optional.of(
            new Part(
                name,
                label,
                scores.size(),
                before,
                after,
                Intervals.estimate(scores),
                sides
                    .plan()
                    .analysis()
                    .intervals()
                    .theseCases(scores, alpha(), sides.plan().analysis().suites())));
  }

  private static @Nullable Double scoredMean(Stream<List<ScoreRange>> cases) {
    List<List<Double>> known =
        cases
            .map(
                samples ->
                    samples.stream().filter(ScoreRange::scored).map(ScoreRange::low).toList())
            .filter(values -> !values.isEmpty())
            .toList();
    return known.isEmpty() ? null : mean(known.stream());
  }

  private double alpha() {
    return sides.plan().analysis().level();
  }
}
