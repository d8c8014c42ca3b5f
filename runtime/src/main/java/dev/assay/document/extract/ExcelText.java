package dev.assay.document.extract;

import dev.assay.attempt.DocumentLabels;
import dev.assay.document.Reading;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.TreeMap;
import org.apache.poi.EncryptedDocumentException;
import org.apache.poi.hssf.usermodel.HSSFComment;
import org.apache.poi.hssf.usermodel.HSSFPatriarch;
import org.apache.poi.hssf.usermodel.HSSFWorkbook;
import org.apache.poi.openxml4j.opc.OPCPackage;
import org.apache.poi.ss.usermodel.Cell;
import org.apache.poi.ss.usermodel.CellType;
import org.apache.poi.ss.usermodel.Row;
import org.apache.poi.ss.usermodel.Sheet;
import org.apache.poi.ss.usermodel.SheetVisibility;
import org.apache.poi.ss.usermodel.Workbook;
import org.apache.poi.xssf.usermodel.XSSFDrawing;
import org.apache.poi.xssf.usermodel.XSSFWorkbook;

/** The text of a workbook: each sheet's rows as they are displayed, and their formulas. */
final class ExcelText {
  private ExcelText() {}

  static Reading read(OPCPackage file) throws IOException {
    return read(new XSSFWorkbook(file));
  }

  static Reading readOld(byte[] bytes) throws IOException {
    try {
      return read(new HSSFWorkbook(new ByteArrayInputStream(bytes)));
    } catch (EncryptedDocumentException e) {
      throw new UnreadableException("it is protected by a password");
    }
  }

  private static Reading read(Workbook workbook) {
    var lines = new Lines();
    var values = new CellValues(workbook);
    lines.label("a label gives the address of a cell, and each tab leads to the next column");
    for (int i = 0; i < workbook.getNumberOfSheets(); i++) {
      Sheet sheet = workbook.getSheetAt(i);
      boolean visible = workbook.getSheetVisibility(i) == SheetVisibility.VISIBLE;
      lines.add(visible ? "sheet" : "hidden sheet", DocumentLabels.escape(sheet.getSheetName()));
      sheet.forEach(row -> row(row, values, lines));
      new TreeMap<>(sheet.getCellComments())
          .forEach(
              (cell, comment) -> {
                if (comment.getString() != null) {
                  lines.add(
                      "comment on " + cell, DocumentLabels.escape(comment.getString().getString()));
                }
              });
      if (sheet.getDrawingPatriarch() instanceof XSSFDrawing drawing) {
        new Markup(drawing.getPackagePart()).write(Xml.of(drawing.getCTDrawing()), lines);
      } else if (sheet.getDrawingPatriarch() instanceof HSSFPatriarch old
          && !old.getChildren().stream().allMatch(HSSFComment.class::isInstance)) {
        lines.add(Lines.unseen("drawings"));
      }
    }
    return lines.reading();
  }

  /** The first cell, and each that follows empty ones, has its address before it. */
  private static void row(Row row, CellValues values, Lines lines) {
    var cells = new ArrayList<String>();
    var formulas = new Lines();
    int next = -1;
    for (Cell cell : row) {
      String value = values.displayed(cell);
      if (!value.isEmpty()) {
        cells.add(
            cell.getColumnIndex() == next
                ? value
                : DocumentLabels.of(cell.getAddress().formatAsString()) + " " + value);
        next = cell.getColumnIndex() + 1;
      }
      if (cell.getCellType() == CellType.FORMULA) {
        formulas.add(
            "formula in " + cell.getAddress(), "=" + DocumentLabels.escape(cell.getCellFormula()));
      }
    }
    lines.add(String.join("\t", cells));
    lines.add(formulas.text());
  }
}
