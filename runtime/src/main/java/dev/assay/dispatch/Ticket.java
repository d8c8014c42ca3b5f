package dev.assay.dispatch;

import dev.assay.runs.Ledger;
import dev.assay.value.Digest;
import dev.assay.value.RunId;
import java.io.IOException;

/** Names a run as it was submitted. Workers read everything else from the store. */
public record Ticket(RunId run, Digest plan, int grading) {
  public static Ticket of(Ledger ledger) throws IOException {
    return new Ticket(ledger.plan().run(), ledger.planDigest(), ledger.grading().number());
  }
}
