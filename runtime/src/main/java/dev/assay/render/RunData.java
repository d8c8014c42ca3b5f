package dev.assay.render;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.compare.RunResult;
import dev.assay.format.Records;
import dev.assay.plan.PlannedCase;
import dev.assay.report.RunReport;
import dev.assay.value.Json;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A run as the page reads it: the JSON result, with its sentences and the attempts' work. */
public final class RunData implements Document {
  /** Attempts are rendered on every core, but few are held at once. */
  private static final int BATCH = 64;

  private final ReportInput input;
  private final boolean redact;
  private final PageRoom room;

  public RunData(ReportInput input) {
    this(input, false, new PageRoom());
  }

  RunData(ReportInput input, boolean redact, PageRoom room) {
    this.input = input;
    this.redact = redact;
    this.room = room;
  }

  @Override
  public void writeTo(Writer out) throws IOException {
    var attempts = new AttemptData(input, redact, room);
    out.write("{\"about\":" + Page.inert(about()) + ",\"attempts\":[");
    writeEach(out, input.report().attempts().size(), attempts::scored);
    out.write("],\"followUps\":[");
    writeEach(out, input.report().followUps().attempts().size(), attempts::followUp);
    out.write("]}");
  }

  private static void writeEach(Writer out, int count, IntFunction<JsonNode> attempts)
      throws IOException {
    String separator = "\n";
    for (int from = 0; from < count; from += BATCH) {
      for (String attempt :
          IntStream.range(from, Math.min(from + BATCH, count))
              .parallel()
              .mapToObj(index -> Page.inert(attempts.apply(index)))
              .toList()) {
        out.write(separator + attempt);
        separator = ",\n";
      }
    }
  }

  private ObjectNode about() {
    RunReport report = input.report();
    RunResult result = input.result();
    var summary = (ObjectNode) Records.tree(report.withoutAttempts());
    // The grid works the cases out from the attempts, and the page may be sent to other people.
    summary.remove(List.of("page", "problems"));
    summary.findParents("byTag").forEach(breakdown -> ((ObjectNode) breakdown).remove("cases"));
    var shown = new Summary(report);
    ObjectNode json =
        Json.object()
            .put("design", Headline.design(report.design()))
            .put("gate", shown.gate(Style.PLAIN).orElse(""))
            .put("next", shown.advice("").orElse(""))
            .put("spent", shown.spent().strip())
            .put(
                "cost",
                report.spend().total().cost() == null ? "" : Figures.cost(report.spend().total()))
            .set("result", redact ? Redaction.of(summary) : summary);
    JsonLists.add(
        json,
        "headline",
        new Headline(report, redact)
            .lines().stream()
                .map(
                    line ->
                        Json.object()
                            .put("text", line.text(Style.PLAIN))
                            .put("verdict", line.verdict())
                            .put("warns", line.warns())));
    JsonLists.add(json, "cases", result.plan().cases().values().stream().map(this::evalCase));
    json.set("worse", Records.tree(report.worse()));
    json.set("history", new Trend("", input.history(), true).json().get("runs"));
    json.findParents("all").forEach(condition -> ((ObjectNode) condition).remove("cases"));
    JsonLists.add(
        json,
        "iterations",
        input.iterations().stream()
            .map(one -> Json.object().put("run", one.run().text()).put("result", one.result())));
    JsonLists.add(json, "guidance", redact ? Stream.empty() : GuidanceDiffs.within(input, room));
    JsonLists.add(
        json,
        "explanations",
        redact
            ? Stream.empty()
            : input.archive().explanations().stream()
                .map(one -> (ObjectNode) Records.tree(RunReport.Difference.of(one))));
    return json;
  }

  private ObjectNode evalCase(PlannedCase planned) {
    ObjectNode json =
        Json.object()
            .put("id", planned.id())
            .put("label", redact ? planned.id() : planned.title())
            .set("tags", Records.tree(planned.label().tags()));
    if (redact) {
      return json;
    }
    var criteria = input.result().grading().of(planned.id());
    criteria.rubric().stream()
        .filter(item -> item.threshold() != null)
        .forEach(item -> json.withObjectProperty("thresholds").put(item.id(), item.threshold()));
    if (criteria.reference() != null) {
      json.put("reference", room.text(criteria.reference()));
    }
    return json.put("task", room.text(planned.task().text()));
  }
}
