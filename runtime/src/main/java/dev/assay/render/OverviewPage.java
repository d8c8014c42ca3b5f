package dev.assay.render;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.compare.RunResult;
import dev.assay.format.Records;
import dev.assay.report.OverviewRow;
import dev.assay.report.SetReport;
import dev.assay.value.Json;
import dev.assay.value.RunId;
import dev.assay.value.Words;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The overview as a {@link Page}, which leads to each suite's result. */
public final class OverviewPage {
  private final SetReport report;
  private final boolean redact;
  private final OverviewText text;
  private final Function<RunId, @Nullable String> link;

  private OverviewPage(SetReport report, boolean redact, Function<RunId, @Nullable String> link) {
    this.report = report;
    this.redact = redact;
    this.link = link;
    text = new OverviewText(report, redact);
  }

  /**
   * The overview alone. {@code link} gives the relative address of a run's own page, or null if it
   * has none.
   */
  public static Document linking(SetReport report, Function<RunId, @Nullable String> link) {
    return out -> {
      new OverviewPage(report, false, link).begin(out, PageScript.WITHOUT_WORK);
      Page.end(out, PageScript.WITHOUT_WORK);
    };
  }

  /** The overview as a server gives it. {@code busy} says whether some process is working on it. */
  public static ObjectNode served(SetReport report, boolean busy) {
    ObjectNode json =
        Json.object().put("live", busy && report.status() == RunResult.Status.NO_RESULT);
    json.set(
        "conditions",
        Records.tree(
            report.suites().stream().flatMap(suite -> suite.conditions().stream()).toList()));
    return json.set("folder", new OverviewPage(report, false, run -> "#run=" + run).data());
  }

  /**
   * One file with the suites' results too. They are opened one at a time, and share the room of one
   * page, which goes first to those that need attention.
   */
  static Document whole(SetInput set, boolean redact) {
    return out -> {
      PageScript script = redact ? PageScript.WITHOUT_WORK : PageScript.SAVED;
      var page = new OverviewPage(set.report(), redact, run -> "#run=" + run);
      page.begin(out, script);
      var room = new PageRoom();
      for (OverviewRow row : page.text.rows()) {
        if (page.linkOf(row) != null) {
          Page.writeRun(out, new RunData(set.runs().open(requireNonNull(row.run())), redact, room));
        }
      }
      Page.end(out, script);
    };
  }

  private void begin(Writer out, PageScript script) throws IOException {
    Page.begin(out, script);
    out.write(
        "<script type=\"application/json\" id=\"folder\">" + Page.inert(data()) + "</script>\n");
  }

  private @Nullable String linkOf(OverviewRow row) {
    return row.run() == null || text.suiteOf(row).attempts().isEmpty()
        ? null
        : link.apply(row.run());
  }

  /** Only what is shown, in the words of the other formats, so that redaction has one place. */
  private ObjectNode data() {
    List<OverviewRow> rows = text.rows();
    String folder = redact ? "." : OverviewAdvice.folderOf(report.overview());
    ObjectNode json =
        Json.object()
            .put("title", folder.equals(".") ? "Overview" : folder)
            .put("run", Objects.toString(report.run(), ""))
            .put("created", Figures.time(report.created()))
            .put("redacted", redact)
            .put("simulated", text.simulated().map(line -> line.text(Style.PLAIN)).orElse(null))
            .put("headline", text.headline())
            .put("notRun", text.notRun().orElse(null))
            .put("gate", text.gate().text(Style.PLAIN))
            .put("gateTone", Words.of(text.gate().tone()))
            .put("spent", text.spent())
            .put("next", text.next(""))
            .put("correction", text.correction().orElse(null))
            .put("limit", GainScale.of(rows, GainScale.NARROWEST).limit());
    JsonLists.texts(json, "errors", text.errors());
    JsonLists.texts(json, "remarks", text.remarks());
    JsonLists.add(json, "blocks", text.blocks().stream().map(OverviewPage::block));
    List<OverviewColumn> columns = OverviewColumn.filledBy(rows);
    JsonLists.add(
        json,
        "columns",
        columns.stream()
            .map(one -> Json.object().put("key", Words.of(one)).put("title", one.title(rows))));
    JsonLists.add(json, "rows", rows.stream().map(row -> row(row, columns)));
    return json;
  }

  private static ObjectNode block(OverviewText.Block block) {
    ObjectNode json = Json.object().put("name", block.row().name()).put("reason", block.reason());
    JsonLists.texts(json, "broken", block.broken());
    return json;
  }

  private ObjectNode row(OverviewRow row, List<OverviewColumn> columns) {
    ObjectNode json =
        Json.object()
            .put("name", row.name())
            .put("run", Objects.toString(row.run(), null))
            .put("link", linkOf(row))
            .put("finding", FindingWords.of(row.finding()).label())
            .put("tone", Words.of(OverviewColumn.toneOf(row)));
    json.set("gain", Records.tree(row.gain()));
    JsonLists.texts(json, "cells", columns.stream().map(one -> one.cell(row)).toList());
    return json;
  }
}
