package dev.assay.render;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.attempt.Change;
import dev.assay.attempt.DocumentLabels;
import dev.assay.attempt.Evidence;
import dev.assay.attempt.Step;
import dev.assay.attempt.Transcript;
import dev.assay.compare.RunResult;
import dev.assay.compare.ScoredAttempt;
import dev.assay.format.Records;
import dev.assay.judgment.JudgeEvidence;
import dev.assay.plan.Plan;
import dev.assay.plan.PlannedCondition;
import dev.assay.plan.Slot;
import dev.assay.plan.Treatment;
import dev.assay.report.AttemptReport;
import dev.assay.report.RunReport;
import dev.assay.value.Json;
import dev.assay.value.UnifiedDiff;
import dev.assay.value.Words;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The JSON result, with what a page needs besides. Long texts are cut, and say so. */
final class PageData {
  private static final int LONGEST_TEXT = 100_000;
  private static final int LONGEST_RESULT = 2_000;
  private static final int MOST_FILES = 100;
  private static final long LARGEST_IMAGE = 2 << 20;

  private final ReportInput input;
  private final RunResult result;
  private final boolean redact;

  /** What is left for answers, steps, files and images. A browser cannot hold every run whole. */
  private final AtomicLong room;

  PageData(ReportInput input, boolean redact, AtomicLong room) {
    this.input = input;
    this.redact = redact;
    this.room = room;
    result = input.result();
  }

  /** The room that a page starts with. */
  static AtomicLong room() {
    return new AtomicLong(100L << 20);
  }

  ObjectNode about() {
    RunReport report = input.report();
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
            .put("cost", Figures.cost(report.spend().total()))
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
                            .put("verdict", line.verdict())));
    JsonLists.add(
        json,
        "cases",
        result.plan().cases().values().stream()
            .map(
                planned ->
                    Json.object()
                        .put("id", planned.id())
                        .put("label", redact ? planned.id() : planned.title())
                        .put("task", redact ? null : cut(planned.task().text(), LONGEST_TEXT))
                        .set("tags", Records.tree(planned.label().tags()))));
    json.set("worse", Records.tree(report.worse()));
    json.set("history", new Trend("", input.history(), true).json().get("runs"));
    json.findParents("all").forEach(condition -> ((ObjectNode) condition).remove("cases"));
    JsonLists.add(
        json,
        "iterations",
        input.iterations().stream()
            .map(one -> Json.object().put("run", one.run().text()).put("result", one.result())));
    JsonLists.add(json, "guidance", redact ? Stream.empty() : guidance());
    JsonLists.add(
        json,
        "explanations",
        redact
            ? Stream.empty()
            : input.archive().explanations().stream()
                .map(one -> (ObjectNode) Records.tree(RunReport.Difference.of(one))));
    return json;
  }

  /** The data of the attempt at this index of the report. */
  ObjectNode attempt(int index) {
    return attempt(result.all().attempts().get(index), input.report().attempts().get(index));
  }

  /** The same for an attempt that is outside the scores, with the stage that called for it. */
  ObjectNode followUp(int index) {
    ScoredAttempt attempt = result.followUps().attempts().attempts().get(index);
    Slot.Stage stage = attempt.slot().stage();
    return attempt(attempt, input.report().followUps().attempts().get(index))
        .put("stage", stage == null ? "dropped" : Words.of(stage));
  }

  private ObjectNode attempt(ScoredAttempt attempt, AttemptReport report) {
    var json = (ObjectNode) Records.tree(report);
    json.remove(
        List.of("path", "turns", "refusedCalls", "reused", "sandbox", "standing", "empty", "run"));
    Stream.of("checks", "rubric")
        .flatMap(key -> json.path(key).valueStream())
        .forEach(
            item ->
                ((ObjectNode) item)
                    .remove(
                        redact || item.path("label").equals(item.path("id"))
                            ? List.of("why", "label")
                            : List.of("why")));
    if (redact) {
      Redaction.of(json).remove(List.of("stopped", "redacted"));
    } else {
      json.put("slot", attempt.slot().id())
          .set(
              "provenance",
              Records.tree(
                  Details.provenance(attempt).rows().stream()
                      .filter(row -> !List.of("folder", "probes").contains(row.getFirst()))
                      .toList()));
      JsonLists.texts(
          json,
          "grades",
          input.archive().earlierGrades(attempt).stream().map(Details::grade).toList());
      if (room.get() > 0) {
        input.archive().evidence(attempt).ifPresent(evidence -> work(json, attempt, evidence));
      }
    }
    return sparse(json);
  }

  private void work(ObjectNode json, ScoredAttempt attempt, Evidence evidence) {
    Transcript transcript = evidence.transcript();
    String workspace = attempt.attempt().provenance().workspace() + "/";
    json.put("answer", cut(transcript.answer(), LONGEST_TEXT));
    List<Step> steps = transcript.steps();
    JsonLists.add(
        json,
        "steps",
        steps.stream()
            .limit(
                !steps.isEmpty() && steps.getLast().equals(new Step.Message(transcript.answer()))
                    ? steps.size() - 1
                    : steps.size())
            .map(
                step ->
                    switch (step) {
                      case Step.Message(String text) ->
                          Json.object().put("who", "agent").put("text", cut(text, LONGEST_TEXT));
                      case Step.UserMessage(String text) ->
                          Json.object().put("who", "user").put("text", cut(text, LONGEST_TEXT));
                      case Step.ToolCall call ->
                          Json.object()
                              .put("tool", call.name())
                              .put(
                                  "target",
                                  Words.excerpt(call.target().replace(workspace, ""), 120))
                              .put("status", Words.of(call.status()))
                              .put(
                                  "text",
                                  cut(
                                      JudgeEvidence.arguments(call.arguments()),
                                      5 * LONGEST_RESULT))
                              .put("result", cut(call.result(), LONGEST_RESULT));
                    }));
    List<Change> changes = attempt.attempt().changes();
    JsonLists.add(
        json,
        "files",
        changes.stream()
            .limit(MOST_FILES)
            .map(
                change ->
                    Json.object()
                        .put("path", change.path())
                        .put("verb", change.verb())
                        .put("diff", diff(change, evidence))));
    if (changes.size() > MOST_FILES) {
      json.put("moreFiles", changes.size() - MOST_FILES);
    }
    JsonLists.add(
        json,
        "images",
        input.archive().images(attempt, LARGEST_IMAGE).entrySet().stream()
            .limit(10)
            .map(
                image -> {
                  String type =
                      image
                          .getKey()
                          .toLowerCase(Locale.ROOT)
                          .replaceFirst("(?s).*\\.", "")
                          .replace("jpg", "jpeg")
                          .replace("svg", "svg+xml");
                  return Json.object()
                      .put("name", image.getKey())
                      .put(
                          "data",
                          cut(
                              "data:image/"
                                  + type
                                  + ";base64,"
                                  + Base64.getEncoder().encodeToString(image.getValue()),
                              Integer.MAX_VALUE));
                }));
  }

  private @Nullable String diff(Change change, Evidence evidence) {
    try {
      String after = change.after() == null ? "" : shown(evidence.fileAsText(change.path()));
      if (after == null) {
        return null;
      }
      String before = change.before() == null ? "" : shown(evidence.original(change.path()));
      return before == null ? null : cut(UnifiedDiff.between(before, after), LONGEST_TEXT);
    } catch (Evidence.ReaderFailedException e) {
      return e.reason();
    }
  }

  private static @Nullable String shown(Evidence.Content content) {
    return switch (content) {
      case Evidence.Text(String text) -> text;
      case Evidence.Document(String text) -> text;
      case Evidence.Unreadable(String reason) -> DocumentLabels.of("not read: " + reason);
      default -> null;
    };
  }

  /**
   * Each candidate's guidance against its baseline's, and against its own in the suite's last run.
   */
  private Stream<ObjectNode> guidance() {
    Plan plan = result.plan();
    var changes = new LinkedHashMap<List<Treatment>, String>();
    Map<String, Treatment> first = plan.cases().values().iterator().next().treatments();
    input.iterations().stream()
        .limit(1)
        .forEach(
            last ->
                plan.conditions().stream()
                    .map(PlannedCondition::name)
                    .filter(last.guidance()::containsKey)
                    .forEach(
                        name ->
                            changes.putIfAbsent(
                                List.of(
                                    requireNonNull(last.guidance().get(name)),
                                    requireNonNull(first.get(name))),
                                name + " against itself in run " + last.run())));
    result
        .comparisons()
        .forEach(
            comparison ->
                plan.cases()
                    .values()
                    .forEach(
                        planned ->
                            changes.putIfAbsent(
                                List.of(
                                    planned.treatment(comparison.baseline()),
                                    planned.treatment(comparison.candidate())),
                                comparison.candidate() + " against " + comparison.baseline())));
    return changes.entrySet().stream()
        .limit(20)
        .flatMap(
            change -> {
              Map<String, String> before = input.archive().guidance(change.getKey().getFirst());
              Map<String, String> after = input.archive().guidance(change.getKey().getLast());
              return Stream.concat(before.keySet().stream(), after.keySet().stream())
                  .distinct()
                  .filter(path -> !Objects.equals(before.get(path), after.get(path)))
                  .map(
                      path ->
                          Json.object()
                              .put("title", change.getValue())
                              .put("path", path)
                              .put(
                                  "diff",
                                  cut(
                                      UnifiedDiff.between(
                                          before.getOrDefault(path, ""),
                                          after.getOrDefault(path, "")),
                                      LONGEST_TEXT)));
            })
        .distinct();
  }

  private String cut(String text, int longest) {
    room.addAndGet(-Math.min(text.length(), longest));
    return text.length() <= longest
        ? text
        : Words.head(text, longest)
            + "\n["
            + (text.length() - longest)
            + " more characters are in the store]";
  }

  /**
   * The script takes a missing key for null or an empty list, which saves a third of a large page.
   */
  private static ObjectNode sparse(ObjectNode json) {
    json.properties()
        .removeIf(
            field ->
                field.getValue().isNull()
                    || (field.getValue().isArray() && field.getValue().isEmpty()));
    return json;
  }
}
