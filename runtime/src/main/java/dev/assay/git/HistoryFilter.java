package dev.assay.git;

import java.io.IOException;

/** What a copy of a history must leave out. Paths start at the repository's root. */
public interface HistoryFilter {
  /** Whether a version of this file is worth reading, in search of something to leave out. */
  boolean reads(String path);

  /**
   * Is shown each such version, before any of the questions below. True leaves that version out.
   */
  boolean dropsContent(String path, byte[] content) throws IOException;

  /** Is told an earlier name of a file that is left out. Another file may have taken it since. */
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
