package dev.assay.api;

import dev.assay.files.Disk;
import dev.assay.lint.SkillLint;
import dev.assay.lint.SuiteLint;
import dev.assay.load.Discovery;
import dev.assay.load.GuidanceReader;
import dev.assay.load.SettingsFiles;
import dev.assay.planning.Preflight;
import dev.assay.render.LintFindings;
import dev.assay.session.ProcessContext;
import dev.assay.session.SettingsCheck;
import dev.assay.suite.Case;
import dev.assay.suite.Skill;
import dev.assay.suite.Suite;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.stream.Stream;

/** Finds the suites and skills under a target, and lints each once. */
record Linter(ProcessContext context) {
  LintFindings lint(Path target) throws IOException {
    Path path = context.resolve(target);
    if (SettingsFiles.isNamedSo(path) && Files.exists(path)) {
      var own = new Problems();
      new SettingsCheck(context, own).lint(Disk.parent(path));
      return new LintFindings(own.all());
    }
    Path folder =
        String.valueOf(path.getFileName()).equalsIgnoreCase("SKILL.md") ? Disk.parent(path) : path;
    List<Path> found =
        Files.isDirectory(folder)
            ? Discovery.suitesUnder(folder)
            : Files.exists(path) ? List.of(path) : List.of();
    var problems = new Problems();
    var documents = context.documents(problems);
    var skills = new LinkedHashSet<Skill>();
    if (GuidanceReader.skillFile(folder).isPresent()) {
      new GuidanceReader(documents).skill(folder, null).ifPresent(skills::add);
      if (found.isEmpty()) {
        problems.add(Problem.note("the skill has no cases; `assay init` drafts some"));
      }
    } else if (found.isEmpty()) {
      found = List.of(Path.of(context.reader(new Problems()).read(target).file()));
    }
    var included = new HashSet<String>();
    for (Path file :
        found.stream()
            .sorted(
                Comparator.comparing(one -> !String.valueOf(one.getFileName()).contains("assay.")))
            .toList()) {
      try {
        if (!included.contains(file.toString())) {
          Suite suite = context.reader(problems).read(file);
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
    if (Files.isDirectory(folder)) {
      new SettingsCheck(context, problems).lint(folder);
    }
    for (Skill skill : skills) {
      new SkillLint(skill, documents).check();
    }
    return new LintFindings(problems.all());
  }
}
