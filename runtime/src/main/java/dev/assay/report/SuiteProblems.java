package dev.assay.report;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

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

/** Joins the problems of several suites, so that what they have in common is said once. */
public final class SuiteProblems {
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
