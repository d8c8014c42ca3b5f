package dev.assay.plan;

import dev.assay.suite.Guidance;

/** Reads guidance as it was at a git ref. */
public interface GuidanceAtRef {
  /** What is not there at that ref is left out. */
  Guidance at(String ref, Guidance today);
}
