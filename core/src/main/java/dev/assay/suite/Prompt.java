package dev.assay.suite;

import org.jspecify.annotations.Nullable;

/**
 * A file of guidance, with the version that it declares.
 *
 * @param usual where it goes unless a condition says otherwise
 */
public record Prompt(String file, String text, @Nullable String version, Delivery usual) {
  public Prompt delivered(Delivery delivery) {
    return new Prompt(file, text, version, delivery);
  }
}
