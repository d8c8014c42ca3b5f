package dev.assay.load;

import static java.util.Objects.requireNonNull;

import dev.assay.suite.Skill;
import dev.assay.value.Utf8;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the files outside its folder that a skill reaches by ../ or through its plugin's root, and
 * decides where each is installed. That is where the skill's own words lead, if it can be.
 */
public final class SharedFiles {
  private static final String NAME = "[\\p{L}\\p{N}_./@+-]*+";
  private static final Pattern REFERENCE =
      Pattern.compile(
          "(?<plugin>\\$\\{CLAUDE_PLUGIN_ROOT}|\\$CLAUDE_PLUGIN_ROOT\\b)\"?/?(?<inPlugin>"
              + NAME
              + ")"
              + "|(?:\\$\\{CLAUDE_SKILL_DIR}/|(?<![\\w.])(?<![\\w.]/))(?<above>(?:\\./)?\\.\\./"
              + NAME
              + ")"
              + "|(?<=]\\(|`)(?<beside>[\\p{L}\\p{N}_]"
              + NAME
              + "|\\./"
              + NAME
              + ")(?=[)#`])");
  static final Pattern SCRIPT = Pattern.compile("(?i).*\\.(sh|bash|zsh|py|[cm]?js|ts|rb|pl|ps1)");

  /** What an agent would load by itself if it stood beside the folder of skills. */
  private static final Pattern RESERVED =
      Pattern.compile(
          "(?s)(CLAUDE|AGENTS|GEMINI|QWEN|copilot-instructions)[^/]*\\.md|instructions/.*\\.instructions\\.md|settings[^/]*\\.json|(rules|commands|agents|plugins|output-styles)(/.*)?");

  /** Hidden files often hold keys, and the rest is no guidance. */
  static final Pattern NEVER =
      Pattern.compile(
          "(?is)(.*/)?(\\.(?!(claude|agents|claude-plugin|github)/)[^/]+|evals|node_modules|__pycache__|SKILL\\.md)(/.*)?");

  private static final Pattern FOR_GUIDANCE =
      Pattern.compile("(?s)(.*/)?(references?|_?shared|skills|\\.claude|\\.agents)/.*");
  private static final long LARGEST_TEXT = 4 << 20;

  private final Path original;
  private final Path ownPlace;
  private final Path pluginRoot;
  private final Path boundary;
  private final @Nullable Path project;
  private final Map<String, Skill.SharedFile> found = new TreeMap<>();
  private final Deque<Reached> unread = new ArrayDeque<>();
  private final Set<String> missing = new LinkedHashSet<>();
  private final Set<Path> sought = new LinkedHashSet<>();

  /**
   * A file whose own references are still to be followed.
   *
   * @param place where those references start, which for an edited copy is not where it lies
   */
  private record Reached(Path source, Path place, Path target, boolean guidance) {}

  /**
   * Follows a skill's references.
   *
   * @param original the folder that they start from, if the skill is an edited copy
   * @param inProject whether the workspace is the skill's own project, whose files are there
   *     already
   */
  SharedFiles(Path folder, Path original, String name, boolean inProject) throws IOException {
    this.original = original.toRealPath();
    ownPlace = Path.of("skills", name);
    SkillHome around = SkillHome.of(original);
    pluginRoot = around.pluginRoot();
    boundary = around.boundary();
    project = inProject ? around.project() : null;
    for (Path file : ownFiles(folder)) {
      String path = folder.relativize(file).toString();
      unread.add(
          new Reached(
              file,
              this.original.resolve(path),
              ownPlace.resolve(path.equals("skill.md") ? "SKILL.md" : path),
              true));
    }
    while (!unread.isEmpty()) {
      follow(unread.remove());
    }
  }

  /** Whether a skill has any words that could lead out of its folder. */
  public static boolean mayReachOutside(Path folder) throws IOException {
    for (Path file : Files.isDirectory(folder) ? ownFiles(folder) : List.<Path>of()) {
      if (text(file).contains("../") || text(file).contains("CLAUDE_PLUGIN_ROOT")) {
        return true;
      }
    }
    return false;
  }

  List<Skill.SharedFile> files() {
    return List.copyOf(found.values());
  }

  /** What SKILL.md names outside its folder that is not there, or cannot be installed. */
  List<String> missing() {
    return List.copyOf(missing);
  }

  /** Every path outside the skill that would be installed if it were there. */
  List<Path> sought() {
    return sought.stream()
        .filter(path -> !path.startsWith(original) && mayBeDelivered(path))
        .toList();
  }

  static boolean isPassedOver(String name) {
    return name.matches("(?s)\\..*|evals|node_modules|__pycache__");
  }

  /** The files of a skill that an agent may read or run. */
  static List<Path> ownFiles(Path folder) throws IOException {
    var files = new ArrayList<Path>();
    addFiles(folder, 0, files);
    return files;
  }

  private static void addFiles(Path folder, int depth, List<Path> files) throws IOException {
    try (Stream<Path> entries = Files.list(folder)) {
      for (Path entry : entries.sorted().toList()) {
        String name = String.valueOf(entry.getFileName());
        if (isPassedOver(name) || !Files.isReadable(entry)) {
          continue;
        }
        if (Files.isRegularFile(entry)) {
          files.add(entry);
        } else if (Files.isDirectory(entry) && depth < 6) {
          addFiles(entry, depth + 1, files);
        }
      }
    }
  }

  private void follow(Reached file) throws IOException {
    String text = text(file.source);
    boolean markdown = file.source.toString().endsWith(".md");
    Matcher reference = REFERENCE.matcher(text);
    var rewritten = new StringBuilder();
    while (reference.find()) {
      reference.appendReplacement(rewritten, Matcher.quoteReplacement(deliver(reference, file)));
    }
    String result = reference.appendTail(rewritten).toString();
    boolean own = file.target.startsWith(ownPlace) && file.place.startsWith(original);
    if (markdown && (!result.equals(text) || (own && result.contains(Skill.PLUGIN_ROOT)))) {
      found.put(
          file.target.toString(),
          new Skill.SharedFile(
              file.target.toString(), file.source.toString(), result, file.guidance));
    }
  }

  /** Installs what a reference names, and gives the words that will lead to it. */
  private String deliver(Matcher reference, Reached from) throws IOException {
    boolean inPlugin = reference.group("plugin") != null;
    boolean beside = reference.group("beside") != null;
    String whole = reference.group(inPlugin ? "inPlugin" : beside ? "beside" : "above");
    // A full stop after a path ends the sentence.
    String path = whole.replaceFirst("(?<=[^./])\\.+$", "");
    String asWritten =
        inPlugin
            ? Skill.PLUGIN_ROOT + reference.group().substring(reference.group("plugin").length())
            : reference.group();
    if (beside && from.place.startsWith(original)) {
      return asWritten;
    }
    Path source =
        (inPlugin ? pluginRoot : requireNonNull(from.place.getParent())).resolve(path).normalize();
    Path target = (inPlugin ? Path.of(path) : from.target.resolveSibling(path)).normalize();
    sought.add(source);
    if (!inPlugin && !beside && !Files.exists(source) && from.place.startsWith(original)) {
      // A reference file may give its paths from the skill's folder.
      source = original.resolve(path).normalize();
      target = ownPlace.resolve(path).normalize();
    }
    if (source.startsWith(original)
        && target.equals(ownPlace.resolve(original.relativize(source)))) {
      return asWritten;
    }
    if (!isDeliverable(source) || (beside && !Files.isRegularFile(source))) {
      if (!beside
          && from.target.equals(ownPlace.resolve("SKILL.md"))
          && path.matches(".*/[^/.]+\\.\\w{1,5}")
          && !path.endsWith("SKILL.md")) {
        missing.add(
            reference
                .group()
                .substring(0, reference.group().length() - whole.length() + path.length()));
      }
      return asWritten;
    }
    String ending = (path.endsWith("/") ? "/" : "") + whole.substring(path.length());
    if (project != null
        && source.startsWith(project)
        && !isGuidance(source, inPlugin)
        && from.source.toString().endsWith(".md")) {
      return Skill.PLUGIN_ROOT + "/../" + project.relativize(source) + ending;
    }
    Skill.SharedFile there = found.get(target.toString());
    boolean fits =
        !target.startsWith("..")
            && !RESERVED.matcher(target.toString()).matches()
            && (there == null || there.source().equals(source.toString()));
    Path place = fits ? target : Path.of("shared").resolve(boundary.relativize(source));
    install(source, place, inPlugin);
    return fits ? asWritten : Skill.PLUGIN_ROOT + "/" + place + ending;
  }

  private boolean isDeliverable(Path source) throws IOException {
    sought.add(source);
    return Files.exists(source)
        && mayBeDelivered(source)
        && source.toRealPath().startsWith(boundary)
        && !NEVER.matcher(boundary.relativize(source.toRealPath()).toString()).matches()
        && GuidanceReader.skillFile(source).isEmpty();
  }

  private boolean mayBeDelivered(Path source) {
    return !original.startsWith(source)
        && source.startsWith(boundary)
        && !NEVER.matcher(boundary.relativize(source).toString()).matches();
  }

  /** A script comes with its folder, since it may import its neighbours. */
  private void install(Path source, Path target, boolean inPlugin) throws IOException {
    Path folder = requireNonNull(source.getParent());
    if (SCRIPT.matcher(source.toString()).matches()
        && target.getParent() != null
        && isDeliverable(folder)) {
      install(folder, target.getParent(), inPlugin);
      return;
    }
    for (Path file : Files.isDirectory(source) ? ownFiles(source) : List.of(source)) {
      Path place = target.resolve(source.relativize(file));
      boolean guidance = isGuidance(file, inPlugin);
      if (Files.isRegularFile(file)
          && isDeliverable(file)
          && found.putIfAbsent(
                  place.toString(),
                  new Skill.SharedFile(place.toString(), file.toString(), null, guidance))
              == null) {
        unread.add(new Reached(file, file, place, guidance));
      }
    }
  }

  private boolean isGuidance(Path source, boolean inPlugin) {
    return inPlugin || FOR_GUIDANCE.matcher(boundary.relativize(source) + "/").matches();
  }

  /** The text of a file that could refer to others. */
  private static String text(Path file) throws IOException {
    return (file.toString().endsWith(".md") || SCRIPT.matcher(file.toString()).matches())
            && Files.size(file) <= LARGEST_TEXT
        ? Utf8.decode(Files.readAllBytes(file)).orElse("")
        : "";
  }
}
