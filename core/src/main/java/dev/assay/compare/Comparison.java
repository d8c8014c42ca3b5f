package dev.assay.compare;

import dev.assay.stats.CaseScores;
import dev.assay.stats.Effect;
import dev.assay.stats.Interval;
import java.util.List;
import java.util.Optional;

/**
 * The difference between two conditions, or the reason why none is given.
 *
 * @param sides the attempts that it rests on
 * @param caveats what the reader must know beside the verdict
 */
public record Comparison(
    Sides sides,
    List<CaseScores> scores,
    Conclusion conclusion,
    List<Difference> differences,
    List<String> caveats) {
  public Comparison {
    scores = List.copyOf(scores);
    differences = List.copyOf(differences);
    caveats = List.copyOf(caveats);
  }

  public String baseline() {
    return sides.baseline().name();
  }

  public String candidate() {
    return sides.candidate().name();
  }

  public int cases() {
    return scores.size();
  }

  /** How many whole rounds the candidate has. */
  public int rounds() {
    return scores.isEmpty() ? 0 : scores.getFirst().candidate().size();
  }

  public boolean baselineReused() {
    return sides.baselineAttempts().reused() > 0;
  }

  /** The verdict on these cases, unless it is withheld. */
  public Optional<Effect> effect() {
    return conclusion instanceof Measured measured
        ? Optional.of(measured.theseCases.effect(sides.plan().analysis().gate().margin()))
        : Optional.empty();
  }

  /** What can be said. */
  public sealed interface Conclusion {}

  /**
   * A difference with its intervals.
   *
   * @param alpha the level of both intervals, after Holm's correction
   * @param forGate the interval that the gate reads, which is wider if several candidates can block
   */
  public record Measured(
      double estimate, double alpha, Interval theseCases, Interval similarCases, Interval forGate)
      implements Conclusion {}

  /** No verdict, because it would not be about the guidance. */
  public record NoVerdict(String reason) implements Conclusion {}
}
