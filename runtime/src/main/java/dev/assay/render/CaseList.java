package dev.assay.render;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.format.Records;
import dev.assay.suite.Agent;
import dev.assay.suite.Case;
import dev.assay.suite.Suite;
import dev.assay.value.Json;
import dev.assay.value.Problem;
import dev.assay.value.Words;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The cases of some suites, and their tags. */
public record CaseList(List<Listed> suites, List<Problem> problems) implements Printout {

  /** The selected cases of a suite, and its file as the user would name it. */
  public record Listed(Suite suite, String file, List<Case> cases) {
    @Nullable String agent() {
      return Optional.ofNullable(suite.settings().agent().agent()).map(Agent::kind).orElse(null);
    }
  }

  @Override
  public String text(Style style) {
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

  @Override
  public ObjectNode json() {
    ObjectNode json =
        Json.object()
            .put("format", 1)
            .put("suite", suites.size() == 1 ? suites.getFirst().suite.name() : null);
    JsonLists.add(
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
    JsonLists.add(
        json,
        "cases",
        suites.stream()
            .flatMap(
                listed ->
                    listed.cases.stream()
                        .map(evalCase -> caseJson(evalCase).put("suite", listed.suite.name()))));
    tags(suites.stream().flatMap(listed -> listed.cases.stream()).toList())
        .forEach(json.putObject("tags")::put);
    JsonLists.texts(json, "warnings", problems.stream().map(Problem::toString).toList());
    return json;
  }

  private static ObjectNode caseJson(Case evalCase) {
    ObjectNode json =
        Json.object()
            .put("id", evalCase.id())
            .put("name", evalCase.label().name())
            .put("task", evalCase.task().text())
            .put("access", Words.of(evalCase.task().access()));
    JsonLists.texts(json, "tags", evalCase.label().tags());
    JsonLists.add(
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
    JsonLists.add(
        json,
        "rubric",
        evalCase.criteria().rubric().stream()
            .map(
                item ->
                    Json.object()
                        .put("id", item.id())
                        .put("text", item.text())
                        .put("threshold", item.threshold())
                        .put("scored", item.scored())
                        .put("weight", item.weight())));
    JsonLists.add(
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
