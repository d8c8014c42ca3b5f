package dev.assay.check;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A check's value as it is written in a suite. A reading of the wrong type reports that, with its
 * position, and gives nothing.
 */
public interface CheckValue {
  boolean present();

  /** Whether it is written as true, false, yes or no, and so names nothing. */
  boolean isFlag();

  boolean isTrue();

  /** The value of a key within this one. */
  CheckValue get(String key);

  /**
   * The value of a key if this is a mapping. Otherwise this value itself, which is short for such a
   * mapping.
   */
  CheckValue getOrSelf(String key);

  /** The value of a key beside the check's type. */
  CheckValue option(String key);

  /** Reports a value that is not a mapping of the type's keys. Says whether it has any of them. */
  boolean requireFields(String what);

  /** Text that is not empty, as it is written. */
  Optional<String> word();

  /** A list of texts that are not empty, as they are written. */
  List<String> words();

  /** Text that is not empty, with the case's variables filled in. */
  Optional<String> text();

  /** Like {@link #text}, with advice on what to use if a list is given. */
  Optional<String> singleText();

  Optional<String> textOrEmpty();

  /** At least one text. */
  Optional<List<String>> texts();

  /** A valid regular expression. */
  Optional<String> pattern();

  /** One pattern of paths. */
  Optional<String> glob();

  /** Patterns of paths within the workspace. */
  List<String> globs(boolean mayBeEmpty);

  Optional<Integer> count();

  Optional<Double> amount();

  Optional<Boolean> flag();

  <E extends Enum<E>> Optional<E> choice(Class<E> type);

  /** A usable JSON Schema, inline or from a file, as JSON text. */
  Optional<String> schema();

  /** A mapping that a tool's arguments must include, as JSON text. */
  Optional<String> arguments();

  /**
   * The texts in the case's {@code expected} folder by path, or only the one that {@code file}
   * names.
   */
  Map<String, String> expectedFiles();

  void error(String message, @Nullable String hint);
}
