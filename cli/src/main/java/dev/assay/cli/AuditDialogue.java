package dev.assay.cli;

import dev.assay.api.Audit;
import java.io.IOException;
import java.util.Locale;

/** Asks an audit's questions at the terminal, until they end or the person stops. */
record AuditDialogue(Audit audit, Invocation invocation) {
  void run() throws IOException {
    Terminal terminal = invocation.terminal();
    terminal.tell(
        audit.questions() == 0
            ? "Every ruling of the sample has an answer. A larger --size extends it, if there are"
                + " more."
            : Audit.INSTRUCTIONS
                + " Each answer is saved at once, so you can stop and go on later.");
    for (int index = 0; index < audit.questions(); index = answer(index)) {
      terminal.tell(audit.question(index));
    }
  }

  /** Asks until the reply is understood, and gives the number of the next question. */
  private int answer(int index) throws IOException {
    boolean scored = audit.takesScore(index);
    String prompt =
        (scored ? "Its score? 0 to 100" : "Is it met? [y]es, [n]o") + ", [s]kip, [b]ack, [q]uit:";
    while (true) {
      String reply =
          invocation
              .terminal()
              .reply(prompt, invocation.interrupted())
              .orElse("q")
              .toLowerCase(Locale.ROOT);
      if (scored && reply.matches("\\d\\d?|100")) {
        audit.score(index, Integer.parseInt(reply));
        return index + 1;
      } else if (!scored && reply.matches("y|yes|n|no")) {
        audit.rule(index, reply.startsWith("y"));
        return index + 1;
      } else if (reply.matches("s|skip")) {
        return index + 1;
      } else if (reply.matches("b|back")) {
        return Math.max(0, index - 1);
      } else if (reply.matches("q|quit")) {
        return audit.questions();
      }
      invocation.terminal().tell(scored ? "Type a whole number, such as 85." : "Type y or n.");
    }
  }
}
