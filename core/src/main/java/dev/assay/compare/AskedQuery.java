package dev.assay.compare;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.assay.check.TraceRule;
import dev.assay.plan.Plan;
import dev.assay.plan.PlannedCase;
import dev.assay.stats.Passes;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A trigger query, and what its attempts loaded. An attempt that does not show that, as no error
 * does, is left out.
 *
 * @param expected the skills that claim it, any of which will do
 * @param unwanted the skills that it should not load. Loading any other is no fault by itself
 * @param loads for each attempt, its skills in the order of their loading
 */
record AskedQuery(
    String id,
    String text,
    List<String> expected,
    List<String> unwanted,
    List<List<String>> loads) {

  /** Each of the plan's queries, with its share of these attempts. */
  static List<AskedQuery> all(Plan plan, Tally attempts) {
    Map<String, Tally> byCase = attempts.where(attempt -> attempt.skillUsed() != null).byCase();
    return plan.cases().values().stream()
        .map(
            planned ->
                new AskedQuery(
                    planned.id(),
                    planned.task().text(),
                    named(plan, planned, false),
                    named(plan, planned, true),
                    byCase.getOrDefault(planned.id(), Tally.EMPTY).attempts().stream()
                        .map(ScoredAttempt::skillsLoaded)
                        .toList()))
        .toList();
  }

  private static List<String> named(Plan plan, PlannedCase planned, boolean negated) {
    return plan.grading().of(planned.id()).checks().stream()
        .filter(check -> check.negated() == negated)
        .flatMap(
            check ->
                check.rule() instanceof TraceRule.SkillUsed rule
                    ? rule.wanted(planned.testedSkills()).stream()
                    : Stream.<String>empty())
        .toList();
  }

  boolean shouldTrigger() {
    return !expected.isEmpty();
  }

  /**
   * The skills that the query is about: those that claim it, or else those that it should not load.
   */
  List<String> subjects() {
    return shouldTrigger() ? expected : unwanted;
  }

  int attempts() {
    return loads.size();
  }

  /** How many attempts loaded any of these skills. */
  int loading(List<String> skills) {
    return (int) loads.stream().filter(loaded -> !Collections.disjoint(loaded, skills)).count();
  }

  /** How many attempts loaded an expected skill, if there is one, and no unwanted one. */
  Passes right() {
    long right =
        loads.stream()
            .filter(loaded -> !shouldTrigger() || !Collections.disjoint(loaded, expected))
            .filter(loaded -> Collections.disjoint(loaded, unwanted))
            .count();
    return new Passes((int) right, attempts());
  }

  /** It counts as triggering if at least half of its attempts do. */
  boolean onWrongSide() {
    int right = right().passed();
    return attempts() > 0 && (shouldTrigger() ? right * 2 < attempts() : right * 2 <= attempts());
  }

  /** How often each skill that the query is not about was loaded first. */
  Map<String, Long> rivals() {
    return firstOf(loads.stream());
  }

  /** How often each other skill was loaded first, and none that claims the query at all. */
  Map<String, Long> takers() {
    return firstOf(
        loads.stream().filter(loaded -> shouldTrigger() && Collections.disjoint(loaded, expected)));
  }

  private Map<String, Long> firstOf(Stream<List<String>> attempts) {
    return attempts
        .flatMap(loaded -> loaded.stream().limit(1))
        .filter(name -> !subjects().contains(name))
        .collect(groupingBy(name -> name, TreeMap::new, counting()));
  }

  AskedQuery plus(AskedQuery again) {
    return new AskedQuery(
        id, text, expected, unwanted, Stream.concat(loads.stream(), again.loads.stream()).toList());
  }
}
