package dev.assay.report;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.assay.compare.Comparison;
import dev.assay.compare.RunResult;
import dev.assay.stats.Effect;
import dev.assay.value.Json;
import java.util.List;

/** What each section of some guidance was shown to do. */
public record Ablation(List<Row> rows, RunResult result) {
  /** A section, and the comparison of the guidance without it against the whole. */
  public record Row(String title, int tokens, Comparison comparison) {
    String finding() {
      return switch (comparison.effect().orElse(Effect.INCONCLUSIVE)) {
        case HURTS -> "needed";
        case HELPS -> "harmful";
        case NO_MEANINGFUL_DIFFERENCE -> "shown-not-to-matter";
        case INCONCLUSIVE -> "undecided";
      };
    }

    public boolean canGo() {
      return comparison
          .effect()
          .filter(effect -> effect == Effect.HELPS || effect == Effect.NO_MEANINGFUL_DIFFERENCE)
          .isPresent();
    }

    /** A run with a withheld verdict has ended the command before this. */
    Comparison.Measured measured() {
      return (Comparison.Measured) comparison.conclusion();
    }
  }

  public String text() {
    var table = new Table("lrll");
    table.row("section", "~tokens", "on these cases", "points, if it is removed");
    rows.forEach(
        row ->
            table.row(
                row.title,
                Integer.toString(row.tokens),
                row.finding().replace('-', ' '),
                Figures.points(row.measured().estimate(), 0)
                    + " ("
                    + Figures.level(row.measured().alpha())
                    + " interval "
                    + Figures.bounds(
                        row.measured().theseCases(), result.plan().analysis().gate().margin())
                    + ")"));
    return (result.plan().simulated() ? "Simulated: this says nothing about a real model.\n" : "")
        + table
        + result.caveats().stream()
            .limit(3)
            .map(caveat -> Printable.line("But " + caveat + ".") + "\n")
            .collect(joining())
        + (rows.stream().anyMatch(row -> row.finding().equals("undecided"))
            ? "Undecided is no advice to delete; more cases or repeats would settle it.\n"
            : "")
        + (rows.stream().anyMatch(Row::canGo)
            ? "A section that does not matter here may serve tasks that no case covers.\n"
            : "")
        + "Run: "
        + result.plan().run()
        + "\n\n";
  }

  public ArrayNode json() {
    ArrayNode json = Json.array();
    rows.forEach(
        row ->
            json.addObject()
                .put("title", row.title)
                .put("tokens", row.tokens)
                .put("finding", row.finding())
                .put("estimate", row.measured().estimate())
                .put("alpha", row.measured().alpha())
                .put("lower", row.measured().theseCases().lower())
                .put("upper", row.measured().theseCases().upper()));
    return json;
  }
}
