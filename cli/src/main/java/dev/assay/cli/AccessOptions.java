package dev.assay.cli;

import dev.assay.suite.Access;
import picocli.CommandLine.Option;

/**
 * The access that the user gives to agents beforehand. A case that sets its own access gets no more
 * for it.
 */
final class AccessOptions {
  @Option(
      names = "--allow-write",
      order = 30,
      description = "Let the agent edit files in its workspace, where the case allows that.")
  boolean write;

  @Option(
      names = "--allow-shell",
      order = 31,
      description = "Also let it run commands, in a sandbox. Cases from evals.json get a shell.")
  boolean shell;

  Access allowed() {
    return shell ? Access.SHELL : write ? Access.WRITE : Access.READ;
  }
}
