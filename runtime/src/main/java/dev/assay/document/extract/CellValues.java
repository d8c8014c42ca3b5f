package dev.assay.document.extract;

import dev.assay.attempt.DocumentLabels;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.apache.poi.ss.usermodel.Cell;
import org.apache.poi.ss.usermodel.CellStyle;
import org.apache.poi.ss.usermodel.CellType;
import org.apache.poi.ss.usermodel.CellValue;
import org.apache.poi.ss.usermodel.DataFormatter;
import org.apache.poi.ss.usermodel.Date1904Support;
import org.apache.poi.ss.usermodel.FormulaError;
import org.apache.poi.ss.usermodel.FormulaEvaluator;
import org.apache.poi.ss.usermodel.Workbook;
import org.apache.poi.xssf.usermodel.XSSFCell;
import org.apache.poi.xssf.usermodel.XSSFWorkbook;

/**
 * The values that Excel would display. Libraries store a formula with no value (openpyxl) or with 0
 * (XlsxWriter), and leave it to Excel to calculate when the file is opened.
 */
final class CellValues {
  /** POI gives the other errors also for formulas that Excel can calculate. */
  private static final Set<Byte> REAL_ERRORS =
      Set.of(FormulaError.DIV0.getCode(), FormulaError.REF.getCode(), FormulaError.NA.getCode());

  private final DataFormatter formatter = new DataFormatter(Locale.US);
  private final FormulaEvaluator evaluator;
  private final boolean calculatesOnOpening;
  private final boolean datesFrom1904;

  CellValues(Workbook workbook) {
    formatter.setUseCachedValuesForFormulaCells(true);
    evaluator = workbook.getCreationHelper().createFormulaEvaluator();
    calculatesOnOpening =
        workbook instanceof XSSFWorkbook && workbook.getForceFormulaRecalculation();
    datesFrom1904 = workbook instanceof Date1904Support dates && dates.isDate1904();
  }

  /** The value on one line, escaped; empty for a blank cell. */
  String displayed(Cell cell) {
    Optional<String> value =
        cell.getCellType() != CellType.FORMULA
            ? Optional.of(formatter.formatCellValue(cell))
            : lacksValue(cell)
                ? calculated(cell)
                : (calculatesOnOpening ? calculated(cell) : Optional.<String>empty())
                    .or(() -> Optional.of(formatter.formatCellValue(cell)));
    return value
        .map(text -> DocumentLabels.escape(text).replaceAll("[\t\r\n]+", " ").strip())
        .orElse(DocumentLabels.NOT_CALCULATED);
  }

  private boolean lacksValue(Cell cell) {
    if (!(cell instanceof XSSFCell written)) {
      return false;
    }
    String stored = written.getCTCell().getV();
    return stored == null
        || (stored.isEmpty()
            && (calculatesOnOpening || cell.getCachedFormulaResultType() != CellType.STRING))
        || (stored.equals("0") && calculatesOnOpening);
  }

  private Optional<String> calculated(Cell cell) {
    CellValue value;
    try {
      value = evaluator.evaluate(cell);
    } catch (RuntimeException | StackOverflowError e) {
      // POI lacks the function, or the formula refers to another file.
      return Optional.empty();
    }
    CellStyle style = cell.getCellStyle();
    return switch (value.getCellType()) {
      case NUMERIC ->
          Optional.of(
              formatter.formatRawCellContents(
                  value.getNumberValue(),
                  style.getDataFormat(),
                  Optional.ofNullable(style.getDataFormatString()).orElse("General"),
                  datesFrom1904));
      case STRING -> Optional.of(value.getStringValue());
      case ERROR ->
          Optional.of(value.getErrorValue())
              .filter(REAL_ERRORS::contains)
              .map(code -> FormulaError.forInt(code).getString());
      default -> Optional.of(value.formatAsString());
    };
  }
}
