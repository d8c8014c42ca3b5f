package dev.assay.stats;

/** A figure and its interval. */
public record Estimate(double estimate, double lower, double upper) {}
