package dev.assay.compat;

import dev.assay.value.Position;
import dev.assay.value.Problems;
import dev.assay.value.Words;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/** Splits CSV and TSV into rows, and names those that may not be split as their author meant. */
record CsvRows(String text, String file, char separator) {
  private static final Pattern QUOTED = Pattern.compile("\"[^\"]*+\"");

  /** The rows that are not empty, as far as they can be read. */
  List<Tables.Row> read(int most, Problems problems) {
    var rows = new ArrayList<Tables.Row>();
    int line = 1;
    CSVFormat format =
        CSVFormat.EXCEL
            .builder()
            .setDelimiter(separator)
            .setIgnoreSurroundingSpaces(true)
            .setLenientEof(false)
            .get();
    try (CSVParser parser = CSVParser.parse(text, format)) {
      for (Iterator<CSVRecord> records = parser.iterator();
          rows.size() < most && records.hasNext();
          line = (int) parser.getCurrentLineNumber() + 1) {
        List<String> cells = records.next().toList();
        if (!cells.stream().allMatch(String::isBlank)) {
          rows.add(new Tables.Row(line, cells));
        }
      }
    } catch (IOException | UncheckedIOException e) {
      problems.error(
          new Position(file, line, 1),
          "a quoted cell that starts in this row is never closed",
          "Within a quoted cell, write a double quote twice.");
    }
    return rows;
  }

  /** Reports the rows whose cells may stand under the wrong columns, or have lost their quotes. */
  void check(Tables.Row header, List<Tables.Row> rows, Problems problems) {
    List<String> lines = text.lines().toList();
    String mark = separator == '\t' ? "a tab" : "\"" + separator + "\"";
    String remedy =
        "A cell that holds "
            + mark
            + " or a double quote must be in double quotes, with its own doubled.";
    String between = Pattern.quote(String.valueOf(separator));
    Pattern spaced = Pattern.compile(between + " [^ \"" + separator + "]");
    Pattern tight = Pattern.compile(between + "[^ ]");
    Pattern afterQuote =
        Pattern.compile("(?:^|" + between + ") *(?:\"\")++ *+[^\"" + separator + "]");
    int width = filled(header);
    for (Tables.Row row : rows) {
      var position = new Position(file, row.line(), 1);
      String written = QUOTED.matcher(lines.get(row.line() - 1)).replaceAll("\"\"");
      boolean whole = row.cells().stream().noneMatch(cell -> cell.contains("\n"));
      if (filled(row) > header.cells().size()) {
        problems.error(position, "this row has more cells than the header", remedy);
      } else if (whole && afterQuote.matcher(written).find()) {
        problems.warn(
            position,
            "a cell of this row goes on after its closing quote, and the quotes are dropped",
            remedy);
      } else if (whole
          && spaced.matcher(written).find()
          && tight.matcher(written).find()
          && !spaced.matcher(lines.get(header.line() - 1)).find()) {
        problems.warn(
            position,
            "the columns of this row may be shifted: it has "
                + mark
                + " and a space, as a sentence does",
            remedy);
      } else if (row.cells().size() < width) {
        problems.warn(
            position,
            "the columns of this row may be shifted: it has "
                + Words.count(row.cells().size(), "cell")
                + ", and the header has "
                + width,
            "Write " + mark + " for each empty cell too.");
      }
    }
  }

  /** The number of cells up to the last that holds anything. */
  private static int filled(Tables.Row row) {
    return (int) row.cells().reversed().stream().dropWhile(String::isBlank).count();
  }
}
