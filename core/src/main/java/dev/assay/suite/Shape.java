package dev.assay.suite;

import dev.assay.value.Words;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What may be written as the value of a key in a suite. docs/assay.schema.json is generated from
 * these.
 */
public sealed interface Shape {
  /** The shapes that need no parameter. */
  enum Plain implements Shape {
    TEXT,
    /** One text, or a list of them. */
    TEXTS,
    /** True or false, which may be written as yes, no, on or off. */
    FLAG,
    /** A mapping whose keys are the user's own. */
    MAPPING,
    ANYTHING
  }

  /** A number within bounds; a null maximum is none. */
  record Numeric(boolean whole, int min, @Nullable Integer max) implements Shape {}

  /** One of some words. */
  record Choice(List<String> words) implements Shape {}

  /** A mapping with only these keys. */
  record Fields(List<Key> keys) implements Shape {}

  /** Any of some shapes. */
  record Either(List<Shape> shapes) implements Shape {}

  /** One item, or a list of them. */
  record Several(Shape item) implements Shape {}

  static Shape whole(int min) {
    return new Numeric(true, min, null);
  }

  static Shape number(int min, @Nullable Integer max) {
    return new Numeric(false, min, max);
  }

  static Shape choice(Class<? extends Enum<?>> type) {
    return new Choice(Words.all(type));
  }

  static Fields fields(Key... keys) {
    return new Fields(List.of(keys));
  }

  static Shape either(Shape... shapes) {
    return new Either(List.of(shapes));
  }

  /** The keys that it may have if it is written as a mapping; empty if there is no fixed list. */
  default List<String> keyNames() {
    return switch (this) {
      case Fields(List<Key> keys) -> keys.stream().map(Key::name).toList();
      case Either(List<Shape> shapes) ->
          shapes.stream().flatMap(shape -> shape.keyNames().stream()).toList();
      case Several(Shape item) -> item.keyNames();
      case Plain _, Numeric _, Choice _ -> List.of();
    };
  }
}
