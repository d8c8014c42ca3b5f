package dev.assay.git;

import dev.assay.value.ProblemException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Git's commands on the files of one commit, in a checkout or a submodule.
 *
 * @param root the folder that holds .git
 */
record CommitFiles(Git git, Path root, String commit) {
  /** What a commit has at a path. */
  record Entry(String mode, String id) {
    boolean isLink() {
      return mode.equals("120000");
    }

    boolean isSubmodule() {
      return mode.equals("160000");
    }

    boolean isFile() {
      return mode.startsWith("100");
    }

    boolean isFolder() {
      return !isFile() && !isLink();
    }

    boolean isExecutable() {
      return mode.equals("100755");
    }
  }

  /**
   * Every file and folder, by its path from the root.
   *
   * @throws ProblemException if the commit has not been fetched
   */
  Map<String, Entry> entries() throws IOException {
    var entries = new LinkedHashMap<String, Entry>();
    for (String line : lines("ls-tree", "-r", "-t", "-z", commit)) {
      int tab = line.indexOf('\t');
      String[] fields = line.substring(0, tab).split(" ", -1);
      entries.put(line.substring(tab + 1), new Entry(fields[0], fields[2]));
    }
    return entries;
  }

  /** Writes these files into a folder, converted as a checkout would convert them. */
  void export(Collection<String> paths, Path into, Path temp) throws IOException {
    Files.createDirectories(into);
    Path own = Files.createTempDirectory(temp, "index");
    git.onOwnIndex(root, into, own, "", "read-tree", commit);
    git.onOwnIndex(
        root, into, own, String.join("\0", paths) + "\0", "checkout-index", "-z", "--stdin");
  }

  /** The output of a command whose lines end in NUL. */
  List<String> lines(String... arguments) throws IOException {
    return git.lines(root, arguments);
  }
}
