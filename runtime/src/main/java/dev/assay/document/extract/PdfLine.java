package dev.assay.document.extract;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.pdfbox.text.TextPosition;

/**
 * A printed line of a PDF. Lengths are in points.
 *
 * @param size that of its largest letters
 * @param hasColumns whether it has a wide gap, as the row of a table has
 */
record PdfLine(
    String text,
    float left,
    float right,
    float y,
    float size,
    float pageWidth,
    boolean hasColumns) {
  private static final Pattern LIST_ITEM = Pattern.compile("[•◦▪‣·*–-]\\s|\\(?\\w{1,2}[.)]\\s");

  /** A line that ends so is continued with no space: at a hyphen, or in Chinese or Japanese. */
  private static final Pattern NO_SPACE_AFTER =
      Pattern.compile("(?:\\S-|[\\p{IsHan}\\p{IsHiragana}\\p{IsKatakana}、。，])$");

  /** A column of prose is at least so many times as wide as its letters are high. */
  private static final int NARROWEST_COLUMN = 12;

  static Optional<PdfLine> of(String text, List<TextPosition> all) {
    List<TextPosition> glyphs =
        all.stream().filter(glyph -> !glyph.getUnicode().isBlank()).toList();
    if (glyphs.isEmpty() || text.isBlank()) {
      return Optional.empty();
    }
    TextPosition first = glyphs.getFirst();
    float left = first.getXDirAdj();
    float right = left;
    float size = 0;
    float widestGap = 0;
    for (TextPosition glyph : glyphs) {
      widestGap = Math.max(widestGap, glyph.getXDirAdj() - right);
      left = Math.min(left, glyph.getXDirAdj());
      right = Math.max(right, glyph.getXDirAdj() + glyph.getWidthDirAdj());
      size = Math.max(size, Math.abs(glyph.getYScale()));
    }
    return Optional.of(
        new PdfLine(
            text.strip(),
            left,
            right,
            first.getYDirAdj(),
            size,
            first.getPageWidth(),
            widestGap > 1.5 * size));
  }

  /**
   * The text of a page, with each paragraph on one line. A PDF records only printed lines, and a
   * check must find a phrase wherever the line happened to break.
   */
  static String unwrap(List<PdfLine> lines) {
    var text = new StringBuilder();
    int start = 0;
    while (start < lines.size()) {
      int end = start + 1;
      while (end < lines.size() && lines.get(end - 1).standsAbove(lines.get(end))) {
        end++;
      }
      unwrapBlock(lines.subList(start, end), text);
      start = end;
    }
    return text.toString();
  }

  private static void unwrapBlock(List<PdfLine> block, StringBuilder text) {
    double margin = block.stream().mapToDouble(PdfLine::right).max().orElseThrow();
    // The longest of some separate lines looks full too. So there must be another sign of prose.
    boolean prose =
        margin > 0.75 * block.getFirst().pageWidth
            || block.stream()
                .skip(1)
                .anyMatch(line -> !Character.isUpperCase(line.text.codePointAt(0)));
    for (int i = 0; i < block.size(); i++) {
      PdfLine line = block.get(i);
      boolean wraps = prose && i + 1 < block.size() && line.wrapsTo(block.get(i + 1), margin);
      text.append(line.text)
          .append(!wraps ? "\n" : NO_SPACE_AFTER.matcher(line.text).find() ? "" : " ");
    }
  }

  private boolean standsAbove(PdfLine next) {
    return !hasColumns
        && !next.hasColumns
        && Math.abs(size - next.size) < 0.1 * size
        && next.y > y
        && next.y - y < 2.1 * size;
  }

  /** Whether the next line's first word would not have fitted on this one. */
  private boolean wrapsTo(PdfLine next, double margin) {
    int firstWord = next.text.split("\\s", 2)[0].length();
    double needed =
        right + size + (next.right - next.left) * 1.2 * (firstWord + 1) / next.text.length();
    return right - left >= NARROWEST_COLUMN * size
        && needed > margin
        && !LIST_ITEM.matcher(next.text).lookingAt();
  }
}
