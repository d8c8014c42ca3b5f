package dev.assay.cli;

import dev.assay.api.Assay;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code assay merge}: one run, and its verdict, from the stores of its shards. */
@Command(
    description = "Joins the shards of a run, and gives its verdict.",
    footer = {"", "Example: assay merge shard-1 shard-2 shard-3"})
final class MergeCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Parameters(arity = "1..*", paramLabel = "STORE", description = "The stores of the shards.")
  List<Path> sources = new ArrayList<>();

  @Mixin ResultOptions options = new ResultOptions();

  MergeCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() throws IOException {
    try (Assay assay = invocation.openAssay(options)) {
      return options.printResult(invocation, assay.runs().merge(sources));
    }
  }
}
