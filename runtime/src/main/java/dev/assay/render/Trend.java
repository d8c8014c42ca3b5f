package dev.assay.render;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.compare.HistoryLine;
import dev.assay.compare.Resource;
import dev.assay.format.Records;
import dev.assay.plan.Revision;
import dev.assay.value.Json;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A suite's recorded runs, oldest first.
 *
 * @param whole whether every line of the history could be read
 */
public record Trend(String suite, List<HistoryLine> lines, boolean whole) implements Printout {
  @Override
  public String text(Style style) {
    if (lines.isEmpty()) {
      return Printable.line(
              "No run of " + suite + " has been recorded; `assay run --record` adds one.")
          + "\n";
    }
    var table = new Table("lllllrrrrrrl");
    table.row(
        "date",
        "revision",
        "condition",
        "model",
        "",
        "score",
        "passed",
        "judge",
        "preference",
        "tokens",
        "time",
        "");
    for (int i = 0; i < lines.size(); i++) {
      HistoryLine line = lines.get(i);
      for (HistoryLine.OfCondition condition : line.conditions()) {
        boolean first = condition.equals(line.conditions().getFirst());
        HistoryLine.Means all = condition.all();
        table.row(
            first ? Figures.time(line.created()) : "",
            first && line.revision() != null
                ? Revision.brief(line.revision()) + (line.revision().dirty() ? "+" : "")
                : "",
            condition.name(),
            requireNonNullElse(condition.model(), condition.agent()),
            all.score() == null
                ? ""
                : "█".repeat((int) Math.round(Math.clamp(all.score(), 0, 1) * 10)),
            Figures.percent(all.score()),
            Figures.percent(all.passRate()),
            Figures.percent(all.judgeScore()),
            preference(condition.preference()),
            Figures.tokens(all.tokens()),
            all.durationMs() == null || line.simulated()
                ? Figures.NONE
                : Figures.amount(Resource.DURATION_MS, all.durationMs()),
            first && !changes(i).isEmpty()
                ? "← " + String.join(" and ", changes(i)) + " changed"
                : "");
      }
    }
    return table.withoutBlankColumns()
        + "\n"
        + "These are means, and noisy. `assay compare RUN RUN` says whether two runs really"
        + " differ.\n";
  }

  @Override
  public ObjectNode json() {
    ObjectNode json = Json.object().put("format", 1).put("suite", suite);
    JsonLists.add(
        json,
        "runs",
        IntStream.range(0, lines.size())
            .mapToObj(
                i ->
                    ((ObjectNode) Records.tree(lines.get(i)))
                        .set("changed", Records.tree(changes(i)))));
    return json;
  }

  private static String preference(HistoryLine.@Nullable Preferred preferred) {
    return preferred == null
        ? Figures.NONE
        : Figures.points(preferred.estimate(), 0)
            + " ("
            + Figures.points(preferred.lower(), 0)
            + " to "
            + Figures.points(preferred.upper(), 0)
            + ")";
  }

  private List<String> changes(int index) {
    return index == 0 ? List.of() : lines.get(index).changesSince(lines.get(index - 1));
  }
}
