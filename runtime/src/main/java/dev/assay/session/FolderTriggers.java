package dev.assay.session;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import dev.assay.load.Discovery;
import dev.assay.load.GuidanceReader;
import dev.assay.load.QueryReader;
import dev.assay.suite.Case;
import dev.assay.suite.Guidance;
import dev.assay.suite.Skill;
import dev.assay.suite.Suite;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes one suite of a folder's skills, in which they are all installed and all asked for. */
public final class FolderTriggers {
  private final ProcessContext context;
  private final List<Path> targets;
  private final Problems problems;
  private final FolderSkills found;

  /** The folder's suites that test some skill, and the settings of the skills that have none. */
  private final List<Suite> suites = new ArrayList<>();

  /** The mistakes that keep each skill, or suite, from being asked. The others still are. */
  private final Map<String, List<Problem>> unread = new LinkedHashMap<>();

  /**
   * A suite whose cases are trigger queries.
   *
   * @param unread the skills whose queries it lacks, for a mistake in their files
   */
  public record Asked(Suite suite, List<String> unread) {}

  public FolderTriggers(ProcessContext context, List<Path> targets, Problems problems) {
    this.context = context;
    this.targets = targets;
    this.problems = problems;
    found = FolderSkills.read(context, targets);
    for (FolderContents.Entry entry : found.entries()) {
      Suite suite = entry.suite();
      if (suite != null && !entry.broken()) {
        suites.addAll(entry.skills().isEmpty() ? List.of() : List.of(suite));
      } else {
        addSettings(entry);
      }
    }
  }

  /** Whether a target stands for the skills below it, and not for one skill. */
  public static boolean isFolder(ProcessContext context, Path target) {
    Path path = context.resolve(target);
    if (!Files.isDirectory(path) || GuidanceReader.skillFile(path).isPresent()) {
      return false;
    }
    try {
      return Discovery.isFolderOfSuites(path)
          || context.reader(new Problems()).readSettings(path).guidance().skills().size() != 1;
    } catch (ProblemException e) {
      // Reading the folder names any mistake.
      return true;
    }
  }

  /** A suite needs no cases here, so one that could not be run may still serve. */
  private void addSettings(FolderContents.Entry entry) {
    var own = new Problems();
    try {
      Suite suite =
          context.reader(own).readSettings(requireNonNullElse(entry.file(), entry.target()));
      own.stopOnError();
      suites.addAll(FolderContents.tested(suite).isEmpty() ? List.of() : List.of(suite));
    } catch (ProblemException e) {
      unread.put(entry.name(), e.problems());
    }
  }

  /**
   * Gathers the queries.
   *
   * @param agent the agent that an option names, if one does
   * @param modelNamed whether an option names the model
   */
  public Asked read(Neighbours neighbours, int maxTurns, @Nullable String agent, boolean modelNamed)
      throws IOException {
    List<Skill> skills = FolderSkills.withoutMirrors(found.skills());
    List<Skill> choosable = skills.stream().filter(skill -> !skill.userOnly()).toList();
    List<Skill> others = others(skills);
    FolderSkills.requireDistinctNames(
        Stream.concat(choosable.stream(), others.stream()).toList(), problems);
    FolderQueries queries = queries(choosable);
    reportUnread(!queries.isEmpty() && !suites.isEmpty());
    notePlugins();
    List<String> answers =
        Stream.concat(
                found.answers().stream(), suites.stream().flatMap(own -> own.sources().stream()))
            .toList();
    Suite suite =
        neighbours.addAsRivals(
            suiteOf(choosable, agent, modelNamed).among(others, answers), problems);
    List<Case> cases =
        queries.cases(
            Stream.concat(choosable.stream(), suite.withSkills().stream()).toList(), maxTurns);
    problems.stopOnError();
    return new Asked(suite.with(List.of(), cases), List.copyOf(unread.keySet()));
  }

  private void reportUnread(boolean anythingToAsk) {
    unread.values().stream()
        .flatMap(List::stream)
        .filter(Problem::isError)
        .forEach(why -> problems.add(anythingToAsk ? why.asWarning() : why));
    if (!anythingToAsk) {
      problems.error(
          null,
          "no skill in " + shownTargets() + " has trigger queries or cases to ask",
          "`assay init` drafts some; docs/triggers.md shows how to write them.");
    } else if (!unread.isEmpty()) {
      problems.warn(
          null,
          "for these mistakes, the result will be incomplete for " + Words.some(unread.keySet()),
          "The other skills' queries are asked, and the exit code will be 2.");
    }
    problems.stopOnError();
  }

  private Suite suiteOf(List<Skill> choosable, @Nullable String agent, boolean modelNamed) {
    var common = new CommonSettings(context, suites, agent, problems);
    return new Suite(
        targets.stream()
            .map(target -> String.valueOf(context.resolve(target).getFileName()))
            .collect(joining(", ")),
        common.file(),
        List.of(),
        suites.stream().flatMap(own -> own.caseFiles().stream()).distinct().toList(),
        new Guidance(null, choosable),
        List.of(),
        common.system(),
        List.of(),
        common.settings(modelNamed),
        List.of(),
        List.of());
  }

  /** What is installed and not asked for: the user's own commands, and the suites' with-skills. */
  private List<Skill> others(List<Skill> skills) {
    List<Skill> userOnly = skills.stream().filter(Skill::userOnly).toList();
    if (!userOnly.isEmpty()) {
      problems.add(
          Problem.note(
              "only the user may invoke these skills, so they are installed and none of their"
                  + " queries is asked: "
                  + Words.some(userOnly.stream().map(Skill::name).toList())));
    }
    Set<String> names = skills.stream().map(Skill::name).collect(toSet());
    Stream<Skill> outside =
        suites.stream()
            .flatMap(suite -> suite.withSkills().stream())
            .filter(skill -> !names.contains(skill.name()));
    return FolderSkills.withoutMirrors(Stream.concat(userOnly.stream(), outside).toList());
  }

  /** Each skill's queries from its suites, or else from its files, or else its cases' tasks. */
  private FolderQueries queries(List<Skill> choosable) throws IOException {
    var queries = new FolderQueries(choosable, problems);
    Set<String> lacking = choosable.stream().map(Skill::name).collect(toCollection(HashSet::new));
    for (Suite suite : suites.stream().filter(one -> !one.triggers().isEmpty()).toList()) {
      List<String> owners = suite.guidance().skills().stream().map(Skill::name).toList();
      queries.addQueries(suite.triggers(), owners);
      owners.forEach(lacking::remove);
    }
    for (Skill skill :
        found.skills().stream().filter(one -> lacking.contains(one.name())).toList()) {
      for (Path file : QueryReader.filesOf(Path.of(skill.folder()))) {
        var own = new Problems();
        queries.addQueries(
            context.documents(own).open(file).map(QueryReader::ofFile).orElse(List.of()),
            List.of(skill.name()));
        if (own.hasErrors()) {
          unread.put(skill.name(), own.all());
        }
        lacking.remove(skill.name());
      }
    }
    suites.forEach(
        suite -> suite.cases().forEach(evalCase -> queries.addTask(evalCase, suite, lacking)));
    return queries;
  }

  private void notePlugins() {
    List<String> plugins =
        targets.stream()
            .map(context::resolve)
            .filter(Files::isDirectory)
            .flatMap(target -> Discovery.under(target).plugins().stream())
            .map(context::name)
            .toList();
    if (!plugins.isEmpty()) {
      problems.add(
          Problem.note(
              "only the skills of these plugins are installed, under their plain names: "
                  + Words.some(plugins)));
    }
  }

  private String shownTargets() {
    return Words.some(targets.stream().map(context::resolve).map(context::name).toList());
  }
}
