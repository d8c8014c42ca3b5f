package dev.assay.plan;

import dev.assay.value.RunId;
import dev.assay.value.Stored;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the suite's earlier runs mean for the reading of this one.
 *
 * @param lastVersion the latest run that had another version of the guidance; null if there is none
 * @param tunedOn the cases that {@code improve} has fitted the guidance to
 * @param onlyFailed whether the cases were selected because they failed before
 * @param set the set whose budget the run shares; null for a run on its own
 * @param unread the skills of a folder whose trigger queries could not be read
 */
@Stored("Background")
public record Background(
    @Nullable RunId lastVersion,
    List<String> tunedOn,
    boolean onlyFailed,
    @Nullable RunId set,
    List<String> unread) {
  public static final Background NONE = new Background(null, List.of(), false, null, List.of());

  public Background {
    tunedOn = List.copyOf(tunedOn);
    unread = List.copyOf(unread);
  }

  public Background after(@Nullable RunId run) {
    return new Background(run, tunedOn, onlyFailed, set, unread);
  }

  public Background within(RunId runSet) {
    return new Background(lastVersion, tunedOn, onlyFailed, runSet, unread);
  }
}
