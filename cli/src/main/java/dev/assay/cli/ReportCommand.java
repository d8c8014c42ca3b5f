package dev.assay.cli;

import dev.assay.api.Assay;
import dev.assay.render.ReportFormat;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code assay report}: one or several runs as a file to share. */
@Command(
    description = "Writes runs as HTML, Markdown, JUnit XML or JSON.",
    footer = {"", "Example: assay report last --format markdown --redact --output summary.md"})
final class ReportCommand implements Callable<Integer> {

  private final Invocation invocation;

  @Parameters(
      arity = "0..*",
      paramLabel = "RUN",
      description = "Ids or their starts, a folder that was run, or last (the default).")
  List<String> names = new ArrayList<>();

  @Option(
      names = "--format",
      paramLabel = "html|markdown|junit|json",
      description = "Default: by the file's ending, or else html.")
  @Nullable ReportFormat format;

  @Option(names = "--redact", description = "Leave out tasks, answers, files, quotes and reasons.")
  boolean redact;

  @Mixin Output output = new Output();
  @Mixin GlobalOptions options = new GlobalOptions();

  ReportCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() throws IOException {
    try (Assay assay = invocation.openAssay(options)) {
      List<String> runs = names.isEmpty() ? List.of("last") : names;
      ReportFormat chosen =
          format != null ? format : ReportFormat.ofFile(String.valueOf(output.file));
      if (chosen == ReportFormat.HTML
          && output.file == null
          && invocation.terminal().showsOutput()) {
        output.file = Path.of("assay-" + assay.runOrSet(runs.getLast()).id() + ".html");
      }
      output.write(invocation, assay.runs().documentOf(runs, chosen, redact));
      return Exit.PASSED;
    }
  }
}
