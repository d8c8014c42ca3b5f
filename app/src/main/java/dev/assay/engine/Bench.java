package dev.assay.engine;

import dev.assay.probe.Prober;
import dev.assay.runner.Caller;
import dev.assay.runner.Job;
import dev.assay.runner.Runner;
import dev.assay.runner.Traits;
import dev.assay.sandbox.Sandbox;
import dev.assay.suite.Access;
import dev.assay.suite.Performer;
import dev.assay.suite.Task;
import dev.assay.workspace.GitIndex;
import dev.assay.workspace.Scratch;
import dev.assay.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * What it takes to call agents and run probes.
 *
 * @param cancelled becomes true when the user interrupts
 */
public record Bench(
    Roster roster,
    Caller caller,
    Prober prober,
    Scratch scratch,
    GitIndex index,
    BooleanSupplier cancelled) {
  Sandbox sandbox() {
    return prober.sandbox();
  }

  /** Puts a question to an agent with no tools, in an empty workspace. */
  public Caller.Called ask(Performer performer, String request, Path folder) throws IOException {
    Runner runner = roster.of(performer);
    try (Workspace empty = scratch.open()) {
      if (runner.traits().can(Traits.Ability.SEARCHES_PARENTS)) {
        empty.makeRepository(List.of());
      }
      return caller.call(
          runner,
          performer.model(),
          new Job(
              Job.Role.JUDGE,
              Task.of(request, Access.NONE),
              Job.Given.NOTHING,
              new Job.Place(empty.root(), empty.temp(), sandbox(), null, () -> false),
              request.hashCode()),
          folder);
    }
  }
}
