package dev.assay.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import dev.assay.files.Disk;
import dev.assay.load.Discovery;
import dev.assay.suite.Skill;
import dev.assay.suite.Suite;
import dev.assay.value.Problem;
import dev.assay.value.Problems;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The skills of {@code --with}. They are read once, and added to each suite that is run. */
public final class Neighbours {
  public static final Neighbours NONE = new Neighbours(List.of(), List.of(), List.of());

  /**
   * A body is a copy if it has all of another's lines, or two thirds and at least this many bytes.
   */
  private static final int LONG_EXCERPT = 120;

  private final List<Neighbour> all;
  private final List<String> answers;
  private final List<Problem> warnings;

  private record Neighbour(Skill skill, Path realFolder, Set<String> lines) {
    static Neighbour of(Skill skill) {
      // A heading often has the skill's name, which a copy changes.
      Set<String> lines =
          skill
              .body()
              .lines()
              .map(String::strip)
              .filter(line -> !line.isEmpty() && !line.startsWith("#"))
              .collect(toSet());
      return new Neighbour(skill, FolderSkills.realFolder(skill), lines);
    }

    /** Whether installing it would give an agent the other skill's text. */
    boolean holds(Neighbour other) {
      int whole = bytes(other.lines.stream());
      int shared = bytes(other.lines.stream().filter(lines::contains));
      return other.realFolder.startsWith(realFolder)
          || (shared > 0 && shared == whole)
          || (shared >= LONG_EXCERPT && shared * 3 >= whole * 2);
    }

    private static int bytes(Stream<String> lines) {
      return lines.mapToInt(line -> line.getBytes(UTF_8).length).sum();
    }
  }

  private Neighbours(List<Skill> skills, List<String> answers, List<Problem> warnings) {
    all = skills.stream().map(Neighbour::of).toList();
    this.answers = answers;
    this.warnings = warnings;
  }

  /**
   * Reads skill folders, and folders of skills.
   *
   * @throws ProblemException if one of them holds no skill that can be installed
   */
  public static Neighbours read(ProcessContext context, List<Path> folders) throws IOException {
    var skills = new ArrayList<Skill>();
    var answers = new ArrayList<String>();
    var problems = new Problems();
    for (Path given : folders) {
      Path path = context.resolve(given);
      Path folder =
          String.valueOf(path.getFileName()).equalsIgnoreCase("SKILL.md")
              ? Disk.parent(path)
              : path;
      // A suite in the folder may also name skills elsewhere.
      Set<Path> inside =
          Discovery.under(folder).skills().stream().map(Discovery::real).collect(toSet());
      FolderSkills found =
          FolderSkills.read(context, inside.isEmpty() ? List.of() : List.of(folder));
      List<Skill> own =
          found.skills().stream()
              .filter(skill -> inside.contains(FolderSkills.realFolder(skill)))
              .toList();
      if (own.isEmpty()) {
        problems.addAll(found.unreadable());
        problems.error(
            null,
            "--with finds no skill to install in " + context.name(folder),
            "Name a folder that holds a SKILL.md, or a folder of such folders.");
      } else {
        found
            .unreadable()
            .forEach(
                why ->
                    problems.warn(
                        why.position(),
                        "this neighbour is left out: " + why.message(),
                        why.hint()));
      }
      skills.addAll(own);
      answers.addAll(found.answers());
    }
    problems.stopOnError();
    return new Neighbours(FolderSkills.withoutMirrors(skills), answers, problems.all());
  }

  /**
   * The suite among the neighbours, apart from those that would give its baseline a skill under
   * test.
   *
   * @param inPlace the skills that the command line tests in place of the suite's
   */
  public Suite addTo(Suite suite, List<Skill> inPlace, Problems problems) {
    if (all.isEmpty()) {
      return suite;
    }
    List<Skill> tested =
        Stream.concat(FolderContents.tested(suite).stream(), inPlace.stream()).toList();
    List<Neighbour> others = otherThan(tested, problems);
    List<Neighbour> originals = tested.stream().map(Neighbour::of).toList();
    var kept = new ArrayList<Skill>();
    for (Neighbour other : others) {
      Optional<Neighbour> copied = originals.stream().filter(other::holds).findFirst();
      if (copied.isPresent()) {
        problems.warn(
            other.skill.file(),
            other.skill.name()
                + " is left out of the neighbours of "
                + copied.get().skill.name()
                + ", since it would give the baseline most of that skill's text",
            "`assay triggers` tests which of the two is picked.");
      } else {
        kept.add(other.skill);
      }
    }
    noteTies(tested, kept, problems);
    return install(suite, kept, problems);
  }

  /** The suite among the neighbours, for trigger queries. With no baseline, a copy is a rival. */
  Suite addAsRivals(Suite suite, Problems problems) {
    return all.isEmpty()
        ? suite
        : install(
            suite,
            otherThan(suite.guidance().skills(), problems).stream().map(Neighbour::skill).toList(),
            problems);
  }

  /**
   * Leaves out the skills under test, by whatever path, and any other version that has the name.
   */
  private List<Neighbour> otherThan(List<Skill> tested, Problems problems) {
    var others = new ArrayList<>(all);
    for (Skill skill : tested) {
      Path folder = FolderSkills.realFolder(skill);
      others.removeIf(other -> other.realFolder.equals(folder));
    }
    for (Neighbour other : List.copyOf(others)) {
      if (tested.stream().anyMatch(skill -> skill.name().equalsIgnoreCase(other.skill.name()))) {
        others.remove(other);
        problems.add(
            new Problem(
                Problem.Severity.NOTE,
                other.skill.file(),
                "this neighbour is left out, since it has the name of the skill under test",
                null));
      }
    }
    if (others.isEmpty()) {
      problems.warn(null, "--with names no skill besides what is under test", null);
    }
    return others;
  }

  private Suite install(Suite suite, List<Skill> neighbours, Problems problems) {
    problems.addAll(warnings);
    List<Skill> installed =
        FolderSkills.withoutMirrors(
            Stream.concat(suite.withSkills().stream(), neighbours.stream()).toList());
    FolderSkills.requireDistinctNames(installed, problems);
    return suite.among(installed, answers);
  }

  /** Says where the baseline is not simply the candidate without the skill's files. */
  private static void noteTies(List<Skill> tested, List<Skill> neighbours, Problems problems) {
    for (Skill skill : tested) {
      List<String> callers =
          neighbours.stream()
              .filter(
                  other ->
                      other.siblings().stream()
                          .anyMatch(called -> called.name().equals(skill.name())))
              .map(Skill::name)
              .toList();
      if (!callers.isEmpty()) {
        problems.add(
            Problem.note(
                "these neighbours call "
                    + skill.name()
                    + ", and a baseline without it has to do without: "
                    + Words.some(callers)));
      }
      Set<String> theirs =
          neighbours.stream()
              .flatMap(other -> other.shared().stream())
              .map(Skill.SharedFile::source)
              .collect(toSet());
      List<String> common =
          skill.shared().stream()
              .filter(
                  file ->
                      theirs.contains(file.source())
                          && !Path.of(file.source()).startsWith(FolderSkills.realFolder(skill)))
              .map(Skill.SharedFile::target)
              .toList();
      if (!common.isEmpty()) {
        problems.add(
            Problem.note(
                "every condition has these files of "
                    + skill.name()
                    + ", since its neighbours read them too: "
                    + Words.some(common)));
      }
    }
  }
}
