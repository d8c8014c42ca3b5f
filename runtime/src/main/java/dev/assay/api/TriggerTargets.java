package dev.assay.api;

import dev.assay.session.FolderTriggers;
import dev.assay.session.Neighbours;
import dev.assay.session.ProcessContext;
import dev.assay.session.TriggerSuites;
import dev.assay.suite.Suite;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a request for trigger queries is about: one skill, or the skills of some folders. As for a
 * run, those of its ids that are on the disk are further targets.
 */
record TriggerTargets(ProcessContext context, RunRequest request) {
  FolderTriggers.Asked read(RunRequest.Queries queries, Problems problems) throws IOException {
    List<Path> rivals = Stream.concat(queries.rivals().stream(), request.with().stream()).toList();
    List<Path> targets =
        Stream.concat(
                Stream.of(request.target()),
                request.ids().stream().filter(this::isTarget).map(Path::of))
            .toList();
    if (targets.size() == 1 && !FolderTriggers.isFolder(context, request.target())) {
      Suite suite = TriggerSuites.read(context, request.target(), queries.file(), rivals, problems);
      return new FolderTriggers.Asked(
          suite.with(List.of(), TriggerSuites.cases(suite, queries.maxTurns())), List.of());
    }
    if (queries.file() != null) {
      throw new ProblemException(
          "--queries is for one skill, and the target stands for several",
          "Name that skill's folder, and the others with --with.");
    }
    return new FolderTriggers(context, targets, problems)
        .read(
            Neighbours.read(context, rivals),
            queries.maxTurns(),
            request.agents().isEmpty() ? null : request.agents().getFirst(),
            !request.models().isEmpty());
  }

  /** The ids that select queries. */
  List<String> ids() {
    return request.ids().stream().filter(word -> !isTarget(word)).toList();
  }

  private boolean isTarget(String word) {
    return SetRequest.isTarget(word, context);
  }
}
