package dev.assay.render;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.attempt.Change;
import dev.assay.attempt.Evidence;
import dev.assay.attempt.Step;
import dev.assay.attempt.Transcript;
import dev.assay.compare.ScoredAttempt;
import dev.assay.format.Records;
import dev.assay.judgment.JudgeEvidence;
import dev.assay.plan.Slot;
import dev.assay.report.AttemptReport;
import dev.assay.value.Json;
import dev.assay.value.Words;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** A run's attempts as the page reads them, each with its work. */
record AttemptData(ReportInput input, boolean redact, PageRoom room) {
  private static final int LONGEST_RESULT = 4_000;
  private static final int LONGEST_CALL = 10_000;
  private static final int MOST_FILES = 100;
  private static final int MOST_IMAGES = 10;
  private static final long LARGEST_IMAGE = 2 << 20;

  /** The attempt at this index of the report. */
  ObjectNode scored(int index) {
    return attempt(
        input.result().all().attempts().get(index), input.report().attempts().get(index));
  }

  /** The same for an attempt that is outside the scores, with the stage that called for it. */
  ObjectNode followUp(int index) {
    ScoredAttempt attempt = input.result().followUps().attempts().attempts().get(index);
    Slot.Stage stage = attempt.slot().stage();
    return attempt(attempt, input.report().followUps().attempts().get(index))
        .put("stage", stage == null ? "dropped" : Words.of(stage));
  }

  private ObjectNode attempt(ScoredAttempt attempt, AttemptReport report) {
    var json = (ObjectNode) Records.tree(report);
    json.remove(List.of("path", "turns", "refusedCalls", "reused", "sandbox", "standing", "run"));
    Stream.of("checks", "rubric")
        .flatMap(key -> json.path(key).valueStream())
        .map(ObjectNode.class::cast)
        .forEach(
            item -> {
              if (redact || item.path("label").equals(item.path("id"))) {
                item.remove("label");
              }
              sparse(item);
            });
    if (redact) {
      Redaction.of(json).remove(List.of("stopped", "redacted"));
    } else {
      json.set(
          "provenance",
          Records.tree(
              Details.provenance(attempt).rows().stream()
                  .filter(row -> !List.of("folder", "probes").contains(row.getFirst()))
                  .toList()));
      JsonLists.texts(
          json,
          "grades",
          input.archive().earlierGrades(attempt).stream().map(Details::grade).toList());
      if (!room.isUsedUp()) {
        input.archive().evidence(attempt).ifPresent(evidence -> addWork(json, attempt, evidence));
      }
    }
    return sparse(json.put("slot", attempt.slot().id()));
  }

  private void addWork(ObjectNode json, ScoredAttempt attempt, Evidence evidence) {
    Transcript transcript = evidence.transcript();
    String workspace = attempt.attempt().provenance().workspace() + "/";
    json.put("answer", room.text(transcript.answer()));
    List<Step> steps = transcript.steps();
    boolean endsOnAnswer =
        !steps.isEmpty() && steps.getLast().equals(new Step.Message(transcript.answer()));
    JsonLists.add(
        json,
        "steps",
        steps.stream()
            .limit(steps.size() - (endsOnAnswer ? 1 : 0))
            .map(one -> step(one, workspace)));
    List<Change> changes = attempt.attempt().changes();
    JsonLists.add(
        json,
        "files",
        changes.stream().limit(MOST_FILES).map(change -> file(ChangedFile.of(change, evidence))));
    if (changes.size() > MOST_FILES) {
      json.put("moreFiles", changes.size() - MOST_FILES);
    }
    JsonLists.add(
        json,
        "images",
        input.archive().images(attempt, LARGEST_IMAGE).entrySet().stream()
            .limit(MOST_IMAGES)
            .map(this::image));
  }

  private ObjectNode step(Step step, String workspace) {
    return switch (step) {
      case Step.Message(String text) ->
          Json.object().put("who", "agent").put("text", room.text(text));
      case Step.UserMessage said ->
          Json.object()
              .put("who", said.automatic() ? "automatic reply" : "user")
              .put("text", room.text(said.text()));
      case Step.ToolCall call ->
          Json.object()
              .put("tool", call.name())
              .put("target", Words.excerpt(call.target().replace(workspace, ""), 120))
              .put("status", Words.of(call.status()))
              .put("text", room.text(JudgeEvidence.arguments(call.arguments()), LONGEST_CALL))
              .put("result", room.text(call.result(), LONGEST_RESULT));
    };
  }

  /** An edit is shown by its diff. Prose is given whole too, since it is read as a whole. */
  private ObjectNode file(ChangedFile file) {
    ObjectNode json = Json.object().put("path", file.path()).put("verb", file.verb());
    if (file.diff() != null) {
      json.put("diff", room.text(file.diff()));
    }
    if (file.text() != null
        && (file.diff() == null
            || file.extracted()
            || file.path().matches("(?is).*\\.(md|markdown)"))) {
      json.put("text", room.text(file.text())).put("extracted", file.extracted());
    }
    return sparse(json);
  }

  private ObjectNode image(Map.Entry<String, byte[]> image) {
    String type =
        image
            .getKey()
            .toLowerCase(Locale.ROOT)
            .replaceFirst("(?s).*\\.", "")
            .replace("jpg", "jpeg")
            .replace("svg", "svg+xml");
    String address =
        "data:image/" + type + ";base64," + Base64.getEncoder().encodeToString(image.getValue());
    return Json.object()
        .put("name", image.getKey())
        .put("data", room.text(address, Integer.MAX_VALUE));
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
