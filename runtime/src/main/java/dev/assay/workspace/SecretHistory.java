package dev.assay.workspace;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.assay.git.HistoryFilter;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds the guidance and the answers in a fixture's history, also under names that they once had.
 */
final class SecretHistory implements HistoryFilter {
  private static final Pattern DOCUMENT =
      Pattern.compile(
          "(?is)(?!.*lock\\.\\w+$)(?:.*\\.(?:md\\w?|markdown|txt|ya?ml|jsonl?|[ct]sv|html?|xml|bak|orig|old|zip|skill|t?gz)|(?:.*/)?[^./]*)");

  private final HiddenFiles hiddenFiles;
  private final Path origin;
  private final Path files;
  private final Set<String> dropped;

  /**
   * Prepares for one repository.
   *
   * @param origin its real path
   * @param files the folder that the agent gets a copy of
   * @param hidden what was left out of that
   */
  SecretHistory(HiddenFiles hiddenFiles, Path origin, Path files, List<String> hidden) {
    this.hiddenFiles = hiddenFiles;
    this.origin = origin;
    this.files = files;
    dropped = new HashSet<>(hidden);
  }

  @Override
  public boolean reads(String path) {
    return DOCUMENT.matcher(path).matches() && !path.contains("node_modules/") && !dropsPath(path);
  }

  @Override
  public boolean dropsContent(String path, byte[] content) throws IOException {
    String folder = path.substring(0, path.lastIndexOf('/') + 1);
    String name = path.substring(folder.length());
    String text = FileTexts.of(name, new ByteArrayInputStream(content));
    if (name.equalsIgnoreCase("SKILL.md")
        && (hiddenFiles.declaresTestedSkill(text)
            || hiddenFiles.isTestedName(folder.replaceFirst("(?s)^(?:.*/)?([^/]+)/$", "$1")))) {
      (folder.isEmpty()
              ? Stream.of(name, "references", "evals")
              : Stream.of(folder.substring(0, folder.length() - 1)))
          .forEach(this::dropIfGone);
      return true;
    }
    boolean secret = hiddenFiles.spoilsFixture(path, text, false);
    if (secret) {
      dropIfGone(path);
    }
    return secret;
  }

  /** Its other versions may hold criteria that have been reworded since. */
  @Override
  public void dropIfGone(String path) {
    if (!Files.exists(files.resolve(path), NOFOLLOW_LINKS)) {
      dropped.add(path);
    }
  }

  @Override
  public boolean dropsPath(String path) {
    for (String above = path; ; above = above.substring(0, above.lastIndexOf('/'))) {
      if (dropped.contains(above) || hiddenFiles.isSecret(origin.resolve(above))) {
        return true;
      }
      if (!above.contains("/")) {
        return false;
      }
    }
  }

  @Override
  public boolean dropsMessage(String message, boolean suspect) {
    return hiddenFiles.texts().quotedBy(message)
        || (suspect && hiddenFiles.texts().echoedBy(message));
  }
}
