package dev.assay.api;

import static java.util.stream.Collectors.toMap;

import dev.assay.agents.Agents;
import dev.assay.plan.RunSet;
import dev.assay.planning.FailedCases;
import dev.assay.session.FolderContents;
import dev.assay.session.FolderPlugins;
import dev.assay.session.ProcessContext;
import dev.assay.session.Session;
import dev.assay.suite.Case;
import dev.assay.suite.Selection;
import dev.assay.suite.Suite;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the members of a set, and which cases of each are to be run. Nothing is stored, and no
 * program but git is started.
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

  List<Candidate> find(Problems notes) throws IOException {
    String ref = request.options().against();
    if (ref != null) {
      return changedSince(ref);
    }
    List<FolderContents.Entry> entries = FolderContents.read(context, request.targets());
    List<String> plugins =
        FolderPlugins.untested(context, request.targets(), entries).stream()
            .filter(one -> one.plugin() != null && !one.plugin().parts().isEmpty())
            .map(one -> context.name(one.folder()))
            .toList();
    if (!plugins.isEmpty()) {
      notes.add(
          Problem.note(
              "only the skills of these plugins are installed; name one as the only target to test"
                  + " it whole: "
                  + Words.some(plugins)));
    }
    return among(entries);
  }

  /** Settles those that have not changed, and adds those that are gone. */
  private List<Candidate> changedSince(String ref) throws IOException {
    List<Path> targets = request.targets().stream().map(context::resolve).toList();
    try (var session = new Session(context, context.store(), targets.getFirst())) {
      var changes = new SetChanges(context, session, targets, ref);
      var present = new ArrayList<Path>();
      for (Path target : targets) {
        if (Files.exists(target) || changes.removed(List.of(target), List.of()).isEmpty()) {
          present.add(target);
        }
      }
      List<FolderContents.Entry> entries = FolderContents.read(context, present);
      List<RunSet.Member> removed = changes.removed(targets, entries);
      if (entries.isEmpty()) {
        changes.refuseIfMoved(targets);
      }
      var all = new ArrayList<>(entries);
      var byName = new HashMap<>(changes.of(entries));
      for (FolderPlugins.Untested plugin : FolderPlugins.untested(context, present, entries)) {
        Optional<RunSet.Change> change = changes.ofParts(plugin);
        if (change.isPresent()) {
          all.add(plugin.entry(context, all));
          byName.put(all.getLast().name(), change.get());
        }
      }
      var candidates =
          new ArrayList<>(
              all.isEmpty() && !removed.isEmpty() ? List.of() : changed(all, byName, changes));
      removed.forEach(member -> candidates.add(settled(member)));
      return candidates;
    }
  }

  private List<Candidate> changed(
      List<FolderContents.Entry> entries, Map<String, RunSet.Change> byName, SetChanges changes)
      throws IOException {
    Map<String, Candidate> selected =
        among(entries).stream().collect(toMap(one -> one.member.name(), one -> one));
    var candidates = new ArrayList<Candidate>();
    for (FolderContents.Entry entry : entries) {
      // One that has none of the selected cases must not pass for unchanged.
      Candidate own = selected.getOrDefault(entry.name(), settled(member(entry)));
      RunSet.Change change = byName.get(entry.name());
      candidates.add(
          change != null || changes.broke(entry)
              ? new Candidate(own.member.with(change), own.suite, own.ids, own.problems)
              : settled(own.member.notRun(RunSet.State.UNCHANGED)));
    }
    return candidates;
  }

  private static Candidate settled(RunSet.Member member) {
    return new Candidate(member, null, List.of(), List.of());
  }

  private List<Candidate> among(List<FolderContents.Entry> entries) throws IOException {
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

  private RunSet.Member member(FolderContents.Entry entry) {
    return new RunSet.Member(
        entry.name(), context.name(entry.target()), RunSet.State.NO_CASES, null, null, List.of());
  }

  private Candidate candidate(FolderContents.Entry entry, List<String> ids) {
    RunSet.Member member = member(entry);
    return entry.broken()
        ? settled(member.broken(entry.problems()))
        : new Candidate(
            member, entry.suite(), ids, entry.suite() == null ? List.of() : entry.problems());
  }
}
