package dev.assay.runs;

import static java.util.stream.Collectors.joining;

import dev.assay.compare.RecordedAttempt;
import dev.assay.judgment.Review;
import dev.assay.plan.Slot;
import dev.assay.secret.Secrets;
import dev.assay.store.Series;
import dev.assay.suite.Criteria;
import dev.assay.suite.RubricItem;
import dev.assay.value.AttemptId;
import dev.assay.value.NextStep;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.Suggestions;
import dev.assay.value.Words;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Records what people say of a run's attempts. The caller holds the run's lock. */
public record ReviewRecorder(RunRecords records) {
  /** Who speaks, when, and whether they saw the condition. */
  public record Signature(String name, Instant now, boolean blind) {}

  /** Finds an attempt by its own id or its slot's. */
  public Slot find(String id) {
    List<Slot> made =
        records.slots().stream().filter(slot -> records.last(slot).isPresent()).toList();
    Function<Slot, String> idOf =
        slot -> records.last(slot).orElseThrow().attempt().id().toString();
    // A reused attempt keeps its old id, which may look like another slot's.
    return Stream.concat(
            made.stream()
                .filter(
                    slot ->
                        slot.id().equals(id)
                            || RunRecords.storedAs(
                                    slot, records.last(slot).orElseThrow().attempt().id())
                                .toString()
                                .equals(id)),
            made.stream().filter(slot -> idOf.apply(slot).equals(id)))
        .findFirst()
        .orElseThrow(
            () ->
                new ProblemException(
                    "this run has no attempt " + Words.quote(id),
                    Suggestions.hint(id, made.stream().map(idOf).toList())));
  }

  /**
   * Records a ruling that someone chose to make, and so must explain. The item may be null if the
   * case has only one.
   */
  public void overrule(
      Slot slot, @Nullable String itemId, ReviewQuestion.Answer answer, Signature reviewer)
      throws IOException {
    Review.Adjudication ruling = ruling(slot, itemId, answer);
    if (answer.text().isBlank()) {
      throw new ProblemException("a ruling needs a reason", null);
    }
    seal(slot, ruling, null, null, answer.text(), reviewer);
  }

  /** From a score, the item's threshold decides whether it is met. */
  Review.Adjudication ruling(Slot slot, @Nullable String itemId, ReviewQuestion.Answer answer) {
    RubricItem item = itemToRuleOn(slot, itemId);
    String reference = records.grading().of(slot.caseId()).reference();
    if (answer.score() == null) {
      if (answer.met() == null) {
        throw new ProblemException(
            "a ruling must say whether the item is met, or give a score", null);
      }
      return Review.Adjudication.of(item, reference, answer.met());
    }
    if (item.threshold() == null) {
      throw new ProblemException(
          "the item " + item.id() + " is not scored and has no threshold",
          "Say whether it is met.");
    }
    return Review.Adjudication.scoring(item, reference, answer.score());
  }

  private RubricItem itemToRuleOn(Slot slot, @Nullable String itemId) {
    Criteria criteria = records.grading().of(slot.caseId());
    List<String> ids = criteria.rubric().stream().map(RubricItem::id).toList();
    RubricItem item =
        criteria.rubric().stream()
            .filter(one -> one.id().equals(itemId) || (itemId == null && ids.size() == 1))
            .findFirst()
            .orElseThrow(
                () ->
                    ids.isEmpty()
                        ? new ProblemException(
                            "this case has no rubric",
                            "A check that is wrong is corrected in the suite; `assay replay` then"
                                + " applies it to every attempt.")
                        : new ProblemException(
                            itemId == null
                                ? "name the rubric item with --item"
                                : "this case has no rubric item " + Words.quote(itemId),
                            "Its items are: "
                                + criteria.rubric().stream()
                                    .map(one -> one.id() + " " + Words.quote(one.text()))
                                    .collect(joining(", "))));
    if (records.grading().judge() == null) {
      throw new ProblemException(
          List.of(
              Problem.stop(
                  "this run's rubric is left out of its scores, so a ruling would not count",
                  NextStep.of(
                          NextStep.Command.JUDGE, records.plan().run(), "--export", "rulings.json")
                      .between("To judge it yourself: ", ""))));
    }
    RecordedAttempt recorded = records.last(slot).orElseThrow();
    if (recorded.grade() == null || !recorded.grade().canScoreAboveZero(recorded.attempt())) {
      throw new ProblemException(
          "no ruling could change this attempt's score, since it "
              + (recorded.grade() == null ? "errored" : "reached a limit or gave no answer"),
          null);
    }
    return item;
  }

  public void feedback(Slot slot, String text, Signature reviewer) throws IOException {
    if (text.isBlank()) {
      throw new ProblemException("the feedback is empty", null);
    }
    seal(slot, null, null, null, text, reviewer);
  }

  /** The reviews of a slot's attempt that were made in this run, and not in one that it reuses. */
  List<Review> own(Slot slot) throws IOException {
    RecordedAttempt attempt = records.last(slot).orElseThrow();
    if (slot.reuse() == null || attempt.reviews().isEmpty()) {
      return attempt.reviews();
    }
    Series series = records.run().reviews(RunRecords.storedAs(slot, attempt.attempt().id()));
    return records.sideRecords().read(List.of(series), RunRecords.REVIEW, Review.class, _ -> true);
  }

  /** What only repeats the attempt's last review is not stored again. */
  void seal(
      Slot slot,
      Review.@Nullable Adjudication adjudication,
      Review.@Nullable Audit audit,
      Review.@Nullable Pick pick,
      String text,
      Signature reviewer)
      throws IOException {
    if (reviewer.name.isBlank()) {
      throw new ProblemException("the reviewer has no name", null);
    }
    RecordedAttempt attempt = records.last(slot).orElseThrow();
    AttemptId id = attempt.attempt().id();
    Series series = records.run().reviews(RunRecords.storedAs(slot, id));
    Secrets secrets = records.secrets().outputMasker(true);
    var review =
        new Review(
            series.next(),
            records.evidence(slot, id).seal(),
            reviewer.name,
            reviewer.now,
            reviewer.blind,
            adjudication,
            secrets.mask(text),
            audit,
            pick);
    List<Review> own = own(slot);
    if (!own.isEmpty() && review.repeats(own.getLast())) {
      return;
    }
    series.restage(review.number(), secrets).commit(RunRecords.REVIEW, review);
    records.updateLastInMemory(slot, recorded -> recorded.with(review));
  }
}
