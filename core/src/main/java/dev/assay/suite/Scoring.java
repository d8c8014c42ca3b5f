package dev.assay.suite;

/** How an attempt's items become its score. */
public enum Scoring {
  /** The weighted share of items met. */
  SHARE,
  /** One if all are met, and otherwise zero. */
  ALL
}
