package dev.assay.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.attempt.Change;
import dev.assay.compare.ScoredAttempt;
import dev.assay.engine.Ledger;
import dev.assay.engine.StoredArchive;
import dev.assay.load.GuidanceReader;
import dev.assay.plan.Plan;
import dev.assay.plan.Slot;
import dev.assay.report.Exhibit;
import dev.assay.report.Iteration;
import dev.assay.report.Printable;
import dev.assay.secret.Secrets;
import dev.assay.store.Disk;
import dev.assay.store.Store;
import dev.assay.value.Json;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code assay export}: a run as the next iteration of a skill-creator workspace. */
@Command(
    description = "Writes a run as the next iteration of a skill-creator workspace.",
    footer = {"", "Example: assay export last"})
final class ExportCommand implements Callable<Integer> {
  private final Surroundings around;

  @Mixin RunName name = new RunName();

  @Option(
      names = {"--output", "-o"},
      paramLabel = "DIR",
      description = "The workspace. Default: <skill>-workspace, beside the skill.")
  @Nullable Path output;

  @Mixin CommonOptions options = new CommonOptions();

  ExportCommand(Surroundings around) {
    this.around = around;
  }

  @Override
  public Integer call() throws IOException {
    Store store = options.store(around);
    Ledger ledger = Ledger.read(store, name.in(store), Wiring.parsers(), null);
    Exhibit exhibit = new Exhibits(store, around).of(ledger);
    if (exhibit.result().all().usable() == 0) {
      throw new ProblemException("this run has no attempt to export", null);
    }
    Path workspace =
        Files.createDirectories(
            output != null ? around.resolve(output) : usualWorkspace(ledger.plan(), store));
    int number =
        1
            + Disk.names(workspace).stream()
                .filter(folder -> folder.matches("iteration-\\d{1,8}"))
                .mapToInt(folder -> Integer.parseInt(folder.substring("iteration-".length())))
                .max()
                .orElse(0);
    Path draft =
        Files.createDirectory(workspace.resolve(".draft-" + ProcessHandle.current().pid()));
    Path iteration = workspace.resolve("iteration-" + number);
    try {
      new Iteration(exhibit).write(new Into(draft));
      Files.move(draft, iteration);
    } finally {
      Disk.remove(draft);
    }
    around
        .terminal()
        .report(
            exhibit.result().errors().stream()
                .map(error -> Problem.warning(null, error.message(), null))
                .toList());
    options.print(
        around,
        () ->
            Json.object()
                .put("format", 1)
                .put("run", ledger.plan().run().text())
                .put("path", iteration.toString())
                .put("iteration", number),
        () -> Printable.line("Wrote " + iteration) + "\n");
    return Exit.PASSED;
  }

  private Path usualWorkspace(Plan plan, Store store) {
    Path file = SavedSuite.file(plan, store);
    Stream<Path> skills =
        Stream.concat(
            Stream.of(Disk.parent(file), Disk.parent(file).resolve("..").normalize()),
            plan.origin().secrets().stream().map(Path::of));
    return skills
        .filter(folder -> GuidanceReader.skillFile(folder).isPresent())
        .findFirst()
        .map(skill -> skill.resolveSibling(skill.getFileName() + "-workspace"))
        .orElse(around.resolve(Path.of(Slot.slug(plan.origin().suite()) + "-workspace")));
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
          Secrets.SHAPES.mask(Files.readAllBytes(StoredArchive.fileOf(attempt, change))));
    }

    private Path target(String path) throws IOException {
      Path file = folder.resolve(Secrets.SHAPES.mask(path));
      Files.createDirectories(Disk.parent(file));
      return file;
    }
  }
}
