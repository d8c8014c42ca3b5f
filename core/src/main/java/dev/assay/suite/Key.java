package dev.assay.suite;

/**
 * A key that a suite may have.
 *
 * @param about what an editor shows for it; may be empty
 */
public record Key(String name, Shape shape, String about, boolean required) {
  public static Key of(String name, Shape shape) {
    return of(name, shape, "");
  }

  public static Key of(String name, Shape shape, String about) {
    return new Key(name, shape, about, false);
  }

  public static Key required(String name, Shape shape) {
    return new Key(name, shape, "", true);
  }
}
