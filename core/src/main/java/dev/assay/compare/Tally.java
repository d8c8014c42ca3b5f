package dev.assay.compare;

import static java.util.stream.Collectors.groupingBy;

import dev.assay.attempt.Outcome;
import dev.assay.judgment.Judgment;
import dev.assay.plan.Slot;
import dev.assay.stats.Agreement;
import dev.assay.stats.Passes;
import dev.assay.value.Verdict;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Counts and means over some attempts, such as those of one condition. */
public record Tally(List<ScoredAttempt> attempts) {
  public static final Tally EMPTY = new Tally(List.of());

  public Tally {
    attempts = List.copyOf(attempts);
  }

  public int size() {
    return attempts.size();
  }

  public Tally where(Predicate<ScoredAttempt> test) {
    return new Tally(attempts.stream().filter(test).toList());
  }

  /** The attempts in these slots. */
  public Tally in(Collection<Slot> slots) {
    Set<Slot> wanted = Set.copyOf(slots);
    return where(attempt -> wanted.contains(attempt.slot()));
  }

  /** As they would be scored with other verdicts on the judge's items. */
  Tally rescored(UnaryOperator<Item> change) {
    return new Tally(attempts.stream().map(attempt -> attempt.rescored(change)).toList());
  }

  public Tally plus(Tally other) {
    return new Tally(Stream.concat(attempts.stream(), other.attempts.stream()).toList());
  }

  public int count(Predicate<ScoredAttempt> test) {
    return (int) attempts.stream().filter(test).count();
  }

  public int scored() {
    return count(attempt -> attempt.score().value() != null);
  }

  public int passed() {
    return count(attempt -> Boolean.TRUE.equals(attempt.score().passed()));
  }

  public int errored() {
    return count(attempt -> attempt.outcome() instanceof Outcome.Errored);
  }

  public int usable() {
    return count(attempt -> attempt.outcome().usable());
  }

  /** How the judge's rulings compare with people's, where both have ruled. */
  public Agreement agreement() {
    return Agreement.of(
        attempts.stream()
            .flatMap(attempt -> attempt.rubric().stream())
            .flatMap(
                item ->
                    item.adjudication() != null
                            && item.ruling() != null
                            && item.ruling().hasVerdict()
                        ? Stream.of(
                            new Agreement.Pair(
                                item.adjudication().met(),
                                item.ruling().verdict() instanceof Verdict.Passed))
                        : Stream.empty()));
  }

  /** What the judge has said of each case's rubric. */
  public Map<String, List<String>> rubricFeedback() {
    var remarks = new LinkedHashMap<String, List<String>>();
    byCase()
        .forEach(
            (id, tally) ->
                remarks.put(
                    id,
                    tally.attempts.stream()
                        .flatMap(
                            attempt ->
                                attempt.rubric().stream()
                                    .flatMap(item -> Stream.ofNullable(item.ruling()))
                                    .map(attempt.recorded()::judgmentOf))
                        .flatMap(judgment -> Stream.ofNullable(judgment.feedback()))
                        .distinct()
                        .toList()));
    remarks.values().removeIf(List::isEmpty);
    return remarks;
  }

  /** How many tries this run has launched itself. */
  public int made() {
    return where(attempt -> attempt.slot().reuse() == null).generation().calls();
  }

  public int reused() {
    return count(attempt -> attempt.slot().reuse() != null);
  }

  public Passes passes() {
    return new Passes(passed(), count(attempt -> attempt.score().passed() != null));
  }

  /** The scores that are known. */
  public List<Double> scores() {
    return attempts.stream()
        .flatMap(attempt -> Stream.ofNullable(attempt.score().value()))
        .toList();
  }

  public int retries() {
    return attempts.stream().mapToInt(attempt -> attempt.earlier().size()).sum();
  }

  /** The mean score, in which cases weigh equally. */
  public @Nullable Double score() {
    OptionalDouble mean =
        byCase().values().stream()
            .map(tally -> tally.mean(attempt -> attempt.score().value()))
            .filter(Objects::nonNull)
            .mapToDouble(Double::doubleValue)
            .average();
    return mean.isPresent() ? mean.getAsDouble() : null;
  }

  /** How many attempts show whether the skill was used. */
  public int skillSeen() {
    return count(attempt -> attempt.skillUsed() != null);
  }

  public @Nullable Integer skillUsed() {
    return skillSeen() == 0 ? null : count(attempt -> Boolean.TRUE.equals(attempt.skillUsed()));
  }

  public @Nullable Integer refusedCalls() {
    List<List<String>> seen =
        attempts.stream().flatMap(attempt -> Stream.ofNullable(attempt.refusedTools())).toList();
    return seen.isEmpty() ? null : seen.stream().mapToInt(List::size).sum();
  }

  /** The mean of a measure over the usable attempts that have it. */
  public @Nullable Double mean(Function<ScoredAttempt, @Nullable Number> measure) {
    OptionalDouble mean =
        attempts.stream()
            .filter(attempt -> attempt.outcome().usable())
            .flatMap(attempt -> Stream.ofNullable(measure.apply(attempt)))
            .mapToDouble(Number::doubleValue)
            .average();
    return mean.isPresent() ? mean.getAsDouble() : null;
  }

  /** What generating these attempts took, errored tries included. */
  public Spend generation() {
    return Spend.of(
        attempts.stream().flatMap(ScoredAttempt::tries).map(recorded -> recorded.attempt().call()));
  }

  /** What the simulated users of these attempts took, errored tries included. */
  public Spend simulatedUser() {
    return Spend.of(
        attempts.stream()
            .flatMap(ScoredAttempt::tries)
            .flatMap(recorded -> recorded.attempt().userCalls().stream()));
  }

  /** What this run has paid its judge. */
  public Spend judging() {
    return Spend.of(
        attempts.stream()
            .flatMap(ScoredAttempt::tries)
            .flatMap(recorded -> recorded.judgments().stream().skip(recorded.inherited()))
            .flatMap(judgment -> judgment.calls().stream()));
  }

  /** What this run has paid for, the simulated user and judging included. */
  public Spend spent() {
    Tally own = where(attempt -> attempt.slot().reuse() == null);
    return own.generation().plus(own.simulatedUser()).plus(judging());
  }

  public int lackedInputs() {
    return count(attempt -> attempt.blocked() == Judgment.Blocked.LACKED_INPUTS);
  }

  public boolean mostLackedInputs() {
    return lackedInputs() * 2 > usable();
  }

  public int reachedLimit() {
    return count(attempt -> attempt.outcome() instanceof Outcome.LimitReached);
  }

  public boolean mostReachedLimit() {
    return reachedLimit() * 2 > usable();
  }

  public Tally under(String condition) {
    return where(attempt -> attempt.slot().condition().equals(condition));
  }

  /** The attempts of each case, in the order in which the cases first occur. */
  public Map<String, Tally> byCase() {
    return attempts.stream()
        .collect(
            groupingBy(
                attempt -> attempt.slot().caseId(),
                LinkedHashMap::new,
                Collectors.collectingAndThen(Collectors.toList(), Tally::new)));
  }
}
