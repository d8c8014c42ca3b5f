package dev.assay.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.assay.compare.AuditedItem;
import dev.assay.compare.Item;
import dev.assay.compare.RecordedAttempt;
import dev.assay.judgment.Review;
import dev.assay.judgment.Ruling;
import dev.assay.value.Verdict;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The result of one check, probe or rubric item on one attempt. */
public sealed interface ItemReport {
  String id();

  Status status();

  /** Why it is unrun; null otherwise. */
  Verdict.@Nullable Why why();

  double weight();

  /** What people know it by: the id that the suite gave it, or what it says. */
  String label();

  /** The evidence, or the reason. */
  String explanation();

  /** The share of its weight that it earns; null if its status says that. */
  @Nullable Double credit();

  /** Whether it can affect the score. */
  boolean counts();

  /** Whether it failed, or could not run because something that it builds on did. */
  default boolean unmet() {
    return status() == Status.FAILED || why() == Verdict.Why.BLOCKED;
  }

  /** Whether it should have a result and has none. */
  default boolean lacksResult() {
    return status() == Status.ERRORED || why() == Verdict.Why.PENDING;
  }

  /** What became of an item. */
  enum Status {
    PASSED,
    FAILED,
    UNRUN,
    ERRORED;

    static Status of(Verdict verdict) {
      return switch (verdict) {
        case Verdict.Passed _ -> PASSED;
        case Verdict.Failed _ -> FAILED;
        case Verdict.Unrun _ -> UNRUN;
        case Verdict.Errored _ -> ERRORED;
      };
    }
  }

  /** A check or a probe. */
  record Check(
      String id,
      @JsonPropertyDescription("The id that the suite gave it, or else what it asks.") String label,
      Status status,
      @JsonPropertyDescription("Why it is unrun.") Verdict.@Nullable Why why,
      double weight,
      boolean required,
      @JsonPropertyDescription("The share of its weight that it earns, if that is a fraction.")
          @JsonInclude(JsonInclude.Include.NON_NULL)
          @Nullable Double credit,
      String evidence)
      implements ItemReport {
    public static Check of(Item item) {
      return new Check(
          item.id(),
          item.label(),
          Status.of(item.verdict()),
          whyUnrun(item),
          item.weight(),
          item.required(),
          item.fraction(),
          item.verdict().detail());
    }

    @Override
    public String explanation() {
      return evidence;
    }

    @Override
    public boolean counts() {
      return weight > 0 || required;
    }
  }

  /** A rubric item. Its status is the adjudication's if there is one, and otherwise the judge's. */
  record Rubric(
      String id,
      Status status,
      @JsonPropertyDescription("Why it is unrun.") Verdict.@Nullable Why why,
      double weight,
      String text,
      @Nullable String quote,
      @JsonPropertyDescription("Why there is no quote.") Ruling.@Nullable Basis basis,
      @JsonPropertyDescription(
              "From 0 to 100, from the judge, for an item that is scored or has a threshold.")
          @Nullable Integer score,
      @JsonPropertyDescription("The share of its weight that it earns, if that is a fraction.")
          @Nullable Double credit,
      String reason,
      @Nullable Judged judge,
      @Nullable Comment adjudication,
      @JsonPropertyDescription("A person's answer in an audit, which changes nothing above.")
          @Nullable AuditAnswer audit)
      implements ItemReport {
    static Rubric of(Item item, RecordedAttempt recorded, @Nullable AuditedItem audited) {
      Ruling ruling = item.ruling();
      return new Rubric(
          item.id(),
          Status.of(item.verdict()),
          whyUnrun(item),
          item.weight(),
          item.label(),
          ruling == null ? null : ruling.quote(),
          ruling == null ? null : ruling.basis(),
          ruling == null ? null : ruling.score(),
          item.fraction(),
          item.verdict().detail(),
          ruling == null
              ? null
              : new Judged(
                  recorded.judgmentOf(ruling).judge().toString(),
                  Status.of(ruling.verdict()),
                  ruling.verdict().detail()),
          item.adjudication() == null ? null : Comment.of(item.adjudication()),
          audited == null ? null : AuditAnswer.of(audited));
    }

    @Override
    public String label() {
      return text;
    }

    @Override
    public String explanation() {
      return adjudication == null ? reason : adjudication.by + " rules: " + reason;
    }

    @Override
    public boolean counts() {
      return weight > 0;
    }
  }

  /** The judge's own ruling. */
  record Judged(String by, Status status, String reason) {}

  /** What a person said in an audit. */
  record AuditAnswer(
      String by,
      Instant created,
      boolean blind,
      boolean met,
      @Nullable Integer score,
      String text) {
    static AuditAnswer of(AuditedItem audited) {
      Review review = audited.review();
      return new AuditAnswer(
          review.by(),
          review.created(),
          review.blind(),
          audited.answer().met(),
          audited.answer().score(),
          review.text());
    }
  }

  /** What a person said. */
  record Comment(
      String by,
      Instant created,
      @JsonPropertyDescription("Whether the condition was hidden from them.") boolean blind,
      String text,
      @JsonPropertyDescription("Only in an adjudication.")
          @JsonInclude(JsonInclude.Include.NON_NULL)
          @Nullable Boolean met,
      @JsonPropertyDescription("From 0 to 100, in an adjudication that gave one.")
          @JsonInclude(JsonInclude.Include.NON_NULL)
          @Nullable Integer score) {
    static Comment of(Review review) {
      return new Comment(
          review.by(),
          review.created(),
          review.blind(),
          review.text(),
          review.adjudication() == null ? null : review.met(),
          review.score());
    }
  }

  private static Verdict.@Nullable Why whyUnrun(Item item) {
    return item.verdict() instanceof Verdict.Unrun unrun ? unrun.why() : null;
  }
}
