package dev.assay.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the suites of a project. */
public final class Discovery {
  private static final int DEEPEST = 8;
  private static final Set<String> SKIPPED =
      Set.of(".git", ".assay", ".venv", "node_modules", "target", "build", "dist", "fixtures");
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
   * Every suite file at or below a folder, in order. A case file that a suite includes is among
   * them.
   */
  public static List<Path> suitesUnder(Path folder) {
    var found = new ArrayList<Path>();
    collect(folder, 0, found);
    return found.stream().distinct().toList();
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

  private static void collect(Path folder, int depth, List<Path> found) {
    boolean isSkill =
        GuidanceReader.skillFile(folder).isPresent()
            || Files.isDirectory(folder.resolve(".claude-plugin"));
    if (isSkill) {
      Targets.ownSuite(folder).ifPresent(found::add);
    }
    if (GuidanceReader.skillFile(folder).isPresent() || depth > DEEPEST) {
      return;
    }
    try (Stream<Path> entries = Files.list(folder)) {
      for (Path entry : entries.sorted().toList()) {
        if (Files.isDirectory(entry, NOFOLLOW_LINKS)) {
          if (!SKIPPED.contains(String.valueOf(entry.getFileName()))) {
            collect(entry, depth + 1, found);
          }
        } else if (isSuite(entry)) {
          found.add(entry);
        }
      }
    } catch (IOException e) {
      // A folder that cannot be read holds no suite that could be run.
    }
  }

  private static boolean isSuite(Path file) throws IOException {
    String name = String.valueOf(file.getFileName());
    if (name.matches("(.*\\.)?assay\\.(ya?ml|json)|evals\\.json")) {
      return true;
    }
    if (!name.matches(".*\\.ya?ml") || !Files.isRegularFile(file)) {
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
