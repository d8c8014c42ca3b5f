package dev.assay.compare;

import static java.util.Objects.requireNonNull;

import dev.assay.judgment.Review;
import dev.assay.judgment.Ruling;
import dev.assay.suite.Criteria;
import dev.assay.suite.RubricItem;
import dev.assay.value.Verdict;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A person's answer in an audit. It corrects the comparison, and leaves the attempt's score alone.
 *
 * @param item as it would stand if the judge had said the same
 */
public record AuditedItem(Review review, Item item) {
  /** The answers on an attempt's rubric as it is worded now, by the item's id. */
  static Map<String, AuditedItem> of(List<Review> reviews, Criteria criteria, List<Item> rubric) {
    var audited = new HashMap<String, AuditedItem>();
    for (int i = 0; i < rubric.size(); i++) {
      RubricItem asked = criteria.rubric().get(i);
      Item item = rubric.get(i);
      if (item.judged()) {
        Review.auditOf(reviews, asked, criteria.reference())
            .ifPresent(review -> audited.put(item.id(), of(review, asked, item)));
      }
    }
    return audited;
  }

  private static AuditedItem of(Review review, RubricItem asked, Item item) {
    Review.Audit answer = requireNonNull(review.audit());
    boolean byDegrees = asked.threshold() == null || requireNonNull(item.ruling()).credit() != null;
    return new AuditedItem(
        review,
        item.ruled(
            new Ruling(
                item.id(),
                answer.question(),
                Verdict.of(answer.met(), review.text()),
                null,
                null,
                answer.score(),
                byDegrees && answer.score() != null ? answer.score() / 100.0 : null,
                null)));
  }

  public Review.Audit answer() {
    return requireNonNull(review.audit());
  }
}
