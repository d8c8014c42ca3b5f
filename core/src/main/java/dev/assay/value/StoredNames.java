package dev.assay.value;

/** Looks up the names that {@link Stored} fixes. */
public final class StoredNames {
  private StoredNames() {}

  /** The name in digests. */
  public static String of(Class<?> type) {
    Stored stored = type.getAnnotation(Stored.class);
    if (stored == null) {
      throw new IllegalArgumentException(type + " is not marked @Stored");
    }
    return stored.value();
  }

  /** The name in JSON and in suites, such as {@code limit-reached} for {@code LimitReached}. */
  public static String tag(Class<?> type) {
    var tag = new StringBuilder();
    for (char c : of(type).toCharArray()) {
      tag.append(Character.isUpperCase(c) && !tag.isEmpty() ? "-" : "")
          .append(Character.toLowerCase(c));
    }
    return tag.toString();
  }
}
