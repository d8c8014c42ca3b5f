package dev.assay.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.assay.plan.Experiment;
import dev.assay.store.Disk;
import dev.assay.store.History;
import dev.assay.suite.Prompt;
import dev.assay.suite.Skill;
import dev.assay.suite.Suite;
import dev.assay.value.Digest;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The files that must not reach an agent: the answers and, outside its condition, the guidance. */
public final class Secrecy {
  private static final List<String> PARTS_OF_A_SKILL =
      List.of("SKILL.md", "skill.md", "references", "evals");

  private final Set<Path> answers = new HashSet<>();
  private final Set<Path> answerFolders = new HashSet<>();
  private final Set<Path> guidance = new HashSet<>();
  private final Set<String> skillNames = new HashSet<>();

  /** The contents of the secret files, by size, so that few other files need be read. */
  private final Map<Long, Set<Digest>> contents = new HashMap<>();

  public Secrecy(Experiment experiment, Path store) throws IOException {
    add(answerFolders, store);
    Suite suite = experiment.suite();
    for (String source : suite.sources()) {
      add(Files.isDirectory(Path.of(source)) ? answerFolders : answers, Path.of(source));
    }
    Path history = History.of(Path.of(suite.file()), suite.name()).file();
    if (Files.exists(history)) {
      add(answerFolders, Disk.parent(history));
    }
    for (Prompt prompt : experiment.prompts()) {
      addFile(guidance, Path.of(prompt.file()));
    }
    // A schema may well be in the fixture too, for the agent to follow.
    for (String file :
        Stream.concat(Stream.of(suite.file()), suite.caseFiles().stream()).toList()) {
      addFile(answers, Path.of(file));
    }
    Path suiteFolder = Disk.parent(Path.of(suite.file()));
    // The suite's own skill counts even where no condition of this run gets it.
    for (Skill skill :
        Stream.concat(
                experiment.skills().stream(),
                experiment.cases().stream().flatMap(c -> c.guidance().skills().stream()))
            .distinct()
            .toList()) {
      Path folder = Path.of(skill.folder());
      add(answerFolders, folder.resolve("evals"));
      add(answerFolders, folder.resolveSibling(folder.getFileName() + "-workspace"));
      if (suiteFolder.startsWith(folder) && !suiteFolder.equals(folder)) {
        add(answerFolders, suiteFolder);
      }
      add(guidance, folder);
      addFile(guidance, folder.resolve("SKILL.md"));
      skillNames.add(skill.name());
    }
  }

  /**
   * Takes a real path, met while walking a fixture. Copies count, as in a second clone of a
   * repository.
   */
  boolean hidesFromFixture(Path path) throws IOException {
    if (answers.contains(path)
        || answerFolders.contains(path)
        || guidance.contains(path)
        || path.endsWith(".assay")) {
      return true;
    }
    if (PARTS_OF_A_SKILL.contains(String.valueOf(path.getFileName()))
        && isTestedSkill(Disk.parent(path))) {
      return true;
    }
    if (!Files.isRegularFile(path, NOFOLLOW_LINKS)) {
      return isTestedSkill(path);
    }
    Set<Digest> sameSize = contents.get(Files.size(path));
    return sameSize != null && sameSize.contains(Disk.digest(path));
  }

  /** Takes a real path, to which a link may have led from the skill's folder. */
  boolean hidesFromSkill(Path path, Path skill) {
    return answers.contains(path)
        || answerFolders.stream()
            .anyMatch(folder -> path.startsWith(folder) && !skill.startsWith(folder));
  }

  /** Whether a folder holds any version of a skill under test. */
  private boolean isTestedSkill(Path folder) throws IOException {
    Path file = folder.resolve("SKILL.md");
    if (guidance.contains(folder) || !Files.isRegularFile(file)) {
      return guidance.contains(folder);
    }
    try (InputStream in = Files.newInputStream(file)) {
      Stream<String> declared =
          new String(in.readNBytes(4096), UTF_8)
              .lines()
              .filter(line -> line.startsWith("name:"))
              .limit(1)
              .map(line -> line.substring(5).replaceAll("[\\s\"']", ""));
      return Stream.concat(declared, Stream.of(String.valueOf(folder.getFileName())))
          .anyMatch(skillNames::contains);
    }
  }

  private void addFile(Set<Path> paths, Path file) throws IOException {
    add(paths, file);
    if (Files.isRegularFile(file) && Files.size(file) > 0) {
      contents.computeIfAbsent(Files.size(file), _ -> new HashSet<>()).add(Disk.digest(file));
    }
  }

  private static void add(Set<Path> paths, Path path) throws IOException {
    if (Files.exists(path)) {
      paths.add(path.toRealPath());
    }
  }
}
