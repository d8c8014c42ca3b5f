package dev.assay.conversation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.assay.files.Disk;
import dev.assay.git.Repository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the checkout still shows of a conversation's start: all that nothing has touched since. */
record CheckoutNow(
    StartingFiles.Base base, Instant start, RecordedStatus status, UncommittedFiles work) {
  /** Gives the other paths that differ from the commit, of which it is unknown since when. */
  List<String> addUntouched() throws IOException {
    Repository repository = base.repository();
    Set<Path> committedFolders =
        work.committed().keySet().stream()
            .flatMap(path -> foldersAbove(repository.root().resolve(path)))
            .collect(Collectors.toSet());
    List<String> stagedThen = isUntouched(repository.indexFile()) ? staged() : List.of();
    var touched = new ArrayList<String>();
    for (String path : new TreeSet<>(repository.changedSince(base.commit()))) {
      Path file = repository.root().resolve(path);
      if (status.whole() && !status.covers(path)) {
        continue;
      }
      if (Files.notExists(file, NOFOLLOW_LINKS)) {
        Optional<Path> folder = foldersAbove(file).filter(Files::isDirectory).findFirst();
        if (stagedThen.contains(path) || isUntouched(folder.orElse(repository.root()))) {
          work.delete(path);
        } else {
          touched.add(path);
        }
      } else if (isUntouched(file) && !mayHaveMoved(file, committedFolders)) {
        boolean regular = Files.isRegularFile(file, NOFOLLOW_LINKS);
        work.add(
            path,
            new UncommittedFiles.Kind(
                regular, Files.isExecutable(file), regular ? Files.size(file) : 0),
            () -> new String(Files.readAllBytes(file), UTF_8));
      } else {
        touched.add(path);
      }
    }
    return touched;
  }

  /** The paths that are staged now; none if the checkout has moved on to another commit. */
  List<String> staged() throws IOException {
    return base.repository().find("HEAD").equals(Optional.of(base.commit()))
        ? base.repository().staged()
        : List.of();
  }

  /** Moving a folder leaves the times of its files as they were, and changes only its own. */
  private boolean mayHaveMoved(Path file, Set<Path> committedFolders) throws IOException {
    Path root = base.repository().root();
    if (status.lists(Disk.relative(root, file))) {
      return false;
    }
    for (Path folder : foldersAbove(file).toList()) {
      if (committedFolders.contains(folder) || status.lists(Disk.relative(root, folder))) {
        return false;
      }
      if (!isUntouched(folder)) {
        return true;
      }
    }
    return false;
  }

  /** From the nearest on, without the root. */
  private Stream<Path> foldersAbove(Path file) {
    return Stream.iterate(
        Disk.parent(file), folder -> !folder.equals(base.repository().root()), Disk::parent);
  }

  private boolean isUntouched(Path path) throws IOException {
    return Files.exists(path, NOFOLLOW_LINKS)
        && ((FileTime) Files.getAttribute(path, "unix:ctime", NOFOLLOW_LINKS))
            .toInstant()
            .isBefore(start);
  }
}
