package dev.assay.cli;

import dev.assay.api.Assay;
import dev.assay.plan.JudgeOverrides;
import dev.assay.render.CalibrationText;
import dev.assay.suite.AgentType;
import dev.assay.suite.Selection;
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

/**
 * {@code assay calibrate}: grades known results exactly as attempts are graded, and keeps no run.
 */
@Command(
    description =
        "Proves the checks and probes on known-good and known-bad examples. Calls no model, unless"
            + " --judge.",
    footer = {"", "Example: assay calibrate examples/web-app"})
final class CalibrateCommand implements Callable<Integer> {
  private final Invocation invocation;

  @Parameters(
      index = "0",
      paramLabel = "TARGET",
      description = "A suite file, or a folder that holds one.")
  Path target = Path.of(".");

  @Parameters(
      index = "1..*",
      paramLabel = "CASE",
      description = "Calibrate only the cases with these ids.")
  List<String> ids = new ArrayList<>();

  @Option(
      names = "--tag",
      split = ",",
      paramLabel = "TAG",
      description = "Calibrate only the cases with one of these tags.")
  List<String> tags = new ArrayList<>();

  @Option(
      names = "--judge",
      arity = "0..1",
      paramLabel = "AGENT",
      parameterConsumer = AgentName.class,
      description = "Also test the suite's judge, or this one, against the examples' labels.")
  @Nullable String judge;

  @Option(names = "--judge-model", paramLabel = "MODEL", description = "The judge's model.")
  @Nullable String judgeModel;

  @Mixin SandboxOption sandbox = new SandboxOption();

  @Mixin ResultOptions options = new ResultOptions();

  CalibrateCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() throws IOException {
    try (Assay assay = invocation.openAssay(options)) {
      JudgeOverrides tested =
          judge == null && judgeModel == null
              ? null
              : new JudgeOverrides("".equals(judge) ? null : judge, judgeModel, false);
      CalibrationText found =
          assay.suites().calibrate(target, new Selection(ids, tags), tested, sandbox.orAuto());
      options.print(invocation, found);
      return Exit.of(found.status());
    }
  }

  /** One of the kinds of agent. */
  static final class AgentName extends Converters.OptionalValue {
    @Override
    boolean isValue(String next) {
      return AgentType.allNames().contains(next);
    }
  }
}
