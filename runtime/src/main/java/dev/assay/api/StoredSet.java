package dev.assay.api;

import static java.util.Objects.requireNonNull;

import dev.assay.files.Disk;
import dev.assay.plan.Budget;
import dev.assay.plan.RunSet;
import dev.assay.process.RecentAnswers;
import dev.assay.render.OverviewPage;
import dev.assay.render.SetInput;
import dev.assay.report.RunReport;
import dev.assay.report.SetReport;
import dev.assay.report.SuiteProblems;
import dev.assay.runs.RunRecords;
import dev.assay.store.SetFolder;
import dev.assay.store.Store;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import dev.assay.value.RunId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A set in the store, during one command: opens its runs, collects their results, and turns them
 * into a report and a page. Several threads may use it.
 */
final class StoredSet {
  private final Assay assay;
  private final RunSet set;
  private final Map<RunId, Store> stores;
  private final Map<RunId, String> names = new HashMap<>();
  private final Map<RunId, RunReport> reports = new ConcurrentHashMap<>();
  private final Map<RunId, List<Problem>> refusals = new ConcurrentHashMap<>();
  private final Problems stop = new Problems();
  private final RecentAnswers answers = new RecentAnswers();

  /** Work on one of the runs. */
  interface Work<T> {
    T on(StoredRun run) throws IOException;
  }

  /** {@code stores} has those that already know the secrets of a run's suite. */
  StoredSet(Assay assay, RunSet set, Map<RunId, Store> stores) {
    this.assay = assay;
    this.set = set;
    this.stores = new ConcurrentHashMap<>(stores);
    set.members().stream()
        .filter(one -> one.run() != null)
        .forEach(one -> names.put(requireNonNull(one.run()), one.name()));
  }

  static StoredSet open(Assay assay, RunId id) throws IOException {
    return new StoredSet(assay, assay.context().store().set(id).read(), Map.of());
  }

  Assay assay() {
    return assay;
  }

  RunSet set() {
    return set;
  }

  SetFolder folder() {
    return assay.context().store().set(set.id());
  }

  SavedBudget budget() {
    return new SavedBudget(set.budget(), folder().budgets());
  }

  String nameOf(RunId run) {
    return requireNonNull(names.get(run));
  }

  StoredRun run(RunId id) {
    Store store = stores.computeIfAbsent(id, _ -> assay.context().store());
    if (!store.run(id).exists()) {
      throw new ProblemException("its run " + id + " is no longer in the store", "Run it again.");
    }
    return new StoredRun(assay, store, store.run(id), answers);
  }

  /** Does work on one run. If a problem refuses that, it is kept, and the other runs can go on. */
  <T> Optional<T> check(RunId id, Work<T> work) throws IOException {
    try {
      return Optional.of(work.on(run(id)));
    } catch (ProblemException e) {
      refusals.put(id, e.problems().stream().filter(Problem::isError).toList());
      return Optional.empty();
    }
  }

  /** The same, for work that gives the run's result, which is kept too. */
  Optional<RunReport> attempt(RunId id, Work<RunReport> work) throws IOException {
    Optional<RunReport> report = check(id, work);
    report.ifPresent(made -> reports.put(id, made));
    return report;
  }

  /** Why runs could not be worked on, with their names. */
  List<Problem> refusals() {
    var byName = new LinkedHashMap<String, List<Problem>>();
    set.runs().forEach(id -> byName.put(nameOf(id), refusals.getOrDefault(id, List.of())));
    return SuiteProblems.merged(byName);
  }

  void stoppedBy(Problem problem) {
    stop.add(problem);
  }

  /** One run's result, with whatever kept this command from finishing it. */
  RunReport reportOf(RunId id) throws IOException {
    if (refusals.containsKey(id)) {
      throw new ProblemException(refusals.get(id));
    }
    StoredRun run = run(id);
    return stop.all().isEmpty() && reports.containsKey(id)
        ? reports.get(id)
        : run.saveReport(run.read(), stop.all());
  }

  /** The result as it now stands. It needs no lock, and writes nothing. */
  SetReport report() throws IOException {
    return report(null);
  }

  /** The same, after which the page is up to date. */
  SetReport saveReport() throws IOException {
    Path page = folder().report();
    SetReport report = report(page.toString());
    try {
      Disk.publish(page, OverviewPage.linking(report, this::linkTo)::writeMasked, false);
      return report;
    } catch (IOException | RuntimeException e) {
      assay.listener().problem(StoredRun.pageNotWritten(e));
      return report(null);
    }
  }

  /** A run that was not started, or was killed, has no page. */
  private @Nullable String linkTo(RunId id) {
    Path page = assay.context().store().run(id).report();
    return Files.exists(page) ? Disk.relative(folder().path(), page) : null;
  }

  private SetReport report(@Nullable String page) throws IOException {
    var members = new ArrayList<RunSet.Member>();
    var suites = new ArrayList<RunReport>();
    for (RunSet.Member member : set.members()) {
      RunId id = member.run();
      try {
        if (id != null) {
          suites.add(reports.containsKey(id) ? reports.get(id) : read(run(id)));
        }
        members.add(
            id != null && refusals.containsKey(id) ? member.refused(refusals.get(id)) : member);
      } catch (ProblemException e) {
        refusals.remove(id);
        members.add(member.broken(e.problems()));
      }
    }
    return SetReport.of(
        set.with(members),
        suites,
        Stream.concat(
                refusals().stream(),
                stop.all().isEmpty() ? usedUpBudget(suites).stream() : stop.all().stream())
            .toList(),
        page);
  }

  /** Why a plain resume would make none of the attempts that are left. */
  private Optional<Problem> usedUpBudget(List<RunReport> suites) throws IOException {
    Budget budget = budget().under(Limits.UNCHANGED);
    if (budget.equals(Budget.NONE) || suites.stream().allMatch(suite -> suite.unrun().isEmpty())) {
      return Optional.empty();
    }
    var standing = new SetStanding();
    for (RunReport suite : suites) {
      standing.addSpending(run(requireNonNull(suite.run())).read());
    }
    return standing.under(budget, set.id()).whyNot(true);
  }

  private RunReport read(StoredRun run) throws IOException {
    RunRecords records = run.read();
    assay.report(records.damage());
    return Reports.of(records, records.result()).build();
  }

  SetInput input() throws IOException {
    return new SetInput(report(), id -> run(id).input(run(id).read()));
  }
}
