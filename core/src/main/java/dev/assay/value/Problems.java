package dev.assay.value;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Collects problems, each once, so that the user learns of all of them together. */
public final class Problems {
  private final Set<Problem> found = new LinkedHashSet<>();

  public synchronized void add(Problem problem) {
    found.add(problem);
  }

  public synchronized void addAll(List<Problem> problems) {
    found.addAll(problems);
  }

  public void error(@Nullable Position position, String message, @Nullable String hint) {
    add(Problem.error(position, message, hint));
  }

  public void warn(@Nullable Position position, String message, @Nullable String hint) {
    add(Problem.warning(position, message, hint));
  }

  public synchronized boolean hasErrors() {
    return found.stream().anyMatch(Problem::isError);
  }

  public synchronized List<Problem> all() {
    return List.copyOf(found);
  }

  /** Throws everything collected, warnings included, if any of it is an error. */
  public void stopOnError() {
    if (hasErrors()) {
      throw new ProblemException(all());
    }
  }
}
