package dev.assay.cli;

import dev.assay.api.Assay;
import dev.assay.api.RunRequest;
import dev.assay.render.Printable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code assay demo}: an ordinary run of the bundled example. */
@Command(
    description = "Runs a bundled experiment on a simulated agent. Needs no account.",
    footer = {"", "Example: assay demo --seed 2"})
final class DemoCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "Another seed gives other noise. Default: 1.")
  long seed = 1;

  @Mixin ResultOptions options = new ResultOptions();

  DemoCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() throws IOException {
    try (Assay assay = invocation.openAssay(options)) {
      Path example = assay.settings().bundled("examples/release-notes");
      int code =
          options.printResult(
              invocation,
              assay.execute(
                  assay.plan(RunRequest.of(example).seed(seed).fresh("this is the demo").build())));
      Path shown =
          example.startsWith(invocation.workingFolder())
              ? invocation.workingFolder().relativize(example)
              : example;
      invocation
          .terminal()
          .tell(
              "\nNext, edit SKILL.md in a copy of "
                  + Printable.line(shown.toString())
                  + " and run that, or test a skill of your own: assay run path/to/skill");
      return code;
    }
  }
}
