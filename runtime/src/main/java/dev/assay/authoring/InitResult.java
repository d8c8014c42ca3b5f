package dev.assay.authoring;

import dev.assay.compare.RunResult;
import dev.assay.format.Records;
import dev.assay.render.Printout;
import dev.assay.render.Style;
import dev.assay.value.Json;
import java.nio.file.Path;
import java.util.List;

/** How {@code init} ended. */
public sealed interface InitResult extends Printout permits InitResult.Saved, FolderDrafts {
  List<Path> saved();

  RunResult.Status status();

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
