package dev.assay.conversation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.git.Repository;
import dev.assay.secret.KeyFiles;
import dev.assay.value.FileTree;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** The differences from a commit that a case can hold as text, and the reasons for the rest. */
final class UncommittedFiles {
  private static final int MOST_FILES = 50;
  private static final int MOST_BYTES = 512 << 10;

  private final Path root;
  private final StartingFiles.@Nullable Base base;
  private final Map<String, Repository.Blob> committed;
  private final BiPredicate<Path, String> withheld;

  private final Map<String, String> files = new TreeMap<>();
  private final Set<String> seen = new HashSet<>();
  private final Set<String> deleted = new TreeSet<>();
  private final Set<String> executable = new TreeSet<>();
  private final Set<String> staged = new TreeSet<>();
  private final Map<String, List<String>> leftOutByReason = new TreeMap<>();
  private long bytes;

  /** What is known of a file without reading it. The size is in bytes. */
  record Kind(boolean regular, boolean executable, long size) {}

  /** Reads a file's text, if that is needed. */
  interface Content {
    String read() throws IOException;
  }

  UncommittedFiles(Path root, StartingFiles.@Nullable Base base, BiPredicate<Path, String> withheld)
      throws IOException {
    this.root = root;
    this.base = base;
    this.withheld = withheld;
    committed = base == null ? Map.of() : base.repository().files(base.commit());
  }

  Map<String, Repository.Blob> committed() {
    return committed;
  }

  /** Notes a text that the conversation shows. The CLIs leave out its mode and its line ends. */
  void addShown(String path, String text) throws IOException {
    Repository.Blob blob = committed.get(path);
    add(
        path,
        new Kind(true, blob != null && blob.isExecutable(), text.length()),
        () ->
            committedText(path).filter(old -> old.contains("\r\n")).isPresent()
                ? text.replaceAll("\r?\n", "\r\n")
                : text);
  }

  /** Notes how a file was at the start. The first word on a path stands. */
  void add(String path, Kind kind, Content content) throws IOException {
    if (!seen.add(path)
        || ("/" + path).contains("/.git/")
        || KeyFiles.isInPackage(path)
        || withheld.test(root.resolve(path).normalize(), "")) {
      return;
    }
    if (!FileTree.staysInside(path)) {
      leaveOut(root.resolve(path).normalize().toString(), "outside the project");
    } else if (!kind.regular) {
      leaveOut(path, "not text");
    } else if (kind.size > MOST_BYTES - bytes || files.size() == MOST_FILES) {
      leaveOut(path, "more than a case can hold");
    } else {
      addText(path, content.read());
      if (kind.executable && files.containsKey(path)) {
        executable.add(path);
      }
    }
  }

  private void addText(String path, String text) throws IOException {
    if (isCommitted(path, text) || withheld.test(root.resolve(path), text)) {
      return;
    }
    if (KeyFiles.isPrivate(path, text.getBytes(UTF_8))) {
      leaveOut(path, "may hold real keys");
    } else if (text.indexOf('\0') >= 0 || text.indexOf('\uFFFD') >= 0) {
      leaveOut(path, "not text");
    } else {
      files.put(path, text);
      bytes += text.length();
    }
  }

  /** Git may convert line ends, and the CLIs record no byte order mark. */
  private boolean isCommitted(String path, String text) throws IOException {
    return committedText(path)
        .filter(old -> old.replaceAll("[\r\uFEFF]", "").equals(text.replaceAll("[\r\uFEFF]", "")))
        .isPresent();
  }

  private Optional<String> committedText(String path) throws IOException {
    Repository.Blob blob = committed.get(path);
    return base != null && blob != null && blob.isFile() && blob.size() <= 2L * MOST_BYTES
        ? Optional.of(base.repository().text(blob))
        : Optional.empty();
  }

  boolean isEmpty() {
    return files.isEmpty() && deleted.isEmpty();
  }

  void delete(String path) {
    seen.add(path);
    Repository.Blob blob = committed.get(path);
    if (blob != null && blob.isFile() && !withheld.test(root.resolve(path), "")) {
      deleted.add(path);
    }
  }

  void stage(String path) {
    if (files.containsKey(path) || deleted.contains(path)) {
      staged.add(path);
    }
  }

  /** Whether this file, or one in this folder, was restored or has been accounted for. */
  boolean hasSeen(String path) {
    return seen.stream().anyMatch(one -> (one + "/").startsWith(path + "/"))
        || withheld.test(root.resolve(path), "");
  }

  private void leaveOut(String path, String reason) {
    leftOutByReason.computeIfAbsent(reason, _ -> new ArrayList<>()).add(path);
  }

  StartingFiles finish(String folder, List<String> otherGaps) {
    var gaps = new ArrayList<>(otherGaps);
    leftOutByReason.forEach((reason, paths) -> gaps.add(Words.some(paths) + " (" + reason + ")"));
    return new StartingFiles(
        base,
        folder,
        files,
        List.copyOf(executable),
        List.copyOf(deleted),
        List.copyOf(staged),
        gaps);
  }
}
