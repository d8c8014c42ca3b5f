package dev.assay.plan;

import dev.assay.stats.Power;
import dev.assay.value.Usd;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * What a plan will do, as far as can be told for free.
 *
 * @param cost going by earlier attempts; null if some of it is not known
 * @param followUps the most that the results could call for besides
 * @param pilot what the suite's last run showed, if it has had one
 * @param estimate the same work as {@code cost}, going by the sizes of the inputs
 * @param perAttempt that of an average attempt of the plan, with its judging and simulated user
 */
public record Forecast(
    Plan plan,
    List<Work> work,
    @Nullable Usd cost,
    FollowUps followUps,
    @Nullable Pilot pilot,
    List<String> notes,
    CostEstimate estimate,
    CostEstimate perAttempt) {
  public Forecast {
    work = List.copyOf(work);
    notes = List.copyOf(notes);
  }

  /** A forecast that is yet to be {@link #estimated}. */
  public Forecast(
      Plan plan,
      List<Work> work,
      @Nullable Usd cost,
      FollowUps followUps,
      @Nullable Pilot pilot,
      List<String> notes) {
    this(plan, work, cost, followUps, pilot, notes, CostEstimate.NOTHING, CostEstimate.NOTHING);
  }

  public Forecast estimated(CostEstimate ofWork, CostEstimate ofAttempt) {
    return new Forecast(plan, work, cost, followUps, pilot, notes, ofWork, ofAttempt);
  }

  /** The cost that earlier attempts show, unless the agent is scripted and so made it up. */
  public @Nullable Usd measuredCost() {
    return plan.simulated() ? null : cost;
  }

  public CostEstimate estimateOfFollowUps() {
    return perAttempt.times(followUps.total());
  }

  /**
   * The attempts of one condition, by what will be done with them.
   *
   * @param judge all judgments, with those of pairs
   * @param prefer the judgments that compare its attempts with the baseline's, two for each pair
   * @param conversations the generated attempts that have a simulated user
   * @param userCalls the most calls that their users take, unless a reply must be asked for again
   * @param why how many are generated for each reason
   */
  public record Work(
      String condition,
      int generate,
      int reuse,
      int probe,
      int judge,
      int prefer,
      int conversations,
      int userCalls,
      Map<String, Integer> why) {}

  /**
   * The attempts of the plan's reserve that are not there already.
   *
   * @param confirm to test suspected regressions or doubtful queries
   * @param anew to check reused attempts, and to make them anew
   * @param forced to compare two versions of a skill that is never loaded
   * @param due how many of them the reused attempts call for already
   * @param costUsd of all of them; null if it is not known
   */
  public record FollowUps(int confirm, int anew, int forced, int due, @Nullable Usd costUsd) {
    public int total() {
      return confirm + anew + forced;
    }
  }

  /**
   * The variance between repeats, allowing for doubt and as it was seen, and how much the baseline
   * left to gain.
   */
  public record Pilot(double noise, double seenNoise, @Nullable Double headroom) {}

  public int total(ToIntFunction<Work> count) {
    return work.stream().mapToInt(count).sum();
  }

  /**
   * False if the result is to be a preference alone, to which the power of scores does not apply.
   */
  public boolean hasScores() {
    return plan.grading().prefer() == null
        || plan.cases().keySet().stream().anyMatch(plan.grading()::scores);
  }

  public double noise() {
    return pilot == null ? Power.MOST_NOISE : pilot.noise;
  }

  /**
   * The effect that is detected four times in five; null if there is no comparison, or no score
   * could move that far.
   */
  public @Nullable Double detectable() {
    double effect =
        Power.detectable(
            plan.cases().size(),
            plan.execution().repeats(),
            noise(),
            plan.levelOfEachCandidate(),
            plan.analysis().suites());
    return plan.conditions().size() < 2 || effect > 1 ? null : effect;
  }

  /** The repeats needed to detect this effect; null if over 1,000. */
  public @Nullable Integer repeatsFor(double effect) {
    return Power.repeatsNeeded(
        plan.cases().size(),
        effect,
        noise(),
        plan.levelOfEachCandidate(),
        plan.analysis().suites());
  }
}
