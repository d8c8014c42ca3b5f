package dev.assay.cli;

import static java.util.Objects.requireNonNull;

import dev.assay.api.Assay;
import dev.assay.api.JudgingForm;
import dev.assay.api.Run;
import dev.assay.api.WorkOptions;
import dev.assay.plan.JudgeOverrides;
import dev.assay.render.Printable;
import dev.assay.value.ProblemException;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code assay judge}: today's rubric on saved attempts. Settled items are not paid for again. */
@Command(
    description = "Has today's rubric and preference judged on saved attempts.",
    footer = {"", "Example: assay judge last --judge claude --judge-model opus"})
final class JudgeCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Mixin RunName name = new RunName();

  @Mixin JudgeOptions judge = new JudgeOptions();

  @Option(
      names = "--prefer",
      paramLabel = "QUESTION",
      order = 12,
      description = "Have the judge say which of each two paired attempts is better.")
  @Nullable String prefer;

  @Option(
      names = "--parallel",
      paramLabel = "N",
      order = 20,
      description = "Judgments at once. Default: as planned.")
  @Nullable Integer parallel;

  @Option(
      names = "--export",
      arity = "0..1",
      paramLabel = "FILE",
      order = 21,
      parameterConsumer = FileName.class,
      description = "Write the waiting attempts, blind and shuffled, for someone else to judge.")
  @Nullable String export;

  @Option(
      names = "--import",
      paramLabel = "FILE",
      order = 22,
      description = "Take in such a file, filled in. No model is called.")
  @Nullable Path filled;

  @Option(names = "--by", paramLabel = "NAME", order = 23, description = "Who filled it in.")
  @Nullable String by;

  @Mixin Output output = new Output();
  @Mixin SandboxOption sandbox = new SandboxOption();

  @Mixin ResultOptions options = new ResultOptions();

  JudgeCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() throws IOException {
    if (Stream.of(export, filled, judge.agent != null ? judge.agent : judge.model)
                .filter(Objects::nonNull)
                .count()
            > 1
        || (filled == null) != (by == null || by.isBlank())
        || (output.file != null && export == null)
        || (prefer != null && (export != null || filled != null))) {
      throw new ProblemException(
          "these options do not go together",
          "Pass --export FILE, or --import FILE --by NAME, or neither to have a model judge.");
    }
    try (Assay assay = invocation.openAssay(options)) {
      if (export != null) {
        return export(name.in(assay), export);
      }
      return options.printResult(
          invocation,
          filled != null
              ? name.in(assay).importRulings(filled, requireNonNull(by))
              : name.orSetIn(assay)
                  .judge(
                      new JudgeOverrides(judge.agent, judge.model, false, prefer),
                      new WorkOptions(parallel, sandbox.mode)));
    }
  }

  private int export(Run run, String file) throws IOException {
    JudgingForm form = run.exportForJudging();
    output.file = file.isEmpty() ? output.file : Path.of(file);
    output.write(invocation, form.document());
    invocation
        .terminal()
        .tell(
            Printable.line(
                Words.count(form.attempts(), "attempt")
                    + (form.attempts() == 0
                        ? " to judge. To count earlier outside rulings in this run: assay judge "
                        : " to judge. Then: assay judge ")
                    + run.id()
                    + " --import "
                    + (output.file == null ? "FILE" : Printable.argument(output.file.toString()))
                    + " --by NAME"
                    + options.storeOption()));
    return Exit.PASSED;
  }

  /** Anything but an option or the name of a run. */
  static final class FileName extends Converters.OptionalValue {
    @Override
    boolean isValue(String next) {
      return !next.matches("-.*|last|\\d[\\da-f-]*");
    }
  }
}
