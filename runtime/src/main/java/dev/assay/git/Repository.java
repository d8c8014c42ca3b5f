package dev.assay.git;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.value.ProblemException;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Reads a checkout's past, for the cases that are made from it.
 *
 * @param root the folder that holds .git
 */
public record Repository(Git git, Path root) {
  /** A commit, with the ids of its parents. */
  public record Commit(String id, List<String> parents, String message) {
    public String brief() {
      return id.substring(0, 7);
    }

    public String subject() {
      return message.lines().findFirst().orElse("");
    }
  }

  /** A file of a tree, by the id of its content and its size in bytes. */
  public record Blob(String mode, String id, long size) {
    /** False for a link or a submodule. */
    public boolean isFile() {
      return mode.startsWith("100");
    }

    public boolean isExecutable() {
      return mode.equals("100755");
    }
  }

  /** The commits of a range, the oldest first. A single ref stands for its commit alone. */
  public List<Commit> commits(String range) throws IOException {
    try {
      return lines(
              "log",
              "--no-walk",
              "--topo-order",
              "--reverse",
              "--no-show-signature",
              "--encoding=UTF-8",
              "-z",
              "--format=%H %P%n%B",
              "--end-of-options",
              range,
              "--")
          .stream()
          .map(
              entry -> {
                List<String> ids =
                    List.of(entry.lines().findFirst().orElseThrow().strip().split(" ", -1));
                return new Commit(
                    ids.getFirst(),
                    ids.subList(1, ids.size()),
                    entry.substring(entry.indexOf('\n') + 1).strip());
              })
          .toList();
    } catch (ProblemException e) {
      throw new ProblemException(
          "git cannot list the commits "
              + Words.quote(range)
              + " ("
              + e.problems().getFirst().message()
              + ")",
          "Give one commit or a range, such as v1.0..main. Both ends must be in the history, which"
              + " `git log --oneline` shows.");
    }
  }

  /** The full id of a commit, if the repository has it. */
  public Optional<String> find(String id) throws IOException {
    return lineOf("rev-parse", "--verify", "--end-of-options", id + "^{commit}");
  }

  /** The commit that was checked out at a time, or else the last one before it. */
  public Optional<String> commitAt(Instant time) throws IOException {
    if (find("HEAD").isEmpty()) {
      return Optional.empty();
    }
    for (String move :
        lines(
            "log",
            "--walk-reflogs",
            "--no-show-signature",
            "--date=unix",
            "-z",
            "--format=%H %gd",
            "HEAD",
            "--")) {
      if (Long.parseLong(move.replaceAll(".*\\{|}", "")) <= time.getEpochSecond()) {
        return Optional.of(move.substring(0, move.indexOf(' ')));
      }
    }
    return lineOf("rev-list", "-1", "--min-age=" + time.getEpochSecond(), "HEAD", "--");
  }

  /** Whether a branch or tag leads to a commit. If none does, git will delete it in time. */
  public boolean keeps(String commit) throws IOException {
    return lineOf("for-each-ref", "--count=1", "--contains", commit).isPresent();
  }

  public Map<String, Blob> files(String commit) throws IOException {
    return files(List.of(), commit);
  }

  /** The files of a tree in another git folder; empty if that does not have it. */
  public Optional<Map<String, Blob>> filesIn(Path gitFolder, String tree) throws IOException {
    try {
      return Optional.of(files(List.of("--git-dir=" + gitFolder), tree));
    } catch (ProblemException e) {
      return Optional.empty();
    }
  }

  private Map<String, Blob> files(List<String> options, String tree) throws IOException {
    var files = new TreeMap<String, Blob>();
    for (String line :
        lines(with(options, List.of("ls-tree", "-r", "-l", "-z", "--full-tree", tree)))) {
      int tab = line.indexOf('\t');
      String[] fields = line.substring(0, tab).split(" +", -1);
      files.put(
          line.substring(tab + 1),
          new Blob(
              fields[0], fields[2], fields[3].matches("\\d+") ? Long.parseLong(fields[3]) : 0));
    }
    return files;
  }

  public String text(Blob blob) throws IOException {
    return git.output(root, "cat-file", "blob", blob.id);
  }

  public String textIn(Path gitFolder, Blob blob) throws IOException {
    return git.output(root, "--git-dir=" + gitFolder, "cat-file", "blob", blob.id);
  }

  /** The paths at which the checkout may now differ from a commit, without the ignored ones. */
  public List<String> changedSince(String commit) throws IOException {
    var paths = new ArrayList<>(lines("diff-index", "--name-only", "-z", commit, "--"));
    paths.addAll(lines("ls-files", "--others", "--exclude-standard", "-z"));
    return paths;
  }

  /** The paths at which the index differs from the last commit. */
  public List<String> staged() throws IOException {
    return lines("diff-index", "--cached", "--name-only", "-z", "HEAD", "--");
  }

  public Path indexFile() throws IOException {
    return root.resolve(git.output(root, "rev-parse", "--git-path", "index").strip());
  }

  /** The checkouts of the repository, the main one first. Some may have been deleted. */
  public List<Path> worktrees() throws IOException {
    return git.output(root, "worktree", "list", "--porcelain")
        .lines()
        .filter(line -> line.startsWith("worktree "))
        .map(line -> Path.of(line.substring("worktree ".length())))
        .toList();
  }

  /** The checkout that a file in this folder should name. A second worktree is soon removed. */
  public Path rootFor(Path folder) throws IOException {
    Path main = worktrees().getFirst();
    return folder.startsWith(root) || !Files.isDirectory(main.resolve(".git")) ? root : main;
  }

  /** A path as git prints it, without its quoting. */
  public static String unquoted(String path) {
    return path.matches("\".+\"")
        ? ExportedCommit.path(new String(path.getBytes(UTF_8), ISO_8859_1))
        : path;
  }

  /** What is not tracked, ignored or not. A folder stands for all that it holds. */
  public List<String> untracked() throws IOException {
    return lines("ls-files", "--others", "--directory", "-z");
  }

  /** What a commit changed in these files. */
  public String diff(Commit commit, List<String> paths) throws IOException {
    return paths.isEmpty()
        ? ""
        : git.output(
            root,
            with(
                List.of(
                    "--literal-pathspecs",
                    "diff-tree",
                    "-p",
                    "-r",
                    "-M",
                    commit.parents.getFirst(),
                    commit.id,
                    "--"),
                paths));
  }

  /** Writes these files of a commit into a folder. */
  public void export(String commit, Collection<String> paths, Path into, Path temp)
      throws IOException {
    if (!paths.isEmpty()) {
      new CommitFiles(git, root, commit).export(paths, into, temp);
    }
  }

  private Optional<String> lineOf(String... arguments) throws IOException {
    try {
      return git.output(root, arguments).lines().findFirst();
    } catch (ProblemException e) {
      return Optional.empty();
    }
  }

  private List<String> lines(String... arguments) throws IOException {
    return git.lines(root, arguments);
  }

  private static String[] with(List<String> first, List<String> rest) {
    return Stream.concat(first.stream(), rest.stream()).toArray(String[]::new);
  }
}
