package dev.assay.secret;

import dev.assay.value.Stored;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Replaces the texts within a stored record, at any depth. */
public final class RecordTexts {
  /** Records are joined by these, so changing one would detach a record from its run. */
  private static final Set<String> IDENTIFIERS =
      Set.of("id", "caseId", "condition", "needs", "item", "provenance");

  private static final ClassValue<RecordComponent[]> COMPONENTS =
      new ClassValue<>() {
        @Override
        protected RecordComponent[] computeValue(Class<?> type) {
          RecordComponent[] components =
              type.isAnnotationPresent(Stored.class)
                  ? type.getRecordComponents()
                  : new RecordComponent[0];
          Arrays.stream(components)
              .forEach(component -> component.getAccessor().setAccessible(true));
          return components;
        }
      };

  private final UnaryOperator<String> change;
  private int changes;

  private RecordTexts(UnaryOperator<String> change) {
    this.change = change;
  }

  @SuppressWarnings("unchecked") // The copy is made by the record's own constructor.
  public static <T extends Record> T replace(T record, UnaryOperator<String> change) {
    return (T) new RecordTexts(change).inRecord(record);
  }

  /** Whether any text within a record passes a test. */
  public static boolean any(Record record, Predicate<String> test) {
    var found = new AtomicBoolean();
    replace(
        record,
        text -> {
          found.compareAndSet(false, test.test(text));
          return text;
        });
    return found.get();
  }

  private @Nullable Object in(@Nullable Object value) {
    return switch (value) {
      case String text -> {
        String changed = change.apply(text);
        changes += changed.equals(text) ? 0 : 1;
        yield changed;
      }
      case Record record -> inRecord(record);
      case List<?> list -> {
        var copy = new ArrayList<@Nullable Object>(list.size());
        list.forEach(item -> copy.add(in(item)));
        yield copy;
      }
      case Map<?, ?> map -> {
        var copy = new LinkedHashMap<@Nullable Object, @Nullable Object>();
        map.forEach((key, item) -> copy.put(in(key), in(item)));
        yield copy;
      }
      case null, default -> value;
    };
  }

  private Record inRecord(Record record) {
    RecordComponent[] components = COMPONENTS.get(record.getClass());
    @Nullable Object[] values = new Object[components.length];
    int before = changes;
    try {
      for (int i = 0; i < components.length; i++) {
        Object value = components[i].getAccessor().invoke(record);
        values[i] = IDENTIFIERS.contains(components[i].getName()) ? value : in(value);
      }
      if (changes == before) {
        return record;
      }
      var constructor =
          record
              .getClass()
              .getDeclaredConstructor(
                  Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
      constructor.setAccessible(true);
      return constructor.newInstance(values);
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException("cannot copy " + record.getClass(), e);
    }
  }
}
