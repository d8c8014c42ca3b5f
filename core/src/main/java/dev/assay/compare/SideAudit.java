package dev.assay.compare;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import dev.assay.stats.ErrorSample;
import dev.assay.stats.Estimate;
import dev.assay.stats.Rates;
import dev.assay.stats.ScoreRange;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The audit of one condition's attempts. Its sample is the draw up to the last unit that is
 * answered. A unit before that with no answer was skipped, perhaps for a reason, so it may have
 * gone either way.
 */
public final class SideAudit {
  private final Tally attempts;
  private final List<AuditUnit> units;
  private final List<AuditUnit> drawn;

  SideAudit(Tally attempts) {
    this.attempts = attempts.where(attempt -> attempt.score().sample() != null);
    units = AuditUnit.of(this.attempts);
    int last =
        IntStream.range(0, units.size()).filter(i -> units.get(i).answered()).max().orElse(-1);
    drawn = units.subList(0, last + 1);
  }

  /** The audit of one condition's attempts, if a person has ruled on any. */
  public static Optional<SideAudit> of(Tally attempts) {
    return Optional.of(attempts)
        .filter(SideAudit::hasAnswers)
        .map(SideAudit::new)
        .filter(side -> side.ruled() > 0);
  }

  static boolean hasAnswers(Tally attempts) {
    return attempts.count(attempt -> !attempt.audited().isEmpty()) > 0;
  }

  List<AuditUnit> units() {
    return units;
  }

  List<AuditUnit> drawn() {
    return drawn;
  }

  /** The judge's rulings that can change a score. */
  public int rulings() {
    return count(units);
  }

  /** Those on which a person has ruled. */
  public int ruled() {
    return count(answered());
  }

  public int skipped() {
    return count(drawn) - ruled();
  }

  /** The share of rulings that the judge passed and the person did not. Fractions count in part. */
  public Estimate tooKind(double alpha) {
    return excess(1, alpha);
  }

  /** The reverse. */
  public Estimate tooHarsh(double alpha) {
    return excess(-1, alpha);
  }

  private Estimate excess(int sign, double alpha) {
    return requireNonNull(
        Rates.wilson(
            answered().stream()
                .flatMap(
                    unit ->
                        unit.items().stream()
                            .map(item -> item.credit() - byPerson(unit.attempt(), item).credit()))
                .map(difference -> Math.max(0, sign * difference))
                .toList(),
            alpha));
  }

  /** The mean score by the judge's rulings alone; null if no attempt has one. */
  public @Nullable Double judgesScore() {
    return attempts.rescored(Item::byJudge).score();
  }

  /** The mean score if the person had ruled on every item of these very attempts. */
  public @Nullable Estimate score(double alpha) {
    Double known = withAnswers().score();
    return known == null
        ? null
        : errors(ScoredAttempt::sample).remainder().addedTo(known, 0, alpha);
  }

  /** The attempts with the person's answers where the sample has them, and else the judge's. */
  Tally withAnswers() {
    var bySlot = answered().stream().collect(groupingBy(unit -> unit.attempt().slot()));
    return new Tally(
        attempts.rescored(Item::byJudge).attempts().stream()
            .map(
                attempt ->
                    attempt.rescored(
                        item ->
                            bySlot.getOrDefault(attempt.slot(), List.of()).stream()
                                    .anyMatch(unit -> unit.items().contains(item))
                                ? byPerson(attempt, item)
                                : item))
            .toList());
  }

  /** The judge's errors in the mean of this score, in which cases weigh equally. */
  ErrorSample errors(Function<ScoredAttempt, ScoreRange> score) {
    Map<String, Tally> byCase = attempts.byCase();
    ToDoubleFunction<ScoredAttempt> part =
        attempt ->
            score.apply(attempt).high()
                / byCase.size()
                / requireNonNull(byCase.get(attempt.slot().caseId())).size();
    return new ErrorSample(
        drawn.stream().map(unit -> error(unit, part)).toList(),
        units.stream().skip(drawn.size()).map(unit -> weight(unit, part)).toList());
  }

  private static ErrorSample.Drawn error(AuditUnit unit, ToDoubleFunction<ScoredAttempt> part) {
    double judged = part.applyAsDouble(unit.attempt());
    boolean known = unit.answered();
    return new ErrorSample.Drawn(
        weight(unit, part),
        part.applyAsDouble(known ? unit.scoredByPerson() : unit.worst()) - judged,
        part.applyAsDouble(known ? unit.scoredByPerson() : unit.best()) - judged,
        known);
  }

  private static double weight(AuditUnit unit, ToDoubleFunction<ScoredAttempt> part) {
    return part.applyAsDouble(unit.best()) - part.applyAsDouble(unit.worst());
  }

  private List<AuditUnit> answered() {
    return drawn.stream().filter(AuditUnit::answered).toList();
  }

  private static Item byPerson(ScoredAttempt attempt, Item item) {
    return requireNonNull(attempt.audited().get(item.id())).item();
  }

  private static int count(List<AuditUnit> some) {
    return some.stream().mapToInt(unit -> unit.items().size()).sum();
  }
}
