package dev.assay.workspace;

import dev.assay.files.Disk;
import dev.assay.suite.Skill;
import dev.assay.value.Problems;
import dev.assay.value.Words;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists a skill as it is installed. Links are followed, since skills share files that way. */
final class SkillListing {
  private final Skill skill;
  private final HiddenFiles hiddenFiles;
  private final Problems problems;
  private final Path root;
  private final Listing listing = new Listing();
  private final List<String> hidden = new ArrayList<>();
  private @Nullable String ownText;

  SkillListing(Skill skill, HiddenFiles hiddenFiles, Problems problems) throws IOException {
    this.skill = skill;
    this.hiddenFiles = hiddenFiles;
    this.problems = problems;
    root = Path.of(skill.folder()).toRealPath();
  }

  /** The skill's own folder. */
  Listing folder() throws IOException {
    add(root, "", List.of(root));
    return reported();
  }

  /** The files outside it, and those of its own in which a path is rewritten. */
  Listing shared() throws IOException {
    for (Skill.SharedFile file : skill.shared()) {
      Path real = Path.of(file.source()).toRealPath();
      if (keeps(
          real, file.target().replaceFirst("^skills/" + Pattern.quote(skill.name()) + "/", ""))) {
        listing.add(file.target(), real);
        if (file.text() != null) {
          listing.write(file.target(), file.text());
        }
      }
    }
    return reported();
  }

  private void add(Path folder, String at, List<Path> above) throws IOException {
    for (Path child : FolderEntries.children(folder)) {
      String name = String.valueOf(child.getFileName());
      // Agents look for the capitals only.
      String path =
          at.isEmpty() && name.equals("skill.md") && !Disk.names(folder).contains("SKILL.md")
              ? "SKILL.md"
              : Listing.join(at, name);
      if (Skill.isNeverInstalled(path)) {
        continue;
      }
      Path real = Files.exists(child) ? child.toRealPath() : child;
      if (Files.isSymbolicLink(real)
          || !FolderEntries.hasTextName(child)
          || !FolderEntries.usable(real)
          || above.stream().anyMatch(parent -> parent.startsWith(real))) {
        problems.warn(
            skill.file(),
            "left out of the staged skill: " + path,
            "It is a special file, or a link that is broken or leads in a circle.");
      } else if (keeps(real, path)) {
        listing.add(path, real);
        add(real, path, Stream.concat(above.stream(), Stream.of(real)).toList());
      }
    }
  }

  private boolean keeps(Path real, String path) throws IOException {
    if (path.equals("SKILL.md") || !hiddenFiles.hidesFromSkill(real, skill, () -> mentions(path))) {
      return true;
    }
    if (!hiddenFiles.isAnswer(real, root)) {
      hidden.add(path);
    }
    return false;
  }

  /** Whether SKILL.md, or a Markdown file that it names, has this name in it. */
  private boolean mentions(String path) {
    if (ownText == null) {
      try (Stream<Path> own = Files.walk(root, 3)) {
        var text = new StringBuilder(skill.body());
        for (Path file :
            Stream.concat(own, skill.shared().stream().map(shared -> Path.of(shared.source())))
                .toList()) {
          if (file.toString().endsWith(".md")
              && Files.isRegularFile(file)
              && skill.body().contains(String.valueOf(file.getFileName()))) {
            text.append('\n').append(HiddenFiles.read(file));
          }
        }
        ownText = text.toString();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    // A folder is named as a path is, since "old" or "results" alone may be any word.
    String name = path.substring(path.lastIndexOf('/') + 1);
    return Pattern.compile(
            "(?<![\\w.-])" + Pattern.quote(name) + (name.contains(".") ? "(?![\\w-])" : "[/`]"))
        .matcher(ownText)
        .find();
  }

  private Listing reported() {
    if (!hidden.isEmpty()) {
      problems.warn(
          skill.file(),
          "left out of the installed skill, since they hold results, criteria or another version of"
              + " it: "
              + Words.some(hidden),
          "A file that SKILL.md names is installed all the same.");
    }
    return listing;
  }
}
