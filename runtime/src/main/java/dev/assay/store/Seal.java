package dev.assay.store;

import dev.assay.value.Digest;
import dev.assay.value.Fingerprint;
import dev.assay.value.Stored;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/** The digest of every file in a finished attempt or judgment, by relative path. */
@Stored("Seal")
public record Seal(Map<String, Digest> files) {
  static final String FILE = "seal.json";

  public Seal {
    files = Collections.unmodifiableMap(new TreeMap<>(files));
  }

  public Digest digest() {
    return Fingerprint.of("seal", files);
  }
}
