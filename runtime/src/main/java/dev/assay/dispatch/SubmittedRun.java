package dev.assay.dispatch;

import dev.assay.plan.Budget;

/** A run to carry out. Both limits are for all workers together. */
public record SubmittedRun(SubmissionId submission, int parallel, Budget budget) {}
