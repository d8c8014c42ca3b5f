package dev.assay.suite;

/** How a condition's guidance reaches the agent. */
public enum Delivery {
  /** The skill is installed, and nothing mentions it. */
  AVAILABLE,
  /** The skill is installed, and the agent is told to use it. */
  FORCED,
  /** The skill's text is in the input, and nothing is installed. */
  INLINED,
  /** The prompt is the agent's instruction file, and any skill is installed. */
  FILE,
  /** The prompt is the system prompt, and any skill is installed. */
  SYSTEM,
  /** The prompt goes before the task, and any skill is installed. */
  MESSAGE;

  /** Whether it says where the prompt goes, and not how the skill arrives. */
  public boolean placesPrompt() {
    return this == FILE || this == SYSTEM || this == MESSAGE;
  }
}
