package dev.assay.api;

import dev.assay.value.ProblemException;
import org.jspecify.annotations.Nullable;

/** Refuses the values that the command line would not let through. */
final class Arguments {
  private Arguments() {}

  static void requirePositive(String name, @Nullable Number value) {
    if (value != null && !(value.doubleValue() > 0 && Double.isFinite(value.doubleValue()))) {
      throw new ProblemException(name + " must be above 0, and is " + value, null);
    }
  }
}
