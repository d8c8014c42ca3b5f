package dev.assay.dispatch;

import dev.assay.format.Records;
import dev.assay.store.Store;
import dev.assay.value.Digest;
import dev.assay.value.Problem;
import dev.assay.value.Stored;
import java.io.IOException;
import java.util.List;

/** How a task ended. It holds no text of the user's or the agent's. */
public sealed interface TaskResult {
  /** Its records are in the store. */
  @Stored("Done")
  record Done() implements TaskResult {}

  /** It was put off or cut short, and may be sent again. */
  @Stored("Undone")
  record Undone() implements TaskResult {}

  /** The run stops, for the reasons in this blob. */
  @Stored("Stopped")
  record Stopped(Digest reasons) implements TaskResult {}

  /** The worker does not share the store, and so could not even leave its reasons there. */
  @Stored("Stranger")
  record ForeignStore(String worker) implements TaskResult {}

  /** The content of a blob of reasons. */
  @Stored("Reasons")
  record Reasons(List<Problem> problems) {}

  static TaskResult stopped(List<Problem> problems, Store store) throws IOException {
    return new Stopped(store.blobs().put(Records.write(new Reasons(problems))));
  }

  /** Why the run stops; nothing if it need not. */
  default List<Problem> problems(Store store) throws IOException {
    return switch (this) {
      case Done _, Undone _ -> List.of();
      case Stopped(Digest reasons) ->
          Records.read(store.blobs().read(reasons), Reasons.class, store.root()).problems;
      case ForeignStore(String worker) ->
          List.of(
              Problem.error(
                  null,
                  "the worker " + worker + " cannot read or write this run in its store",
                  "Every worker's --store must be the same shared folder, with room left. The"
                      + " worker has printed the cause."));
    };
  }
}
