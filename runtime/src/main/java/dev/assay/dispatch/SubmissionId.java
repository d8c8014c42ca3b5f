package dev.assay.dispatch;

import dev.assay.runs.RunRecords;
import dev.assay.value.Digest;
import dev.assay.value.RunId;
import java.io.IOException;

/** Names a run as it was submitted. Workers read everything else from the store. */
public record SubmissionId(RunId run, Digest plan, int grading) {
  public static SubmissionId of(RunRecords records) throws IOException {
    return new SubmissionId(records.plan().run(), records.planDigest(), records.grading().number());
  }
}
