package dev.assay.workspace;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.assay.files.Disk;
import dev.assay.masking.MaskedFolder;
import dev.assay.secret.KeyFiles;
import dev.assay.secret.Secrets;
import dev.assay.value.Digest;
import dev.assay.value.FileTree;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * Keeps what a final workspace holds besides its changes: new caches of packages, commits and empty
 * folders. No check counts them, but a probe may need them. They are many, so they share one
 * archive.
 */
public final class ExtraFiles {
  /** Why a new git object is not kept. */
  public static final String MAY_HOLD_SECRET = "it may hold a secret";

  private static final Pattern GIT_OBJECT = Pattern.compile("(?s)(?:.*/)?\\.git/objects/.+");
  private static final long MOST_BYTES = 1L << 30;
  private static final Pattern GIT_STATE = Pattern.compile("\\.git/(index|packed-refs|refs/.+)");

  private final FixtureCopy copy;
  private final Predicate<String> mayBeFilledIn;
  private final Path root;
  private final FileTree before;
  private final Map<String, FileTree.Entry> entries = new TreeMap<>();

  ExtraFiles(FixtureCopy copy, Predicate<String> mayBeFilledIn) {
    this.copy = copy;
    this.mayBeFilledIn = mayBeFilledIn;
    root = copy.workspace.root();
    before = copy.tree;
  }

  void add(Path folder) throws IOException {
    Disk.open(folder);
    entries.put(Disk.relative(root, folder), new FileTree.Folder());
    for (String name : Disk.names(folder)) {
      Path entry = folder.resolve(name);
      String path = Disk.relative(root, entry);
      if (Files.isSymbolicLink(entry)) {
        entries.put(path, new FileTree.Link(Files.readSymbolicLink(entry).toString()));
      } else if (Files.isDirectory(entry)) {
        add(entry);
      } else if (Files.isRegularFile(entry) && Files.isReadable(entry)) {
        addFile(path, entry);
      }
    }
  }

  /** A repository's history is large and seldom changes, so what is untouched is not read. */
  private void addFile(String path, Path file) throws IOException {
    entries.put(
        path,
        before.entries().get(path) instanceof FileTree.Regular stored
                && !mayBeFilledIn.test(path)
                && copy.parts.isUntouched(path)
            ? stored
            : FileModes.read(file, Files.size(file)));
  }

  /** Adds the repository if the agent staged, committed or branched in it. */
  void addRepository() throws IOException {
    Path git = root.resolve(".git");
    var refs = new ExtraFiles(copy, mayBeFilledIn);
    // With NOFOLLOW_LINKS the JDK learns of a missing file by an exception, which is slow.
    if (Files.exists(git)
        && Files.isDirectory(git, NOFOLLOW_LINKS)
        && Files.isDirectory(git.resolve("refs"), NOFOLLOW_LINKS)) {
      refs.add(git.resolve("refs"));
      for (Path file : List.of(git.resolve("index"), git.resolve("packed-refs"))) {
        if (Files.isRegularFile(file, NOFOLLOW_LINKS)) {
          refs.addFile(Disk.relative(root, file), file);
        }
      }
      if (!gitState(new FileTree(refs.entries)).equals(gitState(before))) {
        add(git);
      }
    }
  }

  private static Map<String, Digest> gitState(FileTree tree) {
    var state = new HashMap<String, Digest>();
    tree.entries()
        .forEach(
            (path, entry) -> {
              if (path.startsWith(".git/")
                  && entry instanceof FileTree.Regular file
                  && GIT_STATE.matcher(path).matches()) {
                state.put(path, file.digest());
              }
            });
    return state;
  }

  /** All that was found, as it is in the workspace. */
  public FileTree tree() {
    return new FileTree(entries);
  }

  /**
   * Writes the files that the fixture does not have, and gives the tree. What is not kept is opaque
   * in it.
   *
   * @param values all that is masked in installed packages, which are full of example keys, unless
   *     the attempt has let a secret out elsewhere
   */
  public FileTree pack(MaskedFolder folder, String archive, Secrets values) throws IOException {
    var kept = new TreeMap<String, FileTree.Entry>();
    // Two masked names may be the same, and no probe could use such a file.
    entries.forEach(
        (path, entry) -> {
          String masked = folder.secrets().mask(path);
          kept.put(masked, masked.equals(path) ? entry : new FileTree.Opaque(MAY_HOLD_SECRET));
        });
    Map<String, FileTree.Regular> files = new FileTree(kept).files();
    if (files.isEmpty()) {
      return new FileTree(kept);
    }
    boolean clean = folder.masked().isEmpty();
    Secrets inPackages = clean ? folder.noting(values) : folder.secrets();

    long room = MOST_BYTES;
    try (var zip =
        new ZipOutputStream(
            new BufferedOutputStream(Files.newOutputStream(folder.path(archive))))) {
      zip.setLevel(java.util.zip.Deflater.BEST_SPEED);
      for (Map.Entry<String, FileTree.Regular> entry : files.entrySet()) {
        String path = entry.getKey();
        if (entry.getValue().equals(before.entries().get(path))) {
          continue;
        }
        if (entry.getValue().size() > Math.min(room, MOST_BYTES / 4)) {
          kept.put(path, new FileTree.Opaque("it is too large"));
        } else if (!clean && GIT_OBJECT.matcher(path).matches()) {
          // Git compresses what is committed, so a secret could not be found in it.
          kept.put(path, new FileTree.Opaque(MAY_HOLD_SECRET));
        } else {
          room -= entry.getValue().size();
          zip.putNextEntry(new ZipEntry(path));
          Secrets secrets = KeyFiles.isInPackage(path) ? inPackages : folder.secrets();
          zip.write(secrets.mask(Files.readAllBytes(root.resolve(path))));
        }
      }
    }
    return new FileTree(kept);
  }
}
