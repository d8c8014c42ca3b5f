package dev.assay.api;

import dev.assay.files.Disk;
import dev.assay.lint.SkillClashes;
import dev.assay.lint.SkillLint;
import dev.assay.lint.SuiteLint;
import dev.assay.load.Discovery;
import dev.assay.load.GuidanceReader;
import dev.assay.load.SettingsFiles;
import dev.assay.planning.Preflight;
import dev.assay.render.LintFindings;
import dev.assay.session.FolderContents;
import dev.assay.session.FolderPlugins;
import dev.assay.session.FolderSkills;
import dev.assay.session.ProcessContext;
import dev.assay.session.SettingsCheck;
import dev.assay.suite.Skill;
import dev.assay.suite.Suite;
import dev.assay.value.Problem;
import dev.assay.value.Problems;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Finds the suites and skills under a target, and lints each once. */
record Linter(ProcessContext context) {
  LintFindings lint(Path target) throws IOException {
    Path path = context.resolve(target);
    if (SettingsFiles.isNamedSo(path) && Files.exists(path)) {
      var own = new Problems();
      new SettingsCheck(context, own).lint(Disk.parent(path));
      return new LintFindings(own.all());
    }
    FolderSkills found = FolderSkills.read(context, List.of(target));
    if (found.entries().isEmpty() && !Discovery.isPlugin(path)) {
      // The reader says what the folder lacks, or which other tool's file it holds.
      found =
          FolderSkills.read(
              context, List.of(Path.of(context.reader(new Problems()).read(target).file())));
    }
    var problems = new Problems();
    var documents = context.documents(problems);
    for (FolderContents.Entry entry : found.entries()) {
      problems.addAll(entry.problems());
      Suite suite = entry.suite();
      if (suite != null) {
        suite.cases().forEach(evalCase -> Preflight.checkFiles(evalCase.fixture(), problems));
        new SuiteLint(suite, documents).check();
      }
    }
    Path folder =
        String.valueOf(path.getFileName()).equalsIgnoreCase("SKILL.md") ? Disk.parent(path) : path;
    if (Files.isDirectory(folder)) {
      new SettingsCheck(context, problems).lint(folder);
    }
    FolderPlugins.untested(context, List.of(folder), found.entries())
        .forEach(plugin -> problems.addAll(plugin.problems()));
    noteMissingCases(found.entries(), problems);
    problems.addAll(found.unreadable());
    var reader = new GuidanceReader(documents);
    for (Skill skill : found.skills()) {
      // A suite that cannot be read has not said what is wrong with its skill.
      if (found.entries().stream()
          .anyMatch(
              entry ->
                  entry.suite() == null
                      && entry.file() != null
                      && entry.skills().contains(skill))) {
        reader.skill(Path.of(skill.folder()), null);
      }
      new SkillLint(skill, documents).check();
    }
    SkillClashes.check(FolderSkills.withoutMirrors(found.skills()), problems);
    return new LintFindings(problems.all());
  }

  private static void noteMissingCases(List<FolderContents.Entry> entries, Problems problems) {
    List<String> names =
        entries.stream()
            .filter(entry -> entry.file() == null)
            .map(FolderContents.Entry::name)
            .toList();
    if (!names.isEmpty()) {
      problems.add(
          Problem.note(
              (entries.size() == 1
                      ? "the skill has no cases"
                      : "there are no cases for " + Words.some(names))
                  + "; `assay init` drafts some"));
    }
  }
}
