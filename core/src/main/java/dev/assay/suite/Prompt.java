package dev.assay.suite;

import org.jspecify.annotations.Nullable;

/** Guidance that is placed before the task, with the version that its file declares. */
public record Prompt(String file, String text, @Nullable String version) {}
