package dev.assay.value;

import java.util.Locale;

/** Looks up the names that {@link Stored} fixes. */
public final class StoredNames {
  private static final ClassValue<Names> NAMES =
      new ClassValue<>() {
        @Override
        protected Names computeValue(Class<?> type) {
          Stored stored = type.getAnnotation(Stored.class);
          if (stored == null) {
            throw new IllegalArgumentException(type + " is not marked @Stored");
          }
          String name = stored.value();
          return new Names(
              name, name.replaceAll("(?<=.)(?=\\p{Lu})", "-").toLowerCase(Locale.ROOT));
        }
      };

  private record Names(String inDigests, String tag) {}

  private StoredNames() {}

  /** The name in digests. */
  public static String of(Class<?> type) {
    return NAMES.get(type).inDigests;
  }

  /** The name in JSON and in suites, such as {@code limit-reached} for {@code LimitReached}. */
  public static String tag(Class<?> type) {
    return NAMES.get(type).tag;
  }
}
