package dev.assay.workspace;

import dev.assay.git.Git;
import dev.assay.value.ProblemException;
import java.io.IOException;

/** Edits the index of a workspace's own repository. */
public record GitIndex(Git git) {
  /**
   * Keeps Assay's edit of a tracked file out of {@code git status}, and out of the agent's commits.
   */
  public void skipWorktree(Workspace workspace, String path) throws IOException {
    try {
      git.commands(workspace.root(), workspace.temp()).skipWorktree(path);
    } catch (ProblemException e) {
      // The file is not tracked or there is no git, so the agent sees no change either.
    }
  }
}
