package dev.assay.cli;

import dev.assay.api.Approvals;
import dev.assay.api.Assay;
import dev.assay.api.Question;
import dev.assay.api.Settings;
import dev.assay.suite.Access;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/**
 * What a command is started with: the terminal, the environment, the working folder and the clock.
 */
record Invocation(
    Terminal terminal,
    Map<String, String> variables,
    Path workingFolder,
    Clock clock,
    BooleanSupplier interrupted) {
  /** Opens the library for a command that starts no agent with access, and asks nothing. */
  Assay openAssay(GlobalOptions options) {
    return openAssay(options, Access.READ, false);
  }

  /**
   * Opens the library with this terminal as its listener and, if someone is there, to answer its
   * questions.
   */
  Assay openAssay(GlobalOptions options, Access allowed, boolean yes) {
    terminal.suggestWith(options.storeOption());
    var listener = new TerminalListener(terminal, options);
    Predicate<Question> asker = question -> listener.confirm(question, interrupted);
    return Assay.open(
        settings().store(options.store),
        listener,
        new Approvals(allowed, yes, terminal.interactive() ? asker : null));
  }

  Settings settings() {
    return Settings.of(workingFolder, variables).clock(clock).cancelledWhen(interrupted);
  }

  Optional<String> variable(String name) {
    return Optional.ofNullable(variables.get(name)).filter(value -> !value.isEmpty());
  }
}
