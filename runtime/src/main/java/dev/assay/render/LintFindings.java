package dev.assay.render;

import static java.util.stream.Collectors.joining;

import dev.assay.format.Records;
import dev.assay.value.Json;
import dev.assay.value.Problem;
import dev.assay.value.Words;
import java.util.List;

/** What {@code lint} found. */
public record LintFindings(List<Problem> problems) implements Printout {
  /** Notes do not count. */
  public long count() {
    return problems.stream().filter(problem -> problem.severity() != Problem.Severity.NOTE).count();
  }

  @Override
  public Object json() {
    return Json.object()
        .put("format", 1)
        .put("findings", count())
        .set("problems", Records.tree(problems));
  }

  @Override
  public String text(Style style) {
    return problems.stream().map(problem -> style.problem(problem) + "\n").collect(joining())
        + (count() == 0 ? "No findings" : Words.count(count(), "finding"))
        + ".\n";
  }
}
