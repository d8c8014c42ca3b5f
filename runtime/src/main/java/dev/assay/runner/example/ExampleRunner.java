package dev.assay.runner.example;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.attempt.Fault;
import dev.assay.attempt.Step;
import dev.assay.runner.AssayEventsParser;
import dev.assay.runner.Conversation;
import dev.assay.runner.EventWriter;
import dev.assay.runner.Job;
import dev.assay.runner.Runner;
import dev.assay.runner.Traits;
import dev.assay.runner.TranscriptBuilder;
import dev.assay.simulator.Simulator;
import dev.assay.suite.Example;
import dev.assay.value.Json;
import dev.assay.value.Problems;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Leaves an example's files, calls and answer behind. No model takes part. */
public final class ExampleRunner implements Runner {
  /** The variable of a task that holds the index of its example. */
  public static final String INDEX = "EXAMPLE";

  private final List<Example> examples;

  public ExampleRunner(List<Example> examples) {
    this.examples = List.copyOf(examples);
  }

  @Override
  public Traits traits() {
    return Traits.of(AssayEventsParser.NAME, Traits.Ability.WORKSPACE, Traits.Ability.SHOWS_TOOLS);
  }

  /** The examples were checked when the suite was read. */
  @Override
  public void prepare(Problems problems) {}

  @Override
  public Conversation open(Job job) {
    Example example = examples.get(Integer.parseInt(requireNonNull(job.task().env().get(INDEX))));
    return turn -> {
      var events = new EventWriter(turn.out());
      events.emit(EventWriter.of("start").put("traced", example.calls() != null));
      for (Example.Use use : requireNonNullElse(example.calls(), List.<Example.Use>of())) {
        events.tool(call(use, job.simulator()));
      }
      for (String path : example.delete()) {
        if (!Files.deleteIfExists(job.workspace().resolve(path))) {
          return events.fail(Fault.CRASH, null, "the fixture has no file " + path + " to delete");
        }
      }
      if (example.files() != null) {
        copy(Path.of(example.files()), job.workspace());
      }
      events.message(example.answer());
      return events.end("completed");
    };
  }

  private static Step.ToolCall call(Example.Use use, @Nullable Simulator simulator) {
    JsonNode arguments = Json.parseOrMissing(use.arguments());
    if (simulator != null
        && simulator.list().stream().anyMatch(offer -> offer.name().equals(use.name()))) {
      return simulator.call(use.name(), arguments).asStep(arguments);
    }
    return new Step.ToolCall(
        use.name(),
        Words.parse(Step.Action.class, use.name()).orElse(Step.Action.OTHER),
        TranscriptBuilder.target(arguments, "target"),
        arguments,
        "",
        Step.Status.OK);
  }

  /** Only the content is copied, so that a file which is the same as the fixture's is no change. */
  private static void copy(Path from, Path to) throws IOException {
    try (Stream<Path> files = Files.walk(from)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Path target = to.resolve(from.relativize(file));
        Files.createDirectories(requireNonNull(target.getParent()));
        Files.write(target, Files.readAllBytes(file));
        if (Files.isExecutable(file)) {
          target.toFile().setExecutable(true, false);
        }
      }
    }
  }
}
