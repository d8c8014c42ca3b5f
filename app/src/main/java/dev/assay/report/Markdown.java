package dev.assay.report;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.assay.compare.RunResult;
import dev.assay.compare.ScoredAttempt;
import dev.assay.compare.Tally;
import dev.assay.plan.Plan;
import dev.assay.plan.PlannedCondition;
import dev.assay.value.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A summary that fits a pull request's comment. */
public record Markdown(List<Exhibit> runs, boolean redact) {
  /** GitHub takes 65,536 characters in a comment. */
  private static final int ROOM = 60_000;

  private static final int MOST_ROWS = 50;

  public String text() {
    return runs.stream().map(this::run).collect(joining("\n"));
  }

  private String run(Exhibit exhibit) {
    RunResult result = exhibit.result();
    var text = new StringBuilder("## Assay: " + escape(result.plan().origin().suite()) + "\n\n");
    var summary = new Summary(result, new Style(false));
    Stream.of(Headline.of(result, new Style(false)), summary.gate())
        .flatMap(String::lines)
        .map(
            line ->
                redact && result.plan().onlyTriggers()
                    ? line.replaceFirst(", since .*", ".")
                    : line)
        .forEach(
            line ->
                text.append(Headline.isVerdict(line) ? "**" + escape(line) + "**" : escape(line))
                    .append("\n\n"));
    result
        .errors()
        .forEach(
            error ->
                text.append("- **Incomplete:** ")
                    .append(
                        escape(redact ? error.message().replaceFirst(":.*", "") : error.message()))
                    .append("\n\n"));
    if (result.all().size() > 0) {
      text.append(table(summary.conditions().rows())).append(cases(exhibit));
    }
    text.append(escape(summary.spent().strip() + " Run " + result.plan().run() + ".").strip())
        .append("\n");
    // The failures that show a case getting worse come first.
    List<String> worse = exhibit.worse().stream().map(Exhibit.Worse::id).toList();
    List<ScoredAttempt> failures =
        redact
            ? List.of()
            : result.all().attempts().stream()
                .filter(
                    attempt ->
                        (Boolean.FALSE.equals(attempt.score().passed()) || attempt.score().lost())
                            && (result.comparisons().isEmpty()
                                || result.plan().condition(attempt.slot().condition()).baseline()
                                    != null))
                .sorted(Comparator.comparing(attempt -> !worse.contains(attempt.slot().caseId())))
                .toList();
    int shown = 0;
    for (; shown < Math.min(10, failures.size()); shown++) {
      String detail = failure(exhibit, failures.get(shown));
      if (text.length() + detail.length() > ROOM / runs.size()) {
        break;
      }
      text.append(detail);
    }
    return text
        + (shown < failures.size()
            ? "\nThe HTML report has " + (failures.size() - shown) + " more.\n"
            : "");
  }

  private static String cases(Exhibit exhibit) {
    Plan plan = exhibit.result().plan();
    Map<String, Tally> byCase = exhibit.result().all().byCase();
    Set<String> worse = exhibit.worse().stream().map(Exhibit.Worse::id).collect(toSet());
    var rows = new ArrayList<List<String>>();
    rows.add(
        Stream.of(
                Stream.of("case"),
                plan.conditions().stream().map(PlannedCondition::name),
                Stream.of(""))
            .flatMap(cells -> cells)
            .toList());
    byCase.entrySet().stream()
        .sorted(Comparator.comparing(entry -> !worse.contains(entry.getKey())))
        .limit(MOST_ROWS)
        .forEach(
            entry ->
                rows.add(
                    Stream.of(
                            Stream.of(Words.excerpt(entry.getKey(), 60)),
                            plan.conditions().stream()
                                .map(condition -> entry.getValue().under(condition.name()))
                                .map(
                                    tally ->
                                        tally.scored() == 0
                                            ? Figures.NONE
                                            : Figures.percent(tally.score())
                                                + ", "
                                                + tally.passed()
                                                + "/"
                                                + tally.size()
                                                + " passed"),
                            Stream.of(worse.contains(entry.getKey()) ? "scored lower" : ""))
                        .flatMap(cells -> cells)
                        .toList()));
    return table(rows)
        + (byCase.size() > MOST_ROWS
            ? "… and " + (byCase.size() - MOST_ROWS) + " more cases.\n\n"
            : "");
  }

  private static String failure(Exhibit exhibit, ScoredAttempt attempt) {
    return "\n<details><summary><code>"
        + attempt.slot().id()
        + "</code></summary>\n\n"
        + Summary.reasons(attempt)
            .limit(10)
            .map(reason -> "- " + escape(Words.excerpt(reason, 400)) + "\n")
            .collect(joining())
        + exhibit
            .archive()
            .evidence(attempt)
            .map(evidence -> "\n" + fenced(evidence.transcript().answer()))
            .orElse("")
        + "\n</details>\n";
  }

  /** The fence is longer than any run of backticks within it. */
  private static String fenced(String answer) {
    String text = Printable.text(answer.length() > 3000 ? Words.head(answer, 3000) + "…" : answer);
    String fence =
        "`"
            .repeat(
                Math.max(
                    3,
                    1
                        + Pattern.compile("`+")
                            .matcher(text)
                            .results()
                            .mapToInt(run -> run.group().length())
                            .max()
                            .orElse(0)));
    return fence + "text\n" + text + "\n" + fence + "\n";
  }

  private static String table(List<List<String>> rows) {
    List<String> lines =
        rows.stream()
            .map(row -> row.stream().map(Markdown::escape).collect(joining(" | ", "| ", " |\n")))
            .toList();
    return lines.getFirst()
        + "| --- ".repeat(rows.getFirst().size())
        + "|\n"
        + String.join("", lines.subList(1, lines.size()))
        + "\n";
  }

  /** The joiner keeps GitHub from making a mention or a link of the text. */
  private static String escape(String text) {
    return Printable.line(text)
        .replaceAll("[\\\\`*_\\[\\]|~$#!]|^[-+=]|(?<=^\\d{1,9})[.)]", "\\\\$0")
        .replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replaceAll("@|:(?=//)|www(?=\\.)", "$0&#8288;");
  }
}
