package dev.assay.api;

import dev.assay.agents.Agents;
import dev.assay.plan.RunSet;
import dev.assay.planning.FailedCases;
import dev.assay.session.FolderContents;
import dev.assay.session.ProcessContext;
import dev.assay.suite.Case;
import dev.assay.suite.Selection;
import dev.assay.suite.Suite;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import dev.assay.value.Words;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the members of a set, and which cases of each are to be run. Nothing is copied or started.
 */
record SetSelection(ProcessContext context, SetRequest request) {
  /**
   * A member, before it is planned.
   *
   * @param suite null if the member's state is settled, and there is nothing to plan
   * @param ids the selected cases; empty for all
   * @param problems the warnings from reading it
   */
  record Candidate(
      RunSet.Member member, @Nullable Suite suite, List<String> ids, List<Problem> problems) {}

  List<Candidate> find() throws IOException {
    List<FolderContents.Entry> entries = FolderContents.read(context, request.targets());
    if (entries.isEmpty()) {
      throw new ProblemException(
          "there is no skill or suite in "
              + Words.some(
                  request.targets().stream().map(context::resolve).map(context::name).toList()),
          "Name a skill folder, a suite file, or a folder that holds some.");
    }
    RunRequest options = request.options();
    if (request.ids().isEmpty() && options.tags().isEmpty() && !options.failed()) {
      return entries.stream().map(entry -> candidate(entry, List.of())).toList();
    }
    return selected(entries);
  }

  /** Leaves out the suites that have none of the cases. One that is broken may have some. */
  private List<Candidate> selected(List<FolderContents.Entry> entries) throws IOException {
    var problems = new Problems();
    Set<Case> picked = Collections.newSetFromMap(new IdentityHashMap<>());
    picked.addAll(
        new Selection(request.ids(), request.options().tags())
            .pick(
                entries.stream()
                    .flatMap(entry -> Stream.ofNullable(entry.suite()))
                    .flatMap(suite -> suite.cases().stream())
                    .toList(),
                problems));
    problems.stopOnError();
    var candidates = new ArrayList<Candidate>();
    boolean anyWasRun = false;
    for (FolderContents.Entry entry : entries) {
      Suite suite = entry.suite();
      List<String> ids =
          suite == null
              ? List.of()
              : suite.cases().stream().filter(picked::contains).map(Case::id).toList();
      if (suite != null && request.options().failed()) {
        Map<String, Boolean> failed =
            new FailedCases(context.store(), Agents.parsers()).lastResults(suite, ids);
        anyWasRun |= !failed.isEmpty();
        ids = ids.stream().filter(id -> failed.getOrDefault(id, false)).toList();
      }
      if (entry.broken() || !ids.isEmpty()) {
        candidates.add(candidate(entry, ids));
      }
    }
    if (candidates.isEmpty()) {
      throw FailedCases.nothingSelected(anyWasRun);
    }
    return candidates;
  }

  private Candidate candidate(FolderContents.Entry entry, List<String> ids) {
    var member =
        new RunSet.Member(
            entry.name(),
            context.name(entry.target()),
            RunSet.State.NO_CASES,
            null,
            null,
            List.of());
    return entry.broken()
        ? new Candidate(member.broken(entry.problems()), null, List.of(), List.of())
        : new Candidate(
            member, entry.suite(), ids, entry.suite() == null ? List.of() : entry.problems());
  }
}
