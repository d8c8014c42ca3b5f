package dev.assay.cli;

import dev.assay.report.Inventory;
import dev.assay.runner.CliRunner;
import dev.assay.runner.Health;
import dev.assay.runner.Host;
import dev.assay.runner.Runner;
import dev.assay.runner.api.ApiRunner;
import dev.assay.sandbox.Bubblewrap;
import dev.assay.sandbox.Sandbox;
import dev.assay.secret.KnownSecrets;
import dev.assay.suite.Agent;
import dev.assay.suite.Performer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code assay doctor}: what is installed, logged in and confined. It spends nothing. */
@Command(
    description = "Shows which agents are ready, and whether a sandbox works. Spends nothing.",
    footer = {"", "Example: assay doctor"})
final class DoctorCommand implements Callable<Integer> {
  private final Surroundings around;

  @Mixin CommonOptions options = new CommonOptions();

  DoctorCommand(Surroundings around) {
    this.around = around;
  }

  @Override
  public Integer call() throws IOException {
    try (Host host =
        Host.of(around.variables(), new KnownSecrets(around.variables()), around.workingFolder())) {
      var clis = new ArrayList<Inventory.Cli>();
      var keys = new ArrayList<Inventory.Key>();
      for (String name : Stream.concat(Agent.CLIS.stream(), Agent.APIS.stream()).toList()) {
        Runner runner = Wiring.runner(new Performer(Agent.named(name).orElseThrow(), null), host);
        if (runner instanceof CliRunner cli) {
          Health health = cli.examine();
          clis.add(
              new Inventory.Cli(
                  name,
                  health.program() == null ? null : health.program().toString(),
                  health.version(),
                  health.tested(),
                  health.login(),
                  health.leaks(),
                  health.problems()));
        } else if (runner instanceof ApiRunner api) {
          keys.add(
              new Inventory.Key(
                  name,
                  api.keyVariable().orElse(api.keyVariables().getFirst()),
                  api.keyVariable().isPresent()));
        }
      }
      var findings =
          new Inventory.Findings(
              clis,
              keys,
              Bubblewrap.find(host.processes(), host.environment(), List.of())
                      instanceof Sandbox.Absent(String reason)
                  ? reason
                  : null);
      Terminal terminal = around.terminal();
      if (options.json()) {
        terminal.print(Inventory.doctorJson(findings));
      } else {
        terminal.out().print(Inventory.doctor(findings, terminal.style()));
      }
      return Exit.PASSED;
    }
  }
}
