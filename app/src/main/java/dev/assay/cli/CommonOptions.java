package dev.assay.cli;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.function.Supplier;
import picocli.CommandLine.Option;

/** The options of every command that prints a result. */
final class CommonOptions extends StoreOptions {
  enum Format {
    TEXT,
    JSON
  }

  @Option(
      names = "--format",
      paramLabel = "text|json",
      order = 90,
      description = "How to print the result.")
  Format format = Format.TEXT;

  boolean json() {
    return format == Format.JSON;
  }

  void print(Surroundings around, Supplier<? extends JsonNode> asJson, Supplier<String> asText) {
    if (json()) {
      around.terminal().print(asJson.get());
    } else {
      around.terminal().out().print(asText.get());
    }
  }
}
