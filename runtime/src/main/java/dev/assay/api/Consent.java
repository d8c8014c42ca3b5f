package dev.assay.api;

import dev.assay.suite.Access;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import dev.assay.value.Words;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * The access that the user has given to the agents of one command. A case that sets its own access
 * gets no more than that.
 */
final class Consent {
  private final Approvals approvals;
  private final Set<Access> refused = EnumSet.noneOf(Access.class);
  private Access granted;
  private boolean forPlugin;

  Consent(Approvals approvals) {
    this.approvals = approvals;
    granted = approvals.access();
  }

  boolean covers(Access needed) {
    return granted.includes(needed) || Access.READ.includes(needed);
  }

  /**
   * Notes that a plugin's hooks or servers are to run, so that the user is told why a shell is
   * needed.
   */
  void notePluginCode(boolean runs) {
    forPlugin |= runs;
  }

  boolean canAsk() {
    return approvals.canAsk();
  }

  /** Reports a consent that is missing and cannot be asked for. */
  void reportIfUnobtainable(Access needed, Access ofCases, Problems problems) {
    if (!covers(needed) && !canAsk()) {
      problems.add(refusal(needed, ofCases));
    }
  }

  /** Asks for what is not covered yet, and throws if it is refused. */
  void askOrThrow(Access needed, Access ofCases, boolean unconfined) {
    String question =
        (forPlugin && needed == Access.SHELL
                ? "The plugin's hooks or servers"
                    + (ofCases == Access.SHELL ? ", and the agent," : "")
                : "The agent")
            + " will "
            + (needed == Access.SHELL ? "run commands and " : "")
            + "edit files in a temporary copy of each fixture"
            + (unconfined
                ? ". A temporary folder is no sandbox"
                    + (needed == Access.SHELL ? ": its commands can reach whatever you can" : "")
                : forPlugin ? ", inside a sandbox" : ", and is confined to it")
            + ". Allow it?";
    if (!covers(needed) && !ask(needed, question)) {
      throw new ProblemException(List.of(refusal(needed, ofCases)));
    }
  }

  /** The consent in a plan was given for the sandbox that its attempts had. */
  void askToGoOnUnconfined(Access access) {
    String change = "earlier attempts of this run had a sandbox, and the rest would have none";
    if (!approvals.ask(kind(access), "The " + change + ". Go on without one?")) {
      throw new ProblemException(change, "To go on without one, pass --sandbox off to `resume`.");
    }
  }

  /** The answer holds for the rest of this command. */
  boolean ask(Access wanted, String question) {
    if (!refused.contains(wanted) && approvals.ask(kind(wanted), question)) {
      granted = wanted;
    } else {
      refused.add(wanted);
    }
    return covers(wanted);
  }

  static Question.Kind kind(Access wanted) {
    return wanted == Access.SHELL ? Question.Kind.SHELL_ACCESS : Question.Kind.WRITE_ACCESS;
  }

  private Problem refusal(Access needed, Access ofCases) {
    String level = Words.of(needed);
    if (forPlugin && needed == Access.SHELL) {
      return Problem.error(
          null,
          "the plugin's hooks or servers run code, and nothing was run without your consent",
          "Pass --allow-shell, or test its skills alone with --conditions task-only,skill.");
    }
    if (!ofCases.includes(needed)) {
      return Problem.error(
          null,
          "with no sandbox the agent has "
              + level
              + " access in every case, and nothing was run without your consent",
          "Pass --allow-" + level + ", ideally inside a container.");
    }
    return Problem.error(
        null,
        "the selected cases ask for " + level + " access, and nothing was run without your consent",
        "Pass --allow-" + level + ", or run them with less, as in --access read.");
  }
}
