package dev.assay.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * One change to the user's own files, made whole or not at all. Each new content is first written
 * beside its file, so a full disk or a kill at any byte leaves the file as it was.
 */
public final class UserFiles implements AutoCloseable {
  /** The draft of each file, in the order of writing; none for one that is only set aside. */
  private final Map<Path, Optional<Path>> drafts = new LinkedHashMap<>();

  private final Map<Path, Path> backups = new HashMap<>();

  /** What is removed again unless the change is made, the innermost first. */
  private final Deque<Path> made = new ArrayDeque<>();

  /** The new content of a file. */
  public interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  /** Prepares a file's new content. It keeps its mode and owner; a link there is replaced. */
  public Path write(Path file, Content content) throws IOException {
    makeFolder(Disk.parent(file));
    Path draft = beside(file);
    try (OutputStream out = Files.newOutputStream(draft, StandardOpenOption.CREATE_NEW)) {
      if (Files.exists(file)) {
        copyOwnership(file, draft);
      }
      content.writeTo(out);
    }
    drafts.put(file, Optional.of(draft));
    return draft;
  }

  /** Has a file's old content kept under a free name that ends in .bak, and gives that name. */
  public Path setAside(Path file) {
    Path backup =
        Stream.iterate(file, path -> path.resolveSibling(path.getFileName() + ".bak"))
            .filter(path -> Files.notExists(path, NOFOLLOW_LINKS))
            .findFirst()
            .orElseThrow();
    backups.put(file, backup);
    drafts.putIfAbsent(file, Optional.empty());
    return backup;
  }

  /** Puts every draft in its place. If one cannot be, the others are taken back. */
  public void commit() throws IOException {
    var old = new HashMap<Path, Path>();
    for (Map.Entry<Path, Optional<Path>> file : drafts.entrySet()) {
      if (file.getValue().isPresent()) {
        Disk.sync(file.getValue().get());
      }
      if (Files.exists(file.getKey(), NOFOLLOW_LINKS)
          && (drafts.size() > 1 || !backups.isEmpty())) {
        old.put(file.getKey(), copy(file.getKey()));
      }
    }
    var done = new ArrayList<Path>();
    try {
      for (Map.Entry<Path, Optional<Path>> file : drafts.entrySet()) {
        if (file.getValue().isPresent()) {
          Files.move(file.getValue().get(), file.getKey(), StandardCopyOption.ATOMIC_MOVE);
        } else {
          Files.delete(file.getKey());
        }
        done.add(file.getKey());
      }
    } catch (IOException e) {
      for (Path file : done) {
        if (old.containsKey(file)) {
          Files.move(old.get(file), file, StandardCopyOption.ATOMIC_MOVE);
        } else {
          Files.delete(file);
        }
      }
      throw e;
    }
    made.removeIf(path -> !old.containsValue(path) || backups.containsValue(path));
  }

  @Override
  public void close() throws IOException {
    for (Path path : made) {
      try {
        Files.deleteIfExists(path);
      } catch (DirectoryNotEmptyException e) {
        // Someone else has put a file there since, so the folder stays.
      }
    }
  }

  private Path copy(Path file) throws IOException {
    Path copy = backups.containsKey(file) ? backups.get(file) : beside(file);
    Files.copy(file, copy, NOFOLLOW_LINKS, StandardCopyOption.COPY_ATTRIBUTES);
    made.push(copy);
    if (!Files.isSymbolicLink(copy)) {
      Disk.sync(copy);
    }
    return copy;
  }

  private Path beside(Path file) {
    Path draft = file.resolveSibling(".assay-" + UUID.randomUUID());
    made.push(draft);
    return draft;
  }

  private void makeFolder(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      makeFolder(Disk.parent(folder));
      made.push(Files.createDirectory(folder));
    }
  }

  private static void copyOwnership(Path from, Path to) throws IOException {
    PosixFileAttributeView view = Files.getFileAttributeView(to, PosixFileAttributeView.class);
    if (view != null) {
      PosixFileAttributes old = Files.readAttributes(from, PosixFileAttributes.class);
      view.setPermissions(old.permissions());
      try {
        view.setGroup(old.group());
        view.setOwner(old.owner());
      } catch (FileSystemException e) {
        // Only an administrator may give a file away, and an editor could do no better.
      }
    }
  }
}
