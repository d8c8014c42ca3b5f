package dev.assay.render;

import dev.assay.judgment.JudgeRequest;
import dev.assay.suite.RubricItem;

/**
 * One question of an audit, for the terminal. The statement comes last, next to the prompt.
 *
 * @param place such as "3 of 40"
 */
public record AuditText(String place, JudgeRequest work, RubricItem item) implements Text {
  @Override
  public String text(Style style) {
    var text = new StringBuilder("\n" + style.bold("── Ruling " + place + " ──") + "\n");
    text.append(Printable.block("task", work.task()));
    if (work.reference() != null) {
      text.append(Printable.block("reference, which is one good answer", work.reference()));
    }
    work.judgeEvidence()
        .parts()
        .forEach(part -> text.append(Printable.block(Printable.line(part.title()), part.text())));
    text.append(Printable.block("note", work.notes().strip().replaceAll("(?<!\n)\n(?!\n)", " ")));
    return text + "\n" + Printable.block(style.bold("Statement " + place), item.text());
  }
}
