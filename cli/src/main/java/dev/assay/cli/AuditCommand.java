package dev.assay.cli;

import dev.assay.api.Assay;
import dev.assay.api.Audit;
import dev.assay.api.AuditForm;
import dev.assay.api.Run;
import dev.assay.render.Printable;
import dev.assay.report.RunReport;
import dev.assay.value.ProblemException;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code assay audit}: a person rules on a random, blind sample, which corrects the verdict. */
@Command(
    description = "Has you rule on a blind sample of the judge's rulings, to correct the verdict.",
    footer = {"", "Example: assay audit last --size 60"})
final class AuditCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Mixin RunName name = new RunName();

  @Option(
      names = "--size",
      paramLabel = "N",
      description = "Rulings in the whole sample. Default: as before, or 20 a condition.")
  @Nullable Integer size;

  @Option(
      names = "--export",
      arity = "0..1",
      paramLabel = "FILE",
      parameterConsumer = JudgeCommand.FileName.class,
      description = "Write the open questions to a file, and ask none here.")
  @Nullable String export;

  @Option(names = "--import", paramLabel = "FILE", description = "Take in such a file, filled in.")
  @Nullable Path filled;

  @Option(
      names = "--by",
      paramLabel = "NAME",
      description = "Who rules. Default at a terminal: your user name.")
  @Nullable String by;

  @Mixin Output output = new Output();
  @Mixin ResultOptions options = new ResultOptions();

  AuditCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() throws IOException {
    if (filled != null && by == null) {
      throw new ProblemException("--import needs the name of whoever ruled", "Add --by NAME.");
    }
    if ((filled != null && (export != null || size != null))
        || (export == null ? output.file != null : by != null)) {
      throw new ProblemException(
          "these options do not go together",
          "Pass --export FILE, or --import FILE --by NAME, or neither to rule here.");
    }
    try (Assay assay = invocation.openAssay(options)) {
      Run run = name.in(assay);
      if (export != null) {
        return export(run, export);
      }
      return options.printResult(
          invocation, filled != null && by != null ? run.importAudit(filled, by) : ask(run));
    }
  }

  private RunReport ask(Run run) throws IOException {
    try (Audit audit = run.audit(size, by)) {
      if (audit.questions() > 0 && !invocation.terminal().interactive()) {
        throw new ProblemException(
            "an audit asks a person, and there is no terminal",
            "Pass --export FILE, fill that in, and then pass --import FILE --by NAME.");
      }
      new AuditDialogue(audit, invocation).run();
      return audit.report();
    }
  }

  private int export(Run run, String file) throws IOException {
    AuditForm form = run.exportAudit(size);
    if (form.rulings() == 0) {
      throw new ProblemException(
          "every ruling of the sample has an answer",
          "A larger --size extends it, if there are more.");
    }
    output.file = file.isEmpty() ? output.file : Path.of(file);
    output.write(invocation, form.document());
    String path = output.file == null ? "FILE" : Printable.argument(output.file.toString());
    invocation
        .terminal()
        .tell(
            "%s to make. Then: assay audit %s --import %s --by NAME%s"
                .formatted(
                    Words.count(form.rulings(), "ruling"),
                    run.id(),
                    path,
                    Printable.line(options.storeOption())));
    return Exit.PASSED;
  }
}
