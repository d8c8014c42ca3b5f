package dev.assay.runs;

import static java.util.stream.Collectors.toSet;

import dev.assay.attempt.Attempt;
import dev.assay.attempt.Call;
import dev.assay.check.SealedChecks;
import dev.assay.masking.MaskedFolder;
import dev.assay.plan.Slot;
import dev.assay.store.Sealed;
import dev.assay.store.Staging;
import java.io.IOException;
import java.util.Set;

/**
 * Seals an attempt with its secrets masked. If any is, the checks first run on what the agent
 * really wrote, and their results are sealed too.
 */
public final class AttemptSealing {
  private final RunRecords records;
  private final Slot slot;
  private final Staging staging;
  private final Attempt unmasked;
  private final Attempt masked;

  /** Takes an attempt whose files have all been written. */
  public AttemptSealing(RunRecords records, Slot slot, Staging staging, Attempt finished) {
    this.records = records;
    this.slot = slot;
    this.staging = staging;
    Call call = finished.call();
    unmasked = finished.withCallAndChanges(call.withoutMasks(), finished.changes());
    Attempt record = staging.files().secrets().mask(unmasked);
    masked =
        record.withCallAndChanges(
            record.call().alsoMasking(staging.files().masked()), record.changes());
  }

  public Attempt masked() {
    return masked;
  }

  /** Whether what is stored of the attempt or its inputs differs from what really was. */
  public boolean hasMaskedSecrets() {
    return !masked.call().masked().isEmpty() || records.plan().withheld().hasMaskedCredentials();
  }

  public AttemptEvidence unmaskedEvidence() {
    MaskedFolder files = staging.files();
    return new AttemptEvidence(
        unmasked,
        new AttemptEvidence.AttemptFiles(files.names(), files::unmasked, 0),
        null,
        records.unmaskedInputs().blobs(),
        records.parsers(),
        records.store().contents().unmasked());
  }

  public Sealed commit() throws IOException {
    if (hasMaskedSecrets() && unmasked.outcome().usable()) {
      MaskedFolder files = staging.files();
      Set<String> names = files.names().stream().map(files.secrets()::mask).collect(toSet());
      staging.write(
          AttemptEvidence.CHECKS,
          SealedChecks.of(
              records.grading().of(slot.caseId()),
              unmaskedEvidence(),
              new AttemptEvidence(
                  masked,
                  new AttemptEvidence.AttemptFiles(names, files::stored, 0),
                  null,
                  records.blobs(),
                  records.parsers(),
                  records.store().contents()),
              records.plan().caseOf(slot).testedSkills(),
              records.secrets()::unmask));
    }
    return staging.commit(AttemptEvidence.RECORD, masked);
  }
}
