package dev.assay.api;

import dev.assay.files.Disk;
import dev.assay.plan.Plan;
import dev.assay.plan.RunSet;
import dev.assay.plan.SetShards;
import dev.assay.plan.Shard;
import dev.assay.plan.SkillNeeds;
import dev.assay.process.RecentAnswers;
import dev.assay.report.SuiteProblems;
import dev.assay.session.Neighbours;
import dev.assay.session.ProcessContext;
import dev.assay.store.Store;
import dev.assay.suite.Access;
import dev.assay.suite.Suite;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import dev.assay.value.RunId;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Takes a request for several suites to a {@link PlannedSet}. Each is planned as it would be alone,
 * and a mistake in one keeps only that one from running.
 */
final class SetPlanner {
  private final Assay assay;
  private final ProcessContext context;
  private final SetRequest request;
  private final RunRequest options;
  private final RunPlanner.Use use;
  private final Consent consent;
  private final RecentAnswers answers = new RecentAnswers();
  private final List<RunSet.Member> members = new ArrayList<>();
  private final List<RunPlanner.Draft> drafts = new ArrayList<>();
  private final Map<String, List<Problem>> said = new LinkedHashMap<>();
  private final Set<RunId> ids = new HashSet<>();
  private Neighbours neighbours = Neighbours.NONE;

  SetPlanner(Assay assay, SetRequest request, RunPlanner.Use use) {
    this.assay = assay;
    this.request = request;
    this.use = use;
    context = assay.context();
    options = request.options();
    consent = new Consent(assay.approvals());
  }

  PlannedSet plan() throws IOException {
    checkOptions();
    neighbours = Neighbours.read(context, options.with());
    RunId id = newId();
    var problems = new Problems();
    List<SetSelection.Candidate> candidates = new SetSelection(context, request).find(problems);
    settleShell(candidates);
    for (SetSelection.Candidate candidate : candidates) {
      if (context.cancelled().getAsBoolean()) {
        throw new ProblemException("interrupted while planning, and nothing was run", null);
      }
      members.add(plan(candidate));
    }
    problems.addAll(SuiteProblems.beforeTheRun(said));
    requireSomethingToRun(problems);
    RunSet set = set(id);
    List<PlannedSet.Part> parts = parts(set);
    if (use == RunPlanner.Use.RUN_NOW && options.workers() == null) {
      var lacking = new Problems();
      consent.reportIfUnobtainable(
          PlannedSet.accessToAllow(parts), PlannedSet.accessOfCases(parts), lacking);
      if (lacking.hasErrors()) {
        problems.addAll(lacking.all());
        problems.stopOnError();
      }
    }
    assay.report(problems.all());
    return new PlannedSet(assay, options, set, parts, consent);
  }

  private void checkOptions() {
    var problems = new Problems();
    RequestChecks.beforeReading(options, problems);
    if (options.cases() != null || !options.skills().isEmpty()) {
      problems.error(
          null,
          (options.cases() != null ? "--cases" : "--skill")
              + " is for one suite, and the target stands for several",
          "Name one skill folder or suite file.");
    }
    problems.stopOnError();
  }

  /**
   * Asks once for all the skills that need a shell. Running the others first would waste their
   * attempts, since a shell is then given to every case that names no access.
   */
  private void settleShell(List<SetSelection.Candidate> candidates) throws IOException {
    if (use == RunPlanner.Use.SHOW || consent.covers(Access.SHELL) || options.access() != null) {
      return;
    }
    var names = new ArrayList<String>();
    boolean firm = false;
    for (SetSelection.Candidate candidate : candidates) {
      Optional<SkillNeeds.Shell> need = shellNeed(candidate);
      if (need.isPresent()) {
        names.add(candidate.member().name());
        firm |= need.get().firm();
      }
    }
    String why = Words.some(names) + (names.size() == 1 ? " seems" : " seem") + " to need a shell";
    if (!names.isEmpty() && consent.canAsk()) {
      ShellChoice.agrees(consent, why, options.sandboxMode() == Plan.SandboxMode.OFF);
    } else if (firm) {
      throw new ProblemException(why + ", and none is allowed", ShellChoice.HINT);
    }
  }

  private Optional<SkillNeeds.Shell> shellNeed(SetSelection.Candidate candidate)
      throws IOException {
    Suite suite = candidate.suite();
    try {
      return suite == null ? Optional.empty() : planner(suite, candidate).shellNeed(suite);
    } catch (ProblemException e) {
      // Planning it names the mistake.
      return Optional.empty();
    }
  }

  private RunPlanner planner(Suite suite, SetSelection.Candidate candidate) {
    RunRequest own = options.forSuite(Path.of(suite.file()), candidate.ids());
    return new RunPlanner(assay, own, null, consent, answers);
  }

  private RunSet.Member plan(SetSelection.Candidate candidate) throws IOException {
    RunSet.Member member = candidate.member();
    Suite suite = candidate.suite();
    if (suite == null) {
      return member.state() == RunSet.State.BROKEN
          ? broken(member, member.problems(), context.store())
          : member;
    }
    Store store = context.store();
    try {
      RunPlanner.Draft draft =
          planner(suite, candidate).draftInSet(suite, neighbours, newId(), use, store);
      if (options.against() != null && draft.plan().changesNothing()) {
        // The change may be to a part that the agent cannot take, and a warning says so.
        said.put(member.name(), suite.plugins().isEmpty() ? List.of() : draft.problems());
        return member.notRun(RunSet.State.UNCHANGED);
      }
      drafts.add(draft);
      said.put(
          member.name(),
          Stream.concat(candidate.problems().stream(), draft.problems().stream()).toList());
      return member.planned(draft.plan().run());
    } catch (ProblemException e) {
      return broken(member, e.problems(), store);
    }
  }

  /** The reasons are stored, and may quote the suite. */
  private RunSet.Member broken(RunSet.Member member, List<Problem> why, Store store) {
    RunSet.Member broken = store.secrets().outputMasker(false).mask(member.broken(why));
    said.put(member.name(), broken.problems());
    return broken;
  }

  private void requireSomethingToRun(Problems problems) {
    if (!drafts.isEmpty()) {
      return;
    }
    problems.stopOnError();
    if (options.against() == null) {
      throw new ProblemException(
          members.size() == 1
              ? members.getFirst().name() + " has no cases"
              : "none of the " + members.size() + " skills has cases",
          "`assay init "
              + Words.argument(request.targets().getFirst().toString())
              + "` drafts some.");
    }
  }

  private RunSet set(RunId id) {
    Path root = context.store().root();
    List<Plan> plans = drafts.stream().map(RunPlanner.Draft::plan).toList();
    var set =
        new RunSet(
            id,
            context.now(),
            request.targets().stream()
                .map(target -> Disk.relative(root, context.resolve(target)))
                .toList(),
            options.against(),
            plans.stream().mapToInt(plan -> plan.execution().parallel()).max().orElse(1),
            options.budget(),
            null,
            members);
    RunRequest.Part shard = options.shard();
    return shard == null
        ? set
        : SetShards.cut(
            set,
            plans,
            drafts.stream()
                .map(draft -> Shard.identity(draft.plan(), draft.casesWithSetup()))
                .toList(),
            shard.index(),
            shard.count());
  }

  /** Shares the error rate among the suites that compare, in all shards, and looks for reuse. */
  private List<PlannedSet.Part> parts(RunSet set) throws IOException {
    int comparing =
        (int) drafts.stream().filter(draft -> draft.plan().gatedCandidates() > 0).count();
    Set<RunId> ours = Set.copyOf(set.runs());
    var parts = new ArrayList<PlannedSet.Part>();
    for (RunPlanner.Draft draft : drafts) {
      Plan plan = draft.plan();
      if (ours.contains(plan.run())) {
        Plan shared =
            plan.with(
                plan.analysis().sharedAmong(plan.gatedCandidates() > 0 ? comparing : 1),
                plan.reserve(),
                plan.background().within(set.id()));
        parts.add(new PlannedSet.Part(draft.forecast(shared), draft.checked(), draft.store()));
      }
    }
    return parts;
  }

  /** Many ids are drawn within a moment, and none is in the store yet to be seen. */
  private RunId newId() {
    RunId id = RunId.of(context.now(), new Random());
    for (int later = 1; !ids.add(id); later++) {
      id = RunId.of(context.now().plusMillis(later), new Random());
    }
    return id;
  }
}
