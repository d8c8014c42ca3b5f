package dev.assay.load;

import static java.util.Objects.requireNonNull;

import dev.assay.value.Glob;
import dev.assay.value.ProblemException;
import dev.assay.value.Words;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the files that a command's target, or a pattern in a suite, stands for. */
final class Targets {
  private static final List<String> SUITE_FILES =
      List.of(
          "assay.yaml",
          "assay.yml",
          "assay.json",
          "evals/assay.yaml",
          "evals/assay.yml",
          "evals/evals.json",
          "evals/evals.jsonl",
          "evals/evals.yaml",
          "evals/evals.yml",
          "evals/evals.csv",
          "evals/evals.xlsx",
          "evals.json");

  /** Other tools' files, which are opened only to be refused by name. */
  private static final List<String> OTHER_TOOLS =
      List.of(
          "task.toml",
          "promptfooconfig.yaml",
          "promptfooconfig.json",
          "eval.yaml",
          "evals/eval.yaml");

  private Targets() {}

  /** The suite or case file of a target. */
  static Path suiteFile(Path target, Documents documents) {
    boolean isSkillFile = String.valueOf(target.getFileName()).equalsIgnoreCase("SKILL.md");
    if (!Files.exists(target)) {
      throw new ProblemException(
          "there is no file or folder " + documents.name(target),
          "Name a skill folder, a suite file, or a folder that holds assay.yaml.");
    }
    if (Files.isRegularFile(target)
        && !isSkillFile
        && target.toString().matches("(?i).*\\.(md|txt)")) {
      Path beside = Discovery.suiteBeside(target);
      if (Files.isRegularFile(beside)) {
        return beside;
      }
      throw new ProblemException(
          documents.name(target) + " is a prompt, and has no cases of its own",
          "Name them with --cases FILE, or have `assay init "
              + documents.name(target)
              + "` draft some.");
    }
    if (!Files.isDirectory(target) && !isSkillFile) {
      return target;
    }
    Path folder = isSkillFile ? requireNonNull(target.getParent()) : target;
    return anySuite(folder).orElseThrow(() -> noSuite(folder, documents));
  }

  /** A folder's own suite, or else another tool's. */
  static Optional<Path> anySuite(Path folder) {
    return ownSuite(folder)
        .or(
            () ->
                OTHER_TOOLS.stream().map(folder::resolve).filter(Files::isRegularFile).findFirst());
  }

  static Optional<Path> ownSuite(Path folder) {
    return SUITE_FILES.stream()
        .map(folder::resolve)
        .filter(Files::isRegularFile)
        .findFirst()
        .or(
            () ->
                Stream.of(folder.resolve("evals"), folder)
                    .filter(
                        cases ->
                            Stream.iterate(cases, Objects::nonNull, Path::getParent)
                                    .limit(4)
                                    .anyMatch(above -> above.endsWith("evals"))
                                && !Discovery.caseFolders(cases).isEmpty())
                    .findFirst())
        .or(() -> caseFilesIn(folder.endsWith("evals") ? folder : folder.resolve("evals")));
  }

  /** The one case file that a folder holds under another name, or the folder if it has several. */
  private static Optional<Path> caseFilesIn(Path folder) {
    List<Path> files = Discovery.caseFiles(folder);
    return files.isEmpty()
        ? Optional.empty()
        : Optional.of(files.size() == 1 ? files.getFirst() : folder);
  }

  private static ProblemException noSuite(Path folder, Documents documents) {
    String name = documents.name(folder);
    if (GuidanceReader.skillFile(folder).isPresent()) {
      return new ProblemException(
          "the skill in " + name + " has no cases",
          "`assay init "
              + name
              + "` drafts some, or write them in evals/evals.json or evals/assay.yaml.");
    }
    List<String> below = Discovery.suitesUnder(folder).stream().map(documents::name).toList();
    return new ProblemException(
        name + " holds neither assay.yaml nor SKILL.md",
        below.isEmpty()
            ? "Name a skill folder, a suite file, or a folder that holds assay.yaml."
            : "Name one of the suites in it: " + Words.some(below));
  }

  /** The skill or plugin whose folder of tests a case file or a folder of cases is in. */
  static Path ownerOf(Path file) {
    Path folder = requireNonNull(file.getParent());
    return Stream.iterate(folder, Objects::nonNull, Path::getParent)
        .limit(Files.isDirectory(file) ? 4 : 1)
        .filter(one -> one.endsWith("evals"))
        .findFirst()
        .map(Path::getParent)
        .orElse(folder);
  }

  /** Whether a folder stands for a whole plugin. One that is a skill too stands for the skill. */
  static boolean isWholePlugin(Path folder) {
    return Discovery.isPlugin(folder) && GuidanceReader.skillFile(folder).isEmpty();
  }

  /**
   * The skills that cases belong to: the one that they stand in, a plugin's, or the one nearby that
   * has the name which the file gives.
   */
  static List<Path> skillsOf(Path file, @Nullable String named) {
    Path folder = requireNonNull(file.getParent());
    Predicate<Path> isSkill = candidate -> GuidanceReader.skillFile(candidate).isPresent();
    List<Path> above = Stream.iterate(folder, Objects::nonNull, Path::getParent).limit(5).toList();
    Path owner = ownerOf(file);
    Optional<Path> own = Stream.of(folder, owner).filter(isSkill).findFirst();
    if (own.isEmpty() && Files.isDirectory(file)) {
      try (Stream<Path> skills = Files.list(owner.resolve("skills"))) {
        return skills.filter(isSkill).sorted().toList();
      } catch (IOException e) {
        return List.of();
      }
    }
    return own
        .or(
            () ->
                named == null || !named.matches("\\w[\\w.-]*")
                    ? Optional.empty()
                    : above.stream()
                        .flatMap(
                            base ->
                                Stream.of("", "skills", ".claude/skills", ".agents/skills")
                                    .map(place -> base.resolve(place).resolve(named)))
                        .filter(isSkill)
                        .findFirst())
        .stream()
        .toList();
  }

  /**
   * The files that match a path with wildcards, in order. Matching none is an error.
   *
   * @param fits what a path without wildcards must be
   * @param none how the error begins
   */
  static List<Path> matching(Value value, String pattern, Predicate<Path> fits, String none) {
    try {
      var found = new TreeSet<Path>();
      for (String one : Glob.expand(pattern)) {
        int wildcard = Glob.firstWildcard(one);
        Path plain = value.folder().resolve(one).normalize();
        if (wildcard >= 0) {
          found.addAll(glob(value, one, one.lastIndexOf('/', wildcard) + 1));
        } else if (fits.test(plain) && (one.equals(pattern) || !plain.equals(value.file()))) {
          found.add(plain);
        }
      }
      List<Path> files = List.copyOf(found);
      if (files.isEmpty()) {
        value.error(
            none + " matches " + Words.quote(pattern), "Paths start at the folder of this file.");
      }
      return files;
    } catch (IOException | UncheckedIOException | IllegalArgumentException | ProblemException e) {
      value.error(
          "cannot look for "
              + Words.quote(pattern)
              + ": "
              + Words.excerpt(String.valueOf(e.getMessage()), 120),
          null);
      return List.of();
    }
  }

  private static List<Path> glob(Value value, String pattern, int split) throws IOException {
    Path base = value.folder().resolve(pattern.substring(0, split)).normalize();
    String rest = pattern.substring(split);
    if (!Files.isDirectory(base)) {
      return List.of();
    }
    Glob glob = Glob.ofFiles(rest);
    try (Stream<Path> walk =
        Files.walk(
            base,
            rest.contains("**") ? Integer.MAX_VALUE : rest.split("/", -1).length,
            FileVisitOption.FOLLOW_LINKS)) {
      return walk.filter(
              path ->
                  Files.isRegularFile(path)
                      && !path.equals(value.file())
                      && glob.matches(
                          base.relativize(path).toString().replace(File.separatorChar, '/')))
          .toList();
    }
  }
}
