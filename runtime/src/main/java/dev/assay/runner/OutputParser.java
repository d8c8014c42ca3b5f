package dev.assay.runner;

import dev.assay.attempt.Transcript;

/** Derives a transcript from raw output. It is pure, and takes any text without failing. */
public interface OutputParser {
  /** Reads the output that answers one of the user's messages. */
  Transcript parse(String output);

  /** Whether each answer reports the usage of the whole conversation so far. */
  default boolean runningTotals() {
    return false;
  }
}
