package dev.assay.api;

import dev.assay.suite.Suite;

/**
 * A run that compares versions of some guidance, as one step of {@code improve} or {@code ablate}.
 *
 * @param suite with those versions as its conditions, and only the cases to run
 * @param finalTest whether it confirms an edit, and so reuses nothing and is never reused
 * @param tuned whether the guidance was made to fit these very cases
 */
public record Trial(Suite suite, boolean finalTest, boolean tuned) {}
