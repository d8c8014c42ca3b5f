package dev.assay.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.attempt.Change;
import dev.assay.compare.ScoredAttempt;
import dev.assay.files.Disk;
import dev.assay.load.GuidanceReader;
import dev.assay.plan.Plan;
import dev.assay.plan.Slot;
import dev.assay.render.Iteration;
import dev.assay.render.Printable;
import dev.assay.render.Printout;
import dev.assay.render.ReportInput;
import dev.assay.runs.RunRecords;
import dev.assay.runs.StoredRunFiles;
import dev.assay.secret.Secrets;
import dev.assay.session.SavedSuite;
import dev.assay.value.Json;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a run as the next iteration of a skill-creator workspace. The folder appears whole or not
 * at all.
 */
record IterationExport(StoredRun run) {
  Printout write(@Nullable Path output) throws IOException {
    RunRecords records = run.read();
    ReportInput input = run.input(records);
    if (input.result().all().usable() == 0) {
      throw new ProblemException("this run has no attempt to export", null);
    }
    Path workspace =
        Files.createDirectories(
            output != null ? run.context().resolve(output) : usualWorkspace(records.plan()));
    int number =
        1
            + Disk.names(workspace).stream()
                .filter(folder -> folder.matches("iteration-\\d{1,8}"))
                .mapToInt(folder -> Integer.parseInt(folder.substring("iteration-".length())))
                .max()
                .orElse(0);
    Path draft = Files.createDirectory(workspace.resolve(".draft-" + UUID.randomUUID()));
    Path iteration = workspace.resolve("iteration-" + number);
    try {
      new Iteration(input).write(new Into(draft));
      Files.move(draft, iteration);
    } finally {
      Disk.remove(draft);
    }

    run.assay()
        .report(
            input.report().errors().stream()
                .map(error -> Problem.warning(null, error.message(), null))
                .toList());
    return Printout.of(
        () ->
            Json.object()
                .put("format", 1)
                .put("run", records.plan().run().text())
                .put("path", iteration.toString())
                .put("iteration", number),
        _ -> Printable.line("Wrote " + iteration) + "\n");
  }

  private Path usualWorkspace(Plan plan) {
    Path file = SavedSuite.file(plan, run.store());
    Stream<Path> skills =
        Stream.concat(
            Stream.of(Disk.parent(file), Disk.parent(file).resolve("..").normalize()),
            plan.origin().secrets().stream().map(Path::of));
    return skills
        .filter(folder -> GuidanceReader.skillFile(folder).isPresent())
        .findFirst()
        .map(skill -> skill.resolveSibling(skill.getFileName() + "-workspace"))
        .orElse(run.context().resolve(Path.of(Slot.slug(plan.origin().suite()) + "-workspace")));
  }

  private record Into(Path folder) implements Iteration.Sink {
    @Override
    public void text(String path, String content) throws IOException {
      Files.write(target(path), Secrets.SHAPES.mask(content.getBytes(UTF_8)));
    }

    @Override
    public void copy(String path, ScoredAttempt attempt, Change change) throws IOException {
      Files.write(
          target(path),
          Secrets.SHAPES.mask(Files.readAllBytes(StoredRunFiles.fileOf(attempt, change))));
    }

    private Path target(String path) throws IOException {
      Path file = folder.resolve(Secrets.SHAPES.mask(path));
      Files.createDirectories(Disk.parent(file));
      return file;
    }
  }
}
