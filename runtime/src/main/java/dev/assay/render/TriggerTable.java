package dev.assay.render;

import static java.util.stream.Collectors.joining;

import dev.assay.compare.Collision;
import dev.assay.compare.TriggerRates;
import dev.assay.report.Design;
import dev.assay.report.TriggerReport;
import dev.assay.value.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The result of a run of trigger queries, in tables. */
final class TriggerTable {
  /** The most collisions, and among several skills the most queries, that a table has. */
  private static final int MOST_ROWS = 30;

  private static final int MOST_FAILURES = 5;

  private TriggerTable() {}

  static String headline(TriggerReport rates) {
    boolean several = rates.skills().size() > 1;
    if (rates.recall() == null && rates.falseTriggerRate() == null) {
      return "No attempt shows whether " + (several ? "a" : "the") + " skill is loaded";
    }
    return "Recall "
        + Figures.rate(rates.recall())
        + (several ? " among " + rates.skills().size() + " skills" : "")
        + (several && rates.falseTriggerRate() == null
            ? ""
            : ", false triggers " + Figures.rate(rates.falseTriggerRate()))
        + (rates.collisions().isEmpty()
            ? ""
            : ", " + Words.count(rates.collisions().size(), "colliding pair"));
  }

  /** A line for each of the first few things that are shown to be wrong. */
  static List<Headline.Line> failures(TriggerReport triggers) {
    int more = triggers.failures().size() - MOST_FAILURES;
    return Stream.concat(
            triggers.failures().stream().limit(MOST_FAILURES),
            Stream.of(more + " more, which the tables mark").filter(_ -> more > 0))
        .map(
            failure ->
                new Headline.Line(
                    "Wrong:", Headline.Tone.BAD, " " + Printable.line(failure) + ".", true))
        .toList();
  }

  static String text(TriggerReport triggers, Design design) {
    Stream<Table> queries =
        Stream.of(queries(triggers, design)).filter(table -> table.rows().size() > 1);
    return Stream.concat(summaries(triggers, false).stream(), queries)
            .map(table -> table + "\n")
            .collect(joining())
        + legend(triggers, design)
        + "\n";
  }

  /**
   * The table of the skills, if there are several, and that of the collisions, if there are any.
   */
  static List<Table> summaries(TriggerReport triggers, boolean redact) {
    var tables = new ArrayList<Table>();
    if (triggers.skills().size() > 1) {
      tables.add(skills(triggers));
    }
    if (!triggers.collisions().isEmpty()) {
      tables.add(collisions(triggers, redact));
    }
    return tables;
  }

  static String legend(TriggerReport triggers, Design design) {
    int moreCollisions = triggers.collisions().size() - MOST_ROWS;
    long moreQueries = triggers.skills().size() > 1 ? notable(triggers).count() - MOST_ROWS : 0;
    return "The intervals are "
        + Figures.level(design.alpha())
        + ", over similar queries."
        + (triggers.precision() == null
            ? ""
            : " Precision, which depends on your mix of them: "
                + Figures.rate(triggers.precision())
                + ".")
        + (triggers.skills().size() > 1
            ? " What counts as wrong is corrected for asking "
                + triggers.queries().size()
                + " queries of "
                + triggers.skills().size()
                + " skills, so a stray load fails nothing."
            : "")
        + (moreCollisions > 0 || moreQueries > 0
            ? " The page and the JSON have the rows that are left out here."
            : "");
  }

  private static Table skills(TriggerReport triggers) {
    var table = new Table("llrllr");
    table.row("", "skill", "queries", "recall", "false triggers", "attempts taken from others");
    for (TriggerRates.OfSkill skill : triggers.skills()) {
      table.row(
          Boolean.FALSE.equals(skill.passed()) ? "WRONG" : "",
          skill.name(),
          Integer.toString(skill.claimed() + skill.refused()),
          Figures.rate(skill.recall()),
          Figures.rate(skill.falseTriggerRate()),
          Figures.ifAny(
              triggers.collisions().stream()
                  .filter(one -> one.loaded().equals(skill.name()))
                  .mapToInt(Collision::taken)
                  .sum()));
    }
    return table.withoutBlankColumns();
  }

  private static Table collisions(TriggerReport triggers, boolean redact) {
    var table = new Table("llrll");
    table.row("expected", "loaded instead", "attempts", "share", "for example");
    triggers.collisions().stream()
        .limit(MOST_ROWS)
        .forEach(
            one ->
                table.row(
                    one.expected(),
                    one.loaded(),
                    one.taken() + "/" + one.attempts(),
                    Figures.rate(one.rate()),
                    redact ? "" : Words.excerpt(one.examples().getFirst(), 50)));
    return table.withoutBlankColumns();
  }

  /** Every query of one skill. Of several skills', those that need a look. */
  private static Table queries(TriggerReport triggers, Design design) {
    boolean several = triggers.skills().size() > 1;
    var table = new Table("llrrrll");
    table.row(
        "",
        several ? "should load" : "should",
        "loaded",
        "asked again",
        "no result",
        "query",
        "loaded first");
    for (TriggerReport.Query query :
        several ? notable(triggers).limit(MOST_ROWS).toList() : triggers.queries()) {
      table.row(
          standing(query),
          several ? wanted(query) : query.shouldTrigger() ? "yes" : "no",
          query.attempts() == 0 ? Figures.NONE : query.loaded() + "/" + query.attempts(),
          query.again() == null ? "" : query.again().loaded() + "/" + query.again().attempts(),
          Figures.ifAny(design.repeats() - query.attempts()),
          Words.excerpt(query.text(), several ? 50 : 70),
          query.rivals().entrySet().stream()
              .map(rival -> rival.getKey() + " " + rival.getValue())
              .collect(joining(", ")));
    }
    return table.rows().size() > 1 ? table.withoutBlankColumns() : table;
  }

  private static Stream<TriggerReport.Query> notable(TriggerReport triggers) {
    return triggers.queries().stream()
        .filter(query -> query.doubtful() || !Boolean.TRUE.equals(query.passed()))
        .sorted(Comparator.comparing(query -> !Boolean.FALSE.equals(query.passed())));
  }

  private static String standing(TriggerReport.Query query) {
    if (!Boolean.FALSE.equals(query.passed())) {
      return query.doubtful() ? "doubtful" : "";
    }
    return query.shouldTrigger()
            && (query.unwanted().isEmpty() || query.loaded() * 2 < query.attempts())
        ? "MISSED"
        : "FALSE";
  }

  private static String wanted(TriggerReport.Query query) {
    return Words.excerpt(
        Stream.concat(
                Stream.of(String.join(" or ", query.expected())).filter(names -> !names.isEmpty()),
                query.unwanted().stream().map(name -> "not " + name))
            .collect(joining(", ")),
        40);
  }
}
