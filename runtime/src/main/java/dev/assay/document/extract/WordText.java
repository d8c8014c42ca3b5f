package dev.assay.document.extract;

import static java.util.stream.Collectors.joining;

import dev.assay.attempt.DocumentLabels;
import dev.assay.document.Reading;
import java.io.IOException;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.poi.ooxml.POIXMLDocumentPart;
import org.apache.poi.openxml4j.opc.OPCPackage;
import org.apache.poi.xwpf.usermodel.XWPFAbstractFootnoteEndnote;
import org.apache.poi.xwpf.usermodel.XWPFComment;
import org.apache.poi.xwpf.usermodel.XWPFDocument;
import org.apache.poi.xwpf.usermodel.XWPFHeaderFooter;
import org.apache.poi.xwpf.usermodel.XWPFStyle;
import org.apache.xmlbeans.XmlObject;

/** The text of a Word file: its headers, body, notes, comments and footers. */
final class WordText {
  private static final int LEVELS = 9;

  private final XWPFDocument document;
  private final Lines lines = new Lines();

  /** How many items each list has had so far, at each level. */
  private final Map<String, int[]> counts = new HashMap<>();

  private WordText(XWPFDocument document) {
    this.document = document;
  }

  static Reading read(OPCPackage file) throws IOException {
    return new WordText(new XWPFDocument(file)).read();
  }

  private Reading read() {
    margins("page header", document.getHeaderList());
    lines.add(text(document, document.getDocument().getBody()));
    notes("footnote ", document.getFootnotes());
    notes("endnote ", document.getEndnotes());
    if (document.getDocComments() != null) {
      for (XWPFComment comment : document.getDocComments().getComments()) {
        lines.add("comment " + comment.getId(), text(comment.getPart(), comment.getCtComment()));
      }
    }
    margins("page footer", document.getFooterList());
    return lines.reading();
  }

  private void margins(String label, List<? extends XWPFHeaderFooter> parts) {
    parts.stream()
        .map(part -> text(part, part._getHdrFtr()))
        .distinct()
        .flatMap(String::lines)
        .forEach(line -> lines.add(label, line));
  }

  private void notes(String label, List<? extends XWPFAbstractFootnoteEndnote> notes) {
    notes.forEach(
        note -> lines.add(label + note.getId(), text(note.getPart(), note.getCTFtnEdn())));
  }

  private String text(POIXMLDocumentPart part, XmlObject content) {
    return new Markup(part.getPackagePart(), this::labelOf).text(Xml.of(content));
  }

  private String labelOf(Xml paragraph) {
    String id = value(paragraph, "pPr", "pStyle").orElse("");
    Optional<XWPFStyle> style =
        Optional.ofNullable(document.getStyles()).map(styles -> styles.getStyle(id));
    // A style's name is English in every language of Word, and its id is not.
    String name = style.map(XWPFStyle::getName).orElse(id).toLowerCase(Locale.ROOT);
    String heading =
        name.matches("heading ?\\d|(sub)?title|caption") ? DocumentLabels.of(name) + " " : "";
    return heading
        + paragraph
            .child("pPr", "numPr")
            .or(() -> style.flatMap(found -> Xml.of(found.getCTStyle()).child("pPr", "numPr")))
            .flatMap(this::listItem)
            .map(item -> DocumentLabels.of(item) + " ")
            .orElse("");
  }

  /** A bullet, or a numbered item's position, which need not be the number that Word prints. */
  private Optional<String> listItem(Xml numbering) {
    String list = value(numbering, "numId").orElse("0");
    if (!list.matches("[1-9]\\d*")) {
      return Optional.empty();
    }
    int level =
        value(numbering, "ilvl")
            .filter(text -> text.matches("[0-8]"))
            .map(Integer::parseInt)
            .orElse(0);
    int[] count = counts.computeIfAbsent(list, _ -> new int[LEVELS]);
    count[level]++;
    Arrays.fill(count, level + 1, LEVELS, 0);
    return Optional.of(
        isNumbered(new BigInteger(list), level)
            ? Arrays.stream(count, 0, level + 1)
                .mapToObj(Integer::toString)
                .collect(joining(".", "item ", ""))
            : level == 0 ? "bullet" : "bullet, level " + (level + 1));
  }

  private boolean isNumbered(BigInteger list, int level) {
    return Optional.ofNullable(document.getNumbering())
        .flatMap(all -> Optional.ofNullable(all.getAbstractNumID(list)).map(all::getAbstractNum))
        .stream()
        .flatMap(definition -> Xml.of(definition.getCTAbstractNum()).all("lvl"))
        .filter(one -> one.attribute("ilvl").equals(Integer.toString(level)))
        .anyMatch(one -> !value(one, "numFmt").orElse("decimal").matches("bullet|none"));
  }

  private static Optional<String> value(Xml element, String... path) {
    return element.child(path).map(found -> found.attribute("val"));
  }
}
