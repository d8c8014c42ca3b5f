package dev.assay.cli;

import dev.assay.api.RunRequest;
import dev.assay.plan.JudgeOverrides;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Who judges. */
final class JudgeOptions {
  @Option(
      names = "--judge",
      paramLabel = "AGENT",
      order = 10,
      description = "The agent that judges the rubric.")
  @Nullable String agent;

  @Option(
      names = "--judge-model",
      paramLabel = "MODEL",
      order = 11,
      description = "The judge's model.")
  @Nullable String model;

  JudgeOverrides named() {
    return new JudgeOverrides(agent, model, false);
  }

  RunRequest.Builder addTo(RunRequest.Builder request) {
    return request.judge(agent).judgeModel(model);
  }
}
