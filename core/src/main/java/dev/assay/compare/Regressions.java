package dev.assay.compare;

import dev.assay.plan.Plan;
import dev.assay.stats.CaseResults;
import dev.assay.stats.Screening;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The criteria that fell in one comparison, and whether that blocks the gate. */
public final class Regressions {
  static final Regressions NONE =
      new Regressions(
          List.of(), Screening.of(List.of(), 1, 0, 1), List.of(), false, Set.of(), Map.of());

  private final List<CriteriaTable> tables;
  private final Screening screening;
  private final List<Regression> accepted;
  private final boolean blocks;
  private final Set<Screening.Drop> confirmed;

  /** The fresh attempts of each case that has had them, by the case's index. */
  private final Map<Integer, CriteriaTable> fresh;

  private Regressions(
      List<CriteriaTable> tables,
      Screening screening,
      List<Regression> accepted,
      boolean blocks,
      Set<Screening.Drop> confirmed,
      Map<Integer, CriteriaTable> fresh) {
    this.tables = tables;
    this.screening = screening;
    this.accepted = accepted;
    this.blocks = blocks;
    this.confirmed = confirmed;
    this.fresh = fresh;
  }

  /**
   * Screens the planned attempts.
   *
   * @param share of the gate's error rate; 0 if what fell is only to be named
   * @param hurts whether the interval blocks by itself
   */
  static Regressions screen(Sides sides, double share, boolean hurts) {
    List<CriteriaTable> tables = CriteriaTable.gated(sides);
    Plan.Analysis analysis = sides.plan().analysis();
    Screening screening =
        Screening.of(results(tables), analysis.gate().margin(), share, analysis.suites());
    boolean blocks = screening.gates() && (hurts || screening.shown());
    List<CriteriaTable> waived = CriteriaTable.accepted(sides);
    return new Regressions(
        tables,
        screening,
        Screening.drops(results(waived)).stream()
            .filter(Screening.Drop::suspect)
            .map(drop -> regression(waived, drop, Regression.State.ACCEPTED, Map.of()))
            .toList(),
        blocks,
        blocks ? Set.copyOf(largest(screening.drops())) : Set.of(),
        Map.of());
  }

  /** Whether a test has shown that something fell. */
  public boolean blocks() {
    return blocks;
  }

  /** The cases whose suspects are still to be tested on fresh attempts. */
  public List<String> casesToConfirm() {
    return !screening.gates() || blocks || !fresh.isEmpty()
        ? List.of()
        : screening.casesToConfirm().stream().map(index -> tables.get(index).caseId()).toList();
  }

  /** Whether the first fresh attempts leave the suspects standing. */
  boolean worthMore(Tally before, Tally after) {
    Map<Integer, CriteriaTable> again = tablesOn(before, after);
    return screening.worthMore(
        results(screening.casesToConfirm().stream().map(again::get).toList()));
  }

  private Map<Integer, CriteriaTable> tablesOn(Tally before, Tally after) {
    Map<String, Tally> was = before.byCase();
    Map<String, Tally> is = after.byCase();
    var again = new HashMap<Integer, CriteriaTable>();
    for (int index : screening.casesToConfirm()) {
      CriteriaTable table = tables.get(index);
      again.put(
          index,
          table.on(
              was.getOrDefault(table.caseId(), Tally.EMPTY),
              is.getOrDefault(table.caseId(), Tally.EMPTY)));
    }
    return again;
  }

  /** Decides on the fresh attempts, which each of {@link #casesToConfirm} has on both sides. */
  Regressions confirmedOn(Tally before, Tally after) {
    List<Integer> chosen = screening.casesToConfirm();
    Map<Integer, CriteriaTable> again = tablesOn(before, after);
    List<CaseResults> results = results(chosen.stream().map(again::get).toList());
    boolean shown = screening.confirmedBy(results);
    List<Screening.Drop> tested =
        Screening.drops(results).stream()
            .map(
                drop ->
                    new Screening.Drop(chosen.get(drop.caseIndex()), drop.criterion(), drop.size()))
            .filter(
                drop ->
                    screening.totalSuspect() || screening.suspects().stream().anyMatch(same(drop)))
            .toList();
    return new Regressions(
        tables, screening, accepted, shown, shown ? Set.copyOf(largest(tested)) : Set.of(), again);
  }

  /** Whether fresh attempts cleared nothing, since the baseline's mostly reached a limit. */
  boolean confirmationFailed() {
    List<Tally> ofSuspects =
        screening.suspects().stream()
            .flatMap(drop -> Stream.ofNullable(fresh.get(drop.caseIndex())))
            .map(table -> table.sides().baselineAttempts())
            .toList();
    Tally all =
        fresh.values().stream()
            .map(table -> table.sides().baselineAttempts())
            .reduce(Tally.EMPTY, Tally::plus);
    return !blocks
        && (all.mostReachedLimit() || ofSuspects.stream().anyMatch(Tally::mostReachedLimit));
  }

  /**
   * Whether newer attempts of one side undo half of the drops that a block is put down to: the
   * baseline's by falling, or the candidate's by rising.
   */
  boolean halfExplainedBy(Tally newer, boolean ofBaseline) {
    Map<String, Tally> byCase = newer.byCase();
    double explained = 0;
    for (Screening.Drop drop : confirmed) {
      CriteriaTable table = tables.get(drop.caseIndex());
      Tally again = byCase.get(table.caseId());
      if (again != null) {
        CriteriaTable times =
            ofBaseline
                ? table.on(table.sides().baselineAttempts(), again)
                : table.on(again, table.sides().candidateAttempts());
        explained += times.results().drop(drop.criterion());
      }
    }
    return explained > 0
        && explained >= confirmed.stream().mapToDouble(Screening.Drop::size).sum() / 2;
  }

  /** What is confirmed, then the suspects, then what the suite accepts. */
  public List<Regression> found() {
    var found = new ArrayList<Regression>();
    confirmed.stream()
        .sorted(
            Comparator.comparingInt(Screening.Drop::caseIndex)
                .thenComparingInt(Screening.Drop::criterion))
        .forEach(drop -> found.add(regression(tables, drop, Regression.State.CONFIRMED, fresh)));
    Set<List<Integer>> named = Set.copyOf(confirmed.stream().map(Regressions::place).toList());
    screening.suspects().stream()
        .filter(drop -> !named.contains(place(drop)))
        .forEach(drop -> found.add(regression(tables, drop, stateOf(drop), fresh)));
    return Stream.concat(found.stream(), accepted.stream()).toList();
  }

  /** What became of a score that is down by the margin or more; empty if it is not, or blocks. */
  public Optional<Regression.State> total() {
    return !screening.gates() || blocks || !screening.totalSuspect()
        ? Optional.empty()
        : Optional.of(fresh.isEmpty() ? Regression.State.SUSPECTED : Regression.State.CLEARED);
  }

  private Regression.State stateOf(Screening.Drop suspect) {
    if (!screening.gates()) {
      return Regression.State.NOTED;
    }
    return fresh.containsKey(suspect.caseIndex()) && !blocks
        ? Regression.State.CLEARED
        : Regression.State.SUSPECTED;
  }

  /**
   * The drops that a block is put down to. The test shows that something fell, and not what; in a
   * large suite some criteria fall far by chance, so only those near the largest drop are blamed.
   */
  private static List<Screening.Drop> largest(List<Screening.Drop> drops) {
    return drops.stream().filter(drop -> drop.size() > 0.75 * drops.getFirst().size()).toList();
  }

  private static Predicate<Screening.Drop> same(Screening.Drop drop) {
    return other -> place(other).equals(place(drop));
  }

  private static List<Integer> place(Screening.Drop drop) {
    return List.of(drop.caseIndex(), drop.criterion());
  }

  private static List<CaseResults> results(List<CriteriaTable> tables) {
    return tables.stream().map(CriteriaTable::results).toList();
  }

  private static Regression regression(
      List<CriteriaTable> tables,
      Screening.Drop drop,
      Regression.State state,
      Map<Integer, CriteriaTable> fresh) {
    CriteriaTable table = tables.get(drop.caseIndex());
    CriteriaTable.Criterion criterion = table.criteria().get(drop.criterion());
    CriteriaTable again = fresh.get(drop.caseIndex());
    return new Regression(
        table.caseId(),
        criterion.id(),
        criterion.label(),
        state == Regression.State.CONFIRMED,
        state,
        table.counts(criterion),
        again == null ? null : again.counts(criterion));
  }
}
