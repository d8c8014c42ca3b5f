package dev.assay.api;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.compare.AttemptPair;
import dev.assay.compare.AuditDraw;
import dev.assay.format.Records;
import dev.assay.judgment.JudgeEvidence;
import dev.assay.judgment.JudgeRequest;
import dev.assay.judgment.PreferenceRequest;
import dev.assay.judgment.Review;
import dev.assay.plan.Slot;
import dev.assay.render.EvidenceData;
import dev.assay.report.AttemptReport;
import dev.assay.runs.JudgeRequestBuilder;
import dev.assay.runs.ReviewQuestion;
import dev.assay.runs.ReviewQueue;
import dev.assay.runs.ReviewRecorder;
import dev.assay.runs.RunRecords;
import dev.assay.runs.Sightings;
import dev.assay.suite.RubricItem;
import dev.assay.value.Digest;
import dev.assay.value.Json;
import dev.assay.value.ProblemException;
import dev.assay.value.Words;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;

/**
 * A review queue as one person sees it. Apart from {@link #reveal}, it gives only what the judge
 * was shown and what that person has said.
 */
final class QueueView {
  private final OpenRun run;
  private final ReviewSession.QueueName name;
  private final ReviewRecorder.Signature reviewer;
  private final Set<String> sitting;
  private final ReviewQueue queue;
  private final RunRecords records;
  private final Sightings sightings;

  /** {@code sitting} has the ids of the audit's questions whose answers may still be changed. */
  QueueView(
      OpenRun run,
      ReviewSession.QueueName name,
      ReviewRecorder.Signature reviewer,
      Set<String> sitting)
      throws IOException {
    this.run = run;
    this.name = name;
    this.reviewer = reviewer;
    this.sitting = sitting;
    queue = run.queue(name.kind(), name.size());
    records = queue.records();
    sightings = new Sightings(records, reviewer.name());
  }

  ObjectNode json() throws IOException {
    ObjectNode json = Json.object().put("run", records.plan().run().text());
    ObjectNode sizes = json.putObject("sizes");
    for (ReviewQueue.Kind kind : ReviewQueue.Kind.values()) {
      sizes.put(Words.of(kind), run.queue(kind, name.size()).questions().size());
    }
    ArrayNode questions = json.putArray("questions");
    for (ReviewQuestion question : queue.questions()) {
      questions
          .addObject()
          .put("id", question.id())
          .put("done", isClosed(question) || own(question).isPresent());
    }
    if (name.kind() == ReviewQueue.Kind.AUDIT && !queue.questions().isEmpty()) {
      json.put("rulings", AuditDraw.of(records.result().all(), name.size()).rulings());
    }
    return json;
  }

  ObjectNode question(String id) throws IOException {
    ReviewQuestion question = queue.question(id);
    Slot slot = question.slots().getFirst();
    ObjectNode evidence =
        question instanceof ReviewQuestion.Pair
            ? EvidenceData.of(
                new PreferenceRequest(
                    preferred(),
                    request(slot, JudgeEvidence.Room.HALF),
                    request(question.slots().getLast(), JudgeEvidence.Room.HALF)))
            : EvidenceData.of(request(slot, JudgeEvidence.Room.WHOLE));
    ObjectNode json =
        asked(question)
            .put("blind", isBlind(question))
            .put("closed", isClosed(question))
            // Questions on one attempt share this, so that the page can keep the reader's place.
            .put("work", Digest.of(sealOf(slot) + sealOf(question.slots().getLast())).brief())
            .set("evidence", evidence);
    own(question).ifPresent(review -> json.set("own", answer(question, review)));
    ArrayNode feedback = json.putArray("feedback");
    if (question.slots().size() == 1) {
      queue.saidBy(reviewer.name(), question).stream()
          .filter(Review::isFeedback)
          .forEach(one -> feedback.add(one.text()));
      json.set(
          "rubric",
          Records.tree(
              records.grading().of(slot.caseId()).rubric().stream()
                  .map(RubricItem::text)
                  .toList()));
    }
    return json;
  }

  private ObjectNode asked(ReviewQuestion question) {
    return switch (question) {
      case ReviewQuestion.Ruling one ->
          statement(one.item(), !one.item().scored(), one.item().threshold() != null);
      case ReviewQuestion.Audited(var _, var one) ->
          statement(one.item(), !one.scored(), one.scored());
      case ReviewQuestion.Pair _ -> Json.object().put("text", preferred()).put("takesWinner", true);
      case ReviewQuestion.Feedback _ ->
          Json.object().put("text", "What do you make of this attempt?");
    };
  }

  private static ObjectNode statement(RubricItem item, boolean takesMet, boolean takesScore) {
    return Json.object()
        .put("text", item.text())
        .put("threshold", item.threshold())
        .put("takesMet", takesMet)
        .put("takesScore", takesScore);
  }

  private static ObjectNode answer(ReviewQuestion question, Review review) {
    ObjectNode json = Json.object().put("text", review.isFeedback() ? "" : review.text());
    if (review.audit() != null) {
      json.put("met", review.audit().met()).put("score", review.audit().score());
    } else if (review.adjudication() != null) {
      json.put("met", review.met()).put("score", review.score());
    } else if (review.pick() != null && question instanceof ReviewQuestion.Pair pair) {
      json.put("winner", Words.of(pair.winnerIn(review.pick())));
    }
    return json;
  }

  ObjectNode reveal(String id) throws IOException {
    ReviewQuestion question = queue.question(id);
    if (question instanceof ReviewQuestion.Audited) {
      throw new ProblemException("an audit is always blind", null);
    }
    sightings.add(question.slots());
    sitting.clear();
    ObjectNode json = Json.object();
    ArrayNode attempts = json.putArray("attempts");
    question
        .slots()
        .forEach(
            slot -> attempts.addObject().put("slot", slot.id()).put("condition", slot.condition()));
    if (question instanceof ReviewQuestion.Ruling one) {
      AttemptReport.of(one.attempt(), records.plan().run()).rubric().stream()
          .filter(item -> item.id().equals(one.item().id()))
          .forEach(item -> json.set("item", Records.tree(item)));
    } else if (question instanceof ReviewQuestion.Pair(AttemptPair pair)) {
      json.put("candidate", pair.candidate().slot().condition())
          .put("outcome", Words.of(pair.outcome()));
    }
    return json;
  }

  /** The caller holds the run's lock. */
  void record(String id, ReviewQuestion.Answer answer) throws IOException {
    ReviewQuestion question = queue.question(id);
    var by = new ReviewRecorder.Signature(reviewer.name(), reviewer.now(), isBlind(question));
    if (answer.isOnlyText() && question.slots().size() == 1) {
      new ReviewRecorder(records).feedback(question.slots().getFirst(), answer.text(), by);
    } else if (isClosed(question)) {
      throw new ProblemException(
          "this question has an answer from an earlier sitting, which cannot be changed", null);
    } else {
      question.record(records, answer, by);
      sitting.add(id);
    }
  }

  private boolean isClosed(ReviewQuestion question) {
    return question instanceof ReviewQuestion.Audited
        && !sitting.contains(question.id())
        && queue.isAnswered(question);
  }

  private boolean isBlind(ReviewQuestion question) throws IOException {
    return sightings.isBlindTo(question.slots().getFirst().caseId())
        && !queue.continuesAnEarlierAudit();
  }

  private Optional<Review> own(ReviewQuestion question) throws IOException {
    return queue.saidBy(reviewer.name(), question).stream()
        .filter(question::isAnsweredIn)
        .reduce((_, later) -> later);
  }

  private String preferred() {
    return requireNonNull(records.grading().prefer()).question();
  }

  private String sealOf(Slot slot) {
    return requireNonNull(records.last(slot).orElseThrow().grade()).seal().hex();
  }

  private JudgeRequest request(Slot slot, JudgeEvidence.Room room) throws IOException {
    return JudgeRequestBuilder.of(records, slot, records.last(slot).orElseThrow(), room);
  }
}
