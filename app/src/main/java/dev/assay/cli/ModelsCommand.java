package dev.assay.cli;

import dev.assay.report.Inventory;
import dev.assay.suite.Models;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code assay models}: the aliases, who accepts them, and their prices. */
@Command(
    description = "Lists model aliases, the agents that accept them, and their prices.",
    footer = {"", "Example: assay models --format json"})
final class ModelsCommand implements Callable<Integer> {
  private final Surroundings around;

  @Mixin CommonOptions options = new CommonOptions();

  ModelsCommand(Surroundings around) {
    this.around = around;
  }

  @Override
  public Integer call() {
    Models models = Wiring.models(around);
    if (options.json()) {
      around.terminal().print(Inventory.modelsJson(models));
    } else {
      around.terminal().out().print(Inventory.models(models, Wiring.modelsFile(around).toString()));
    }
    return Exit.PASSED;
  }
}
