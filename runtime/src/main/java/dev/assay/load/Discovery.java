package dev.assay.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the suites of a project. */
public final class Discovery {
  private static final int DEEPEST = 8;
  private static final Set<String> SKIPPED =
      Set.of(
          ".git",
          ".assay",
          ".venv",
          ".worktrees",
          "node_modules",
          "target",
          "build",
          "dist",
          "fixtures");
  private static final Pattern HAS_CASES = Pattern.compile("(?m)^cases:");

  private static final Pattern HAS_TASKS =
      Pattern.compile("(?i)\"(evals|(user_?)?(prompt|task|query|input|question|request))\"\\s*:");
  private static final Pattern HAS_CRITERIA =
      Pattern.compile(
          "(?i)\"(expect|assert|rubric|criteria|check|judge|ground_?truth|must_)\\w*\"\\s*:");
  private static final Pattern NO_CASES =
      Pattern.compile(
          "(?i).*(trigger|benchmark|grading|result|history|metadata|schema|backup|\\b(bak|old|copy)\\b).*");

  private Discovery() {}

  /** Where the suite of a prompt file is kept, unless the user names another. */
  public static Path suiteBeside(Path prompt) {
    String name = String.valueOf(prompt.getFileName()).replaceFirst("\\.[^.]*$", "");
    return prompt.resolveSibling(name + ".assay.yaml");
  }

  /** The JSON files in a folder that hold cases, whatever they are called. */
  static List<Path> caseFiles(Path folder) {
    try (Stream<Path> entries = Files.isDirectory(folder) ? Files.list(folder) : Stream.empty()) {
      var files = new ArrayList<Path>();
      for (Path file : entries.filter(Files::isRegularFile).sorted().toList()) {
        String name = String.valueOf(file.getFileName());
        if (name.matches("[^.].*\\.jsonl?") && !NO_CASES.matcher(name).matches()) {
          String start = start(file);
          if (HAS_TASKS.matcher(start).find() && HAS_CRITERIA.matcher(start).find()) {
            files.add(file);
          }
        }
      }
      return files;
    } catch (IOException e) {
      return List.of();
    }
  }

  /**
   * Whether a target stands for the skills and suites below it, since it is a folder with no cases
   * of its own, and neither a skill nor a plugin.
   */
  public static boolean isFolderOfSuites(Path target) {
    return Files.isDirectory(target)
        && GuidanceReader.skillFile(target).isEmpty()
        && !isPlugin(target)
        && Targets.anySuite(target).isEmpty();
  }

  public static boolean isPlugin(Path folder) {
    return Files.isRegularFile(folder.resolve(".claude-plugin/plugin.json"));
  }

  /** The suite or case file of a skill or plugin, if it has one. */
  public static Optional<Path> ownSuite(Path folder) {
    return Targets.ownSuite(folder);
  }

  /**
   * Every suite file at or below a folder, in order. A case file that a suite includes is among
   * them.
   */
  public static List<Path> suitesUnder(Path folder) {
    return under(folder).suites();
  }

  /**
   * What a folder holds, going by names alone. Only the suites themselves can say what is in their
   * fixtures.
   */
  public record Found(List<Path> suites, List<Path> skills, List<Path> plugins) {}

  /** The suites and skills at or below a folder, in order, and each once however it is linked. */
  public static Found under(Path folder) {
    var found = new Found(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    var links = new ArrayList<Path>();
    collect(folder, 0, false, found, links);
    var known = found.skills.stream().map(Discovery::real).collect(toCollection(HashSet::new));
    for (Path link : links) {
      if (known.add(real(link))) {
        collect(link, 0, false, found, new ArrayList<>());
      }
    }
    return new Found(
        found.suites.stream().distinct().sorted().toList(),
        found.skills.stream().sorted().toList(),
        List.copyOf(found.plugins));
  }

  /** The path without links, or as it is if it leads nowhere. */
  public static Path real(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException e) {
      return path;
    }
  }

  /** The folders at or below one that each hold a case of {@code claude plugin eval}. */
  public static List<Path> caseFolders(Path folder) {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> files =
        Files.find(
            folder, 5, (file, _) -> file.endsWith("prompt.md") || file.endsWith("case.yaml"))) {
      List<Path> all =
          files
              .map(file -> requireNonNull(file.getParent()))
              .filter(
                  found ->
                      !folder
                          .relativize(found)
                          .toString()
                          .matches("(.*[/\\\\])?(mocks|results|node_modules)([/\\\\].*)?"))
              .distinct()
              .sorted()
              .toList();
      return all.stream()
          .filter(
              found ->
                  all.stream().noneMatch(other -> !other.equals(found) && found.startsWith(other)))
          .toList();
    } catch (IOException | UncheckedIOException e) {
      return List.of();
    }
  }

  /**
   * Adds what is at or below a folder.
   *
   * @param inEvals whether a folder of tests lies above, whose skills are part of a test
   * @param links gets the links to skills, which are not followed
   */
  private static void collect(
      Path folder, int depth, boolean inEvals, Found found, List<Path> links) {
    boolean isSkill = GuidanceReader.skillFile(folder).isPresent();
    if (isSkill && inEvals) {
      return;
    }
    if (isSkill || Files.isDirectory(folder.resolve(".claude-plugin"))) {
      Targets.ownSuite(folder).ifPresent(found.suites::add);
    }
    if (isSkill) {
      found.skills.add(folder);
    } else if (!inEvals && isPlugin(folder)) {
      found.plugins.add(folder);
    }
    if (isSkill || depth > DEEPEST) {
      return;
    }
    try (Stream<Path> entries = Files.list(folder)) {
      for (Path entry : entries.sorted().toList()) {
        if (Files.isDirectory(entry, NOFOLLOW_LINKS)) {
          if (!isSkipped(entry)) {
            collect(entry, depth + 1, inEvals || folder.endsWith("evals"), found, links);
          }
        } else if (Files.isDirectory(entry)) {
          if (!inEvals
              && !folder.endsWith("evals")
              && GuidanceReader.skillFile(entry).isPresent()) {
            links.add(entry);
          }
        } else if (isSuite(entry)) {
          found.suites.add(entry);
        }
      }
    } catch (IOException e) {
      // A folder that cannot be read holds no suite that could be run.
    }
  }

  /** Whether a folder holds copies, or what tools have made. A skill may be called "build". */
  private static boolean isSkipped(Path folder) {
    String name = String.valueOf(folder.getFileName());
    boolean isStore = Files.exists(folder.resolve("runs/.order.jsonl"));
    boolean ofSkillCreator =
        name.endsWith("-workspace")
            && (Files.isDirectory(folder.resolve("iteration-1"))
                || Files.isDirectory(folder.resolve("skill-snapshot")));
    return isStore
        || ofSkillCreator
        || folder.endsWith(".claude/worktrees")
        || (SKIPPED.contains(name)
            && (name.equals("fixtures") || GuidanceReader.skillFile(folder).isEmpty()));
  }

  private static boolean isSuite(Path file) throws IOException {
    String name = String.valueOf(file.getFileName());
    if (name.matches("(.*\\.)?assay\\.(ya?ml|json)|evals\\.json")) {
      return true;
    }
    if (!name.matches(".*\\.ya?ml")
        || SettingsFiles.isNamedSo(file)
        || !Files.isRegularFile(file)) {
      return false;
    }
    String start = start(file);
    return HAS_CASES.matcher(start).find() && start.matches("(?sm).*(\\btask|^agent|^skill):.*");
  }

  private static String start(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return new String(in.readNBytes(65_536), UTF_8);
    }
  }
}
