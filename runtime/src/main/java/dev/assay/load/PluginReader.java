package dev.assay.load;

import dev.assay.suite.Plugin;
import dev.assay.suite.Plugin.Part;
import dev.assay.suite.Skill;
import dev.assay.value.Position;
import dev.assay.value.Words;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a plugin's parts from where Claude Code 2.1.358 takes them. */
final class PluginReader {
  static final String MANIFEST = ".claude-plugin/plugin.json";

  private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{N}._-]{0,99}");
  private static final Pattern HOOKS_KEY = Pattern.compile("(?m)^hooks:");

  private final Path folder;
  private final Documents documents;
  private final Value manifest;
  private final PluginPaths paths;
  private final Function<Path, Optional<Skill>> skillReader;
  private final Set<Part> parts = EnumSet.noneOf(Part.class);
  private final Map<String, Skill> skills = new TreeMap<>();
  private final Map<String, String> texts = new TreeMap<>();
  private final List<String> commands = new ArrayList<>();

  private PluginReader(Path folder, Value manifest, Function<Path, Optional<Skill>> skillReader) {
    this.folder = folder;
    this.manifest = manifest;
    this.skillReader = skillReader;
    documents = manifest.documents();
    paths = new PluginPaths(folder, documents);
  }

  /** Empty if there is no plugin to read, which has then been reported. */
  static Optional<Plugin> read(
      Path folder,
      @Nullable Position namedAt,
      Documents ofSuite,
      Function<Path, Optional<Skill>> skillReader) {
    Documents documents = ofSuite.forGuidance();
    if (!Files.isDirectory(folder)) {
      documents
          .problems()
          .error(
              namedAt,
              "there is no plugin folder at " + documents.name(folder),
              "Name the folder that holds " + MANIFEST + ", or the plugin's skills/ and hooks/.");
      return Optional.empty();
    }
    // A folder is read as a mapping with no keys, which stands in for a missing manifest.
    return documents
        .open(Discovery.isPlugin(folder) ? folder.resolve(MANIFEST) : folder)
        .flatMap(manifest -> new PluginReader(folder, manifest, skillReader).read());
  }

  private Optional<Plugin> read() {
    String name = name();
    paths.usual(".claude-plugin");
    readSkills();
    readCommands();
    readDocuments(Part.SUBAGENTS, manifest.get("agents"), "agents");
    readDocuments(Part.OUTPUT_STYLES, manifest.get("outputStyles"), "output-styles");
    String evals = experimental("evals").workspacePath().orElse("evals");
    List<Plugin.Server> servers = new PluginPrograms(manifest, paths, parts).read(evals);
    readOthers();
    if (skills.isEmpty() && parts.isEmpty()) {
      manifest.error(
          "the plugin " + name + " has no skill, command, subagent, hook or server to test",
          "Their folders go beside .claude-plugin, and not in it.");
      return Optional.empty();
    }
    return Optional.of(
        new Plugin(
            name,
            folder.toString(),
            manifest.position(),
            manifest.get("version").text().orElse(null),
            Collections.unmodifiableMap(skills),
            List.copyOf(parts),
            List.copyOf(commands),
            servers,
            paths.all(),
            Collections.unmodifiableMap(texts),
            evals));
  }

  private String name() {
    String name =
        Discovery.isPlugin(folder)
            ? manifest
                .required("name", "the manifest", "Claude Code loads no plugin without one.")
                .text()
                .orElse("plugin")
            : String.valueOf(folder.getFileName());
    if (!NAME.matcher(name).matches()) {
      manifest
          .get("name")
          .error(
              "a plugin cannot be named " + Words.quote(name),
              "Give it a `name` of letters, digits and hyphens in " + MANIFEST + ".");
    }
    return name;
  }

  /** The manifest's folders add to skills/. Each holds skills, or is one. */
  private void readSkills() {
    List<Path> places =
        Stream.concat(paths.usual("skills").stream(), paths.named(manifest.get("skills")).stream())
            .toList();
    for (Path place : places.isEmpty() ? List.of(folder) : places) {
      if (GuidanceReader.skillFile(place).isPresent()) {
        skillReader.apply(place).ifPresent(skill -> add(skill.name(), skill));
        paths.usual(paths.relative(place.resolve("SKILL.md")));
      } else if (!places.isEmpty()) {
        below(place, 1)
            .filter(child -> GuidanceReader.skillFile(child).isPresent())
            .forEach(
                child ->
                    skillReader
                        .apply(child)
                        .ifPresent(skill -> add(String.valueOf(child.getFileName()), skill)));
      }
    }
  }

  private void add(String name, Skill skill) {
    skills.putIfAbsent(name, skill);
    paths.noteMentions(skill.body());
    if (skill.positions().containsKey("hooks")) {
      parts.add(Part.HOOKS);
    }
  }

  private void readCommands() {
    Value named = manifest.get("commands");
    if (!named.isMapping()) {
      commands.addAll(readDocuments(Part.COMMANDS, named, "commands"));
      return;
    }
    for (String name : named.keys().keySet()) {
      parts.add(Part.COMMANDS);
      commands.add(name);
      paths.named(named.get(name).get("source")).forEach(this::readDocument);
    }
  }

  /** Gives the names of Markdown files. Those that the manifest names replace the usual ones. */
  private List<String> readDocuments(Part part, Value named, String usual) {
    var names = new ArrayList<String>();
    for (Path place : named.present() ? paths.named(named) : paths.usual(usual).stream().toList()) {
      for (Path file : below(place, 8).filter(PluginReader::isMarkdown).toList()) {
        parts.add(part);
        readDocument(file);
        names.add(
            String.valueOf(file.equals(place) ? file.getFileName() : place.relativize(file))
                .replaceFirst("([/\\\\]SKILL)?\\.md$", "")
                .replaceAll("[/\\\\]", ":"));
      }
    }
    return names;
  }

  private static boolean isMarkdown(Path file) {
    return file.toString().endsWith(".md") && Files.isRegularFile(file);
  }

  private void readDocument(Path file) {
    String text = documents.text(file).orElse("");
    texts.put(paths.relative(file), text);
    paths.noteMentions(text);
    if (GuidanceReader.FRONT_MATTER
        .matcher(text)
        .results()
        .anyMatch(front -> HOOKS_KEY.matcher(front.group(1)).find())) {
      parts.add(Part.HOOKS);
    }
  }

  private void readOthers() {
    note(Part.MONITORS, experimental("monitors"), "monitors/monitors.json");
    note(Part.WORKFLOWS, manifest.get("workflows"), "workflows");
    note(Part.SETTINGS, manifest.get("settings"), "settings.json");
    if (hasFiles("bin")) {
      parts.add(Part.EXECUTABLES);
    }
    if (!manifest.get("channels").items().isEmpty()) {
      parts.add(Part.CHANNELS);
    }
  }

  private void note(Part part, Value inManifest, String usual) {
    if (hasFiles(usual) || !inManifest.items().isEmpty()) {
      parts.add(part);
    }
  }

  private boolean hasFiles(String usual) {
    return paths.usual(usual).stream()
        .flatMap(place -> below(place, 8))
        .anyMatch(Files::isRegularFile);
  }

  private Value experimental(String key) {
    return manifest.get("experimental").get(key).orElse(manifest.get(key));
  }

  /** A path and what is below it, in order. */
  private static Stream<Path> below(Path place, int depth) {
    try (Stream<Path> walk = Files.walk(place, depth, FileVisitOption.FOLLOW_LINKS)) {
      return walk.sorted().toList().stream();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
