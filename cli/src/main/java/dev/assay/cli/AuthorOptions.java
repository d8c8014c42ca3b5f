package dev.assay.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Who writes drafts and proposals. */
final class AuthorOptions {
  @Option(
      names = "--author",
      paramLabel = "AGENT",
      order = 13,
      description = "The agent that writes. Default: the one under test, or else the judge.")
  @Nullable String agent;

  @Option(names = "--author-model", paramLabel = "MODEL", order = 14, description = "Its model.")
  @Nullable String model;
}
