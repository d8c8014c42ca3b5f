package dev.assay.conversation;

import dev.assay.git.Repository;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The files with which a conversation began, as far as they can be told.
 *
 * @param base null if the files are in no commit that can be found
 * @param folder where the user worked, from the root of the files; empty for the root itself
 * @param files the texts that differed from the commit, by their paths from the root; not masked
 * @param executable those of them that could be run
 * @param deleted the commit's files that were gone
 * @param staged the paths whose changes were staged
 * @param gaps what could not be restored
 */
public record StartingFiles(
    @Nullable Base base,
    String folder,
    Map<String, String> files,
    List<String> executable,
    List<String> deleted,
    List<String> staged,
    List<String> gaps) {

  /** The commit that was checked out. */
  public record Base(Repository repository, String commit) {}
}
