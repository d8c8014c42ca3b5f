package dev.assay.report;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.assay.plan.RunSet;
import dev.assay.value.NextStep;
import dev.assay.value.Problem;
import dev.assay.value.RunId;
import dev.assay.value.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Joins the problems of several suites, so that what they have in common is said once. */
public final class SuiteProblems {
  private static final int MOST_SHOWN = 20;

  private SuiteProblems() {}

  /**
   * Each problem, with the names of the suites that have it. Those are left out if it has a place
   * in a file, or if every suite has it.
   */
  public static List<Problem> merged(Map<String, List<Problem>> bySuite) {
    var suitesOf = new LinkedHashMap<Problem, Set<String>>();
    bySuite.forEach(
        (suite, problems) ->
            problems.forEach(
                one -> suitesOf.computeIfAbsent(one, _ -> new LinkedHashSet<>()).add(suite)));
    return suitesOf.entrySet().stream()
        .map(
            one -> {
              Problem problem = one.getKey();
              Set<String> suites = one.getValue();
              return problem.position() != null
                      || (suites.size() > 1 && suites.size() == bySuite.size())
                  ? problem
                  : problem.saying(Words.some(suites) + ": " + problem.message());
            })
        .toList();
  }

  /**
   * The same, with the errors last. Hundreds of warnings would bury those, so beyond a screenful
   * each suite shows only the first that has a place in its files.
   */
  public static List<Problem> beforeTheRun(Map<String, List<Problem>> bySuite) {
    Predicate<Problem> local = problem -> !problem.isError() && problem.position() != null;
    List<Problem> all = merged(bySuite);
    Set<Problem> firsts =
        bySuite.values().stream()
            .flatMap(own -> own.stream().filter(local).limit(1))
            .collect(toSet());
    List<Problem> shown =
        all.size() <= MOST_SHOWN
            ? all
            : all.stream().filter(local.negate().or(firsts::contains)).toList();
    int hidden = all.size() - shown.size();
    return Stream.of(
            shown.stream().filter(one -> !one.isError()),
            Stream.of(
                    Problem.note(
                        "the suites have "
                            + Words.count(hidden, "more warning")
                            + "; `assay plan` on one skill shows all of its own"))
                .filter(_ -> hidden > 0),
            shown.stream().filter(Problem::isError))
        .flatMap(some -> some)
        .toList();
  }

  /**
   * All that keeps a set's result from being whole. {@code stop} is what ended the command early.
   */
  static List<Problem> of(RunSet set, List<RunReport> suites, List<Problem> stop) {
    Map<RunId, RunReport> byRun =
        suites.stream().collect(toMap(one -> requireNonNull(one.run()), one -> one));
    var bySuite = new LinkedHashMap<String, List<Problem>>();
    var unfinished = new ArrayList<String>();
    for (RunSet.Member member : set.members()) {
      RunReport suite = byRun.get(member.run());
      // What else an unfinished run lacks follows from that, and would only bury the cause.
      boolean cutShort =
          suite != null
              && !suite.unrun().isEmpty()
              && suite.commandProblems().isEmpty()
              && suite.total(ConditionReport::errored) == 0;
      if (cutShort) {
        unfinished.add(member.name());
      }
      bySuite.put(
          member.name(),
          suite == null
              ? member.problems()
              : cutShort
                  ? List.of()
                  : suite.problems().stream().map(one -> forAll(one, set.id())).toList());
    }
    var all = new ArrayList<>(merged(bySuite));
    all.addAll(stop);
    if (!unfinished.isEmpty() && stop.isEmpty()) {
      all.add(
          Problem.stop(
              Words.some(unfinished) + (unfinished.size() == 1 ? " is" : " are") + " not finished",
              NextStep.of(NextStep.Command.RESUME, set.id()).between("", " goes on from here.")));
    }
    return all;
  }

  /** One command resumes every suite. */
  private static Problem forAll(Problem problem, RunId set) {
    return new Problem(
        problem.severity(),
        problem.position(),
        problem.message(),
        problem.hint(),
        problem.next().stream()
            .map(
                step ->
                    step.command() == NextStep.Command.RESUME
                        ? new NextStep(
                            step.command(), set, step.options(), step.before(), step.after())
                        : step)
            .toList());
  }
}
