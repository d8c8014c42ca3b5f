package dev.assay.report;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.compare.Breakdown;
import dev.assay.compare.Comparison;
import dev.assay.format.Records;
import dev.assay.value.Json;
import dev.assay.value.Words;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** The detail of one comparison. */
public record Breakdowns(Comparison comparison) {
  private static final int MOST_ROWS = 30;

  public String text(Style style) {
    var text =
        new StringBuilder(
            "\n"
                + style.bold(
                    Printable.line(comparison.candidate() + " against " + comparison.baseline()))
                + "\n");
    var differences = new Table("");
    comparison
        .differences()
        .forEach(
            difference ->
                differences.row(
                    difference.factor().words(),
                    difference.declared()
                        ? "declared"
                        : difference.confounds() ? "NOT DECLARED" : "noted",
                    difference.detail()));
    text.append(
        comparison.differences().isEmpty()
            ? "No input differs.\n"
            : "What differs:\n" + differences);
    if (!(comparison.conclusion() instanceof Comparison.Measured)) {
      return text.toString();
    }
    var breakdown = new Breakdown(comparison.sides());
    text.append('\n').append(steadiness(breakdown)).append(uses(breakdown));
    parts(text, "tag", breakdown.byTag());
    parts(text, "prompt file", breakdown.byTarget());
    parts(text, "check", breakdown.byCheck());
    text.append(
            style.dim(
                "  These intervals are not corrected for being many. They describe, and decide"
                    + " nothing."))
        .append("\n");
    for (boolean met : List.of(true, false)) {
      List<String> idle =
          breakdown.idle().stream()
              .filter(item -> item.alwaysMet() == met)
              .map(item -> Words.excerpt(item.name(), 50))
              .toList();
      if (!idle.isEmpty()) {
        text.append(
                Printable.line(
                    (met ? "Always met" : "Never met")
                        + " on both sides, and so telling nothing apart: "
                        + Words.some(idle)))
            .append('\n');
      }
    }
    return text.toString();
  }

  private Table steadiness(Breakdown breakdown) {
    Breakdown.Steadiness before = breakdown.steadiness(comparison.sides().before());
    Breakdown.Steadiness after = breakdown.steadiness(comparison.sides().after());
    var table = new Table("lrr");
    String k = before.k() == after.k() ? Integer.toString(after.k()) : "k";
    table.row("", "baseline", "candidate");
    BiConsumer<String, Function<Breakdown.Steadiness, String>> row =
        (title, cell) -> table.row(title, cell.apply(before), cell.apply(after));
    row.accept("pass@" + k + ", some repeat passes", side -> Figures.rate(side.anyPass()));
    row.accept("pass^" + k + ", every repeat passes", side -> Figures.rate(side.allPass()));
    row.accept(
        "spread between repeats",
        side -> side.spread() == null ? Figures.NONE : Math.round(side.spread() * 100) + " points");
    row.accept(
        "cases that both pass and fail",
        side -> side.spread() == null ? Figures.NONE : Integer.toString(side.flaky().size()));
    return table;
  }

  private String uses(Breakdown breakdown) {
    List<Breakdown.Use> uses = comparison.sides().plan().simulated() ? List.of() : breakdown.uses();
    var table = new Table("lrrl");
    table.row("for one attempt", "baseline", "candidate", "difference");
    uses.forEach(
        use ->
            table.row(
                Figures.name(use.resource()),
                Figures.amount(use.resource(), use.before()),
                Figures.amount(use.resource(), use.after()),
                Figures.change(use)));
    return uses.isEmpty() ? "" : "\n" + table;
  }

  private void parts(StringBuilder text, String title, List<Breakdown.Part> parts) {
    if (parts.isEmpty()) {
      return;
    }
    var table = new Table("lrrrl");
    table.row(title, "cases", "baseline", "candidate", "difference");
    parts.stream()
        .sorted(Comparator.comparingDouble(Breakdown.Part::estimate))
        .limit(MOST_ROWS)
        .forEach(
            part ->
                table.row(
                    Words.excerpt(part.name(), 50),
                    Integer.toString(part.cases()),
                    Figures.percent(part.before()),
                    Figures.percent(part.after()),
                    Figures.points(part.estimate(), 0)
                        + " ("
                        + Figures.bounds(
                            part.interval(), comparison.sides().plan().analysis().gate().margin())
                        + ")"));
    text.append('\n')
        .append(table)
        .append(
            parts.size() > MOST_ROWS
                ? "  … and " + (parts.size() - MOST_ROWS) + " more that did no worse\n"
                : "");
  }

  /**
   * The keys that join a comparison's own. Those that rest on a verdict are null if it is withheld.
   */
  ObjectNode json() {
    ObjectNode json = Json.object().set("differences", Records.tree(comparison.differences()));
    if (!(comparison.conclusion() instanceof Comparison.Measured)) {
      return json.putNull("breakdown");
    }
    var breakdown = new Breakdown(comparison.sides());
    ObjectNode detail = json.putObject("breakdown");
    ResultJson.add(
        detail,
        "cases",
        breakdown.cases().stream()
            .map(
                one ->
                    Json.object()
                        .put("id", one.id())
                        .put("before", one.before())
                        .put("after", one.after())
                        .setAll((ObjectNode) Records.tree(one.flag()))));
    detail.set("baseline", Records.tree(breakdown.steadiness(comparison.sides().before())));
    detail.set("candidate", Records.tree(breakdown.steadiness(comparison.sides().after())));
    detail.set("byTag", Records.tree(breakdown.byTag()));
    detail.set("byTarget", Records.tree(breakdown.byTarget()));
    detail.set("byCheck", Records.tree(breakdown.byCheck()));
    detail.set("idleChecks", Records.tree(breakdown.idle()));
    detail.set("resources", Records.tree(breakdown.uses()));
    return json;
  }
}
