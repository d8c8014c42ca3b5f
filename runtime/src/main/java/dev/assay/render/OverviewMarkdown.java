package dev.assay.render;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.assay.report.OverviewRow;
import dev.assay.report.RunReport;
import dev.assay.value.Words;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * The overview as a job's summary, with each suite's result folded below it. GitHub drops a summary
 * of over 1 MiB whole, so every part that grows with the folder has a share of that.
 */
final class OverviewMarkdown implements Document {
  /** In bytes. What is left over is for the masking of secrets, and for the job's own words. */
  private static final int ROOM = 900_000;

  private static final int ROOM_FOR_ROWS = 300_000;
  private static final int ROOM_FOR_LIST = 100_000;
  private static final int LONGEST_SENTENCE = 2_000;

  /** The suites whose failed answers are shown, and the characters for each. */
  private static final int MOST_OPENED = 10;

  private static final int ROOM_FOR_FAILURES = 10_000;

  /** A space would let the drawing be trimmed or wrapped in its cell. */
  private static final char BLANK = '·';

  private final SetInput set;
  private final boolean redact;
  private final OverviewText text;

  OverviewMarkdown(SetInput set, boolean redact) {
    this.set = set;
    this.redact = redact;
    text = new OverviewText(set.report(), redact);
  }

  @Override
  public void writeTo(Writer out) throws IOException {
    String overview = overview();
    out.write(overview);
    int room = ROOM - bytes(overview);
    List<OverviewRow> ran =
        text.rows().stream()
            .filter(row -> row.run() != null && !text.suiteOf(row).attempts().isEmpty())
            .toList();
    int written = 0;
    for (; written < ran.size(); written++) {
      String details = details(ran.get(written), written < MOST_OPENED);
      room -= bytes(details);
      if (room < 0) {
        break;
      }
      out.write(details);
    }
    if (written < ran.size()) {
      out.write("\nThe HTML report has the other " + (ran.size() - written) + ".\n");
    }
  }

  private String overview() {
    return "## Assay: "
        + sentence(text.subject())
        + "\n\n"
        + text.simulated().map(line -> paragraph(line.text(Style.PLAIN))).orElse("")
        + (text.rows().isEmpty() ? "" : "**" + OverviewText.findings(text.rows()) + ".**\n\n")
        + text.notRun().map(OverviewMarkdown::paragraph).orElse("")
        + "**Gate** "
        + Markdown.withCommands(brief(text.gate().text(Style.PLAIN)))
        + "\n\n"
        + list(text.blocks(), OverviewMarkdown::block)
        + list(text.errors(), error -> "- **Incomplete:** " + sentence(error) + "\n")
        + table()
        + text.correction().map(OverviewMarkdown::paragraph).orElse("")
        + list(text.remarks(), remark -> "- " + sentence(remark) + "\n")
        + paragraph(text.spent() + " Run " + set.report().run() + ".")
        + "**Next:** "
        + Markdown.withCommands(brief(text.next("")))
        + "\n";
  }

  private static String block(OverviewText.Block block) {
    return "- **"
        + sentence(block.row().name())
        + "**: "
        + sentence(block.reason())
        + "\n"
        + block.broken().stream().map(line -> "  - " + sentence(line) + "\n").collect(joining());
  }

  private String table() {
    List<OverviewRow> rows = text.rows();
    if (rows.isEmpty()) {
      return "";
    }
    List<OverviewColumn> columns = OverviewColumn.filledBy(rows);
    GainScale scale = GainScale.of(rows, 12);
    boolean drawn = rows.stream().anyMatch(row -> row.gain() != null);
    Function<String, String> code = picture -> drawn ? "`" + picture + "`" : "";
    return line(" ", columns, one -> one.title(rows), code.apply(scale.labels(BLANK)))
        + line("---", columns, one -> one.isUsage() ? "---:" : "---", drawn ? "---" : "")
        + within(
            ROOM_FOR_ROWS,
            rows,
            row ->
                line(
                    sentence(row.name()),
                    columns,
                    one -> cell(one, row),
                    code.apply(
                        row.gain() == null ? scale.empty(BLANK) : scale.draw(row.gain(), BLANK))));
  }

  private static String cell(OverviewColumn column, OverviewRow row) {
    String cell = Markdown.escape(column.cell(row));
    return column == OverviewColumn.FINDING && Boolean.TRUE.equals(row.blocks())
        ? "**" + cell + "**"
        : cell;
  }

  /** {@code picture} is empty if no row has one. */
  private static String line(
      String name,
      List<OverviewColumn> columns,
      Function<OverviewColumn, String> cell,
      String picture) {
    var cells = new ArrayList<>(List.of(name));
    for (OverviewColumn column : columns) {
      cells.add(cell.apply(column));
      if (column == OverviewColumn.GAIN && !picture.isEmpty()) {
        cells.add(picture);
      }
    }
    return "| " + String.join(" | ", cells) + " |\n";
  }

  /** A suite is opened for its failed answers only if it blocks, since that takes time. */
  private String details(OverviewRow row, boolean mayOpen) throws IOException {
    RunReport suite = text.suiteOf(row);
    return "\n<details><summary>"
        + Markdown.html(brief(row.name()) + ": " + OverviewColumn.FINDING.cell(row))
        + "</summary>\n\n"
        + Markdown.result(suite, redact)
        + (mayOpen && row.blocksOnResult() && !redact
            ? MarkdownAttempts.of(set.runs().open(requireNonNull(row.run())), ROOM_FOR_FAILURES)
            : "")
        + "\n</details>\n";
  }

  private static <T> String list(List<T> items, Function<T, String> lines) {
    return items.isEmpty() ? "" : within(ROOM_FOR_LIST, items, lines);
  }

  /** As many of the items as fit in so many bytes, with a count of the rest. */
  private static <T> String within(int room, List<T> items, Function<T, String> lines) {
    var all = new StringBuilder();
    int left = room;
    for (int i = 0; i < items.size(); i++) {
      String item = lines.apply(items.get(i));
      left -= bytes(item);
      if (left < 0) {
        return all + "\n… and " + (items.size() - i) + " more, which the HTML report has.\n\n";
      }
      all.append(item);
    }
    return all + "\n";
  }

  private static String paragraph(String words) {
    return sentence(words) + "\n\n";
  }

  private static String sentence(String words) {
    return Markdown.escape(brief(words));
  }

  private static String brief(String words) {
    return Words.excerpt(words, LONGEST_SENTENCE);
  }

  private static int bytes(String text) {
    return text.getBytes(UTF_8).length;
  }
}
