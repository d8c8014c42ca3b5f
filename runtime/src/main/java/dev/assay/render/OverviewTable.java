package dev.assay.render;

import static java.util.stream.Collectors.joining;

import dev.assay.report.OverviewRow;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The overview's rows for a terminal, laid out so that no line with a drawing has to be wrapped.
 * Where a row does not fit, the findings become headings, and then use and cost get a table of
 * their own.
 */
final class OverviewTable {
  private static final String GAP = "  ";

  /** A longer name gets a line of its own, if the row would not fit otherwise. */
  private static final int LONG_NAME = 24;

  /** The widest drawing, and that for a pipe, in characters on each side of zero. */
  private static final int WIDEST = 20;

  private static final int UNBOUNDED = 12;

  /** With more rows than this, the scale is labelled at the top too. */
  private static final int SCREENFUL = 20;

  private final List<OverviewRow> rows;
  private final Style style;
  private final boolean drawn;

  private record Column(String title, int width, boolean right, Function<OverviewRow, String> of) {
    String pad(String cell) {
      String padding = " ".repeat(width - Printable.width(cell));
      return right ? padding + cell : cell + padding;
    }
  }

  OverviewTable(List<OverviewRow> rows, Style style) {
    this.rows = rows;
    this.style = style;
    drawn = rows.stream().anyMatch(row -> row.gain() != null);
  }

  String text() {
    List<OverviewColumn> all = OverviewColumn.filledBy(rows);
    int longest = rows.stream().mapToInt(row -> Printable.width(name(row))).max().orElse(0);
    if (style.columns() == 0 || spare(longest, all, drawn) >= 0) {
      return new Layout(rows, longest, all, drawn, false).text();
    }
    int names =
        rows.stream()
            .mapToInt(row -> Printable.width(name(row)))
            .filter(width -> width <= LONG_NAME)
            .max()
            .orElse(0);
    List<OverviewColumn> rest = all.stream().filter(one -> one != OverviewColumn.FINDING).toList();
    if (spare(names, rest, drawn) >= 0) {
      return fitted(rows, names, rest, drawn, true);
    }
    List<OverviewColumn> gain = rest.stream().filter(OverviewColumn.GAIN::equals).toList();
    List<OverviewColumn> others = rest.stream().filter(one -> !gain.contains(one)).toList();
    List<OverviewRow> filled =
        rows.stream().filter(row -> row.run() != null || row.change() != null).toList();
    return fitted(rows, names, gain, drawn, true)
        + (others.isEmpty() ? "" : "\n" + fitted(filled, names, others, false, false));
  }

  /** The names give way if nothing else can. */
  private String fitted(
      List<OverviewRow> some,
      int names,
      List<OverviewColumn> columns,
      boolean drawing,
      boolean grouped) {
    int width = Math.max(0, names + Math.min(0, spare(names, columns, drawing)));
    return new Layout(some, width, columns, drawing, grouped).text();
  }

  /** The columns that are left over with the narrowest drawing. */
  private int spare(int names, List<OverviewColumn> columns, boolean drawing) {
    return style.columns()
        - (GAP.length() + names)
        - columns.stream().mapToInt(one -> GAP.length() + column(one).width).sum()
        - (drawing ? GAP.length() + 2 * GainScale.NARROWEST + 1 : 0);
  }

  private Column column(OverviewColumn column) {
    int estimates =
        rows.stream()
            .filter(row -> row.gain() != null)
            .mapToInt(row -> OverviewColumn.GAIN.cell(row).indexOf(' '))
            .max()
            .orElse(0);
    Function<OverviewRow, String> cell =
        row ->
            column == OverviewColumn.GAIN && row.gain() != null
                ? " ".repeat(estimates - column.cell(row).indexOf(' ')) + column.cell(row)
                : column.cell(row);
    String title = column.title(rows);
    int width = rows.stream().map(cell).mapToInt(Printable::width).max().orElse(0);
    return new Column(title, Math.max(width, title.length()), column.isUsage(), cell);
  }

  private static String name(OverviewRow row) {
    return Printable.line(row.name());
  }

  private String stressed(String text, OverviewRow row) {
    return Headline.Line.remark(text, OverviewColumn.toneOf(row), "").text(style);
  }

  /** One table, with its widths settled. */
  private final class Layout {
    private final List<OverviewRow> shown;
    private final int names;
    private final List<OverviewColumn> kinds;
    private final List<Column> columns;
    private final boolean drawing;
    private final boolean grouped;
    private final GainScale scale;

    /** The column in which the drawing starts. */
    private final int start;

    Layout(
        List<OverviewRow> shown,
        int names,
        List<OverviewColumn> kinds,
        boolean drawing,
        boolean grouped) {
      this.shown = shown;
      this.names = names;
      this.kinds = kinds;
      this.drawing = drawing;
      this.grouped = grouped;
      columns = kinds.stream().map(OverviewTable.this::column).toList();
      int more = Math.max(0, spare(names, kinds, true)) / 4 * 2;
      scale =
          GainScale.of(
              rows,
              style.columns() == 0 ? UNBOUNDED : Math.min(WIDEST, GainScale.NARROWEST + more));
      start =
          2 * GAP.length()
              + names
              + columns.stream()
                  .filter(one -> !one.right)
                  .mapToInt(one -> GAP.length() + one.width)
                  .sum();
    }

    String text() {
      var lines = new ArrayList<String>();
      String sides = " ".repeat(scale.half() - 6) + "worse │ better" + " ".repeat(scale.half() - 7);
      lines.add(
          style.dim(
              line(
                  " ".repeat(names),
                  columns.stream().map(one -> one.pad(one.title)).toList(),
                  shown.size() > SCREENFUL ? scale.labels(' ') : sides)));
      String group = "";
      for (OverviewRow row : shown) {
        String finding = OverviewColumn.FINDING.cell(row);
        if (grouped && !finding.equals(group)) {
          lines.add(stressed(finding, row) + zeroLineAfter(finding));
          group = finding;
        }
        lines.addAll(linesOf(row));
      }
      if (drawing) {
        Stream.of(scale.axis(), scale.labels(' '))
            .forEach(part -> lines.add(" ".repeat(start) + style.dim(part)));
      }
      return lines.stream().map(line -> line + "\n").collect(joining());
    }

    private List<String> linesOf(OverviewRow row) {
      var cells = new ArrayList<String>();
      for (int i = 0; i < columns.size(); i++) {
        String cell = columns.get(i).of.apply(row);
        String padded = columns.get(i).pad(cell);
        cells.add(
            kinds.get(i) == OverviewColumn.FINDING
                ? stressed(cell, row) + padded.substring(cell.length())
                : padded);
      }
      String picture = row.gain() == null ? scale.empty(' ') : scale.draw(row.gain(), ' ');
      String name = name(row);
      int padding = names - Printable.width(name);
      if (padding >= 0) {
        return List.of(line(name + " ".repeat(padding), cells, picture));
      }
      String alone = GAP + name + zeroLineAfter(GAP + name);
      return String.join("", cells).isBlank()
          ? List.of(alone)
          : List.of(alone, line(" ".repeat(names), cells, picture));
    }

    private String line(String name, List<String> cells, String picture) {
      var parts = new ArrayList<>(cells);
      if (drawing) {
        parts.add((int) columns.stream().filter(one -> !one.right).count(), picture);
      }
      parts.addFirst(name);
      return (GAP + String.join(GAP, parts)).stripTrailing();
    }

    /** Carries the zero line on through a line that has only words. */
    private String zeroLineAfter(String words) {
      int gap = start + scale.half() - Printable.width(words);
      return drawing && gap > 0 ? " ".repeat(gap) + "│" : "";
    }
  }
}
