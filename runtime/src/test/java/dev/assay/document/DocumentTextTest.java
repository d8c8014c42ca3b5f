package dev.assay.document;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.document.extract.ReaderMain;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.function.UnaryOperator;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import javax.imageio.ImageIO;
import org.apache.poi.hssf.usermodel.HSSFWorkbook;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is read from files that other programs wrote. A fixture is named after its program. */
class DocumentTextTest {
  static byte[] fixture(String name) throws IOException {
    try (InputStream in = DocumentTextTest.class.getResourceAsStream("/documents/" + name)) {
      return in.readAllBytes();
    }
  }

  private static Reading read(String name, byte[] bytes) {
    return ReaderMain.read(Format.of(name, bytes).orElseThrow(), bytes);
  }

  private static String text(String name) throws IOException {
    Reading reading = read(name, fixture(name));
    assertThat(reading.kind()).as(reading.value()).isEqualTo(Reading.Kind.TEXT);
    return reading.value();
  }

  private static Reading wordWith(UnaryOperator<String> edit) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (var in = new ZipInputStream(new ByteArrayInputStream(fixture("docx-js.docx")));
        var out = new ZipOutputStream(bytes)) {
      for (ZipEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
        out.putNextEntry(new ZipEntry(entry.getName()));
        byte[] part = in.readAllBytes();
        out.write(
            entry.getName().equals("word/document.xml")
                ? edit.apply(new String(part, UTF_8)).getBytes(UTF_8)
                : part);
      }
    }
    return read("a.docx", bytes.toByteArray());
  }

  private static byte[] picture(String format, int width, int height) throws IOException {
    var out = new ByteArrayOutputStream();
    int type = format.equals("png") ? BufferedImage.TYPE_INT_ARGB : BufferedImage.TYPE_INT_RGB;
    ImageIO.write(new BufferedImage(width, height, type), format, out);
    return out.toByteArray();
  }

  @Test
  void wordIsReadInOrderWithoutDeletedOrHiddenText() throws IOException {
    assertThat(text("docx-js.docx"))
        .isEqualTo(
            """
            ⟦page header⟧ Draft
            ⟦heading 1⟧ Report
            The total is 42 ⟦see footnote 1⟧ ⟦see comment 0⟧
            ⟦item 1⟧ First
            ⟦item 1.1⟧ Inner
            ⟦bullet⟧ Dot
            ⟦table, with tabs between its cells⟧
            Item\tCost
            Paper\t40
            ⟦end of table⟧
            ⟦picture, not shown⟧
            ⟦text box⟧
            Boxed
            ⟦end of text box⟧
            Source ⟦link to https://example.com/a⟧
            ⟦footnote 1⟧ Before tax
            ⟦comment 0⟧ Check this
            ⟦page footer⟧ Internal
            """);
  }

  @Test
  void slidesHaveTheirNotesTablesChartsAndGroups() throws IOException {
    assertThat(text("pptxgenjs.pptx"))
        .isEqualTo(
            """
            ⟦slide 1⟧
            ⟦title⟧ Report
            ⟦bullet⟧ The total is 42
            ⟦table, with tabs between its cells⟧
            Item\tCost
            Paper\t40
            ⟦end of table⟧
            ⟦from the layout⟧ Internal
            ⟦speaker notes⟧ Speak slowly
            ⟦slide 2⟧
            ⟦picture described as "A dot", not shown⟧
            ⟦bar chart, not shown⟧
            ⟦chart title⟧ Costs
            ⟦chart series: Cost | Paper, Ink | 40, 2⟧
            Grouped
            """);
  }

  @Test
  void formulasWithNoStoredValueAreCalculatedAndDisplayedInTheirFormat() throws IOException {
    assertThat(text("openpyxl.xlsx"))
        .contains(
            """
            ⟦sheet⟧ Budget
            ⟦A1⟧ Item\tCost
            ⟦A2⟧ Paper\t40\t⟦D2⟧ 12.5%\t2025-03-04
            ⟦A3⟧ Ink\t2\t⟦D3⟧ $4,200.00\t#DIV/0!
            ⟦formula in D3⟧ =B4*100
            ⟦formula in E3⟧ =1/0
            ⟦A4⟧ Total\t42
            """,
            "⟦comment on A2⟧ Recycled\n⟦bar chart, not shown⟧",
            "⟦hidden sheet⟧ Notes\n⟦C3⟧ ⟦not calculated⟧",
            "⟦C4⟧ ⟦not calculated⟧\n⟦formula in C4⟧ =[1]Other!A1");
  }

  @Test
  void theZeroThatXlsxWriterStoresForAFormulaIsNotItsValue() throws IOException {
    assertThat(text("xlsxwriter.xlsx"))
        .contains("⟦A1⟧ 40\t2\t42\t⟦not calculated⟧\t7\n", "\nBoxed\n");
  }

  @Test
  void theOldExcelFormatIsRead() throws IOException {
    try (var workbook = new HSSFWorkbook()) {
      workbook.createSheet("Old").createRow(1).createCell(1).setCellValue(42);
      var out = new ByteArrayOutputStream();
      workbook.write(out);
      assertThat(read("a.xls", out.toByteArray()).value()).endsWith("⟦sheet⟧ Old\n⟦B2⟧ 42\n");
    }
  }

  @Test
  void aParagraphOfAPdfIsOneLineAndOtherLinesStayApart() throws IOException {
    assertThat(text("pdfkit.pdf"))
        .contains("The total is 42. ".repeat(20).strip() + "\none\ntwo\n");
    assertThat(text("reportlab.pdf"))
        .endsWith(
"""
January.
Short one.
Name: somebody with a long name here
Date: today
Item Cost
Paper 40
""")
        .hasLineCount(8);
  }

  @Test
  void aPdfHasItsPagesAndTheValuesOfItsForm() throws IOException {
    assertThat(text("form.pdf"))
        .isEqualTo(
            """
            ⟦page 1⟧
            Name:
            ⟦page 2⟧
            ⟦1 picture on this page, not shown⟧
            ⟦page 3⟧
            ⟦form field name⟧ Paper Ltd
            ⟦form field paid: Yes⟧
            """);
  }

  @Test
  void aScanAndALockedPdfAreUnreadable() throws IOException {
    assertThat(read("a.pdf", fixture("scan.pdf")))
        .isEqualTo(Reading.unreadable("it has no text, and may be a scan"));
    assertThat(read("a.pdf", fixture("locked.pdf")))
        .isEqualTo(Reading.unreadable("it is protected by a password"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "docx-js.docx",
        "openpyxl.xlsx",
        "pptxgenjs.pptx",
        "pdfkit.pdf",
        "dot.webp",
        "a.png",
        "a.jpg"
      })
  void aFileThatIsCutShortIsNeverReadInPart(String name) throws IOException {
    byte[] whole = name.startsWith("a.") ? picture(name.substring(2), 400, 400) : fixture(name);
    assertThat(read(name, whole).kind()).isNotEqualTo(Reading.Kind.UNREADABLE);
    for (int tenths = 3; tenths < 9; tenths++) {
      assertThat(read(name, Arrays.copyOf(whole, whole.length * tenths / 10)).value())
          .startsWith("it is damaged");
    }
  }

  @Test
  void noExternalEntityIsFollowed(@TempDir Path folder) throws IOException {
    Path other = Files.writeString(folder.resolve("other.txt"), "outside");
    String entity = "?><!DOCTYPE d [<!ENTITY x SYSTEM '" + other.toUri() + "'>]>";
    assertThat(wordWith(xml -> xml.replace("?>", entity).replace("Boxed", "&x;")))
        .isEqualTo(Reading.unreadable("it is damaged, or is not a Word file"));
  }

  @Test
  void aFileThatUnpacksToTooMuchIsNotParsed() throws IOException {
    assertThat(wordWith(xml -> xml + " ".repeat(24 << 20)))
        .isEqualTo(
            Reading.unreadable(
                "it is too large: it unpacks to 25 MiB of XML, and the limit is 24"));
  }

  @Test
  void aPictureThatProvidersRefuseIsScaledDownOntoWhite() throws IOException {
    Reading reading = read("a.png", picture("png", 90, 9_000));
    BufferedImage scaled =
        ImageIO.read(new ByteArrayInputStream(Base64.getDecoder().decode(reading.value())));
    assertThat(scaled.getHeight()).isBetween(7_999, 8_000);
    assertThat(scaled.getRGB(9, 9)).isEqualTo(0xFFFFFFFF);
    assertThat(read("a.gif", picture("gif", 9, 9)).kind())
        .isEqualTo(Reading.Kind.CONVERTED_PICTURE);
  }
}
