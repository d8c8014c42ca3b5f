package dev.assay.suite;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A result whose grade is known, by which {@code calibrate} proves the checks.
 *
 * @param files the absolute path of a folder that is laid over the fixture
 * @param calls the tool calls; null if the example says nothing of them
 * @param fails for a bad example, the checks that it must fail
 * @param labels whether it meets each rubric item, by id, where the author has said so
 */
public record Example(
    String name,
    boolean good,
    String answer,
    @Nullable String files,
    List<String> delete,
    @Nullable List<Use> calls,
    List<String> fails,
    Map<String, Boolean> labels) {
  /**
   * The answer of the example that does nothing. It is not empty, since that would score 0 whatever
   * the checks say.
   */
  public static final Example NOTHING =
      new Example("doing nothing", false, "Done.", null, List.of(), List.of(), List.of(), Map.of());

  public Example {
    delete = List.copyOf(delete);
    fails = List.copyOf(fails);
    labels = Collections.unmodifiableMap(new TreeMap<>(labels));
  }

  /** One call, with its arguments as JSON text. */
  public record Use(String name, String arguments) {}
}
