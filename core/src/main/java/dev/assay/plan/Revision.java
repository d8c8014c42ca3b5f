package dev.assay.plan;

import dev.assay.value.Stored;
import dev.assay.value.Words;
import org.jspecify.annotations.Nullable;

/** The state of a git checkout. The commit is null before the first one is made. */
@Stored("Revision")
public record Revision(@Nullable String commit, boolean dirty) {
  public static String brief(@Nullable Revision revision) {
    return revision == null || revision.commit == null ? "none" : Words.head(revision.commit, 8);
  }
}
