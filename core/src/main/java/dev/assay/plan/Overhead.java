package dev.assay.plan;

import dev.assay.suite.Access;
import dev.assay.suite.AgentType;
import java.util.Optional;

/**
 * What an agent adds to each request to its model, in bytes of JSON: its system prompt and the
 * definitions of its tools. The figures are from the pinned CLIs' requests to a scripted model, and
 * lie between those of two models where the model makes a difference. ContractTest fails, with the
 * new figure, if one is out by over a fifth.
 *
 * @param none for an attempt with no access, and so on
 * @param question for a judge, a simulated user or a draft
 */
public record Overhead(int none, int read, int write, int shell, int question) {
  /** Empty for the agents that Assay does not know from the inside. */
  public static Optional<Overhead> of(AgentType type) {
    return Optional.ofNullable(
        switch (type) {
          case CLAUDE -> new Overhead(15_800, 19_900, 21_500, 24_700, 2_200);
          case OPENCODE -> new Overhead(12_300, 14_600, 17_600, 23_000, 500);
          case CODEX -> new Overhead(33_000, 33_000, 34_000, 34_000, 2_000);
          case GEMINI -> new Overhead(28_600, 33_000, 35_500, 37_800, 700);
          case COPILOT -> new Overhead(10_400, 12_800, 15_500, 24_500, 8_000);
          case ANTHROPIC, OPENAI, GOOGLE -> new Overhead(150, 550, 800, 1_050, 150);
          case ACP, HTTP, COMMAND, SCRIPTED -> null;
        });
  }

  public int ofAttempt(Access access) {
    return switch (access) {
      case NONE -> none;
      case READ -> read;
      case WRITE -> write;
      case SHELL -> shell;
    };
  }
}
