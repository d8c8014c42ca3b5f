package dev.assay.compare;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The sample that a run's audit asks about. It follows from the attempts, so it cannot be drawn
 * again, and a larger one holds every smaller one.
 *
 * @param size the number of rulings that was asked for
 * @param units with those that are answered, in an order that tells nothing of their conditions
 * @param rulings how many the run has in all
 */
public record AuditDraw(int size, List<AuditUnit> units, int rulings) {
  /** The size of a first sample, for each condition of the run. */
  private static final int USUAL_SIZE = 20;

  public AuditDraw {
    units = List.copyOf(units);
  }

  /** Draws so many rulings. Null goes on with the largest size so far, or takes the usual one. */
  public static AuditDraw of(Tally all, @Nullable Integer wanted) {
    List<SideAudit> sides =
        all.attempts().stream()
            .map(attempt -> attempt.slot().condition())
            .distinct()
            .map(condition -> new SideAudit(all.under(condition)))
            .toList();
    int size =
        wanted != null
            ? wanted
            : all.attempts().stream()
                .flatMap(attempt -> attempt.audited().values().stream())
                .mapToInt(one -> one.answer().size())
                .max()
                .orElse(USUAL_SIZE * sides.size());
    // Each side keeps the sample that it has, and gets at least one unit.
    Set<String> kept =
        sides.stream()
            .flatMap(side -> side.units().stream().limit(Math.max(1, side.drawn().size())))
            .map(AuditUnit::rank)
            .collect(toSet());
    var units = new ArrayList<AuditUnit>();
    int passed = 0;
    for (AuditUnit unit :
        sides.stream()
            .flatMap(side -> side.units().stream())
            .sorted(Comparator.comparing(AuditUnit::rank))
            .toList()) {
      if (passed < size || kept.contains(unit.rank())) {
        units.add(unit);
      }
      passed += unit.items().size();
    }
    return new AuditDraw(size, units, passed);
  }

  /** How many of its rulings have an answer. */
  public int ruled() {
    return units.stream().mapToInt(unit -> unit.items().size()).sum() - open();
  }

  /** How many lack one. */
  public int open() {
    return (int)
        units.stream()
            .flatMap(
                unit ->
                    unit.items().stream()
                        .filter(item -> !unit.attempt().audited().containsKey(item.id())))
            .count();
  }

  /** A round size that holds this share of all rulings, and more than have an answer. */
  public int sizeFor(double share) {
    double least = Math.max(share * rulings, ruled() + Math.max(1, open()));
    return Math.min(rulings, (int) Math.ceil(least / 10) * 10);
  }
}
