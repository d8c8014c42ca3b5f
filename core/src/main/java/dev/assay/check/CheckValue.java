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

  /** That, if this is a mapping, and otherwise this value, which is short for it. */
  CheckValue getOrSelf(String key);

  /** The value of a key beside the check's type. */
  CheckValue option(String key);

  /**
   * Reports it unless this is a mapping with only the keys of the type's shape, and says whether it
   * has any.
   */
  boolean requireFields(String what);

  /** Text that is not empty, as it is written. */
  Optional<String> word();

  /** A list of such texts. */
  List<String> words();

  /** Text that is not empty, with the case's variables filled in. */
  Optional<String> text();

  /** The same, with advice on what to use if it is a list. */
  Optional<String> singleText();

  Optional<String> textOrEmpty();

  /** At least one text. */
  Optional<List<String>> texts();

  /** A valid regular expression. */
  Optional<String> pattern();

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
