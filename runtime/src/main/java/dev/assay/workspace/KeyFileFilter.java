package dev.assay.workspace;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.git.Git;
import dev.assay.secret.KeyFiles;
import dev.assay.secret.Withheld;
import dev.assay.store.Store;
import dev.assay.value.Digest;
import dev.assay.value.FileTree;
import dev.assay.value.Glob;
import dev.assay.value.Position;
import dev.assay.value.Problem;
import dev.assay.value.Problems;
import dev.assay.value.Utf8;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Decides what a snapshot holds in place of a key file. One that is committed is taken for a dummy,
 * and one that the suite asks for is given to the agent. Any other is left out.
 */
final class KeyFileFilter {
  private static final Pattern GIT_CONFIG =
      Pattern.compile("(?s)(?:.*/)?\\.git/(?:.+/)?config(?:\\.worktree)?");

  /** A token in an address, and the settings that hold or fetch one. */
  private static final Pattern GIT_CREDENTIAL =
      Pattern.compile(
          "(?im)(?<=https?://)[^/\\s\"]+@|^\\h*(?:extraheader|helper|\\w*(?:pass|password|token))\\h*=.*\\R?");

  private final Predicate<String> askedFor;
  private final Store store;
  private final Git git;
  private final Scratch scratch;

  /** What to store for a file. */
  sealed interface Choice {}

  /** The file itself. */
  record Keep() implements Choice {}

  /** The file without its keys, or as it was before it got them. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  record Replace(byte[] content) implements Choice {}

  /** Nothing. */
  record LeaveOut() implements Choice {}

  /** Takes the patterns under the suite's {@code key-files}. */
  KeyFileFilter(List<String> patterns, Store store, Git git, Scratch scratch) {
    askedFor =
        Glob.anyOf(
            patterns.stream()
                .flatMap(pattern -> Glob.expand(pattern).stream())
                .map(pattern -> pattern.contains("/") ? pattern : "**/" + pattern)
                .toList());
    this.store = store;
    this.git = git;
    this.scratch = scratch;
  }

  /**
   * Chooses what to store for a regular file.
   *
   * @param listed whether a case lists this very file as an input
   * @param beforeSetup the fixture that a setup started from, if the file is that setup's result
   */
  Choice choose(String path, Path file, boolean listed, @Nullable FileTree beforeSetup)
      throws IOException {
    if (GIT_CONFIG.matcher(path).matches()) {
      String config = Files.readString(file, ISO_8859_1);
      String clean = GIT_CREDENTIAL.matcher(config).replaceAll("");
      return clean.equals(config) ? new Keep() : new Replace(clean.getBytes(ISO_8859_1));
    }
    // A skill may link to a key file under another name.
    String name =
        KeyFiles.mayBeOne(path) || path.endsWith(String.valueOf(file.getFileName()))
            ? path
            : String.valueOf(file.getFileName());
    if (!(KeyFiles.mayBeOne(name) || KeyFiles.mayBeSettings(name))
        || Files.size(file) > KeyFiles.LARGEST) {
      return new Keep();
    }
    byte[] content = Files.readAllBytes(file);
    if (!KeyFiles.isOne(name, content)
        && !(KeyFiles.isSettingsWithKey(name, content)
            && !scratch.holds(file)
            && git.mayIgnore(file))) {
      return new Keep();
    }
    Choice usual =
        beforeSetup != null ? afterSetup(path, file, beforeSetup) : committed(file, content);
    if (usual instanceof Keep || !(listed || askedFor.test(path))) {
      return usual;
    }
    store.secrets().addAgentKeyFile(name, content);
    store
        .secrets()
        .addWithheld(new Withheld(List.of(), Map.of(store.blobs().put(content).hex(), name)));
    return new Keep();
  }

  /** What Assay itself has checked out from a commit is in its scratch folder. */
  private Choice committed(Path file, byte[] content) throws IOException {
    if (scratch.holds(file)) {
      return new Keep();
    }
    Optional<String> known = git.staged(file);
    if (known.isEmpty()) {
      return new LeaveOut();
    }
    return known.get().replace("\r", "").equals(new String(content, UTF_8).replace("\r", ""))
        ? new Keep()
        : Utf8.decode(known.get().getBytes(UTF_8)).isPresent()
            ? new Replace(known.get().getBytes(UTF_8))
            : new LeaveOut();
  }

  /** A copy of one of the fixture's files, such as .env.example, holds nothing new. */
  private Choice afterSetup(String path, Path file, FileTree before) throws IOException {
    Digest digest = store.blobs().digestOf(file);
    if (before.files().values().stream().anyMatch(old -> old.digest().equals(digest))) {
      return new Keep();
    }
    return before.entries().get(path) instanceof FileTree.Regular old
        ? new Replace(store.blobs().read(old.digest()))
        : new LeaveOut();
  }

  static void report(
      List<String> leftOut, String what, @Nullable Position position, Problems problems) {
    List<String> files =
        leftOut.stream().filter(path -> !GIT_CONFIG.matcher(path).matches()).toList();
    if (!files.isEmpty()) {
      problems.warn(
          position,
          "left out of " + what + ", since they may hold real keys: " + String.join(", ", files),
          "An agent gets such a file as it is committed, if it is. To give it yours, list it under"
              + " `key-files` in assay.yaml.");
    }
    if (files.size() < leftOut.size()) {
      problems.add(Problem.note("the credentials in .git/config are left out of " + what));
    }
  }
}
