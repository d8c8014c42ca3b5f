package dev.assay.conversation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.assay.files.Disk;
import dev.assay.git.Git;
import dev.assay.git.Repository;
import dev.assay.process.Environment;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out a conversation's starting files: a commit, and the work that was not yet committed. A
 * file that may hold what the agent did is never taken, since it could be the answer.
 */
public final class StartFinder {
  private static final Pattern STATUS = Pattern.compile("(.?)(.) (?:(.+) -> )?(.+)");

  private final SavedConversation.Start start;
  private final Git git;
  private final CliFolders folders;
  private final BiPredicate<Path, String> withheld;
  private final List<String> gaps = new ArrayList<>();

  /**
   * Prepares for one conversation.
   *
   * @param withheld whether a file with this text is guidance or cases, which no fixture may have
   */
  public StartFinder(
      SavedConversation conversation,
      Git git,
      Environment environment,
      BiPredicate<Path, String> withheld) {

    this.git = git;
    start = conversation.start();
    folders = new CliFolders(environment);
    this.withheld = withheld;
  }

  /** The project's checkout is used if the conversation's own is gone, and it has the commit. */
  public StartingFiles find(Path project) throws IOException {
    Path folder = start.folder();
    Optional<Path> own = Optional.ofNullable(folder).filter(Files::isDirectory).flatMap(Git::root);
    StartingFiles.Base base = base(own, project);
    Path recordedRoot = own.orElse(folder == null ? project : folder);
    Path root = base == null ? recordedRoot : base.repository().root();
    String below =
        folder == null || folder.equals(recordedRoot) ? "" : Disk.relative(recordedRoot, folder);
    var work = new UncommittedFiles(root, base, withheld);
    boolean whole = base != null && addSnapshot(work, base, below);
    if (!whole) {
      for (Map.Entry<Path, String> file : start.files().entrySet()) {
        work.add(Disk.relative(recordedRoot, file.getKey()), file.getValue());
      }
      if (base != null && own.isPresent() && start.time() != null) {
        addUntouched(work, base, start.time());
      }
    }
    if (base == null) {
      gaps.add(
          (start.commit() == null
                  ? "the project's files, since no commit of that time is found"
                  : "the project's files, since the commit "
                      + Words.head(start.commit(), 7)
                      + " is not found")
              + "; the case has only those that the conversation shows");
    } else if (start.status() != null) {
      addStatus(work, recordedRoot, below, start.status());
    } else if (!whole) {
      gaps.add(
          "any uncommitted changes in files that have changed again since, which the conversation"
              + " does not list");
    }
    return work.finish(below, gaps);
  }

  private StartingFiles.@Nullable Base base(Optional<Path> own, Path project) throws IOException {
    String recorded = start.commit();
    for (Path root : Stream.concat(own.stream(), Git.root(project).stream()).toList()) {
      var repository = new Repository(git, root);
      Optional<String> commit = recorded == null ? Optional.empty() : repository.find(recorded);
      if (commit.isPresent()) {
        return checked(repository, commit.get());
      }
    }
    Instant time = start.time();
    if (own.isEmpty() || time == null) {
      return null;
    }
    var repository = new Repository(git, own.get());
    Optional<String> commit = repository.commitAt(time);
    if (commit.isEmpty()) {
      return null;
    }
    if (recorded != null) {
      gaps.add(
          "the commit "
              + Words.head(recorded, 7)
              + ", which is gone; the last one before the conversation stands in");
    }
    return checked(repository, commit.get());
  }

  private StartingFiles.Base checked(Repository repository, String commit) throws IOException {
    if (!repository.keeps(commit)) {
      gaps.add(
          "a branch that has the commit, so git will delete it in time; to keep it: git tag assay-"
              + Words.head(commit, 7)
              + " "
              + Words.head(commit, 7));
    }
    return new StartingFiles.Base(repository, commit);
  }

  /** Says whether OpenCode's snapshot was found. It covers the folder in which the user worked. */
  private boolean addSnapshot(UncommittedFiles work, StartingFiles.Base base, String below)
      throws IOException {
    String tree = start.snapshot();
    Path snapshots = folders.openCode().resolve("snapshot");
    if (tree == null || !Files.isDirectory(snapshots)) {
      return false;
    }
    List<Path> gitFolders;
    try (Stream<Path> heads = Files.find(snapshots, 3, (path, _) -> path.endsWith("HEAD"))) {
      gitFolders = heads.map(Disk::parent).sorted().toList();
    }
    for (Path gitFolder : gitFolders) {
      Optional<Map<String, Repository.Blob>> files = base.repository().filesIn(gitFolder, tree);
      if (files.isPresent()) {
        addSnapshot(
            work, base.repository(), gitFolder, files.get(), below.isEmpty() ? "" : below + "/");
        return true;
      }
    }
    return false;
  }

  private static void addSnapshot(
      UncommittedFiles work,
      Repository repository,
      Path gitFolder,
      Map<String, Repository.Blob> files,
      String prefix)
      throws IOException {
    for (Map.Entry<String, Repository.Blob> file : files.entrySet()) {
      Repository.Blob blob = file.getValue();
      if (file.getKey().startsWith(prefix) && !blob.equals(work.committed().get(file.getKey()))) {
        work.add(
            file.getKey(), blob.isFile(), blob.size(), () -> repository.textIn(gitFolder, blob));
      }
    }
    // A snapshot also lacks large and ignored files, so one that is there now was not deleted.
    work.committed().keySet().stream()
        .filter(path -> path.startsWith(prefix) && !files.containsKey(path))
        .filter(path -> Files.notExists(repository.root().resolve(path), NOFOLLOW_LINKS))
        .forEach(work::delete);
  }

  /** A file that nothing has touched since before the conversation is still as it was then. */
  private static void addUntouched(UncommittedFiles work, StartingFiles.Base base, Instant time)
      throws IOException {
    Path root = base.repository().root();
    var changed = new TreeSet<>(base.repository().changedSince(base.commit()));
    // Moving a folder leaves the times of its files as they were.
    Set<Path> maybeMoved =
        changed.stream()
            .map(root::resolve)
            .filter(file -> Files.notExists(file, NOFOLLOW_LINKS))
            .map(Path::getFileName)
            .collect(Collectors.toSet());
    for (String path : changed) {
      Path file = root.resolve(path);
      if (Files.exists(file, NOFOLLOW_LINKS)
          && !maybeMoved.contains(file.getFileName())
          && ((FileTime) Files.getAttribute(file, "unix:ctime", NOFOLLOW_LINKS))
              .toInstant()
              .isBefore(time)) {
        boolean regular = Files.isRegularFile(file, NOFOLLOW_LINKS);
        work.add(
            path,
            regular,
            regular ? Files.size(file) : 0,
            () -> new String(Files.readAllBytes(file), UTF_8));
      }
    }
  }

  /** Claude Code records which files had changes, and whether those were staged. */
  private void addStatus(UncommittedFiles work, Path root, String below, List<String> status) {
    var missing = new ArrayList<String>();
    Path folder = root.resolve(below);
    for (String line : status) {
      Matcher entry = STATUS.matcher(line);
      if (!entry.matches()) {
        continue;
      }
      String path = pathOf(root, folder, entry.group(4));
      boolean staged = entry.group(1).matches("[MADR]") && entry.group(2).equals(" ");
      if (entry.group(3) != null) {
        work.delete(pathOf(root, folder, entry.group(3)));
        work.stage(pathOf(root, folder, entry.group(3)));
      }
      if ((entry.group(1) + entry.group(2)).contains("D")) {
        work.delete(path);
      } else if (!work.hasSeen(path)) {
        missing.add(path);
      }
      if (staged) {
        work.stage(path);
      }
    }
    if (!missing.isEmpty()) {
      gaps.add("the uncommitted changes in " + Words.some(missing));
    }
  }

  private static String pathOf(Path root, Path folder, String listed) {
    return Disk.relative(root, folder.resolve(listed.replaceAll("^\"|\"$|\0", "")).normalize());
  }
}
