package dev.assay.cli;

import static java.util.stream.Collectors.toSet;

import dev.assay.engine.Preflight;
import dev.assay.load.Discovery;
import dev.assay.load.Documents;
import dev.assay.plan.Hazards;
import dev.assay.report.Listings;
import dev.assay.suite.Case;
import dev.assay.suite.Selection;
import dev.assay.suite.Suite;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code assay list}: the cases of a suite, or of every suite in a folder, and counts by tag. */
@Command(
    description = "Lists the cases of a suite, or of every suite in a folder.",
    footer = {"", "Example: assay list examples/release-notes --tag smoke"})
final class ListCommand implements Callable<Integer> {
  private final Surroundings around;

  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "TARGET",
      description = "A suite file, a skill folder, or any folder with suites in it.")
  Path target = Path.of(".");

  @Parameters(
      index = "1..*",
      paramLabel = "CASE",
      description = "List only the cases with these ids.")
  List<String> ids = new ArrayList<>();

  @Option(
      names = "--tag",
      split = ",",
      paramLabel = "TAG",
      description = "List only the cases with one of these tags.")
  List<String> tags = new ArrayList<>();

  @Mixin CommonOptions options = new CommonOptions();

  ListCommand(Surroundings around) {
    this.around = around;
  }

  @Override
  public Integer call() {
    var problems = new Problems();
    List<Suite> suites = suites(problems);
    if (suites.isEmpty()) {
      problems.stopOnError();
    }
    Set<Case> picked = Collections.newSetFromMap(new IdentityHashMap<>());
    picked.addAll(
        new Selection(ids, tags)
            .pick(suites.stream().flatMap(suite -> suite.cases().stream()).toList(), problems));
    var documents = new Documents(around.workingFolder(), problems);
    List<Listings.Listed> listed =
        suites.stream()
            .map(
                suite ->
                    new Listings.Listed(
                        suite,
                        documents.name(Path.of(suite.file())),
                        suite.cases().stream().filter(picked::contains).toList()))
            .filter(suite -> !suite.cases().isEmpty())
            .toList();
    // A missing file stops only a run that selects its case.
    var missing = new Problems();
    listed.forEach(
        suite ->
            suite.cases().forEach(evalCase -> Preflight.checkFiles(evalCase.fixture(), missing)));
    listed.forEach(suite -> Hazards.inCases(suite.cases(), missing));
    missing
        .all()
        .forEach(problem -> problems.warn(problem.position(), problem.message(), problem.hint()));
    if (suites.size() == 1) {
      problems.stopOnError();
    }
    Terminal terminal = around.terminal();
    terminal.report(problems.all());
    if (options.json()) {
      terminal.print(Listings.casesJson(listed, problems.all()));
    } else {
      terminal.out().print(Listings.cases(listed, terminal.style()));
    }
    return problems.hasErrors() ? Exit.NO_RESULT : Exit.PASSED;
  }

  /** One suite that cannot be read does not hide the others. */
  private List<Suite> suites(Problems problems) {
    List<Path> found =
        Files.isDirectory(around.resolve(target))
            ? Discovery.suitesUnder(around.resolve(target))
            : List.of();
    var suites = new ArrayList<Suite>();
    var reported = new LinkedHashMap<Path, List<Problem>>();
    for (Path file : found.isEmpty() ? List.of(target) : found) {
      var own = new Problems();
      try {
        suites.add(Wiring.reader(around, own).read(file));
      } catch (ProblemException e) {
        own.addAll(e.problems());
      }
      reported.put(file, own.all());
    }
    Set<Path> included =
        suites.stream().flatMap(suite -> suite.caseFiles().stream()).map(Path::of).collect(toSet());
    suites.removeIf(suite -> included.contains(Path.of(suite.file())));
    reported.forEach((file, own) -> problems.addAll(included.contains(file) ? List.of() : own));
    return suites;
  }
}
