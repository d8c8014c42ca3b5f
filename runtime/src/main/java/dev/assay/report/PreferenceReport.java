package dev.assay.report;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.assay.compare.AttemptPair;
import dev.assay.compare.PeoplesPreference;
import dev.assay.compare.Preference;
import dev.assay.stats.Effect;
import dev.assay.stats.Interval;
import dev.assay.stats.PairOutcome;
import dev.assay.stats.Safety;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Which side the judge prefers. Its figures are the candidate's share of wins minus its share of
 * losses, from -1 to 1.
 */
public record PreferenceReport(
    String question,
    @JsonPropertyDescription("Whether the run has no scores, so that this is its result.")
        boolean alone,
    int cases,
    @JsonPropertyDescription("The pairs that the candidate won in both orders.") int wins,
    int losses,
    int ties,
    @JsonPropertyDescription("The ties in which each side won in one order.") int flips,
    @JsonPropertyDescription("The pairs that have no result. The intervals allow for any.")
        int noResult,
    @Nullable Double estimate,
    @JsonPropertyDescription("Clustered by case.") @Nullable Double lower,
    @Nullable Double upper,
    @JsonPropertyDescription("One minus the level of that interval.") @Nullable Double alpha,
    @Nullable Effect verdict,
    @JsonPropertyDescription("Why there is no verdict. The estimate and the bounds are then null.")
        @Nullable String withheld,
    @JsonPropertyDescription("What the gate reads.") @Nullable OnTheseCases theseCases,
    @JsonPropertyDescription("The wins and losses that the judge decided.") int judgedWinners,
    @JsonPropertyDescription("Those of them that went to an answer over a tenth longer.")
        int longerWinners,
    @JsonPropertyDescription("Whether that is nearly all of them, and more than chance.")
        boolean longerSimplyWins,
    @JsonPropertyDescription("Whether nearly all of the judge's choices flipped.")
        boolean followsOrder,
    @JsonPropertyDescription("Null if no person has compared a pair. It decides nothing.")
        @Nullable PeoplesPreference byPeople,
    List<Pair> pairs) {

  /** The interval if these very cases were repeated for ever. */
  public record OnTheseCases(double lower, double upper, double alpha, Safety gate) {}

  /** The two attempts at one case and repeat. */
  public record Pair(
      @JsonProperty("case") String caseId,
      int repeat,
      @JsonPropertyDescription("For the candidate.") PairOutcome outcome,
      boolean flipped,
      @JsonPropertyDescription("Why it has no result, or has one that the judge did not give.")
          @Nullable String detail,
      @JsonPropertyDescription("The judge's answers.") List<Order> orders,
      @JsonPropertyDescription("A person's choice.") @Nullable Picked picked) {

    private static Pair of(AttemptPair pair) {
      return new Pair(
          pair.caseId(),
          pair.candidate().slot().repeat(),
          pair.outcome(),
          pair.flipped(),
          pair.detail(),
          pair.orders().stream().flatMap(order -> Order.of(order).stream()).toList(),
          pair.picked()
              .map(
                  one ->
                      new Picked(
                          one.by(), one.created(), one.blind(), pair.outcomeOf(one), one.text()))
              .orElse(null));
    }
  }

  /** What a person made of a pair. */
  public record Picked(
      String by, Instant created, boolean blind, PairOutcome outcome, String text) {}

  /**
   * What the judge said of a pair in one order. It knew the first attempt as A, and the second as
   * B.
   */
  public record Order(
      boolean candidateFirst,
      PairOutcome outcome,
      String reason,
      @JsonPropertyDescription("What was shortened for the judge.") List<String> shortened) {

    private static Optional<Order> of(AttemptPair.Order order) {
      return Optional.ofNullable(order.judgment())
          .filter(judgment -> !order.isOpen() && !judgment.calls().isEmpty())
          .map(
              judgment ->
                  new Order(
                      order.candidateFirst(),
                      order.outcome(),
                      requireNonNull(order.choice()).reason(),
                      judgment.shortened()));
    }
  }

  public static PreferenceReport of(Preference preference, boolean detailed) {
    Preference.Figures figures = preference.figures();
    return new PreferenceReport(
        preference.question(),
        preference.alone(),
        preference.cases(),
        preference.count(PairOutcome.WIN),
        preference.count(PairOutcome.LOSS),
        preference.count(PairOutcome.TIE),
        preference.count(AttemptPair::flipped),
        preference.count(PairOutcome.NO_RESULT),
        figures == null ? null : figures.estimate(),
        figures == null ? null : figures.interval().lower(),
        figures == null ? null : figures.interval().upper(),
        figures == null ? null : figures.alpha(),
        preference.effect().orElse(null),
        preference.withheld() == null ? null : preference.withheld().reason(),
        figures == null
            ? null
            : new OnTheseCases(
                figures.forGate().lower(),
                figures.forGate().upper(),
                figures.gateAlpha(),
                preference.safety().orElseThrow()),
        preference.judgedWinners(),
        preference.longerWinners(),
        preference.longerSimplyWins(),
        preference.followsOrder(),
        PeoplesPreference.of(preference).orElse(null),
        detailed ? preference.pairs().stream().map(Pair::of).toList() : List.of());
  }

  /** Only a verdict that is not withheld has one. */
  public Interval interval() {
    return new Interval(requireNonNull(lower), requireNonNull(upper));
  }
}
