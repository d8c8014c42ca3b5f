package dev.assay.git;

import java.io.IOException;

/** What a copy of a history must leave out. Paths start at the repository's root. */
public interface HistoryFilter {
  /** Whether a version of this file is worth reading, in search of something to leave out. */
  boolean reads(String path);

  /**
   * Whether to leave out one version of a file, going by its content. It is asked before the
   * methods below.
   */
  boolean dropsContent(String path, byte[] content) throws IOException;

  /**
   * Notes an earlier name of a file that is left out. Another file may have taken that name since.
   */
  void dropIfGone(String path);

  /** Whether every version of this file is left out. */
  boolean dropsPath(String path);

  /**
   * Whether a commit's message is replaced.
   *
   * @param suspect whether the commit also changed something that is left out
   */
  boolean dropsMessage(String message, boolean suspect);
}
