package dev.assay.cli;

import dev.assay.suite.Access;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import dev.assay.value.Words;
import java.util.List;
import picocli.CommandLine.Option;

/**
 * The user's leave for an agent to write or to run commands. A case that has an access of its own
 * gets no more for it.
 */
final class Consent {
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

  /** Whether the user has said no to a shell, so that a command of several runs asks only once. */
  boolean shellDeclined;

  boolean covers(Access needed) {
    return (shell ? Access.SHELL : write ? Access.WRITE : Access.READ).includes(needed);
  }

  /** Reports a consent that is missing and cannot be asked for. */
  void check(Access needed, Terminal terminal, Problems problems) {
    if (!covers(needed) && !terminal.interactive()) {
      problems.add(refusal(needed));
    }
  }

  /** Asks, if no option or earlier answer has said yes already. */
  void obtain(Access needed, boolean unconfined, Surroundings around) {
    String question =
        "The agent will "
            + (needed == Access.SHELL ? "run commands and " : "")
            + "edit files in a temporary copy of each fixture"
            + (unconfined
                ? ". A temporary folder is no sandbox"
                    + (needed == Access.SHELL ? ": its commands can reach whatever you can" : "")
                : ", and is confined to it")
            + ". Allow it?";
    if (!covers(needed)
        && !(around.terminal().interactive()
            && around.terminal().confirm(question, around.interrupted()))) {
      throw new ProblemException(List.of(refusal(needed)));
    }
    write |= needed == Access.WRITE;
    shell |= needed == Access.SHELL;
  }

  private static Problem refusal(Access needed) {
    String level = Words.of(needed);
    return Problem.error(
        null,
        "the selected cases ask for " + level + " access, and nothing was run without your consent",
        "Pass --allow-" + level + ", or run them with less, as in --access read.");
  }
}
