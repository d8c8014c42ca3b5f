package dev.assay.workspace;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.assay.files.Disk;
import dev.assay.process.OpenFolders;
import dev.assay.store.Blobs;
import dev.assay.value.Digest;
import dev.assay.value.FileTree;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Puts fixtures in workspaces. What a used copy of a large fixture still has untouched is kept, and
 * becomes part of a later copy. A copy about which there is any doubt is deleted.
 */
public final class FixtureCopies {
  /** Below both of these, writing a copy costs less than looking through the processes. */
  private static final int MANY_ENTRIES = 500;

  private static final long MANY_BYTES = 32L << 20;

  /** The room that an entry is taken to need on a disk, besides its content. */
  private static final long BLOCK = 4096;

  private static final int MOST_SPARES = 32;
  private static final long MOST_SPARE_BYTES = 8L << 30;

  private final Scratch scratch;
  private final OpenFolders openFolders;
  private final int manyEntries;

  /** The oldest comes first. */
  private final List<Spare> spares = new ArrayList<>();

  /** Copies share parts only if these are equal. */
  private record Kind(Blobs blobs, Digest fixture, String user) {}

  /** The untouched parts of a used copy, in a folder whose path no agent was given. */
  private record Spare(Kind kind, CopyBuilder builder, long bytes, Workspace holder) {}

  public FixtureCopies(Scratch scratch, OpenFolders openFolders) {
    this(scratch, openFolders, MANY_ENTRIES);
  }

  FixtureCopies(Scratch scratch, OpenFolders openFolders, int manyEntries) {
    this.scratch = scratch;
    this.openFolders = openFolders;
    this.manyEntries = manyEntries;
  }

  /**
   * Puts a fixture in an empty workspace, for the attempts of one condition. Inodes' numbers and
   * birth times cannot be set, and show which files were written again. So no part goes from one
   * condition to another.
   */
  public FixtureCopy forAttempt(
      Workspace workspace, @Nullable Digest fixture, Blobs blobs, String condition)
      throws IOException {
    return lay(workspace, fixture, blobs, "condition " + condition);
  }

  /** The same for probes, whose copies have held hidden files and so never go to an agent. */
  public FixtureCopy forProbes(Workspace workspace, @Nullable Digest fixture, Blobs blobs)
      throws IOException {
    return lay(workspace, fixture, blobs, "probes");
  }

  private FixtureCopy lay(Workspace workspace, @Nullable Digest fixture, Blobs blobs, String user)
      throws IOException {
    FileTree tree = blobs.tree(fixture);
    if (fixture != null && isLarge(tree) && InodeState.isKnownIn(workspace.root())) {
      var kind = new Kind(blobs, fixture, user);
      Set<String> earlier = openFolders.running();
      CopyBuilder builder = build(workspace.root(), kind, tree);
      return new FixtureCopy(
          workspace, tree, blobs, builder.parts(), copy -> keep(copy, kind, builder, earlier));
    }
    var parts = new CopyParts(tree);
    if (fixture != null) {
      workspace.writer().lay(tree, "", blobs);
      if (InodeState.isKnownIn(workspace.root())) {
        parts.noteStates(workspace.root());
      }
    }
    return new FixtureCopy(workspace, tree, blobs, parts, _ -> {});
  }

  private boolean isLarge(FileTree tree) {
    return tree.entries().size() >= manyEntries || bytes(tree) >= MANY_BYTES;
  }

  private static long bytes(FileTree tree) {
    return tree.entries().values().stream()
        .mapToLong(entry -> BLOCK + (entry instanceof FileTree.Regular file ? file.size() : 0))
        .sum();
  }

  private CopyBuilder build(Path root, Kind kind, FileTree tree) throws IOException {
    Spare spare = take(kind);
    if (spare != null) {
      try (Workspace holder = spare.holder) {
        spare.builder.rebuild(root, holder.root());
        return spare.builder;
      } catch (IOException e) {
        for (Path entry : FolderEntries.children(root)) {
          Disk.remove(entry);
        }
      }
    }
    return CopyBuilder.write(tree, kind.blobs, root);
  }

  private void keep(FixtureCopy copy, Kind kind, CopyBuilder builder, Set<String> earlier) {
    Path root = copy.workspace.root();
    var unwanted = new ArrayList<Workspace>();
    try {
      // An unconfined agent may have put a link in place of its workspace.
      if (!root.toRealPath().equals(root)) {
        return;
      }
      Workspace holder = scratch.newWorkspace();
      unwanted.add(holder);
      // It is moved first, so that a process which only knows the path cannot enter afterwards.
      Path used = Files.move(root, holder.root(), ATOMIC_MOVE);
      if (openFolders.mayBeInUse(List.of(uniquePart(root), uniquePart(used)), earlier)) {
        return;
      }
      // The guidance and the agent's work must not wait here, where unconfined agents can read.
      if (!copy.checkedAtEnd) {
        copy.parts.check(used);
      }
      builder.removeTouched(used);
      unwanted.clear();
      unwanted.addAll(add(new Spare(kind, builder, bytes(copy.tree), holder)));
    } catch (IOException | UncheckedIOException | DirectoryIteratorException e) {
      // The next copy is written anew.
    } finally {
      unwanted.forEach(Workspace::close);
    }
  }

  /** The end of a workspace's path, from the scratch folder's name on. A mount shows no more. */
  private static String uniquePart(Path root) {
    return root.subpath(root.getNameCount() - 3, root.getNameCount()).toString();
  }

  private synchronized @Nullable Spare take(Kind kind) {
    for (int i = spares.size() - 1; i >= 0; i--) {
      if (spares.get(i).kind.equals(kind)) {
        return spares.remove(i);
      }
    }
    return null;
  }

  /** Adds one, and gives those for which there is no room. */
  private synchronized List<Workspace> add(Spare spare) {
    spares.add(spare);
    long room = Math.min(MOST_SPARE_BYTES, spare.holder.root().toFile().getUsableSpace() / 4);
    var surplus = new ArrayList<Workspace>();
    while (spares.size() > MOST_SPARES || spares.stream().mapToLong(Spare::bytes).sum() > room) {
      surplus.add(spares.removeFirst().holder);
    }
    return surplus;
  }
}
