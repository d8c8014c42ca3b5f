package dev.assay.cli;

import static java.util.Objects.requireNonNullElseGet;

import dev.assay.engine.Ledger;
import dev.assay.format.Records;
import dev.assay.report.Exhibit;
import dev.assay.report.Junit;
import dev.assay.report.Markdown;
import dev.assay.report.Page;
import dev.assay.report.Redaction;
import dev.assay.report.ResultJson;
import dev.assay.store.Store;
import dev.assay.value.RunId;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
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
  enum Format {
    HTML,
    MARKDOWN,
    JUNIT,
    JSON
  }

  private final Surroundings around;

  @Parameters(
      arity = "0..*",
      paramLabel = "RUN",
      description = "Ids, unique starts of them, or last (the default).")
  List<String> names = new ArrayList<>();

  @Option(
      names = "--format",
      paramLabel = "html|markdown|junit|json",
      description = "Default: by the file's ending, or else html.")
  @Nullable Format format;

  @Option(names = "--redact", description = "Leave out tasks, answers, files, quotes and reasons.")
  boolean redact;

  @Mixin Output output = new Output();
  @Mixin StoreOptions options = new StoreOptions();

  ReportCommand(Surroundings around) {
    this.around = around;
  }

  @Override
  public Integer call() throws IOException {
    Store store = options.store(around);
    var exhibits = new Exhibits(store, around);
    var runs = new LinkedHashMap<RunId, Ledger>();
    for (String name : names.isEmpty() ? List.of("last") : names) {
      Ledger ledger = Ledger.read(store, store.find(name), Wiring.parsers(), null);
      around.terminal().report(ledger.damage());
      runs.put(ledger.plan().run(), ledger);
    }
    var all = new ArrayList<Exhibit>();
    for (Ledger ledger : runs.values()) {
      all.add(exhibits.of(ledger));
    }
    Format chosen = requireNonNullElseGet(format, this::byEnding);
    if (chosen == Format.HTML && output.file == null && around.terminal().showsOutput()) {
      output.file = Path.of("assay-" + runs.lastEntry().getKey() + ".html");
    }
    output.write(
        around,
        switch (chosen) {
          case HTML -> new Page(all, redact ? Page.Mode.REDACTED : Page.Mode.PLAIN)::writeTo;
          case MARKDOWN -> out -> out.write(new Markdown(all, redact).text());
          case JUNIT -> new Junit(all, redact)::writeTo;
          case JSON ->
              out ->
                  out.write(
                      Records.pretty(redact ? Redaction.of(ResultJson.of(all)) : ResultJson.of(all))
                          + "\n");
        });
    return Exit.PASSED;
  }

  private Format byEnding() {
    return switch (String.valueOf(output.file).toLowerCase(Locale.ROOT).replaceFirst(".*\\.", "")) {
      case "md", "markdown" -> Format.MARKDOWN;
      case "xml" -> Format.JUNIT;
      case "json" -> Format.JSON;
      default -> Format.HTML;
    };
  }
}
