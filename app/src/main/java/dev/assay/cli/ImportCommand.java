package dev.assay.cli;

import static java.util.stream.Collectors.toMap;

import dev.assay.compat.SavedResults;
import dev.assay.engine.Importer;
import dev.assay.engine.Ledger;
import dev.assay.load.Documents;
import dev.assay.plan.Imported;
import dev.assay.plan.Plan;
import dev.assay.secret.SuiteSecrets;
import dev.assay.store.Disk;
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
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code assay import}: a verdict on results that another tool has paid for. It calls no model. */
@Command(
    description = "Turns skill-creator's or Deca's results into a run, and recomputes them.",
    footer = {"", "Example: assay import my-skill-workspace/iteration-2"})
final class ImportCommand implements Callable<Integer> {
  private final Surroundings around;

  @Parameters(
      index = "0",
      paramLabel = "PATH",
      description = "A workspace, an iteration, a benchmark.json, or a pending or judged file.")
  Path path = Path.of(".");

  @Option(
      names = "--baseline",
      paramLabel = "NAME",
      description = "The configuration to compare with, if its name does not say.")
  @Nullable String baseline;

  @Option(
      names = "--suite",
      paramLabel = "TARGET",
      description = "Grade the answers by these cases. Default: a cases.json beside a Deca file.")
  @Nullable Path suite;

  @Mixin CommonOptions options = new CommonOptions();

  ImportCommand(Surroundings around) {
    this.around = around;
  }

  @Override
  public Integer call() throws IOException {
    var problems = new Problems();
    Path source = around.resolve(path);
    Imported imported =
        new SavedResults(new Documents(around.workingFolder(), problems)).read(source, baseline);
    Path beside = source.resolveSibling("cases.json");
    Path named =
        suite != null
            ? suite
            : imported.conditions().size() == 1
                    && Files.isRegularFile(source)
                    && Files.exists(beside)
                ? beside
                : null;
    Suite own = named == null ? null : Wiring.reader(around, problems).read(named);
    if (own != null) {
      check(imported, own, problems);
    }
    problems.stopOnError();
    around.terminal().report(problems.all());
    Store store = options.store(around);
    if (own != null) {
      new SuiteSecrets(store.secrets()).learn(own);
    }
    Path file = own == null ? source : Path.of(own.file());
    RunFolder run =
        new Importer(imported, own == null ? List.of() : own.cases())
            .save(
                store,
                new Plan.Origin(
                    imported.name(),
                    file.toString(),
                    Disk.relative(store.root(), file),
                    List.of(),
                    null,
                    Assay.Version.number(),
                    source.toString()),
                around.now(),
                Wiring.parsers());
    try (var _ = run.lock()) {
      int code =
          new ResultPrinter(around, options)
              .conclude(Ledger.resume(store, run, Wiring.parsers()), List.of(), _ -> {});
      return code == Exit.FAILED ? Exit.PASSED : code;
    }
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
