package dev.assay.suite;

import java.util.Locale;

/** What an agent may do. Each level includes those before it. */
public enum Access {
  NONE,
  READ,
  WRITE,
  SHELL;

  /** The least access that a tool amounts to, by any agent's name for it. */
  public static Access neededFor(String tool) {
    String name = tool.replaceFirst("\\(.*", "").toLowerCase(Locale.ROOT);
    if (name.matches(".*(bash|shell|run_command|exec|monitor|repl$|workflow|cron).*")) {
      return SHELL;
    }
    return name.matches("(multi|notebook)?edit|write(_file)?|replace|(apply_)?patch")
        ? WRITE
        : NONE;
  }

  public boolean includes(Access other) {
    return compareTo(other) >= 0;
  }
}
