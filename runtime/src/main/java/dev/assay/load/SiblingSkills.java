package dev.assay.load;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Finds the skills in neighbouring folders that a skill calls. */
final class SiblingSkills {
  private static final String VERB =
      "use|using|invoke|invoking|run|call|load|follow|apply|delegate|hand(?:s)? (?:off|over)";

  /** The ways to call a skill, with NAME for its name. Naming it in passing is none. */
  private static final String CALL =
      String.join(
          "|",
          "Skill\\(\\s*(?:\\{\\s*)?(?:\"?(?:skill|name)\"?\\s*[:=]\\s*)?[\"'`]?(?:[\\w-]+:)?NAME",
          "(?:\\.\\./|skills/)NAME(?:/SKILL\\.md|/?(?![\\w./]))",
          "(?<![\\w./~)}>*-])[/$](?:[\\w-]+:)?NAME(?!/|\\.\\w)",
          "(?<![\\w-])NAME[`*\"']* (?:sub-?)?skill\\b",
          "\\bskill:?[*]* [`*\"']+(?:[\\w-]+:)?NAME",
          "\\b(?:"
              + VERB
              + ")\\b[^.\\n]{0,30}?(?:[`*]+(?:[\\w-]+:)?NAME[`*]|(?<![\\w/])[\\w-]+:NAME)");

  private SiblingSkills() {}

  /**
   * The folders of the skills that these texts call.
   *
   * @param folder the skill's own folder
   */
  static List<Path> calledBy(String text, Path folder) throws IOException {
    // An installed skill is often a link, with its neighbours on either side of that.
    var neighbours = new TreeMap<String, Path>();
    for (Path own : List.of(folder, folder.toRealPath())) {
      // The parent folder need not be readable.
      File[] others =
          requireNonNullElse(own.getParent(), own)
              .toFile()
              .listFiles(other -> text.contains(other.getName()));
      for (File other : others == null ? new File[0] : others) {
        if (!other.toPath().equals(own)
            && GuidanceReader.skillFile(other.toPath()).isPresent()
            && calls(text, other.getName())) {
          neighbours.putIfAbsent(other.getName(), other.toPath());
        }
      }
    }
    return List.copyOf(neighbours.values());
  }

  static boolean calls(String text, String name) {
    return Pattern.compile(
            CALL.replace("NAME", Pattern.quote(name) + "(?![\\w-])"), Pattern.CASE_INSENSITIVE)
        .matcher(text)
        .find();
  }
}
