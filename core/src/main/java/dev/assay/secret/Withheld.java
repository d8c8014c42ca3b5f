package dev.assay.secret;

import dev.assay.value.Stored;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The secrets that a run's inputs hold.
 *
 * @param values the ids in the marks that stand for credentials in the stored inputs
 * @param keyFiles the key files that the suite asks for, by digest, each with its path
 */
@Stored("Withheld")
public record Withheld(List<String> values, Map<String, String> keyFiles) {
  public static final Withheld NOTHING = new Withheld(List.of(), Map.of());

  public Withheld {
    values = values.stream().distinct().sorted().toList();
    keyFiles = Collections.unmodifiableMap(new TreeMap<>(keyFiles));
  }

  /** Whether the stored inputs have marks in place of credentials. */
  public boolean hasMaskedCredentials() {
    return !values.isEmpty();
  }

  public Withheld and(Withheld other) {
    var files = new TreeMap<>(keyFiles);
    files.putAll(other.keyFiles);
    return new Withheld(Stream.concat(values.stream(), other.values.stream()).toList(), files);
  }
}
