package dev.assay.plan;

import dev.assay.suite.Guidance;

/** Reads guidance as it was at a git ref. */
public interface GuidanceAtRef {
  /** The guidance as it was at the ref, without any part that did not exist then. */
  Guidance at(String ref, Guidance today);
}
