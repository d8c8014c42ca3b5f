package dev.assay.check;

/** Whether a rule holds, and what was seen. The words are true whether or not it is negated. */
public record Finding(boolean holds, String seen) {}
