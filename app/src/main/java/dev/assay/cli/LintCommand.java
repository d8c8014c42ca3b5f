package dev.assay.cli;

import static java.util.stream.Collectors.joining;

import dev.assay.engine.Preflight;
import dev.assay.format.Records;
import dev.assay.lint.SkillLint;
import dev.assay.lint.SuiteLint;
import dev.assay.load.Discovery;
import dev.assay.load.Documents;
import dev.assay.load.GuidanceReader;
import dev.assay.report.Style;
import dev.assay.store.Disk;
import dev.assay.suite.Case;
import dev.assay.suite.Skill;
import dev.assay.suite.Suite;
import dev.assay.value.Json;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code assay lint}: every problem in a suite and its skill. It runs nothing. */
@Command(
    description = "Finds every problem in a suite and its skill. Runs nothing.",
    footer = {"", "Example: assay lint skills/release-notes"})
final class LintCommand implements Callable<Integer> {
  private final Surroundings around;

  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "TARGET",
      description = "A skill folder, a suite file, or any folder with suites in it.")
  Path target = Path.of(".");

  @Mixin CommonOptions options = new CommonOptions();

  LintCommand(Surroundings around) {
    this.around = around;
  }

  @Override
  public Integer call() throws IOException {
    Path path = around.resolve(target);
    Path folder =
        String.valueOf(path.getFileName()).equalsIgnoreCase("SKILL.md") ? Disk.parent(path) : path;
    List<Path> found =
        Files.isDirectory(folder)
            ? Discovery.suitesUnder(folder)
            : Files.exists(path) ? List.of(path) : List.of();
    var problems = new Problems();
    var documents = new Documents(around.workingFolder(), problems);
    var skills = new LinkedHashSet<Skill>();
    if (GuidanceReader.skillFile(folder).isPresent()) {
      new GuidanceReader(documents).skill(folder, null).ifPresent(skills::add);
      if (found.isEmpty()) {
        problems.add(Problem.note("the skill has no cases; `assay init` drafts some"));
      }
    } else if (found.isEmpty()) {
      found = List.of(Path.of(Wiring.reader(around, new Problems()).read(target).file()));
    }
    var included = new HashSet<String>();
    for (Path file :
        found.stream()
            .sorted(
                Comparator.comparing(one -> !String.valueOf(one.getFileName()).contains("assay.")))
            .toList()) {
      try {
        if (!included.contains(file.toString())) {
          Suite suite = Wiring.reader(around, problems).read(file);
          included.addAll(suite.caseFiles());
          suite.cases().forEach(evalCase -> Preflight.checkFiles(evalCase.fixture(), problems));
          new SuiteLint(suite, documents).check();
          Stream.concat(Stream.of(suite.guidance()), suite.cases().stream().map(Case::guidance))
              .forEach(given -> skills.addAll(given.skills()));
        }
      } catch (ProblemException e) {
        problems.addAll(e.problems());
      }
    }
    for (Skill skill : skills) {
      new SkillLint(skill, documents).check();
    }
    long findings =
        problems.all().stream()
            .filter(problem -> problem.severity() != Problem.Severity.NOTE)
            .count();
    Style style = around.terminal().style();
    options.print(
        around,
        () ->
            Json.object()
                .put("format", 1)
                .put("findings", findings)
                .set("problems", Records.tree(problems.all())),
        () ->
            problems.all().stream().map(problem -> style.problem(problem) + "\n").collect(joining())
                + (findings == 0 ? "No findings" : Words.count(findings, "finding"))
                + ".\n");
    return findings == 0 ? Exit.PASSED : Exit.FAILED;
  }
}
