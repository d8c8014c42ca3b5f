package dev.assay.document.extract;

import dev.assay.attempt.DocumentLabels;
import dev.assay.document.Reading;
import org.apache.poi.openxml4j.opc.OPCPackage;
import org.apache.poi.xslf.usermodel.XMLSlideShow;
import org.apache.poi.xslf.usermodel.XSLFComment;
import org.apache.poi.xslf.usermodel.XSLFSheet;
import org.apache.poi.xslf.usermodel.XSLFSlide;

/** The text of a PowerPoint file: each slide's shapes from back to front, and then its notes. */
final class SlideText {
  private SlideText() {}

  static Reading read(OPCPackage file) {
    var lines = new Lines();
    int number = 0;
    for (XSLFSlide slide : new XMLSlideShow(file).getSlides()) {
      number++;
      lines.label("slide " + number + (slide.isHidden() ? ", hidden" : ""));
      shapes(slide, lines);
      if (slide.getFollowMasterGraphics()) {
        fixedText(slide.getSlideLayout(), lines);
        if (slide.getSlideLayout().getFollowMasterGraphics()) {
          fixedText(slide.getSlideMaster(), lines);
        }
      }
      if (slide.getNotes() != null) {
        var markup = new Markup(slide.getNotes().getPackagePart());
        Xml.of(slide.getNotes().getXmlObject())
            .all("sp")
            .filter(shape -> !placeholder(shape).matches("sldNum|hdr|ftr|dt"))
            .forEach(shape -> lines.add("speaker notes", markup.text(shape)));
      }
      for (XSLFComment comment : slide.getComments()) {
        lines.add("comment", DocumentLabels.escape(comment.getText()));
      }
    }
    return lines.reading();
  }

  private static void shapes(XSLFSlide slide, Lines lines) {
    var markup = new Markup(slide.getPackagePart(), SlideText::bullet);
    Xml root = Xml.of(slide.getXmlObject().getCSld());
    if (root.child("bg", "bgPr", "blipFill").isPresent()) {
      lines.add(Lines.unseen("background picture"));
    }
    for (Xml shape : root.child("spTree").orElseThrow().children()) {
      if (placeholder(shape).matches("title|ctrTitle")) {
        lines.add("title", markup.text(shape));
      } else {
        markup.write(shape, lines);
      }
    }
  }

  /**
   * What a layout puts on each of its slides, such as a footer. Its placeholders are only hints.
   */
  private static void fixedText(XSLFSheet layout, Lines lines) {
    var markup = new Markup(layout.getPackagePart());
    Xml.of(layout.getXmlObject())
        .all("sp")
        .filter(shape -> shape.child("nvSpPr", "nvPr", "ph").isEmpty())
        .forEach(shape -> lines.add("from the layout", markup.text(shape)));
  }

  private static String placeholder(Xml shape) {
    return shape.child("nvSpPr", "nvPr", "ph").map(found -> found.attribute("type")).orElse("");
  }

  private static String bullet(Xml paragraph) {
    if (paragraph.child("pPr", "buAutoNum").isPresent()) {
      return DocumentLabels.of("numbered item") + " ";
    }
    return paragraph.child("pPr", "buChar").isPresent() ? DocumentLabels.of("bullet") + " " : "";
  }
}
