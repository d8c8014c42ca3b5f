package dev.assay.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Hashes values by a canonical encoding.
 *
 * <p>Record components that are null, false or empty are left out, so a record can gain an optional
 * component without changing the digests that are already stored.
 */
public final class Fingerprint {
  private static final String ENCODING = "assay-1";

  private static final ClassValue<Layout> LAYOUTS =
      new ClassValue<>() {
        @Override
        protected Layout computeValue(Class<?> type) {
          List<Part> parts = Arrays.stream(type.getRecordComponents()).map(Part::new).toList();
          return new Layout(
              parts, parts.stream().sorted(Comparator.comparing(Part::name)).toList());
        }
      };

  /** A record's components, in the order of their declaration and in that of their names. */
  private record Layout(List<Part> declared, List<Part> sorted) {}

  /** One component, with its name as it is encoded. */
  private record Part(String name, String token, Method accessor) {
    Part(RecordComponent component) {
      this(
          component.getName(),
          new Fingerprint().token('k', component.getName()).toString(),
          component.getAccessor());
      // Otherwise each call would check the caller's rights.
      accessor.setAccessible(true);
    }

    @Nullable Object of(Record record) {
      try {
        return accessor.invoke(record);
      } catch (ReflectiveOperationException e) {
        throw new IllegalArgumentException("cannot read " + accessor, e);
      }
    }
  }

  private final StringBuilder encoded = new StringBuilder(512);

  private Fingerprint() {}

  /** Hashes the parts; {@code purpose} keeps equal values that mean different things apart. */
  public static Digest of(String purpose, @Nullable Object... parts) {
    var fingerprint = new Fingerprint();
    fingerprint.token('v', ENCODING);
    fingerprint.token('p', purpose);
    for (Object part : parts) {
      fingerprint.add(part);
    }
    return Digest.of(fingerprint.encoded.toString());
  }

  private void add(@Nullable Object value) {
    switch (value) {
      case null -> token('n', "");
      case Enum<?> constant -> token('s', Words.of(constant));
      case String _, Number _, Boolean _, Digest _, Duration _ -> token('s', value.toString());
      case List<?> list -> {
        token('l', Integer.toString(list.size()));
        list.forEach(this::add);
      }
      case Map<?, ?> map -> {
        token('m', Integer.toString(map.size()));
        new TreeMap<Object, Object>(map)
            .forEach(
                (key, item) -> {
                  add(key);
                  add(item);
                });
      }
      case Record record -> addRecord(record);
      default -> throw new IllegalArgumentException("no canonical form for " + value.getClass());
    }
  }

  /** A record's components that enter its digest, in the order of their declaration. */
  public static Map<String, Object> partsOf(Record record) {
    var parts = new LinkedHashMap<String, Object>();
    for (Part part : LAYOUTS.get(record.getClass()).declared) {
      Object value = part.of(record);
      if (value != null && !isAbsent(value)) {
        parts.put(part.name, value);
      }
    }
    return parts;
  }

  private void addRecord(Record record) {
    token('r', StoredNames.of(record.getClass()));
    for (Part part : LAYOUTS.get(record.getClass()).sorted) {
      Object value = part.of(record);
      if (!isAbsent(value)) {
        encoded.append(part.token);
        add(value);
      }
    }
    token('e', "");
  }

  private static boolean isAbsent(@Nullable Object value) {
    return value == null
        || Boolean.FALSE.equals(value)
        || (value instanceof List<?> list && list.isEmpty())
        || (value instanceof Map<?, ?> map && map.isEmpty());
  }

  private StringBuilder token(char kind, String text) {
    return encoded.append(kind).append(text.getBytes(UTF_8).length).append(':').append(text);
  }
}
