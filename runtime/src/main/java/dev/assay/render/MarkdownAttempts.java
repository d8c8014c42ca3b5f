package dev.assay.render;

import static java.util.stream.Collectors.joining;

import dev.assay.attempt.Change;
import dev.assay.attempt.Evidence;
import dev.assay.attempt.IgnoreRules;
import dev.assay.plan.Slot;
import dev.assay.report.AttemptReport;
import dev.assay.report.RunReport;
import dev.assay.value.Words;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The attempts that fell short, each folded with its reasons and its work, for a pull request. */
final class MarkdownAttempts {
  private static final int MOST_ATTEMPTS = 10;
  private static final int MOST_FILES = 2;
  private static final int LONGEST_TEXT = 3000;

  /** An answer of up to so many characters that comes with changed files only announces them. */
  private static final int ANNOUNCEMENT = 300;

  private MarkdownAttempts() {}

  /** The first of them, within so many characters. */
  static String of(ReportInput input, int room) {
    List<AttemptReport> attempts = fallenShort(input.report());
    var text = new StringBuilder();
    int shown = 0;
    for (; shown < Math.min(MOST_ATTEMPTS, attempts.size()); shown++) {
      String detail = folded(input, attempts.get(shown));
      if (text.length() + detail.length() > room) {
        break;
      }
      text.append(detail);
    }
    return text
        + (shown < attempts.size()
            ? "\nThe HTML report has " + (attempts.size() - shown) + " more.\n"
            : "");
  }

  /** The candidates' attempts, first those of the cases that got worse. */
  private static List<AttemptReport> fallenShort(RunReport report) {
    Set<String> worse = Markdown.worse(report);
    return report.attempts().stream()
        .filter(
            attempt ->
                attempt.standing() == AttemptReport.Standing.FAILED
                    || attempt.standing() == AttemptReport.Standing.NO_SCORE)
        .filter(
            attempt ->
                report.comparisons().isEmpty()
                    || report.condition(attempt.condition()).baseline() != null)
        .sorted(Comparator.comparing(attempt -> !worse.contains(attempt.caseId())))
        .toList();
  }

  private static String folded(ReportInput input, AttemptReport attempt) {
    return "\n<details><summary><code>"
        + new Slot(attempt.caseId(), attempt.condition(), attempt.repeat(), null).id()
        + "</code> "
        + (attempt.standing() == AttemptReport.Standing.FAILED ? "failed" : "has no score")
        + "</summary>\n\n"
        + attempt.reasons().stream()
            .limit(10)
            .map(reason -> "- " + Markdown.escape(Words.excerpt(reason, 400)) + "\n")
            .collect(joining())
        + input.evidenceOf(attempt).map(evidence -> work(input, attempt, evidence)).orElse("")
        + "\n</details>\n";
  }

  /** The answer, and the files that hold the work if the answer only points to them. */
  private static String work(ReportInput input, AttemptReport attempt, Evidence evidence) {
    String answer = evidence.transcript().answer();
    List<Change> named =
        evidence.attempt().changes().stream().filter(change -> names(answer, change)).toList();
    List<Change> meant =
        named.isEmpty() && answer.length() <= ANNOUNCEMENT
            ? IgnoreRules.without(input.result().grading().of(attempt.caseId()).ignore(), evidence)
            : named;
    return (answer.isBlank() ? "" : fenced(answer, "text"))
        + meant.stream()
            .filter(change -> change.after() != null)
            .map(change -> ChangedFile.of(change, evidence))
            .flatMap(MarkdownAttempts::file)
            .limit(MOST_FILES)
            .collect(joining());
  }

  private static boolean names(String answer, Change change) {
    String name = change.path().substring(change.path().lastIndexOf('/') + 1);
    return Pattern.compile("(?<![\\w.-])" + Pattern.quote(name) + "(?![\\w-])")
        .matcher(answer)
        .find();
  }

  private static Stream<String> file(ChangedFile file) {
    String title = "\nIt " + file.verb() + " " + Markdown.escape(file.path()) + ":\n";
    return file.diff() != null
        ? Stream.of(title + fenced(file.diff(), "diff"))
        : Optional.ofNullable(file.text()).map(text -> title + fenced(text, "text")).stream();
  }

  /** The fence is longer than any run of backticks within it. */
  private static String fenced(String whole, String language) {
    String text =
        Printable.text(
            whole.length() > LONGEST_TEXT
                ? Words.head(whole, LONGEST_TEXT) + "…"
                : whole.stripTrailing());
    int longest =
        Pattern.compile("`+")
            .matcher(text)
            .results()
            .mapToInt(run -> run.group().length())
            .max()
            .orElse(0);
    String fence = "`".repeat(Math.max(3, longest + 1));
    return "\n" + fence + language + "\n" + text + "\n" + fence + "\n";
  }
}
