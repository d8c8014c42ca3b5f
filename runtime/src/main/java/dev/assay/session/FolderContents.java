package dev.assay.session;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toCollection;

import dev.assay.files.Disk;
import dev.assay.load.Discovery;
import dev.assay.load.GuidanceReader;
import dev.assay.suite.Guidance;
import dev.assay.suite.Skill;
import dev.assay.suite.Suite;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the skills and suites that several targets stand for, each once. */
public final class FolderContents {
  private final ProcessContext context;
  private final List<Entry> entries = new ArrayList<>();
  private final Set<Path> suitesSeen = new HashSet<>();
  private final List<Path> skillFolders = new ArrayList<>();

  /**
   * A suite, or a skill that no suite tests.
   *
   * @param name no other entry has it
   * @param target the skill's folder if the suite is its own, and otherwise the suite's file
   * @param file the suite's; null for a skill that has no cases
   * @param suite null if there is none, or if it cannot be read at all
   * @param skills those that it tests, as far as they can be read
   * @param problems all that reading it brought up
   */
  public record Entry(
      String name,
      Path target,
      @Nullable Path file,
      @Nullable Suite suite,
      List<Skill> skills,
      List<Problem> problems) {
    public boolean broken() {
      return problems.stream().anyMatch(Problem::isError);
    }

    private Entry with(List<Problem> more) {
      return new Entry(
          name,
          target,
          file,
          suite,
          skills,
          Stream.concat(problems.stream(), more.stream()).distinct().toList());
    }

    private Entry named(String other) {
      return new Entry(other, target, file, suite, skills, problems);
    }
  }

  private FolderContents(ProcessContext context) {
    this.context = context;
  }

  /**
   * The entries, in the order of their paths. One that cannot be read does not hide the others. A
   * target that is a file stands for itself, and a folder for all at or below it.
   */
  public static List<Entry> read(ProcessContext context, List<Path> targets) {
    var contents = new FolderContents(context);
    targets.forEach(target -> contents.add(context.resolve(target)));
    List<Entry> entries = contents.sorted();
    var common = new Problems();
    new SettingsCheck(context, common).accepted(targets, entries);
    // An error in a settings file breaks only the suites below it, which have it already.
    List<Problem> warnings = common.all().stream().filter(one -> !one.isError()).toList();
    return entries.stream().map(entry -> entry.with(warnings)).toList();
  }

  /** Every skill among the entries, once. */
  public static List<Skill> skillsOf(List<Entry> entries) {
    var seen = new HashSet<Path>();
    return entries.stream()
        .flatMap(entry -> entry.skills.stream())
        .filter(skill -> seen.add(real(skill.folder())))
        .toList();
  }

  private void add(Path target) {
    if (!Files.exists(target)) {
      throw new ProblemException(
          "there is no file or folder " + context.name(target),
          "Name skill folders, suite files, or folders that hold some.");
    }
    Path folder =
        String.valueOf(target.getFileName()).equalsIgnoreCase("SKILL.md")
            ? Disk.parent(target)
            : target;
    if (!Files.isDirectory(folder)) {
      addSuite(target, target);
      return;
    }
    Discovery.Found found = Discovery.under(folder);
    for (Path skill : found.skills()) {
      skillFolders.add(skill);
      Discovery.ownSuite(skill).ifPresent(file -> addSuite(skill, file));
    }
    Discovery.ownSuite(folder).ifPresent(file -> addSuite(file, file));
    found.suites().forEach(file -> addSuite(file, file));
  }

  private void addSuite(Path target, Path file) {
    if (!suitesSeen.add(Discovery.real(file))) {
      return;
    }
    var problems = new Problems();
    try {
      Suite suite = context.reader(problems).read(file);
      entries.add(new Entry(suite.name(), target, file, suite, standsFor(suite), problems.all()));
    } catch (ProblemException e) {
      problems.addAll(e.problems());
      List<Skill> skills = target.equals(file) ? List.of() : skill(target, new Problems());
      entries.add(new Entry(nameOf(target, skills), target, file, null, skills, problems.all()));
    }
  }

  private List<Entry> sorted() {
    Set<Path> fixtures = fixtures(entries);
    var includers = new HashMap<Path, List<Entry>>();
    for (Entry entry : entries) {
      for (String file : entry.suite == null ? List.<String>of() : entry.suite.caseFiles()) {
        includers.computeIfAbsent(real(file), _ -> new ArrayList<>()).add(entry);
      }
    }
    entries.removeIf(
        entry ->
            isWithin(entry.target, fixtures)
                || includers
                    .getOrDefault(Discovery.real(Objects.requireNonNull(entry.file)), List.of())
                    .stream()
                    .anyMatch(other -> takesThePlaceOf(other, entry)));
    var covered = new HashSet<Path>();
    entries.forEach(entry -> covered.add(Discovery.real(entry.target)));
    skillsOf(entries).forEach(skill -> covered.add(real(skill.folder())));
    for (Path folder : skillFolders) {
      if (!isWithin(folder, fixtures) && covered.add(Discovery.real(folder))) {
        var problems = new Problems();
        List<Skill> skills = skill(folder, problems);
        entries.add(new Entry(nameOf(folder, skills), folder, null, null, skills, problems.all()));
      }
    }
    Map<String, Long> uses = entries.stream().collect(groupingBy(Entry::name, counting()));
    return entries.stream()
        .sorted(Comparator.comparing(Entry::target))
        .map(one -> uses.getOrDefault(one.name, 0L) > 1 ? one.named(context.name(one.target)) : one)
        .toList();
  }

  /** A skill keeps its cases if a suite only borrows them to test something else. */
  private static boolean takesThePlaceOf(Entry includer, Entry included) {
    return included.target.equals(included.file)
        || includer.skills.stream()
            .anyMatch(skill -> real(skill.folder()).equals(Discovery.real(included.target)));
  }

  /** The real paths of the folders that hold only what suites give to agents. */
  static Set<Path> fixtures(List<Entry> entries) {
    return entries.stream()
        .flatMap(entry -> Stream.ofNullable(entry.suite))
        .flatMap(FolderContents::fixturesOf)
        .collect(toCollection(HashSet::new));
  }

  /**
   * A folder that holds the suite or its skill is the project itself, and so is a skill that stands
   * beside the tested one, or has cases of its own.
   */
  private static Stream<Path> fixturesOf(Suite suite) {
    List<Path> skills = tested(suite).stream().map(skill -> real(skill.folder())).toList();
    Path file = real(suite.file());
    return suite.cases().stream()
        .flatMap(evalCase -> evalCase.fixture().sources().stream())
        .filter(source -> source.content() == null)
        .map(source -> source.path())
        .distinct()
        .map(FolderContents::real)
        .filter(
            folder ->
                !file.startsWith(folder)
                    && skills.stream().noneMatch(own -> own.startsWith(folder)))
        .filter(
            folder ->
                GuidanceReader.skillFile(folder).isEmpty()
                    || (Discovery.ownSuite(folder).isEmpty()
                        && skills.stream()
                            .noneMatch(
                                own -> Objects.equals(own.getParent(), folder.getParent()))));
  }

  static boolean isWithin(Path path, Set<Path> folders) {
    return Stream.iterate(Discovery.real(path), Objects::nonNull, Path::getParent)
        .anyMatch(folders::contains);
  }

  /** The skills of a plugin that is tested whole keep their own entries. */
  private static List<Skill> standsFor(Suite suite) {
    List<Skill> ofPlugins =
        suite.plugins().stream().flatMap(plugin -> plugin.skills().values().stream()).toList();
    return tested(suite).stream().filter(skill -> !ofPlugins.contains(skill)).toList();
  }

  static List<Skill> tested(Suite suite) {
    return suite.allGuidance().map(Guidance::skills).flatMap(List::stream).distinct().toList();
  }

  private List<Skill> skill(Path folder, Problems problems) {
    Optional<Skill> read = new GuidanceReader(context.documents(problems)).skill(folder, null);
    return read.stream().toList();
  }

  private String nameOf(Path target, List<Skill> skills) {
    return skills.isEmpty() ? context.name(target) : skills.getFirst().name();
  }

  private static Path real(String path) {
    return Discovery.real(Path.of(path));
  }
}
