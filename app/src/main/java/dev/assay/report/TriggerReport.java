package dev.assay.report;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.compare.RunResult;
import dev.assay.compare.Triggers;
import dev.assay.format.Records;
import dev.assay.stats.Rates;
import dev.assay.value.Words;

/** The result of a run of trigger queries. */
record TriggerReport(RunResult result) {
  private Triggers triggers() {
    return Triggers.of(result.plan(), result.all());
  }

  String headline() {
    Rates.Triggering rates = triggers().rates();
    return rates.recall() == null && rates.falseTriggerRate() == null
        ? "No attempt shows whether the skill is loaded"
        : "Recall "
            + Figures.rate(rates.recall())
            + ", false triggers "
            + Figures.rate(rates.falseTriggerRate());
  }

  String text() {
    Triggers triggers = triggers();
    var table = new Table("llrrll");
    table.row("", "should", "loaded", "no result", "query", "loaded first");
    triggers
        .queries()
        .forEach(
            query ->
                table.row(
                    query.wrong() ? (query.shouldTrigger() ? "MISSED" : "FALSE") : "",
                    query.shouldTrigger() ? "yes" : "no",
                    query.attempts() == 0 ? Figures.NONE : query.loaded() + "/" + query.attempts(),
                    Figures.ifAny(result.plan().execution().repeats() - query.attempts()),
                    Words.excerpt(query.text(), 70),
                    query.rivals().entrySet().stream()
                        .map(rival -> rival.getKey() + " " + rival.getValue())
                        .collect(joining(", "))));
    return table.withoutBlankColumns()
        + "\nThe intervals are "
        + Figures.level(result.plan().analysis().alpha())
        + ", over similar queries."
        + (triggers.rates().precision() == null
            ? ""
            : " Precision, which depends on your mix of them: "
                + Figures.rate(triggers.rates().precision())
                + ".")
        + "\n";
  }

  ObjectNode json() {
    Triggers triggers = triggers();
    var json = (ObjectNode) Records.tree(triggers.rates());
    ResultJson.add(
        json,
        "queries",
        triggers.queries().stream()
            .map(
                query ->
                    ((ObjectNode) Records.tree(query))
                        .put("rate", query.rate())
                        .put(
                            "passed",
                            query.attempts() == 0 ? null : Boolean.valueOf(!query.wrong()))));
    return json;
  }
}
