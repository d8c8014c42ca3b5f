package dev.assay.document.extract;

import static java.util.stream.Collectors.joining;

import dev.assay.attempt.DocumentLabels;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.poi.ooxml.util.DocumentHelper;
import org.apache.poi.openxml4j.exceptions.InvalidFormatException;
import org.apache.poi.openxml4j.opc.PackagePart;
import org.apache.poi.openxml4j.opc.PackageRelationship;
import org.apache.poi.openxml4j.opc.TargetMode;
import org.xml.sax.SAXException;

/**
 * Writes out the paragraphs, tables and drawings of one part of an Office file, in their order.
 * Word, slides and drawings give these elements the same names. POI's own extractors leave out text
 * boxes or misplace them, and do not say where a picture stands.
 *
 * @param labelOf gives what stands before a paragraph, such as its place in a list
 */
record Markup(PackagePart part, Function<Xml, String> labelOf) {
  /** Deleted text, a second copy for old programs, and formatting. */
  private static final Set<String> SKIPPED =
      Set.of("del", "moveFrom", "Fallback", "pPr", "sdtPr", "extLst", "rt");

  Markup(PackagePart part) {
    this(part, _ -> "");
  }

  String text(Xml element) {
    var lines = new Lines();
    write(element, lines);
    return lines.text();
  }

  void write(Xml element, Lines lines) {
    switch (element.name()) {
      case "p" -> paragraph(element, lines);
      case "tbl" -> table(element, lines);
      case "pic", "imagedata" -> lines.add(Lines.unseen("picture" + description(element)));
      case "chart" -> chart(element, lines);
      case "relIds" -> {
        lines.add(Lines.unseen("diagram"));
        related(element.attribute("dm")).ifPresent(data -> write(data, lines));
      }
      case "altChunk", "oleObj", "OLEObject" -> lines.add(Lines.unseen("embedded content"));
      case "txbxContent" -> {
        lines.label("text box");
        children(element, lines);
        lines.label("end of text box");
      }
      default -> children(element, lines);
    }
  }

  private void children(Xml element, Lines lines) {
    if (!SKIPPED.contains(element.name())) {
      element.children().forEach(child -> write(child, lines));
    }
  }

  /** No label stands within a paragraph, where it would break a judge's quote. */
  private void paragraph(Xml paragraph, Lines lines) {
    var words = new StringBuilder();
    var notes = new ArrayList<String>();
    var drawings = new Lines();
    paragraph.children().forEach(child -> inline(child, words, notes, drawings));
    if (!words.toString().isBlank()) {
      lines.add(
          labelOf.apply(paragraph)
              + DocumentLabels.escape(words.toString().strip())
              + notes.stream()
                  .distinct()
                  .map(note -> " " + DocumentLabels.of(note))
                  .collect(joining()));
    }
    lines.add(drawings.text());
  }

  private void inline(Xml element, StringBuilder words, List<String> notes, Lines drawings) {
    if (SKIPPED.contains(element.name()) || isHidden(element)) {
      return;
    }
    switch (element.name()) {
      case "t" -> words.append(element.text());
      case "tab", "ptab" -> words.append('\t');
      case "br", "cr" -> words.append('\n');
      case "noBreakHyphen" -> words.append('-');
      case "footnoteReference", "endnoteReference", "commentReference" ->
          notes.add("see " + element.name().replace("Reference", " ") + element.attribute("id"));
      case "drawing", "pict", "object" -> write(element, drawings);
      default -> {
        if (element.name().equals("hyperlink") || element.name().equals("hlinkClick")) {
          relationship(element.attribute("id"))
              .filter(link -> link.getTargetMode() == TargetMode.EXTERNAL)
              .ifPresent(link -> notes.add("link to " + link.getTargetURI()));
        }
        element.children().forEach(child -> inline(child, words, notes, drawings));
      }
    }
  }

  private static boolean isHidden(Xml run) {
    return run.child("rPr", "vanish")
        .filter(flag -> !Set.of("0", "false", "off").contains(flag.attribute("val")))
        .isPresent();
  }

  private void table(Xml table, Lines lines) {
    lines.label("table, with tabs between its cells");
    table
        .all("tr")
        .filter(row -> row.child("trPr", "del").isEmpty())
        .forEach(
            row ->
                lines.add(
                    row.all("tc")
                        .map(cell -> text(cell).strip().replaceAll("[\t\n]", " "))
                        .collect(joining("\t"))));
    lines.label("end of table");
  }

  private static String description(Xml picture) {
    return picture
        .all("cNvPr")
        .map(properties -> properties.attribute("descr"))
        .filter(text -> !text.isBlank())
        .map(text -> " described as \"" + text + "\"")
        .findFirst()
        .orElse("");
  }

  /** A chart's kind, its titles, and the data or cells that it plots. */
  private void chart(Xml reference, Lines lines) {
    Optional<Xml> chart = related(reference.attribute("id"));
    lines.add(
        Lines.unseen(
            chart.stream()
                .flatMap(root -> root.all("plotArea"))
                .flatMap(area -> area.children().stream())
                .map(Xml::name)
                .filter(name -> name.endsWith("Chart"))
                .map(name -> name.replace("Chart", " chart"))
                .findFirst()
                .orElse("chart")));
    chart.stream()
        .flatMap(root -> root.all("title"))
        .forEach(title -> lines.add("chart title", text(title)));
    chart.stream()
        .flatMap(root -> root.all("ser"))
        .forEach(
            series ->
                lines.label(
                    "chart series: "
                        + series.children().stream()
                            .filter(
                                data ->
                                    Set.of("tx", "cat", "val", "xVal", "yVal")
                                        .contains(data.name()))
                            .map(data -> data.all(data.all("v").findAny().isPresent() ? "v" : "f"))
                            .map(values -> values.map(Xml::text).collect(joining(", ")))
                            .collect(joining(" | "))));
  }

  private Optional<PackageRelationship> relationship(String id) {
    return id.isEmpty() ? Optional.empty() : Optional.ofNullable(part.getRelationship(id));
  }

  /** Another part of the same file. Whatever lies outside it is never opened. */
  private Optional<Xml> related(String id) {
    return relationship(id)
        .filter(link -> link.getTargetMode() == TargetMode.INTERNAL)
        .map(
            link -> {
              try (InputStream in = part.getRelatedPart(link).getInputStream()) {
                return new Xml(DocumentHelper.readDocument(in).getDocumentElement());
              } catch (IOException | InvalidFormatException | SAXException e) {
                throw new UnreadableException("a chart or diagram in it is damaged");
              }
            });
  }
}
