package dev.assay.load;

import static java.util.Objects.requireNonNullElse;

import dev.assay.value.Position;
import dev.assay.value.ProblemException;
import dev.assay.value.Words;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellType;
import org.dhatim.fastexcel.reader.ExcelReaderException;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;

/**
 * Reads an Excel workbook as a mapping of its visible sheets to their rows, each a list of texts.
 */
final class Workbook {
  /** The numbers of Excel's own formats for dates and times. */
  private static final Pattern DATE_ID = Pattern.compile("1[4-9]|2[0-2]|4[5-7]");

  /** Excel shows this many digits, and stores a few more that are noise. */
  private static final MathContext SHOWN = new MathContext(15);

  private Workbook() {}

  static Node read(Path path, String name) {
    try (var workbook = new ReadableWorkbook(path.toFile(), new ReadingOptions(true, true))) {
      var sheets = new LinkedHashMap<String, Node.Field>();
      for (Sheet sheet :
          workbook
              .getSheets()
              .filter(one -> one.getVisibility() == SheetVisibility.VISIBLE)
              .toList()) {
        List<Node> rows = sheet.read().stream().map(row -> row(row, name)).toList();
        sheets.put(
            sheet.getName(),
            new Node.Field(Position.of(name), new Node.Items(rows, Position.of(name))));
      }
      return new Node.Mapping(sheets, Position.of(name));
    } catch (IOException | ExcelReaderException e) {
      throw new ProblemException(
          Position.of(name),
          "this is no Excel workbook that can be read: "
              + Words.excerpt(String.valueOf(e.getMessage()), 120),
          "Save it again without a password, or as CSV UTF-8.");
    }
  }

  private static Node row(Row row, String file) {
    var position = new Position(file, row.getRowNum(), 1);
    return new Node.Items(
        IntStream.range(0, row.getCellCount())
            .<Node>mapToObj(
                i ->
                    new Node.Scalar(
                        row.getOptionalCell(i).map(cell -> text(cell, file)).orElse(""),
                        Node.Kind.TEXT,
                        position))
            .toList(),
        position);
  }

  private static String text(Cell cell, String file) {
    if (cell.getType() == CellType.ERROR) {
      throw new ProblemException(
          new Position(file, cell.getAddress().getRow() + 1, cell.getColumnIndex() + 1),
          "the cell " + cell.getAddress() + " holds the error " + cell.getRawValue(),
          "Correct it in the workbook.");
    }
    if (!(cell.getValue() instanceof BigDecimal number)) {
      return cell.getText();
    }
    String format =
        requireNonNullElse(cell.getDataFormatString(), "")
            .replaceAll("\"[^\"]*\"|\\[[^]]*]|\\\\.", "");
    if (DATE_ID.matcher(String.valueOf(cell.getDataFormatId())).matches()
        || format.matches("(?i).*(yy|dd?\\W|\\Wd|h+:m).*")) {
      LocalDateTime time = cell.asDate();
      return number.compareTo(BigDecimal.ONE) < 0
          ? time.toLocalTime().toString()
          : time.toLocalTime().equals(LocalTime.MIDNIGHT)
              ? time.toLocalDate().toString()
              : time.toString().replace('T', ' ');
    }
    boolean percent = format.endsWith("%");
    return (percent ? number.movePointRight(2) : number)
            .round(SHOWN)
            .stripTrailingZeros()
            .toPlainString()
        + (percent ? "%" : "");
  }
}
