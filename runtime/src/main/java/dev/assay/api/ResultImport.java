package dev.assay.api;

import static java.util.stream.Collectors.toMap;

import dev.assay.agents.Agents;
import dev.assay.compat.SavedResults;
import dev.assay.files.Disk;
import dev.assay.plan.Imported;
import dev.assay.plan.Plan;
import dev.assay.report.RunReport;
import dev.assay.runs.Importer;
import dev.assay.secret.SuiteSecrets;
import dev.assay.session.Installation;
import dev.assay.session.ProcessContext;
import dev.assay.store.RunFolder;
import dev.assay.store.Store;
import dev.assay.suite.Case;
import dev.assay.suite.Suite;
import dev.assay.value.Problem;
import dev.assay.value.Problems;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads results that another tool has paid for, and stores them as a run. */
record ResultImport(Assay assay) {
  RunReport run(Path path, @Nullable String baseline, @Nullable Path suite) throws IOException {
    ProcessContext context = assay.context();
    var problems = new Problems();
    Path source = context.resolve(path);
    Imported imported = new SavedResults(context.documents(problems)).read(source, baseline);
    Path beside = source.resolveSibling("cases.json");
    Path named =
        suite != null
            ? suite
            : imported.conditions().size() == 1
                    && Files.isRegularFile(source)
                    && Files.exists(beside)
                ? beside
                : null;
    Suite own = named == null ? null : context.reader(problems).read(named);
    if (own != null) {
      check(imported, own, problems);
    }
    problems.stopOnError();
    assay.report(problems.all());
    Store store = context.store();
    if (own != null) {
      new SuiteSecrets(store.secrets()).learn(own);
    }
    Path file = own == null ? source : Path.of(own.file());
    RunFolder folder =
        new Importer(imported, own == null ? List.of() : own.cases())
            .save(
                store,
                new Plan.Origin(
                    imported.name(),
                    file.toString(),
                    Disk.relative(store.root(), file),
                    List.of(),
                    null,
                    Installation.version(),
                    source.toString()),
                context.now(),
                Agents.parsers());

    var run = new StoredRun(assay, store, folder);
    return run.locked(records -> run.saveReport(records, List.of()));
  }

  private static void check(Imported imported, Suite suite, Problems problems) {
    Map<String, Case> cases = suite.cases().stream().collect(toMap(Case::id, evalCase -> evalCase));
    Function<Predicate<Imported.Result>, List<String>> ids =
        test ->
            imported.results().stream()
                .filter(test)
                .map(Imported.Result::caseId)
                .distinct()
                .toList();
    List<String> missing = ids.apply(result -> !cases.containsKey(result.caseId()));
    List<String> reworded =
        ids.apply(
            result ->
                cases.containsKey(result.caseId())
                    && !result.task().isEmpty()
                    && !cases.get(result.caseId()).task().text().equals(result.task()));
    problems.add(Problem.note("the answers are graded by the cases in " + suite.file()));
    if (!missing.isEmpty()) {
      problems.warn(
          null,
          "not among those cases, and graded as the source says: " + Words.some(missing),
          null);
    }
    if (!reworded.isEmpty()) {
      problems.warn(
          null,
          "these tasks have been reworded since, so their criteria may not fit: "
              + Words.some(reworded),
          null);
    }
    if (imported.results().stream()
        .anyMatch(
            result ->
                result.work().answer() == null
                    && result.work().error() == null
                    && cases.containsKey(result.caseId())
                    && !cases.get(result.caseId()).criteria().checks().isEmpty())) {
      problems.error(
          null,
          "some results hold no answer, so no check can be applied to them",
          "Import them without --suite.");
    }
  }
}
