package dev.assay.authoring;

import dev.assay.compare.RunResult;
import dev.assay.compare.Spend;
import dev.assay.format.Records;
import dev.assay.render.Figures;
import dev.assay.render.Printable;
import dev.assay.render.Printout;
import dev.assay.render.Style;
import dev.assay.value.Json;
import dev.assay.value.Words;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How {@code init} ended. */
public sealed interface InitResult extends Printout
    permits InitResult.Saved, FolderDrafts, ConversationCases, CommitCases {
  List<Path> saved();

  RunResult.Status status();

  /** The last lines: what was spent, if anything, and what to do next. */
  static String ending(Spend spent, @Nullable String next) {
    return (spent.calls() == 0
            ? ""
            : "Spent: " + Words.count(spent.calls(), "call") + ", " + Figures.cost(spent) + ".\n")
        + (next == null ? "" : Printable.line("Next: " + next) + "\n");
  }

  /** The files of one skill or prompt, which the listener has been told of. */
  record Saved(List<Path> saved) implements InitResult {
    @Override
    public RunResult.Status status() {
      return RunResult.Status.PASSED;
    }

    @Override
    public Object json() {
      return Json.object()
          .put("format", 1)
          .set("saved", Records.tree(saved.stream().map(Path::toString).toList()));
    }

    @Override
    public String text(Style style) {
      return saved.isEmpty() ? "Nothing was saved.\n" : "";
    }
  }
}
