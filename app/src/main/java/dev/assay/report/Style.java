package dev.assay.report;

import dev.assay.value.Problem;

/** Colour and weight, where the terminal has them. They only ever repeat what the words say. */
public record Style(boolean enabled) {
  public String bold(String text) {
    return wrap("1", text);
  }

  public String dim(String text) {
    return wrap("2", text);
  }

  public String good(String text) {
    return wrap("1;32", text);
  }

  public String bad(String text) {
    return wrap("1;31", text);
  }

  public String doubtful(String text) {
    return wrap("1;33", text);
  }

  /** A problem, in the layout that compilers and editors know. */
  public String problem(Problem problem) {
    String severity =
        switch (problem.severity()) {
          case ERROR -> bad("error: ");
          case WARNING -> doubtful("warning: ");
          case NOTE -> "note: ";
        };
    return (problem.position() == null ? "" : bold(Printable.line(problem.position() + ": ")))
        + severity
        + Printable.line(problem.message())
        + (problem.hint() == null ? "" : "\n  " + Printable.line(problem.hint()));
  }

  private String wrap(String code, String text) {
    return enabled ? "\u001b[" + code + "m" + text + "\u001b[0m" : text;
  }
}
