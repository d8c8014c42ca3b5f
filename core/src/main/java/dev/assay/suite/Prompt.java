package dev.assay.suite;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A file of guidance, with the version that it declares.
 *
 * @param usual where it goes unless a condition says otherwise
 */
public record Prompt(
    String file, String text, @Nullable String version, Delivery usual, List<Import> imports) {
  public Prompt {
    imports = List.copyOf(imports);
  }

  /**
   * A file that an instruction file brings in by {@code @path}.
   *
   * @param file a real path
   */
  public record Import(String written, String file, String text) {}

  public Prompt delivered(Delivery delivery) {
    return new Prompt(file, text, version, delivery, imports);
  }
}
