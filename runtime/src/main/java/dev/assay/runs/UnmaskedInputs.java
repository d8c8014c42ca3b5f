package dev.assay.runs;

import dev.assay.plan.Input;
import dev.assay.plan.Plan;
import dev.assay.plan.Slot;
import dev.assay.secret.KnownSecrets;
import dev.assay.secret.RecordTexts;
import dev.assay.store.Blobs;
import dev.assay.store.Store;

/** A plan's inputs as an agent or a probe gets them, with their credentials put back. */
public final class UnmaskedInputs {
  private final Plan plan;
  private final KnownSecrets secrets;
  private final Blobs blobs;

  public UnmaskedInputs(Plan plan, Store store) {
    this.plan = plan;
    secrets = store.secrets();
    blobs =
        plan.withheld().hasMaskedCredentials()
            ? store.blobs().filling(plan.withheld().values()::contains)
            : store.blobs();
  }

  public Blobs blobs() {
    return blobs;
  }

  public Input of(Slot slot) {
    return plan.withheld().hasMaskedCredentials()
        ? RecordTexts.replace(
            plan.input(slot), text -> secrets.unmask(text, plan.withheld().values()::contains))
        : plan.input(slot);
  }
}
