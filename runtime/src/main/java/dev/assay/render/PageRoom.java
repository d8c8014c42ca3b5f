package dev.assay.render;

import dev.assay.value.Words;
import java.util.concurrent.atomic.AtomicLong;

/** What is left of a page for answers, steps, files and images. A browser cannot hold every run. */
final class PageRoom {
  private static final int LONGEST_TEXT = 100_000;

  private final AtomicLong characters = new AtomicLong(100L << 20);

  boolean isUsedUp() {
    return characters.get() <= 0;
  }

  String text(String text) {
    return text(text, LONGEST_TEXT);
  }

  /** Takes room for a text. One that is too long is cut, and says so. */
  String text(String text, int longest) {
    characters.addAndGet(-Math.min(text.length(), longest));
    return text.length() <= longest
        ? text
        : Words.head(text, longest)
            + "\n["
            + (text.length() - longest)
            + " more characters are in the store]";
  }
}
