package dev.assay.document.extract;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.assay.attempt.DocumentLabels;
import dev.assay.document.Reading;
import dev.assay.value.Words;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.pdfbox.Loader;
import org.apache.pdfbox.contentstream.operator.Operator;
import org.apache.pdfbox.cos.COSBase;
import org.apache.pdfbox.cos.COSName;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.encryption.InvalidPasswordException;
import org.apache.pdfbox.pdmodel.font.FontMappers;
import org.apache.pdfbox.pdmodel.interactive.action.PDActionURI;
import org.apache.pdfbox.pdmodel.interactive.annotation.PDAnnotation;
import org.apache.pdfbox.pdmodel.interactive.annotation.PDAnnotationLink;
import org.apache.pdfbox.pdmodel.interactive.annotation.PDAnnotationMarkup;
import org.apache.pdfbox.pdmodel.interactive.form.PDAcroForm;
import org.apache.pdfbox.pdmodel.interactive.form.PDButton;
import org.apache.pdfbox.pdmodel.interactive.form.PDChoice;
import org.apache.pdfbox.pdmodel.interactive.form.PDField;
import org.apache.pdfbox.pdmodel.interactive.form.PDTextField;
import org.apache.pdfbox.text.PDFTextStripper;
import org.apache.pdfbox.text.TextPosition;
import org.jspecify.annotations.Nullable;

/** The text of a PDF: each page in the order in which it is drawn, and the values of its form. */
final class PdfText extends PDFTextStripper {
  /** The operators that draw a line or a curve. Plain rectangles are mostly backgrounds. */
  private static final Set<String> PATHS = Set.of("l", "c", "v", "y");

  static {
    FontMappers.set(new BundledFont());
  }

  private final Lines lines = new Lines();
  private final List<PdfLine> page = new ArrayList<>();
  private final StringBuilder words = new StringBuilder();
  private final List<TextPosition> glyphs = new ArrayList<>();
  private int pictures;
  private boolean drawn;

  static Reading read(byte[] bytes) throws IOException {
    // PDFBox would repair a file that is cut short, and give a part of its text as the whole.
    int tail = Math.min(bytes.length, 4096);
    if (!new String(bytes, bytes.length - tail, tail, ISO_8859_1).contains("%%EOF")) {
      throw new UnreadableException("it is damaged: its end is missing");
    }
    try (PDDocument document = Loader.loadPDF(bytes)) {
      var text = new PdfText();
      text.writeText(document, Writer.nullWriter());
      text.form(document.getDocumentCatalog().getAcroForm(null));
      return text.lines.hasWords()
          ? text.lines.reading()
          : Reading.unreadable("it has no text, and may be a scan");
    } catch (InvalidPasswordException e) {
      throw new UnreadableException("it is protected by a password");
    }
  }

  @Override
  protected void processOperator(Operator operator, List<COSBase> operands) throws IOException {
    String name = operator.getName();
    drawn |= PATHS.contains(name);
    if (name.equals("BI")
        || (name.equals("Do")
            && !operands.isEmpty()
            && operands.getFirst() instanceof COSName object
            && getResources().isImageXObject(object))) {
      pictures++;
    }
    super.processOperator(operator, operands);
  }

  @Override
  protected void writeString(String text, List<TextPosition> positions) {
    words.append(text);
    glyphs.addAll(positions);
  }

  @Override
  protected void writeWordSeparator() {
    words.append(' ');
  }

  @Override
  protected void writeLineSeparator() {
    PdfLine.of(words.toString(), glyphs).ifPresent(page::add);
    words.setLength(0);
    glyphs.clear();
  }

  @Override
  protected void endPage(PDPage ended) throws IOException {
    writeLineSeparator();
    lines.label("page " + getCurrentPageNo());
    lines.add(DocumentLabels.escape(PdfLine.unwrap(page)));
    if (pictures > 0) {
      lines.add(Lines.unseen(Words.count(pictures, "picture") + " on this page"));
    }
    if (drawn) {
      lines.add(Lines.unseen("lines or shapes on this page, which may be a chart"));
    }
    for (PDAnnotation annotation : ended.getAnnotations()) {
      if (annotation instanceof PDAnnotationLink link
          && link.getAction() instanceof PDActionURI to) {
        lines.label("link to " + to.getURI());
      } else if (annotation instanceof PDAnnotationMarkup && annotation.getContents() != null) {
        lines.add("annotation", DocumentLabels.escape(annotation.getContents()));
      }
    }
    page.clear();
    pictures = 0;
    drawn = false;
  }

  private void form(@Nullable PDAcroForm form) {
    if (form == null) {
      return;
    }
    for (PDField field : form.getFieldTree()) {
      String label = "form field " + field.getFullyQualifiedName();
      String value =
          switch (field) {
            case PDChoice choice -> String.join(", ", choice.getValue());
            case PDTextField text -> text.getValue();
            default -> "";
          };
      if (field instanceof PDButton button) {
        // A box shows a tick, and not the word that stands for it.
        lines.label(label + ": " + button.getValue());
      } else if (!value.isBlank()) {
        lines.add(label, DocumentLabels.escape(value));
      } else if (field instanceof PDChoice || field instanceof PDTextField) {
        lines.label(label + ", empty");
      }
    }
  }
}
