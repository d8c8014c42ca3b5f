package dev.assay.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.assay.files.Disk;
import dev.assay.store.Blobs;
import dev.assay.value.FileTree;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Writes stored trees into a folder, and never through a link that leads out of it. */
public record TreeWriter(Path root) {
  /** The source of files' contents. */
  public interface Contents {
    void copy(String path, FileTree.Regular file, OutputStream out) throws IOException;
  }

  /** Copies a stored tree to a path, in place of whatever stands in its way. */
  public void lay(FileTree tree, String at, Blobs blobs) throws IOException {
    lay(tree.entries(), at, contents(tree, blobs));
  }

  /** A stored tree's files as they are written into this folder. */
  Contents contents(FileTree tree, Blobs blobs) {
    Set<String> relocated = Set.copyOf(tree.relocated());
    return (path, file, out) -> {
      if (relocated.contains(path)) {
        out.write(relocated(blobs.text(file.digest())));
      } else {
        blobs.copy(file.digest(), out);
      }
    };
  }

  public void lay(Map<String, FileTree.Entry> entries, String at, Contents contents)
      throws IOException {
    if (entries.isEmpty() && at.isEmpty()) {
      return;
    }
    Path base = folder(at);
    var made = new HashSet<>(Set.of(base));
    for (Map.Entry<String, FileTree.Entry> entry : entries.entrySet()) {
      Path target = base.resolve(entry.getKey());
      realFolder(entry.getValue() instanceof FileTree.Folder ? target : Disk.parent(target), made);
      switch (entry.getValue()) {
        case FileTree.Regular file -> {
          try (OutputStream out = newFile(target)) {
            contents.copy(entry.getKey(), file, out);
          }
          FileModes.apply(target, file);
        }
        case FileTree.Link link -> {
          Disk.remove(target);
          made.removeIf(folder -> folder.startsWith(target));
          Files.createSymbolicLink(target, Path.of(link.target()));
        }
        case FileTree.Folder _, FileTree.Opaque _ -> {}
      }
    }
  }

  private static OutputStream newFile(Path target) throws IOException {
    try {
      return Files.newOutputStream(target, StandardOpenOption.CREATE_NEW);
    } catch (FileAlreadyExistsException e) {
      Disk.remove(target);
      return Files.newOutputStream(target, StandardOpenOption.CREATE_NEW);
    }
  }

  private byte[] relocated(String text) {
    return text.replace(FileTree.ROOT, root.toString()).getBytes(UTF_8);
  }

  /** Removes whatever stands at a path. */
  public void clear(String path) throws IOException {
    Path target = root.resolve(path);
    if (Files.exists(target, NOFOLLOW_LINKS) && Disk.parent(target).toRealPath().startsWith(root)) {
      Disk.remove(target);
    }
  }

  /** Where something that was written at a path is, if links to folders lead there. */
  public String realPath(String path) throws IOException {
    Path target = root.resolve(path);
    // A skill that was laid later may have taken the place of its folder.
    Path folder = Disk.parent(target);
    return Files.exists(folder)
        ? Disk.relative(root, folder.toRealPath().resolve(target.getFileName()))
        : path;
  }

  /** Makes a folder. A fixture may link its folder of skills elsewhere in the workspace. */
  public Path folder(String path) throws IOException {
    Path folder = root.resolve(path);
    Path existing = folder;
    while (!Files.exists(existing)) {
      existing = Disk.parent(existing);
    }
    if (!existing.toRealPath().startsWith(root)) {
      throw new IOException("a link leads out of the workspace: " + path);
    }
    return Files.createDirectories(folder);
  }

  /** An agent may have put a link where a hidden test is about to go. */
  private static void realFolder(Path folder, Set<Path> made) throws IOException {
    if (made.contains(folder)) {
      return;
    }
    realFolder(Disk.parent(folder), made);
    if (!Files.isDirectory(folder, NOFOLLOW_LINKS)) {
      Files.deleteIfExists(folder);
      Files.createDirectory(folder);
    }
    made.add(folder);
  }
}
