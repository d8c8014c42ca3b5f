package dev.assay.cli;

import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;

/** {@code assay completion}: a script that completes commands and options. */
@Command(
    description = "Prints a completion script for bash and zsh.",
    footer = {"", "Example: source <(assay completion)"})
final class CompletionCommand implements Callable<Integer> {
  private static final Pattern CHOICES = Pattern.compile("(?<=_option_args=\\()[\"A-Z_ ]+");

  private final Invocation invocation;

  CompletionCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    String script =
        picocli.AutoComplete.bash("assay", AssayCommand.parser(invocation, new String[0]));
    // Picocli offers the names of enum constants, and the options take them as the suite spells
    // them.
    invocation
        .terminal()
        .out()
        .print(
            CHOICES
                .matcher(script)
                .replaceAll(found -> found.group().toLowerCase(Locale.ROOT).replace('_', '-')));
    return Exit.PASSED;
  }
}
