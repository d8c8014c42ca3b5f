package dev.assay.render;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.assay.compare.Regression;
import dev.assay.compare.Shortfall;
import dev.assay.report.GateReport;
import dev.assay.report.OverviewRow;
import dev.assay.report.OverviewRow.Finding;
import dev.assay.report.RunReport;
import dev.assay.report.SetReport;
import dev.assay.value.Problem;
import dev.assay.value.RunId;
import dev.assay.value.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The sentences of an overview, which every format shares. */
final class OverviewText {
  /** Criteria under one skill, and remarks of one kind. The rest are counted. */
  private static final int MOST = 5;

  private final SetReport report;
  private final boolean redact;
  private final Map<RunId, RunReport> suites;

  /**
   * Why one skill blocks.
   *
   * @param broken a sentence for each criterion that broke, with its cases
   */
  record Block(OverviewRow row, String reason, List<String> broken) {}

  /** With {@code redact}, nothing quotes a suite or an agent, and no path is given. */
  OverviewText(SetReport report, boolean redact) {
    this.report = report;
    this.redact = redact;
    suites = report.suitesByRun();
  }

  /** The rows that are shown. The others are only counted. */
  List<OverviewRow> rows() {
    return report.overview().stream().filter(OverviewText::isShown).toList();
  }

  private static boolean isShown(OverviewRow row) {
    return row.finding() != Finding.UNCHANGED && row.finding() != Finding.IN_ANOTHER_SHARD;
  }

  RunReport suiteOf(OverviewRow row) {
    return requireNonNull(suites.get(row.run()));
  }

  String nothingChanged() {
    return "The guidance is the same as at "
        + report.against()
        + " in "
        + counted(report.overview())
        + ", so there is nothing to compare and nothing was spent.";
  }

  /** As in: 7 skills against main. */
  String subject() {
    return counted(rows())
        + (report.against() == null ? "" : " against " + report.against())
        + (report.shard() == null ? "" : " in shard " + report.shard());
  }

  String headline() {
    return subject() + (rows().isEmpty() ? "." : ": " + findings(rows()) + ".");
  }

  Optional<String> notRun() {
    List<OverviewRow> others = report.overview().stream().filter(row -> !isShown(row)).toList();
    return others.isEmpty() ? Optional.empty() : Optional.of("Not run: " + findings(others) + ".");
  }

  /** As in: 1 hurts, 2 earn their place. */
  static String findings(List<OverviewRow> rows) {
    return rows.stream()
        .collect(groupingBy(OverviewRow::finding, TreeMap::new, counting()))
        .entrySet()
        .stream()
        .map(one -> FindingWords.of(one.getKey()).counted(one.getValue()))
        .collect(joining(", "));
  }

  private static String counted(List<OverviewRow> rows) {
    long files = rows.stream().filter(OverviewText::isSuiteFile).count();
    String skills = Words.count(rows.size() - files, "skill");
    return files == 0
        ? skills
        : (files < rows.size() ? skills + " and " : "") + Words.count(files, "suite");
  }

  /** A skill is known by its folder. */
  private static boolean isSuiteFile(OverviewRow row) {
    return row.path().matches("(?is).*\\.(ya?ml|json)");
  }

  Optional<Headline.Line> simulated() {
    List<String> names = namesOf(suite -> suite.simulated() || suite.judgeSimulated());
    return names.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Headline.Line.remark(
                "Simulated:",
                Headline.Tone.DOUBTFUL,
                Printable.line(
                    (names.size() == suites.size() ? "" : " for " + Words.some(names) + ",")
                        + " the scripted agent follows rules in a file. This says nothing about"
                        + " a real model.")));
  }

  /** What the intervals mean; empty if there are none. */
  Optional<String> correction() {
    List<OverviewRow> measured = rows().stream().filter(row -> row.gain() != null).toList();
    List<Double> alphas =
        measured.stream().map(row -> requireNonNull(row.gain()).alpha()).sorted().toList();
    if (alphas.isEmpty()) {
      return Optional.empty();
    }
    String level = Figures.level(alphas.getLast());
    String each = level + (level.equals(Figures.level(alphas.getFirst())) ? "" : " or more");
    if (report.among() == 1) {
      return Optional.of("The gain is on these cases, with an interval at " + each + ".");
    }
    return Optional.of(
        "Gains are on these cases. The intervals are corrected for the number of "
            + (measured.stream().anyMatch(OverviewText::isSuiteFile) ? "suites" : "skills")
            + " compared ("
            + report.among()
            + "): each is at "
            + each
            + ", so that all hold together "
            + Figures.level(suiteOf(measured.getFirst()).design().alpha())
            + " of the time.");
  }

  /** What qualifies the rows. */
  List<String> remarks() {
    var remarks = new ArrayList<String>();
    remarks.addAll(few(shared(this::renaming)));
    remarks.addAll(few(shared(OverviewText::candidates)));
    remarks.addAll(shared(OverviewText::byPreference));
    remarks.addAll(shared(this::suspicion));
    remarks.addAll(
        few(shared(row -> row.lacksResult() || row.run() == null ? List.of() : caveats(row))));
    List<String> unconfined = namesOf(suite -> !suite.unconfined().isEmpty());
    if (!unconfined.isEmpty()) {
      remarks.add(
          "Unconfined: for "
              + Words.some(unconfined)
              + ", "
              + report.suites().stream()
                  .flatMap(suite -> suite.unconfined().stream())
                  .distinct()
                  .collect(joining(" and "))
              + " ran in a temporary folder, which is no sandbox.");
    }
    return remarks;
  }

  /** Each remark once, after the names of the rows that it is about. */
  private List<String> shared(Function<OverviewRow, List<String>> remarksOn) {
    var names = new LinkedHashMap<String, List<String>>();
    for (OverviewRow row : rows()) {
      remarksOn
          .apply(row)
          .forEach(remark -> names.computeIfAbsent(remark, _ -> new ArrayList<>()).add(row.name()));
    }
    return names.entrySet().stream()
        .map(one -> Words.some(one.getValue()) + ": " + one.getKey() + ".")
        .toList();
  }

  private static List<String> few(List<String> lines) {
    return lines.size() <= MOST + 1
        ? lines
        : Stream.concat(
                lines.stream().limit(MOST),
                Stream.of("… and " + (lines.size() - MOST) + " more, which --format json has."))
            .toList();
  }

  private List<String> renaming(OverviewRow row) {
    return redact || row.change() == null || row.change().from() == null
        ? List.of()
        : List.of("renamed from " + row.change().from());
  }

  private static List<String> candidates(OverviewRow row) {
    return row.otherCandidates().isEmpty()
        ? List.of()
        : List.of(
            "the row is of the worst candidate, "
                + row.candidate()
                + ". Beside it: "
                + Words.some(
                    row.otherCandidates().stream()
                        .map(
                            one ->
                                one.candidate()
                                    + " ("
                                    + FindingWords.of(one.finding()).label()
                                    + ")")
                        .toList()));
  }

  private static List<String> byPreference(OverviewRow row) {
    return row.gain() != null && row.gain().byPreference()
        ? List.of("the gain is the judge's preference, as the share of pairs won minus lost")
        : List.of();
  }

  private List<String> suspicion(OverviewRow row) {
    return row.gain() != null
            && suiteOf(row).comparisons().stream()
                .flatMap(one -> one.regressions().stream())
                .anyMatch(one -> one.state() == Regression.State.SUSPECTED)
        ? List.of("a criterion is suspected to have broken, and that is not confirmed")
        : List.of();
  }

  private List<String> caveats(OverviewRow row) {
    RunReport suite = suiteOf(row);
    return row.gain() != null && suite.awaitsJudge()
        ? Stream.concat(
                Stream.of("the rubric is not judged, and is left out of the gain"),
                suite.caveats().stream())
            .toList()
        : suite.caveats();
  }

  /** The line that follows the word Gate. The reasons are in {@link #blocks}. */
  Headline.Line gate() {
    List<OverviewRow> blocking = rows().stream().filter(OverviewRow::blocksOnResult).toList();
    List<String> lacking = names(OverviewRow::lacksResult);
    if (report.shard() != null) {
      return gate("left to `assay merge`", Headline.Tone.PLAIN, "");
    }
    if (!blocking.isEmpty() || !lacking.isEmpty()) {
      return gate(
          "blocked",
          Headline.Tone.BAD,
          (blocking.isEmpty() ? "" : " by " + counted(blocking))
              + (lacking.isEmpty()
                  ? ""
                  : (blocking.isEmpty() ? ", " : ", and ")
                      + "since there is no result for "
                      + Words.some(lacking)));
    }
    if (report.gate().blocked() == null) {
      return gate(
          "not applied",
          Headline.Tone.PLAIN,
          " to " + Words.some(names(row -> row.blocks() == null)) + ", for lack of a verdict");
    }
    List<String> open = namesOf(suite -> suite.gate().state() == GateReport.State.UNDECIDED);
    return open.isEmpty()
        ? gate("not blocked", Headline.Tone.GOOD, "")
        : gate(
            "not blocked",
            Headline.Tone.PLAIN,
            "; harm is neither shown nor ruled out for " + Words.some(open));
  }

  private static Headline.Line gate(String state, Headline.Tone tone, String rest) {
    return new Headline.Line(state, tone, Printable.line(rest) + ".", true);
  }

  /** A criterion that is shown to have broken is named even if the suite is not finished. */
  List<Block> blocks() {
    return rows().stream()
        .filter(row -> row.blocksOnResult() || !row.regressions().isEmpty())
        .map(
            row ->
                new Block(
                    row,
                    String.join("; ", suiteOf(row).gate().reasons()) + ".",
                    few(
                        new Headline(suiteOf(row), redact)
                            .broken().stream().map(line -> line.text(Style.PLAIN)).toList())))
        .toList();
  }

  /** What keeps the result from being whole. */
  List<String> errors() {
    if (redact) {
      return rows().stream()
          .filter(OverviewRow::lacksResult)
          .map(row -> row.name() + ": " + whyNoResult(row))
          .toList();
    }
    return report.problems().stream().filter(Problem::isError).map(Problem::toString).toList();
  }

  String whyNoResult(OverviewRow row) {
    if (!redact) {
      return String.join("; ", row.reasons());
    }
    return row.run() == null || suiteOf(row).errors().isEmpty()
        ? "it could not be read or planned"
        : suiteOf(row).errors().stream().map(Shortfall::summary).collect(joining("; "));
  }

  String spent() {
    return Summary.spent(report.spend()).strip();
  }

  String next(String storeOption) {
    return new OverviewAdvice(report, this, redact, storeOption).sentence();
  }

  private List<String> names(Predicate<OverviewRow> test) {
    return rows().stream().filter(test).map(OverviewRow::name).toList();
  }

  private List<String> namesOf(Predicate<RunReport> test) {
    return names(row -> row.run() != null && test.test(suiteOf(row)));
  }
}
