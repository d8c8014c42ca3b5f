package dev.assay.cli;

import static java.util.Objects.requireNonNullElse;

import dev.assay.plan.Plan;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Whether agent CLIs and probes are confined. */
final class SandboxOption {
  @Option(
      names = "--sandbox",
      paramLabel = "auto|require|off",
      order = 32,
      description = "Confine agent CLIs and probes where possible (auto), always, or never.")
  Plan.@Nullable SandboxMode mode;

  Plan.SandboxMode orAuto() {
    return requireNonNullElse(mode, Plan.SandboxMode.AUTO);
  }
}
