package dev.assay.cli;

import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

/** {@code assay completion}: a script that completes commands and options. */
@Command(
    description = "Prints a completion script for bash and zsh.",
    footer = {"", "Example: source <(assay completion)"})
final class CompletionCommand implements Callable<Integer> {
  private final Surroundings around;

  CompletionCommand(Surroundings around) {
    this.around = around;
  }

  @Override
  public Integer call() {
    around
        .terminal()
        .out()
        .print(picocli.AutoComplete.bash("assay", Assay.parser(around, new String[0])));
    return Exit.PASSED;
  }
}
