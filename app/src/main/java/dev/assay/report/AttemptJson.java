package dev.assay.report;

import static dev.assay.report.ResultJson.add;
import static dev.assay.report.ResultJson.dollars;
import static dev.assay.report.ResultJson.millis;
import static dev.assay.report.ResultJson.texts;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.attempt.Call;
import dev.assay.attempt.Outcome;
import dev.assay.compare.Item;
import dev.assay.compare.Recorded;
import dev.assay.compare.ScoredAttempt;
import dev.assay.format.Records;
import dev.assay.judgment.Review;
import dev.assay.judgment.Ruling;
import dev.assay.plan.Slot;
import dev.assay.value.Json;
import dev.assay.value.Words;
import java.util.List;
import java.util.stream.Stream;

/** One attempt in the JSON result. Its keys are public, and none may change. */
final class AttemptJson {
  private AttemptJson() {}

  static ObjectNode of(ScoredAttempt scored) {
    Slot slot = scored.slot();
    ObjectNode json =
        Json.object()
            .put("id", scored.attempt().id().toString())
            .put("case", slot.caseId())
            .put("condition", slot.condition())
            .put("repeat", slot.repeat());
    json.setAll(execution(scored.recorded()));
    json.put("score", scored.score().value())
        .put("passed", scored.score().passed())
        .put("skillUsed", scored.skillUsed())
        .put("automaticReplies", scored.automaticReplies())
        .put("reused", slot.reuse() != null)
        .put("reusedFrom", slot.reuse() == null ? null : slot.reuse().run().text())
        .put("blocked", scored.blocked() == null ? null : Words.of(scored.blocked()))
        .put(
            "refusedCalls",
            scored.refusedTools() == null ? null : Integer.valueOf(scored.refusedTools().size()));
    add(json, "checks", scored.checks().stream().map(AttemptJson::check));
    json.put("sandbox", scored.attempt().provenance().confinement().sandbox())
        .set("effort", Records.tree(scored.effort()));
    add(json, "tries", scored.earlier().stream().map(AttemptJson::execution));
    add(json, "rubric", scored.rubric().stream().map(item -> rubricItem(item, scored.recorded())));
    texts(json, "unseenByJudge", unseen(scored));
    add(
        json,
        "feedback",
        scored.recorded().reviews().stream()
            .filter(review -> review.adjudication() == null)
            .map(AttemptJson::review));
    return json;
  }

  private static ObjectNode execution(Recorded recorded) {
    Call call = recorded.attempt().call();
    return Json.object()
        .put("id", recorded.attempt().id().toString())
        .put("outcome", call.outcome().word())
        .put(
            "fault",
            call.outcome() instanceof Outcome.Errored errored ? Words.of(errored.fault()) : null)
        .put(
            "detail",
            call.outcome().equals(Outcome.Completed.NORMALLY) ? null : call.outcome().describe())
        .put("path", recorded.path())
        .put("tokens", call.usage().tokens())
        .put("turns", call.usage().turns())
        .put("costUsd", dollars(call.usage().costUsd()))
        .put("costEstimated", call.usage().costEstimated())
        .put("durationMs", millis(call.duration()));
  }

  private static ObjectNode item(Item item) {
    return Json.object()
        .put("id", item.id())
        .put("status", item.verdict().status())
        .put("weight", item.weight());
  }

  static ObjectNode check(Item item) {
    return item(item).put("required", item.required()).put("evidence", item.verdict().detail());
  }

  private static ObjectNode review(Review review) {
    return Json.object()
        .put("by", review.by())
        .put("created", review.created().toString())
        .put("blind", review.blind())
        .put("text", review.text());
  }

  private static ObjectNode rubricItem(Item item, Recorded recorded) {
    Ruling ruling = item.ruling();
    ObjectNode json =
        item(item)
            .put("text", item.label())
            .put("quote", ruling == null ? null : ruling.quote())
            .put(
                "basis", ruling == null || ruling.basis() == null ? null : Words.of(ruling.basis()))
            .put("score", ruling == null ? null : ruling.score())
            .put("reason", item.verdict().detail());
    json.set(
        "judge",
        ruling == null
            ? null
            : Json.object()
                .put("by", recorded.judgmentOf(ruling).judge().toString())
                .put("status", ruling.verdict().status())
                .put("reason", ruling.verdict().detail()));
    return json.set(
        "adjudication",
        item.adjudication() == null
            ? null
            : review(item.adjudication()).put("met", item.adjudication().met()));
  }

  /** What was shortened for the judge, or could not be shown to it. */
  static List<String> unseen(ScoredAttempt scored) {
    return scored.recorded().judgments().stream()
        .flatMap(
            judgment ->
                Stream.concat(
                    judgment.unread().stream().map(path -> path + ": unread"),
                    judgment.shortened().stream()))
        .distinct()
        .toList();
  }
}
