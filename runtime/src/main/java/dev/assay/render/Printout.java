package dev.assay.render;

import java.util.function.Supplier;

/** The result of a command, which can be printed as text or as JSON. */
public interface Printout extends Text {
  /** A record or a tree, for {@code Records.pretty}. */
  Object json();

  static Printout of(Supplier<Object> json, Text text) {
    return new Printout() {
      @Override
      public Object json() {
        return json.get();
      }

      @Override
      public String text(Style style) {
        return text.text(style);
      }
    };
  }
}
