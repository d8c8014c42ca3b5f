package dev.assay.planning;

import dev.assay.compare.RunResult;
import dev.assay.compare.SinceLast;
import dev.assay.plan.Plan;
import dev.assay.value.RunId;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Finds the last other version of a draft's guidance, and the whole run of it that has the most of
 * the draft's cases. Runs come newest first.
 */
final class LastVersionFinder {
  private final Plan draft;
  private @Nullable Plan best;
  private @Nullable RunId found;
  private boolean done;

  LastVersionFinder(Plan draft) {
    this.draft = draft;
    done =
        draft.kind().triggers()
            || draft.execution().shard() != null
            || SinceLast.shared(draft, draft).isEmpty();
  }

  /** Reads a run's result, which most runs are not worth. */
  interface Reading {
    RunResult result() throws IOException;
  }

  /** Says whether an older run with the same attempts could not be found either. */
  boolean consider(Plan earlier, Reading reading) throws IOException {
    // Cases that were picked for failing would make any edit look good.
    if (done
        || earlier.background().onlyFailed()
        || earlier.execution().shard() != null
        || SinceLast.shared(earlier, draft).isEmpty()) {
      return done;
    }
    if (SinceLast.edit(earlier, draft).isEmpty()) {
      // A run of today's version, on as many cases, has looked already.
      if (best == null && covered(earlier) == draft.cases().size()) {
        found = earlier.background().lastVersion();
        done = true;
      }
    } else if (best != null && SinceLast.edit(earlier, best).isPresent()) {
      done = true;
    } else if (best == null || covered(earlier) > covered(best)) {
      if (!isWhole(reading.result())) {
        return false;
      }
      best = earlier;
      found = earlier.run();
      done = covered(earlier) == draft.cases().size();
    }
    return true;
  }

  private long covered(Plan earlier) {
    return draft.cases().keySet().stream().filter(earlier.cases()::containsKey).count();
  }

  private static boolean isWhole(RunResult result) {
    return result.shortfalls().isEmpty() && result.all().scored() > 0;
  }

  /** Whether older runs could still change what is found. */
  boolean isSearching() {
    return !done;
  }

  @Nullable RunId found() {
    return found;
  }
}
