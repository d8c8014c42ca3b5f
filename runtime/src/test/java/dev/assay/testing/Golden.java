package dev.assay.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Files that are generated from the code, and kept in the repository. */
public final class Golden {
  private Golden() {}

  /** Whether {@code scripts/test --record} is running. */
  public static boolean recording() {
    return Boolean.getBoolean("assay.record");
  }

  /** Compares a file with what the code now gives, having first rewritten it if recording. */
  public static void assertCurrent(String path, String actual) throws IOException {
    Path file = Outside.HOME.resolve(path);
    if (recording()) {
      Files.writeString(file, actual);
    }
    assertThat(file)
        .as("%s; if the change is intended, run scripts/test --record", path)
        .usingCharset(UTF_8)
        .hasContent(actual);
  }
}
