package dev.assay.cli;

import dev.assay.authoring.InitOptions;
import dev.assay.authoring.InitRequest;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Where {@code init} takes its cases from, if not from the guidance alone. */
final class SourceOptions {
  @Option(
      names = "--more",
      paramLabel = "N",
      description = "Add cases for instructions that none exercises.")
  @Nullable Integer more;

  @Option(
      names = "--from",
      paramLabel = "FILE|RUN",
      description =
          "Make a case of a saved conversation, or of a run's failure with suggested checks.")
  @Nullable String from;

  @Option(
      names = "--attempt",
      paramLabel = "ID",
      description = "That failure. Default: the first with the guidance.")
  @Nullable String attempt;

  @Option(
      names = "--from-history",
      description = "List this project's conversations, to pick from.")
  boolean history;

  @Option(
      names = "--pick",
      paramLabel = "ID",
      description = "Make a case of this one in that list.")
  List<String> picked = List.of();

  @Option(
      names = "--from-commits",
      paramLabel = "RANGE",
      description = "Make a case of each commit whose tests tell before from after.")
  @Nullable String range;

  @Option(
      names = "--test",
      paramLabel = "COMMAND",
      description = "Runs those tests. {{tests}} stands for their files.")
  @Nullable String test;

  @Option(
      names = "--test-files",
      paramLabel = "PATTERN",
      description = "Which files are tests. Default: the usual names.")
  List<String> testFiles = List.of();

  @Option(names = "--setup", paramLabel = "COMMAND", description = "Installs what the tests need.")
  List<String> setup = List.of();

  @Mixin SandboxOption sandbox = new SandboxOption();

  InitRequest.Source source() {
    return new InitOptions(
            more, from, attempt, history, picked, range, test, testFiles, setup, sandbox.mode)
        .source();
  }
}
