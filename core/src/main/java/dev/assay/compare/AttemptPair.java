package dev.assay.compare;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.assay.attempt.Outcome;
import dev.assay.judgment.Choice;
import dev.assay.judgment.Judgment;
import dev.assay.judgment.Review;
import dev.assay.plan.Grading;
import dev.assay.plan.Slot;
import dev.assay.stats.PairOutcome;
import dev.assay.value.Digest;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The two attempts at one case and repeat, and what has been decided between them.
 *
 * @param orders the baseline first, and then the candidate first; none if no judge is needed
 * @param asked the digest of what a person is asked of it; null if no judge is needed
 */
public record AttemptPair(
    Side baseline, Side candidate, List<Order> orders, @Nullable Digest asked) {

  public AttemptPair {
    orders = List.copyOf(orders);
  }

  /** One of the two attempts. */
  public record Side(Slot slot, RecordedAttempt recorded) {

    public Digest seal() {
      return requireNonNull(recorded.grade()).seal();
    }

    private boolean usable() {
      return recorded.grade() != null;
    }

    private boolean answered() {
      return recorded.grade() != null && recorded.grade().canScoreAboveZero(recorded.attempt());
    }

    private String failure() {
      Outcome outcome = recorded.attempt().outcome();
      return slot.condition()
          + " "
          + (!usable()
              ? "errored"
              : outcome instanceof Outcome.LimitReached ? outcome.describe() : "gave no answer");
    }
  }

  /**
   * One order in which the judge sees them.
   *
   * @param judgment the one that settled it, or else the latest; null if it was never asked
   */
  public record Order(boolean candidateFirst, Digest question, @Nullable Judgment judgment) {

    public @Nullable Choice choice() {
      return judgment == null ? null : judgment.choice();
    }

    public PairOutcome outcome() {
      Choice choice = choice();
      return outcomeOf(choice == null ? null : choice.winner(), candidateFirst);
    }

    public boolean isOpen() {
      return outcome() == PairOutcome.NO_RESULT;
    }
  }

  /** What a judge's answer means for the candidate. */
  public static PairOutcome outcomeOf(Choice.@Nullable Winner winner, boolean candidateFirst) {
    return switch (winner) {
      case null -> PairOutcome.NO_RESULT;
      case TIE -> PairOutcome.TIE;
      case A -> candidateFirst ? PairOutcome.WIN : PairOutcome.LOSS;
      case B -> candidateFirst ? PairOutcome.LOSS : PairOutcome.WIN;
    };
  }

  /** Takes a grading that {@link Grading#comparesPairs}. */
  public static AttemptPair of(Side baseline, Side candidate, Grading grading) {
    if (!baseline.answered() || !candidate.answered()) {
      return new AttemptPair(baseline, candidate, List.of(), null);
    }
    return new AttemptPair(
        baseline,
        candidate,
        List.of(
            order(false, baseline, candidate, grading), order(true, candidate, baseline, grading)),
        Review.Pick.questionOf(
            requireNonNull(grading.prefer()).question(),
            grading.of(candidate.slot.caseId()).reference(),
            baseline.seal(),
            candidate.seal()));
  }

  private static Order order(boolean candidateFirst, Side first, Side second, Grading grading) {
    Digest question =
        Choice.question(
            requireNonNull(grading.prefer()).question(),
            grading.of(first.slot.caseId()).reference(),
            requireNonNull(grading.judge()),
            first.seal(),
            second.seal());
    // It is filed with the candidate, and in an earlier run that may have been the other side.
    Order found = new Order(candidateFirst, question, null);
    for (Side side : List.of(first, second)) {
      for (Judgment judgment : side.recorded.judgments()) {
        if (found.isOpen()
            && judgment.choice() != null
            && judgment.choice().question().equals(question)) {
          found = new Order(candidateFirst, question, judgment);
        }
      }
    }
    return found;
  }

  public String caseId() {
    return candidate.slot.caseId();
  }

  /** An attempt that reached a limit or gave no answer loses, just as it scores 0. */
  public PairOutcome outcome() {
    if (!orders.isEmpty()) {
      return orders.getFirst().outcome().and(orders.getLast().outcome());
    }
    if (!baseline.usable() || !candidate.usable()) {
      return PairOutcome.NO_RESULT;
    }
    return candidate.answered()
        ? PairOutcome.WIN
        : baseline.answered() ? PairOutcome.LOSS : PairOutcome.TIE;
  }

  /** Whether a person has a choice to make: both attempts answered, and not identically. */
  public boolean takesPick() {
    return !orders.isEmpty() && (decidedByJudge() || !openOrders().isEmpty());
  }

  /** The latest choice that a person has made between the two. */
  public Optional<Review> picked() {
    return Stream.of(baseline, candidate)
        .flatMap(side -> side.recorded.reviews().stream())
        .filter(review -> review.pick() != null && review.pick().question().equals(asked))
        .reduce((one, next) -> next.created().isBefore(one.created()) ? one : next);
  }

  /** What a person's choice means for the candidate. */
  public PairOutcome outcomeOf(Review picked) {
    Digest winner = requireNonNull(picked.pick()).winner();
    return winner == null
        ? PairOutcome.TIE
        : winner.equals(candidate.seal()) ? PairOutcome.WIN : PairOutcome.LOSS;
  }

  public boolean flipped() {
    return !orders.isEmpty() && orders.getFirst().outcome().flips(orders.getLast().outcome());
  }

  /** The orders that the judge has still to decide. */
  public List<Order> openOrders() {
    return orders.stream().filter(Order::isOpen).toList();
  }

  /** Why it has no result, or has one that the judge did not give; otherwise null. */
  public @Nullable String detail() {
    if (orders.isEmpty()) {
      return Stream.of(baseline, candidate)
          .filter(side -> !side.answered())
          .map(Side::failure)
          .collect(joining(", and "));
    }
    Order order = openOrders().isEmpty() ? orders.getFirst() : openOrders().getFirst();
    Judgment judgment = order.judgment;
    if (judgment == null) {
      return "not compared yet by this question and judge";
    }
    return order.isOpen() || judgment.calls().isEmpty()
        ? requireNonNull(order.choice()).reason()
        : null;
  }

  /** Whether it has no result because the work of one side could not be shown to the judge. */
  boolean unreadable() {
    return openOrders().stream()
        .anyMatch(order -> order.judgment != null && !order.judgment.unread().isEmpty());
  }

  boolean decidedByJudge() {
    return detail() == null;
  }

  boolean hasJudgedWinner() {
    return !orders.isEmpty() && outcome().isDecisive();
  }

  /** Whether the judge chose a winner that is over a tenth longer than the loser. */
  boolean longerWon() {
    if (!hasJudgedWinner()) {
      return false;
    }
    Choice choice = requireNonNull(orders.getFirst().choice());
    return choice.winner() == Choice.Winner.A
        ? choice.lengthOfA() > 1.1 * choice.lengthOfB()
        : choice.lengthOfB() > 1.1 * choice.lengthOfA();
  }
}
