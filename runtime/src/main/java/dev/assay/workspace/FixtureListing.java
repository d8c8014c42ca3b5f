package dev.assay.workspace;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.assay.git.Git;
import dev.assay.git.HistoryCopy;
import dev.assay.secret.Withheld;
import dev.assay.store.Store;
import dev.assay.suite.Fixture;
import dev.assay.value.Digest;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lists one source of a fixture, without what would give away the guidance or the answers. */
final class FixtureListing {
  private final SnapshotWriter.Tools tools;
  private final Fixture.Source source;
  private final Listing listing;
  private final List<String> hidden = new ArrayList<>();

  /** The folder that is walked, and its place among the user's own. They differ for a commit. */
  private final Path root;

  private final Path origin;

  private FixtureListing(
      SnapshotWriter.Tools tools, Fixture.Source source, Listing listing, Path root, Path origin) {
    this.tools = tools;
    this.source = source;
    this.listing = listing;
    this.root = root;
    this.origin = origin;
  }

  /** Lists a file or folder as it is. */
  static void add(SnapshotWriter.Tools tools, Fixture.Source source, Listing listing)
      throws IOException {
    Path root = Path.of(source.path()).toRealPath();
    var walk = new FixtureListing(tools, source, listing, root, root);
    walk.add(
        root,
        source.target().isEmpty() && !Files.isDirectory(root)
            ? String.valueOf(root.getFileName())
            : source.target());
    walk.report();
  }

  /** Lists a commit of a repository, with its history. Its files are written into {@code copy}. */
  static void addCommit(
      SnapshotWriter.Tools tools,
      Fixture.Source source,
      String ref,
      Workspace copy,
      Listing listing)
      throws IOException {
    Path origin =
        Git.root(Path.of(source.path()).toRealPath())
            .orElseThrow(
                () ->
                    new ProblemException(
                        source.position(),
                        source.path() + " is not in a git checkout",
                        "To copy a plain folder, write `fixture: FOLDER`."));
    String commit = tools.git().commit(origin, ref);
    tools.git().restore(origin, commit, "", copy.root(), copy.temp());
    var walk = new FixtureListing(tools, source, listing, copy.root(), origin);
    walk.add(copy.root(), "");
    walk.addHistory(copy.root(), "", commit, ref, true);
    walk.report();
    if (Files.exists(copy.root().resolve(".gitmodules"))) {
      tools
          .problems()
          .warn(
              source.position(),
              "the fixture's submodules are empty, since a commit holds none of their files",
              "To copy them, give the checkout as it is: `fixture: FOLDER`.");
    }
  }

  private void add(Path entry, String path) throws IOException {
    boolean top = entry.equals(root);
    if (!FolderEntries.usable(entry) || FolderEntries.leadsOut(root, entry)) {
      leaveOut(path);
    } else if (!(top && Files.isDirectory(entry))
        && tools
            .hiddenFiles()
            .hidesFromFixture(entry, originOf(entry), path, !source.target().isEmpty() || top)) {
      hidden.add(path);
    } else {
      listing.add(path, entry);
      if (top) {
        listing.listedByName(path);
      }
      for (Path child : FolderEntries.children(entry)) {
        if (!child.endsWith(".git")) {
          add(child, Listing.join(path, String.valueOf(child.getFileName())));
        }
      }
      if (Files.isDirectory(entry, NOFOLLOW_LINKS)
          && Files.exists(entry.resolve(".git"), NOFOLLOW_LINKS)) {
        addRepository(entry, path);
      }
    }
  }

  /** A repository with nothing to hide is copied as it is, with its stash, remotes and hooks. */
  private void addRepository(Path folder, String path) throws IOException {
    String git = Listing.join(path, ".git");
    boolean whole = Files.isDirectory(folder.resolve(".git"), NOFOLLOW_LINKS);
    if (!whole && !folder.equals(root)) {
      leaveOut(git);
      return;
    }
    boolean needed = !whole || !hiddenIn(path).isEmpty();
    try {
      if (addHistory(folder, path, null, "", needed)) {
        return;
      }
    } catch (ProblemException e) {
      if (needed) {
        tools
            .problems()
            .warn(
                source.position(),
                "left out of the fixture: "
                    + git
                    + ", which may hold the guidance or the answers and cannot be read",
                e.problems().getFirst().message() + ".");
        return;
      }
    }
    addAsItIs(folder.resolve(".git"), git, listing);
  }

  /**
   * Adds a filtered history if that is needed or the filter finds something, and says whether it
   * did.
   */
  private boolean addHistory(
      Path folder, String path, @Nullable String commit, String ref, boolean needed)
      throws IOException {
    try (Workspace scratch = tools.scratch().newWorkspace()) {
      Path repository = originOf(folder);
      HistoryCopy history =
          HistoryCopy.read(
              tools.git().commands(repository, scratch.temp()),
              commit,
              ref,
              scratch.root(),
              new SecretHistory(tools.hiddenFiles(), repository, folder, hiddenIn(path)));
      if (!needed && !history.droppedAny()) {
        return false;
      }
      Store store = tools.store();
      Digest tree = store.prepared(history.digest()).map(Store.Prepared::tree).orElse(null);
      if (tree == null) {
        var written = new Listing();
        addAsItIs(history.write(), "", written);
        tree = written.store(store.blobs(), tools.keyFiles(), null);
        // Only the command that stored it knows what is masked in it.
        if (!store.secrets().withheld().hasMaskedCredentials()) {
          store.rememberPrepared(
              history.digest(), new Store.Prepared(tree, Withheld.NOTHING, List.of()));
        }
      }
      listing.add(Listing.join(path, ".git"), store.blobs().tree(tree));
      if (history.droppedAny()) {
        tools
            .problems()
            .add(
                Problem.note(
                    "the fixture's git history is rewritten without the guidance and the answers,"
                        + " so its commit ids differ"));
      }
    }
    Path ignored = folder.resolve(".git/info/exclude");
    if (Files.isRegularFile(ignored, NOFOLLOW_LINKS)) {
      listing.add(Listing.join(path, ".git/info/exclude"), ignored);
    }
    return true;
  }

  private void addAsItIs(Path entry, String path, Listing into) throws IOException {
    if (!FolderEntries.usable(entry) || FolderEntries.leadsOut(root, entry)) {
      leaveOut(path);
      return;
    }
    into.add(path, entry);
    for (Path child : FolderEntries.children(entry)) {
      addAsItIs(child, Listing.join(path, String.valueOf(child.getFileName())), into);
    }
  }

  private Path originOf(Path entry) {
    return origin.resolve(root.relativize(entry));
  }

  /** What has been hidden under a folder, by its path from there. */
  private List<String> hiddenIn(String folder) {
    String prefix = Listing.join(folder, "");
    return hidden.stream()
        .filter(path -> path.startsWith(prefix))
        .map(path -> path.substring(prefix.length()))
        .toList();
  }

  private void leaveOut(String path) {
    tools
        .problems()
        .warn(
            source.position(),
            "left out of the fixture: " + path,
            "It is a special file, or points outside the fixture, where an agent must not reach.");
  }

  private void report() {
    if (!hidden.isEmpty()) {
      tools
          .problems()
          .warn(
              source.position(),
              "left out of the fixture, since they would give away the guidance or the answers: "
                  + Words.some(hidden),
              "An input that only resembles them stays if a task names it.");
    }
  }
}
