package dev.assay.compat;

import static java.util.Objects.requireNonNull;

import dev.assay.load.GuidanceReader;
import dev.assay.load.Node;
import dev.assay.load.Value;
import dev.assay.suite.Fixture;
import dev.assay.value.FileTree;
import dev.assay.value.Words;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds a case's input files, and decides where the agent will see them. */
final class InputFiles {
  private static final Pattern PART_OF_SKILL =
      Pattern.compile("(?i)(SKILL\\.md|(references|scripts)(/.*)?)?");

  private InputFiles() {}

  /**
   * Takes paths, objects with a path and perhaps its content, or a mapping of paths to contents.
   */
  static void add(Value files, String prompt, Translation out) {
    if (files.isMapping() && !Translation.get(files, "path", "name").present()) {
      files
          .keys()
          .keySet()
          .forEach(
              path ->
                  inline(
                      files.with(Translation.node(files, path), files.name()),
                      files.get(path),
                      prompt,
                      out));
      return;
    }
    var found = new LinkedHashMap<Value, Path>();
    for (Value entry : Tables.items(files)) {
      Value path =
          entry.isMapping() ? Translation.get(entry, "path", "name", "filename", "file") : entry;
      Value content = Translation.get(entry, "content", "contents", "text");
      if (!path.present()) {
        entry.error("this input file has no \"path\"", null);
      } else if (content.present()) {
        inline(path, content, prompt, out);
      } else {
        find(path)
            .filter(source -> !isPartOfSkill(path, source))
            .ifPresent(source -> found.put(path, source));
      }
    }
    var placement =
        new Placement(prompt, found.keySet().stream().map(InputFiles::written).toList());
    found.forEach(
        (path, source) -> {
          String placed = placement.target(written(path));
          String target =
              FileTree.staysInside(placed) ? placed : String.valueOf(source.getFileName());
          out.file(new Fixture.Source(source.toString(), target, path.position(), null));
          if (!placement.names(target)) {
            out.announce(Files.isDirectory(source) ? target + "/" : target);
          }
        });
  }

  /** A starting project, or a single file that the task starts from. */
  static void fixture(Value value, String prompt, Translation out) {
    Value path = value.isMapping() ? value.get("path") : value;
    if (value.isMapping() && !path.present()) {
      out.obstacle(
          value,
          "this case starts from a project that is not on this machine",
          "Clone it, and give its folder as `path`.");
    }
    find(path)
        .filter(source -> !isPartOfSkill(path, source))
        .ifPresent(
            source ->
                out.file(
                    new Fixture.Source(
                        source.toString(),
                        new Placement(prompt, List.of(written(path)))
                            .ofProject(written(path))
                            .orElse(""),
                        path.position(),
                        null)));
  }

  private static void inline(Value path, Value content, String prompt, Translation out) {
    String text =
        content.node() instanceof Node.Scalar scalar
            ? scalar.text()
            : content.node().toJson().toPrettyString();
    path.workspacePath()
        .ifPresent(
            target -> {
              out.file(new Fixture.Source("", target, path.position(), text));
              if (!new Placement(prompt, List.of()).names(target)) {
                out.announce(target);
              }
            });
  }

  /**
   * The first base that has it: the skill, the file's own folder, then those above as far as the
   * repository's root.
   */
  static Optional<Path> find(Value entry) {
    if (entry.path().isEmpty()) {
      return Optional.empty();
    }
    String written = written(entry);
    Path skill = skillOf(entry);
    var candidates =
        new ArrayList<>(
            List.of(
                skill.resolve(written),
                entry.folder().resolve(written),
                entry.folder().resolve("files").resolve(written)));
    for (Path above = skill;
        !Files.exists(above.resolve(".git"))
            && above.getParent() != null
            && candidates.size() < 8; ) {
      above = above.getParent();
      // A bare name would match too much of whatever lies above.
      if (written.contains("/")) {
        candidates.add(above.resolve(written));
      }
    }
    int inSkill = ("/" + written).lastIndexOf("/" + skill.getFileName() + "/");
    if (inSkill >= 0 && !written.startsWith("/")) {
      candidates.add(
          skill.resolve(
              written.substring(inSkill + String.valueOf(skill.getFileName()).length() + 1)));
    }
    return Optional.of(
        candidates.stream()
            .map(Path::normalize)
            .filter(Files::exists)
            .findFirst()
            .orElse(candidates.getFirst().normalize()));
  }

  /** The paths of a folder's files. */
  static List<String> under(Path folder) {
    try (Stream<Path> files = Files.walk(folder)) {
      return files
          .filter(Files::isRegularFile)
          .map(file -> folder.relativize(file).toString().replace('\\', '/'))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String written(Value entry) {
    return entry
        .text()
        .orElse("")
        .strip()
        .replace('\\', '/')
        .replaceFirst("^(\\./)+", "")
        .replaceFirst("(?<=.)/+$", "");
  }

  private static Path skillOf(Value entry) {
    return entry.folder().endsWith("evals")
        ? requireNonNull(entry.folder().getParent())
        : entry.folder();
  }

  private static boolean isPartOfSkill(Value entry, Path source) {
    Path evals = entry.folder();
    Path skill = skillOf(entry);
    Optional<Path> main = GuidanceReader.skillFile(skill);
    if (main.isEmpty()
        || !source.startsWith(skill)
        || (source.startsWith(evals) && !evals.equals(skill))) {
      return false;
    }
    String path = skill.relativize(source).toString().replace('\\', '/');
    if (PART_OF_SKILL.matcher(path).matches()
        || main.flatMap(entry.documents()::text).orElse("").contains(path)) {
      entry.warn(
          Words.quote(written(entry)) + " is part of the skill, so it is not given as an input",
          "The baseline would otherwise get the skill too.");
      return true;
    }
    if (Files.exists(source) && !evals.equals(skill)) {
      entry.warn(
          Words.quote(written(entry))
              + " is in the skill's folder, and as an input the baseline gets it too",
          "If it is only an input, move it under evals/files.");
    }
    return false;
  }
}
