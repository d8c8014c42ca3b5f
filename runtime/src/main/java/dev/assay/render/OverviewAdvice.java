package dev.assay.render;

import static java.util.Objects.requireNonNull;

import dev.assay.report.Advice;
import dev.assay.report.OverviewRow;
import dev.assay.report.OverviewRow.Finding;
import dev.assay.report.SetReport;
import dev.assay.value.NextStep;
import dev.assay.value.Words;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Picks the one thing to do after a run of a folder: first to finish it, then to look at what is
 * wrong, and then to settle what is open.
 *
 * @param redact whether DIR stands in for a folder
 */
record OverviewAdvice(SetReport report, OverviewText text, boolean redact, String storeOption) {
  String sentence() {
    return Printable.line(
        finishing()
            .or(() -> on(OverviewRow::blocksOnResult, this::read))
            .or(() -> on(OverviewRow::lacksResult, this::mend))
            .or(() -> on(Finding.NOT_FULLY_GRADED, this::judge))
            .or(() -> on(Finding.HURTS, this::read))
            .or(() -> on(Finding.SOME_ATTEMPTS_FAIL, this::read))
            .or(() -> on(Finding.NOT_FOUND, this::triggers))
            .or(() -> on(Finding.FAILS_EITHER_WAY, this::read))
            .or(() -> on(Finding.NO_CASES, this::init))
            .or(() -> on(Finding.TOO_LITTLE_EVIDENCE, this::ownAdvice))
            .or(() -> on(Finding.NOT_NEEDED, OverviewAdvice::dropOrHarden))
            .orElse(
                report.against() == null
                    ? "Keep them, and test later edits with --against."
                    : "Nothing is shown to have broken, so there is nothing to mend."));
  }

  private Optional<String> finishing() {
    return report.problems().stream()
        .flatMap(problem -> problem.next().stream())
        .findFirst()
        .map(step -> step.sentence(storeOption))
        .or(
            () ->
                report.shard() == null
                        || report.overview().stream().anyMatch(OverviewRow::lacksResult)
                    ? Optional.empty()
                    : Optional.of(
                        "Gather the stores of all the shards, and join them with `assay merge`."));
  }

  private Optional<String> on(Finding finding, Function<List<OverviewRow>, String> advice) {
    return on(row -> row.finding() == finding, advice);
  }

  private Optional<String> on(
      Predicate<OverviewRow> test, Function<List<OverviewRow>, String> advice) {
    List<OverviewRow> rows = report.overview().stream().filter(test).toList();
    return rows.isEmpty() ? Optional.empty() : Optional.of(advice.apply(rows));
  }

  /** The run's id is used, since its folder would stand for a later run once there is one. */
  private String read(List<OverviewRow> rows) {
    OverviewRow row = rows.getFirst();
    List<String> worstCase =
        stepOf(row)
            .filter(step -> step.command() == NextStep.Command.SHOW)
            .map(NextStep::options)
            .orElse(List.of());
    return new NextStep(
            NextStep.Command.SHOW,
            requireNonNull(row.run()),
            worstCase,
            "Read why "
                + row.name()
                + " "
                + (row.blocksOnResult() ? "blocks" : FindingWords.of(row.finding()).ofOne())
                + ": ",
            "")
        .sentence(storeOption);
  }

  private String mend(List<OverviewRow> rows) {
    return "Remove the cause of the error in " + names(rows) + ", and run again.";
  }

  private String judge(List<OverviewRow> rows) {
    return !text.suiteOf(rows.getFirst()).awaitsJudge()
            && stepOf(rows.getFirst())
                .filter(step -> step.command() == NextStep.Command.JUDGE)
                .isEmpty()
        ? ownAdvice(rows)
        : NextStep.of(NextStep.Command.JUDGE, requireNonNull(report.run()))
            .between("Have the saved attempts judged: ", "")
            .sentence(storeOption);
  }

  private String triggers(List<OverviewRow> rows) {
    return "Find out why the agent does not load "
        + names(rows)
        + ": "
        + command("triggers", folderOf(report.overview()));
  }

  private String init(List<OverviewRow> rows) {
    return "Draft cases for "
        + names(rows)
        + ": "
        + command("init", rows.size() == 1 ? rows.getFirst().path() : folderOf(rows));
  }

  private static String dropOrHarden(List<OverviewRow> rows) {
    return "Add harder cases for " + names(rows) + ", or remove what the model does not need.";
  }

  /** What the suite's own result advises, such as the repeats that would settle it. */
  private String ownAdvice(List<OverviewRow> rows) {
    OverviewRow row = rows.getFirst();
    Advice advice = requireNonNull(text.suiteOf(row).advice());
    return row.name()
        + " "
        + FindingWords.of(row.finding()).ofOne()
        + ". "
        + (advice.step() == null ? advice.text() : advice.step().sentence(storeOption));
  }

  private Optional<NextStep> stepOf(OverviewRow row) {
    return Optional.ofNullable(text.suiteOf(row).advice()).map(Advice::step);
  }

  private String command(String name, String folder) {
    String path = folder.startsWith("-") ? "./" + folder : folder;
    return "`assay " + name + " " + (redact ? "DIR" : Words.argument(path)) + storeOption + "`";
  }

  private static String names(List<OverviewRow> rows) {
    return rows.size() <= 3
        ? Words.some(rows.stream().map(OverviewRow::name).toList())
        : rows.getFirst().name() + " and " + (rows.size() - 1) + " more";
  }

  /** The nearest folder that holds them all. */
  static String folderOf(List<OverviewRow> rows) {
    List<Path> paths = rows.stream().map(row -> Path.of(row.path())).toList();
    Path folder = paths.getFirst().getParent();
    for (Path path : paths) {
      while (folder != null && !path.startsWith(folder)) {
        folder = folder.getParent();
      }
    }
    return folder == null ? "." : folder.toString();
  }
}
