package dev.assay.authoring;

import dev.assay.attempt.Outcome;
import dev.assay.suite.AgentAndModel;

/** A request for a draft that got no reply to read. */
final class CallFailedException extends Exception {
  private final transient Outcome outcome;

  CallFailedException(AgentAndModel author, Outcome outcome) {
    super(author + " gave no draft: " + outcome.describe());
    this.outcome = outcome;
  }

  Outcome outcome() {
    return outcome;
  }
}
