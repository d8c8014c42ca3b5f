package dev.assay.render;

import dev.assay.attempt.Change;
import dev.assay.attempt.DocumentLabels;
import dev.assay.attempt.Evidence;
import dev.assay.value.UnifiedDiff;
import org.jspecify.annotations.Nullable;

/**
 * A file that an attempt changed, as a report shows it.
 *
 * @param text what it holds now; null if it is gone, or has no text
 * @param diff null if it is new, or has no text to compare
 * @param extracted whether the text was read out of a document
 */
record ChangedFile(
    String path, String verb, @Nullable String text, @Nullable String diff, boolean extracted) {
  static ChangedFile of(Change change, Evidence evidence) {
    String path = change.path();
    try {
      Evidence.Content now = evidence.fileAsText(path);
      String after = change.after() == null ? "" : textOf(now);
      String before = change.before() == null ? null : textOf(evidence.original(path));
      return new ChangedFile(
          path,
          change.verb(),
          change.after() == null ? null : after,
          before == null || after == null ? null : UnifiedDiff.between(before, after),
          !(now instanceof Evidence.Text) && change.after() != null);
    } catch (Evidence.ReaderFailedException e) {
      return new ChangedFile(path, change.verb(), e.reason(), null, true);
    }
  }

  private static @Nullable String textOf(Evidence.Content content) {
    return switch (content) {
      case Evidence.Text(String text) -> text;
      case Evidence.Document(String text) -> text;
      case Evidence.Unreadable(String reason) -> DocumentLabels.of("not read: " + reason);
      default -> null;
    };
  }
}
