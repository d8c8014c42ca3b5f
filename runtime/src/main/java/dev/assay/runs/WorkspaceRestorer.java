package dev.assay.runs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.assay.attempt.Change;
import dev.assay.secret.Marks;
import dev.assay.store.Blobs;
import dev.assay.value.FileTree;
import dev.assay.workspace.ExtraFiles;
import dev.assay.workspace.TreeWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Writes an attempt's workspace into a folder, without the guidance. */
public final class WorkspaceRestorer {
  private final AttemptEvidence evidence;
  private final Blobs blobs;
  private final TreeWriter writer;
  private final List<String> tooLarge = new ArrayList<>();
  private final Set<String> masked = new TreeSet<>();

  /**
   * The paths at which the folder is not as the agent left it.
   *
   * @param tooLarge those that were not kept
   * @param masked those with a secret masked in their name or content
   */
  public record Gaps(List<String> tooLarge, List<String> masked) {}

  /** The content of a file in a cache or a repository. */
  public interface ExtraContents {
    byte[] read(String path, FileTree.Regular file) throws IOException;
  }

  public WorkspaceRestorer(AttemptEvidence evidence, Blobs blobs, TreeWriter writer) {
    this.evidence = evidence;
    this.blobs = blobs;
    this.writer = writer;
  }

  /** As the agent found it. */
  Gaps start() throws IOException {
    writer.lay(fixture(), "", blobs);
    return gaps();
  }

  /**
   * Makes a copy of the fixture as the agent left it, with its new caches, commits and empty
   * folders.
   */
  public Gaps applyChanges(FileTree extra, ExtraContents contents) throws IOException {
    var written = new TreeMap<String, FileTree.Entry>();
    for (Change change : evidence.attempt.changes()) {
      writer.clear(change.path());
      noteMarks(change.path(), change.path() + change.after());
      if (change.after() instanceof FileTree.Regular && !change.kept()) {
        tooLarge.add(change.path());
      } else if (change.after() != null) {
        written.put(change.path(), change.after());
      }
    }
    lay(written, (path, _) -> evidence.files.bytes(AttemptEvidence.FILES + "/" + path));

    extra
        .entries()
        .forEach(
            (path, entry) -> {
              if (entry instanceof FileTree.Opaque(String why)) {
                (why.equals(ExtraFiles.MAY_HOLD_SECRET) ? masked : tooLarge).add(path);
              }
            });
    var missing = new TreeMap<>(extra.entries());
    if (missing.containsKey(".git")) {
      // The record has the whole repository, most of which is already there.
      for (Map.Entry<String, FileTree.Entry> entry : fixture().entries().entrySet()) {
        String path = entry.getKey();
        if ((path.equals(".git") || path.startsWith(".git/"))
            && !missing.remove(path, entry.getValue())) {
          writer.clear(path);
        }
      }
    }
    lay(missing, contents);
    return gaps();
  }

  private FileTree fixture() throws IOException {
    return blobs.tree(evidence.attempt.provenance().fixture());
  }

  private void lay(Map<String, FileTree.Entry> entries, ExtraContents contents) throws IOException {
    writer.lay(
        entries,
        "",
        (path, file, out) -> {
          byte[] bytes = contents.read(path, file);
          if (hasMasks()) {
            noteMarks(path, path + new String(bytes, ISO_8859_1));
          }
          out.write(bytes);
        });
  }

  private void noteMarks(String path, String text) {
    if (hasMasks() && !Marks.in(text).isEmpty()) {
      masked.add(path);
    }
  }

  private boolean hasMasks() {
    return !evidence.attempt.call().masked().isEmpty();
  }

  private Gaps gaps() {
    return new Gaps(List.copyOf(tooLarge), List.copyOf(masked));
  }
}
