package dev.assay.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Values that must never be stored, by the name of the variable that holds each. */
public final class Secrets {
  /** Masking a shorter value would garble ordinary words. */
  private static final int SHORTEST = 8;

  private final List<Map.Entry<String, String>> forms;

  public Secrets(Map<String, String> byName) {
    // Bytes are compared as Latin-1 text, which keeps every other byte as it is.
    forms =
        byName.entrySet().stream()
            .filter(secret -> secret.getValue().length() >= SHORTEST)
            .flatMap(
                secret ->
                    Stream.of(
                            secret.getValue(),
                            escaped(secret.getValue()),
                            escaped(escaped(secret.getValue())))
                        .distinct()
                        .map(
                            form ->
                                Map.entry(
                                    secret.getKey(),
                                    new String(form.getBytes(UTF_8), StandardCharsets.ISO_8859_1))))
            .sorted(
                Comparator.<Map.Entry<String, String>>comparingInt(
                        form -> -form.getValue().length())
                    .thenComparing(Map.Entry::getKey))
            .toList();
  }

  public boolean isEmpty() {
    return forms.isEmpty();
  }

  /** Masks every secret, and adds the names of those that were there to {@code found}. */
  public byte[] mask(byte[] bytes, Set<String> found) {
    if (forms.isEmpty()) {
      return bytes;
    }
    String text = new String(bytes, StandardCharsets.ISO_8859_1);
    boolean changed = false;
    for (Map.Entry<String, String> form : forms) {
      if (text.contains(form.getValue())) {
        text = text.replace(form.getValue(), "[masked " + form.getKey() + "]");
        found.add(form.getKey());
        changed = true;
      }
    }
    return changed ? text.getBytes(StandardCharsets.ISO_8859_1) : bytes;
  }

  public String mask(String text) {
    return new String(mask(text.getBytes(UTF_8), new HashSet<>()), UTF_8);
  }

  /** The value as it stands inside a JSON string. */
  private static String escaped(String value) {
    return value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
  }
}
