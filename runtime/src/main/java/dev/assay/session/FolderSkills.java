package dev.assay.session;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import dev.assay.load.Discovery;
import dev.assay.load.GuidanceReader;
import dev.assay.load.QueryReader;
import dev.assay.store.History;
import dev.assay.suite.Skill;
import dev.assay.suite.Suite;
import dev.assay.value.Problem;
import dev.assay.value.Problems;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The skills that some folders hold, as a user would install them together.
 *
 * @param skills without the other versions of one that a suite's conditions name
 * @param unreadable why each of the others cannot be installed
 */
public record FolderSkills(
    List<FolderContents.Entry> entries, List<Skill> skills, List<Problem> unreadable) {

  public static FolderSkills read(ProcessContext context, List<Path> targets) {
    List<FolderContents.Entry> entries = FolderContents.read(context, targets);
    var byFolder = new LinkedHashMap<Path, Skill>();
    FolderContents.skillsOf(entries).stream()
        .filter(skill -> !isEmpty(skill))
        .forEach(skill -> byFolder.put(realFolder(skill), skill));
    var problems = new Problems();
    for (FolderContents.Entry entry : entries) {
      // Either it is broken, or its own suite tests something else.
      Path folder = Discovery.real(entry.target());
      if (!byFolder.containsKey(folder) && GuidanceReader.skillFile(folder).isPresent()) {
        context
            .reader(problems)
            .skill(entry.target())
            .filter(skill -> !isEmpty(skill))
            .ifPresent(skill -> byFolder.put(folder, skill));
      }
    }
    Set<Path> versions = onlyInConditions(entries);
    Set<String> names =
        byFolder.entrySet().stream()
            .filter(found -> !versions.contains(found.getKey()))
            .map(found -> found.getValue().name())
            .collect(toSet());
    byFolder
        .entrySet()
        .removeIf(
            found -> versions.contains(found.getKey()) && !names.add(found.getValue().name()));
    return new FolderSkills(
        entries,
        List.copyOf(byFolder.values()),
        problems.all().stream().filter(Problem::isError).toList());
  }

  /** Takes one of each skill that is kept in several places, as for several agents. */
  public static List<Skill> withoutMirrors(List<Skill> skills) {
    var seen = new HashSet<List<Object>>();
    return skills.stream()
        .filter(
            skill ->
                seen.add(
                    List.of(
                        String.valueOf(realFolder(skill).getFileName()),
                        skill.settings(),
                        skill.body())))
        .toList();
  }

  /** Reports the skills that would be installed over one another, on some file system. */
  static void requireDistinctNames(List<Skill> skills, Problems problems) {
    var byName = new HashMap<String, Skill>();
    for (Skill skill : skills) {
      Skill first = byName.putIfAbsent(skill.name().toLowerCase(Locale.ROOT), skill);
      if (first != null) {
        problems.error(
            skill.positionOf("name"),
            "two skills are named " + skill.name() + ", and only one can be installed",
            "The other is at "
                + first.positionOf("name")
                + ". Rename one, or name folders that hold only one.");
      }
    }
  }

  /** The files and folders that hold these skills' cases, queries and results. */
  List<String> answers() throws IOException {
    var paths = new LinkedHashSet<Path>();
    for (Skill skill : skills) {
      paths.add(Path.of(skill.folder(), "evals"));
      paths.addAll(QueryReader.filesOf(Path.of(skill.folder())));
    }
    for (FolderContents.Entry entry : entries) {
      Stream.ofNullable(entry.file()).forEach(paths::add);
      Suite suite = entry.suite();
      if (suite != null) {
        suite.sources().forEach(source -> paths.add(Path.of(source)));
        paths.add(History.of(Path.of(suite.file()), suite.name()).file());
      }
    }
    return paths.stream().filter(Files::exists).map(Path::toString).toList();
  }

  static Path realFolder(Skill skill) {
    return Discovery.real(Path.of(skill.folder()));
  }

  private static boolean isEmpty(Skill skill) {
    return skill.settings().isEmpty() && skill.body().isBlank();
  }

  private static Set<Path> onlyInConditions(List<FolderContents.Entry> entries) {
    List<Suite> suites =
        entries.stream().flatMap(entry -> Stream.ofNullable(entry.suite())).toList();
    Set<Path> folders =
        suites.stream()
            .flatMap(suite -> suite.conditions().stream())
            .flatMap(condition -> condition.own().skills().stream())
            .map(FolderSkills::realFolder)
            .collect(toCollection(HashSet::new));
    suites.forEach(
        suite -> suite.guidance().skills().forEach(skill -> folders.remove(realFolder(skill))));
    return folders;
  }
}
