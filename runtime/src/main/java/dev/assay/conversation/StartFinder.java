package dev.assay.conversation;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.assay.files.Disk;
import dev.assay.git.Git;
import dev.assay.git.Repository;
import dev.assay.process.Environment;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out a conversation's starting files: a commit, and the work that was not yet committed. A
 * file that may hold what the agent did is never taken, since it could be the answer.
 */
public final class StartFinder {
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
    RecordedStatus status =
        start.status() == null
            ? RecordedStatus.NONE
            : RecordedStatus.read(start.status(), recordedRoot, recordedRoot.resolve(below));
    Instant time = start.time();
    CheckoutNow now =
        base != null && time != null && own.equals(Optional.of(root))
            ? new CheckoutNow(base, time, status, work)
            : null;
    boolean hasSnapshot = base != null && addSnapshot(work, base, below);
    List<String> touched = hasSnapshot || now == null ? List.of() : now.addUntouched();
    for (Map.Entry<Path, String> file : start.files().entrySet()) {
      work.addShown(Disk.relative(recordedRoot, file.getKey()), file.getValue());
    }
    if (base == null) {
      gaps.add(
          "the project's files, since "
              + (start.commit() == null
                  ? "no commit of that time is found"
                  : "the commit " + Words.head(start.commit(), 7) + " is not found")
              + "; the case has only those that the conversation shows");
      return work.finish(below, gaps);
    }
    addStatus(work, status, touched);
    if (!status.whole()) {
      List<String> staged = now == null || start.stagedByAgent() ? List.of() : now.staged();
      staged.forEach(work::stage);
      if (!hasSnapshot) {
        gaps.add("any uncommitted edit, deletion or staging that the checkout no longer shows");
      } else if (!work.isEmpty()) {
        gaps.add("any staging that the checkout no longer shows");
      }
    }
    return work.finish(below, gaps);
  }

  private void addStatus(UncommittedFiles work, RecordedStatus status, List<String> touched) {
    var missing = new TreeSet<String>();
    var partlyStaged = new TreeSet<String>();
    for (RecordedStatus.Change change : status.changes()) {
      String from = change.movedFrom();
      if (change.deleted()) {
        work.delete(change.path());
      } else if (!work.hasSeen(change.path())) {
        missing.add(change.path());
      } else if (from != null) {
        work.delete(from);
        work.stage(from);
      }
      if (change.staged() && change.unstaged()) {
        partlyStaged.add(change.path());
      } else if (change.staged()) {
        work.stage(change.path());
      }
    }
    if (!missing.isEmpty()) {
      gaps.add("the uncommitted changes in " + Words.some(missing));
    }
    if (!partlyStaged.isEmpty()) {
      gaps.add("which part of the changes was staged in " + Words.some(partlyStaged));
    }
    List<String> unknown =
        touched.stream()
            .filter(
                path ->
                    !work.hasSeen(path)
                        && missing.stream()
                            .noneMatch(named -> (path + "/").startsWith(named + "/")))
            .toList();
    if (!unknown.isEmpty()) {
      gaps.add(
          "what was uncommitted, if anything, in the files that have changed since: "
              + Words.some(unknown));
    }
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
            file.getKey(),
            new UncommittedFiles.Kind(blob.isFile(), blob.isExecutable(), blob.size()),
            () -> repository.textIn(gitFolder, blob));
      }
    }
    // A snapshot also lacks large and ignored files, so one that is there now was not deleted.
    work.committed().keySet().stream()
        .filter(path -> path.startsWith(prefix) && !files.containsKey(path))
        .filter(path -> Files.notExists(repository.root().resolve(path), NOFOLLOW_LINKS))
        .forEach(work::delete);
  }
}
