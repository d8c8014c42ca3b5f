package dev.assay.report;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.compare.RunResult;
import dev.assay.format.Records;
import dev.assay.plan.Grading;
import dev.assay.plan.Plan;
import dev.assay.suite.Agent;
import dev.assay.suite.Case;
import dev.assay.suite.Suite;
import dev.assay.value.Json;
import dev.assay.value.Problem;
import dev.assay.value.RunId;
import dev.assay.value.Words;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The lists of a suite's cases and of a store's runs. */
public final class Listings {
  private Listings() {}

  /** The selected cases of a suite, and its file as the user would name it. */
  public record Listed(Suite suite, String file, List<Case> cases) {
    @Nullable String agent() {
      return Optional.ofNullable(suite.settings().agent().agent()).map(Agent::kind).orElse(null);
    }
  }

  public static String cases(List<Listed> suites, Style style) {
    return suites.stream().map(suite -> cases(suite, style)).collect(joining("\n"));
  }

  private static String cases(Listed listed, Style style) {
    List<Case> cases = listed.cases;
    var table = new Table("lrrrlll");
    table.row("case", "checks", "probes", "rubric", "access", "tags", "task");
    for (Case evalCase : cases) {
      table.row(
          evalCase.id(),
          Integer.toString(evalCase.criteria().checks().size()),
          evalCase.criteria().probes().isEmpty()
              ? ""
              : Integer.toString(evalCase.criteria().probes().size()),
          Integer.toString(evalCase.criteria().rubric().size()),
          Words.of(evalCase.task().access()),
          String.join(", ", evalCase.label().tags()),
          Words.excerpt(evalCase.task().text(), 56));
    }
    Map<String, Long> tags = tags(cases);
    return style.bold(Printable.line(listed.suite.name()))
        + ": "
        + Words.count(cases.size(), "case")
        + (listed.agent() == null ? "" : " on " + listed.agent())
        + ", in "
        + Printable.line(listed.file)
        + "\n\n"
        + table.withoutBlankColumns()
        + (tags.isEmpty()
            ? ""
            : Printable.line(
                    tags.entrySet().stream()
                        .map(tag -> tag.getKey() + " " + tag.getValue())
                        .collect(joining(", ")))
                .transform(counts -> "\nTags: " + counts + "\n"));
  }

  public static ObjectNode casesJson(List<Listed> suites, List<Problem> warnings) {
    ObjectNode json =
        Json.object()
            .put("format", 1)
            .put("suite", suites.size() == 1 ? suites.getFirst().suite.name() : null);
    ResultJson.add(
        json,
        "suites",
        suites.stream()
            .map(
                listed ->
                    Json.object()
                        .put("name", listed.suite.name())
                        .put("file", listed.file)
                        .put("agent", listed.agent())
                        .put("cases", listed.cases.size())));
    ResultJson.add(
        json,
        "cases",
        suites.stream()
            .flatMap(
                listed ->
                    listed.cases.stream()
                        .map(evalCase -> caseJson(evalCase).put("suite", listed.suite.name()))));
    tags(suites.stream().flatMap(listed -> listed.cases.stream()).toList())
        .forEach(json.putObject("tags")::put);
    ResultJson.texts(json, "warnings", warnings.stream().map(Problem::toString).toList());
    return json;
  }

  /** One run as a row of the list. */
  public record RunRow(List<String> cells, ObjectNode json) {
    public static RunRow of(RunResult result) {
      Plan plan = result.plan();
      String status =
          switch (result.standing()) {
            case PASSED -> "passed";
            case FAILED -> "failed";
            case NO_RESULT -> "incomplete";
          };
      return new RunRow(
          List.of(
              plan.run().text(),
              Words.excerpt(plan.origin().suite(), 30),
              result.all().usable() + "/" + result.due().size(),
              status,
              Headline.brief(result)
                  + (plan.simulated() ? " (simulated)" : plan.imported() ? " (imported)" : "")
                  + (plan.execution().fresh() == null
                      ? ""
                      : "; afresh: " + Words.excerpt(plan.execution().fresh(), 60))),
          ResultJson.brief(result));
    }
  }

  public static String runs(List<RunRow> rows) {
    var table = new Table("llrll");
    table.row("run", "suite", "attempts", "status", "result");
    rows.forEach(row -> table.row(row.cells));
    return table.toString();
  }

  public static ObjectNode runsJson(List<RunRow> rows) {
    ObjectNode json = Json.object().put("format", 1);
    ResultJson.add(json, "runs", rows.stream().map(RunRow::json));
    return json;
  }

  /** The gradings of a run, if it has had more than one. */
  public static String gradings(RunId run, List<Grading> gradings) {
    if (gradings.size() < 2) {
      return "";
    }
    return "Grades: "
        + Words.some(
            gradings.stream()
                .map(
                    grading ->
                        grading.number()
                            + " ("
                            + grading.command()
                            + ", "
                            + Figures.time(grading.created())
                            + ")")
                .toList())
        + ". For an earlier one: assay show "
        + run
        + " --grade 1\n";
  }

  private static ObjectNode caseJson(Case evalCase) {
    ObjectNode json =
        Json.object()
            .put("id", evalCase.id())
            .put("name", evalCase.label().name())
            .put("task", evalCase.task().text())
            .put("access", Words.of(evalCase.task().access()));
    ResultJson.texts(json, "tags", evalCase.label().tags());
    ResultJson.add(
        json,
        "checks",
        evalCase.criteria().checks().stream()
            .map(
                check ->
                    Json.object()
                        .put("id", check.id())
                        .<ObjectNode>setAll((ObjectNode) Records.tree(check.rule()))
                        .put("type", check.type())
                        .put("file", check.subject().file())
                        .put("at", check.subject().at())
                        .put("ignoreCase", check.subject().ignoreCase())
                        .put("weight", check.weight())
                        .put("required", check.required())));
    ResultJson.add(
        json,
        "rubric",
        evalCase.criteria().rubric().stream()
            .map(
                item ->
                    Json.object()
                        .put("id", item.id())
                        .put("text", item.text())
                        .put("threshold", item.threshold())
                        .put("weight", item.weight())));
    ResultJson.add(
        json,
        "probes",
        evalCase.criteria().probes().stream()
            .map(
                probe ->
                    Json.object()
                        .put("id", probe.id())
                        .<ObjectNode>set("run", Records.tree(probe.launch().command()))));
    return json.put("reference", evalCase.criteria().reference());
  }

  private static Map<String, Long> tags(List<Case> cases) {
    return cases.stream()
        .flatMap(c -> c.label().tags().stream())
        .collect(groupingBy(tag -> tag, TreeMap::new, counting()));
  }
}
