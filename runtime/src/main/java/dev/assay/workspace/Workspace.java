package dev.assay.workspace;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.assay.files.Disk;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The fresh folder in which an agent works during one call. It does not confine the agent; a
 * sandbox does.
 */
public final class Workspace implements AutoCloseable {
  private final Path holder;
  private final Path root;
  private final Path temp;

  private final @Nullable Consumer<Workspace> onRelease;

  Workspace(Path holder, @Nullable Consumer<Workspace> onRelease) throws IOException {
    this.onRelease = onRelease;
    this.holder = holder;
    root = Files.createDirectory(holder.resolve("workspace"));
    temp = Files.createDirectory(holder.resolve("tmp"));
  }

  public Path root() {
    return root;
  }

  /** A private folder beside the workspace, for the agent's own settings, caches and logs. */
  public Path temp() {
    return temp;
  }

  /**
   * Whether its disk has no room left. Only a write can tell, given quotas and limits on the number
   * of files.
   */
  public boolean diskIsFull() {

    try {
      Files.delete(Files.write(holder.resolve("room"), new byte[1 << 14]));
      return false;
    } catch (AccessDeniedException | NoSuchFileException e) {
      // An unconfined agent may have changed the folder.
      return false;
    } catch (IOException e) {
      return true;
    }
  }

  public TreeWriter writer() {
    return new TreeWriter(root);
  }

  /**
   * Makes the workspace a git root, where agents stop looking for parents' skills and settings.
   *
   * @param unlisted kept out of {@code git status}, which must read the same in every condition
   */
  public void makeRepository(List<String> unlisted) throws IOException {
    Path git = root.resolve(".git");
    if (!Files.exists(git, NOFOLLOW_LINKS)) {
      // This is all that `git init` needs to leave, and it costs no process.
      Files.createDirectories(git.resolve("objects"));
      Files.createDirectories(git.resolve("refs/heads"));
      Files.writeString(git.resolve("HEAD"), "ref: refs/heads/main\n");
    }
    // Not in info/exclude, since Gemini CLI refuses to read what is listed there.
    Path list =
        Files.writeString(
            temp.resolve("unlisted"),
            unlisted.stream().map(path -> "/" + path + "\n").collect(joining()));
    Files.writeString(
        writer().folder(".git").resolve("config"),
        "\n[core]\n\texcludesFile = " + TextNode.valueOf(list.toString()) + "\n",
        StandardOpenOption.CREATE,
        StandardOpenOption.APPEND);
  }

  @Override
  public void close() {
    try {
      if (onRelease != null && Disk.names(root).isEmpty() && Disk.names(temp).isEmpty()) {
        onRelease.accept(this);
      } else {
        Disk.remove(holder);
      }
    } catch (IOException e) {
      // A sealed attempt must not fail over files that cannot be deleted; the scratch folder is
      // cleared again later.
    }
  }
}
