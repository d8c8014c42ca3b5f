package dev.assay.authoring;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.compare.RunResult;
import dev.assay.compare.Spend;
import dev.assay.format.Records;
import dev.assay.render.Style;
import dev.assay.value.Words;
import java.nio.file.Path;
import java.util.List;

/** What {@code init} made of a range of commits. */
record CommitCases(List<Path> saved, List<Row> commits, Spend spent, String next)
    implements InitResult {
  /** What came of a commit. */
  enum State {
    /** Its tests fail before it, and pass after it. */
    KEPT,
    HAS_CASE,
    /** Its tests were not run, or its task could not be worded for free. */
    UNSUITABLE,
    PASSES_BEFORE,
    FAILS_AFTER,
    /** Its tests or its task could not be had, which says nothing of the commit. */
    ERRORED,
    /** Its tests tell before from after, and no task was asked for. */
    UNRUN
  }

  /** One commit, with the reason for its state in words. */
  record Row(String commit, String subject, State state, String detail) {
    Row as(State other, String why) {
      return new Row(commit, subject, other, why);
    }

    String line() {
      return Words.head(commit, 7) + " " + Words.excerpt(subject, 50) + ": " + detail;
    }
  }

  @Override
  public RunResult.Status status() {
    boolean anyServes = count(State.KEPT) + count(State.HAS_CASE) + count(State.UNRUN) > 0;
    return count(State.ERRORED) > 0 || !anyServes
        ? RunResult.Status.NO_RESULT
        : RunResult.Status.PASSED;
  }

  private long count(State state) {
    return commits.stream().filter(row -> row.state == state).count();
  }

  @Override
  public Object json() {
    ObjectNode json = (ObjectNode) new Saved(saved).json();
    json.set("commits", Records.tree(commits));
    json.put("calls", spent.calls()).set("costUsd", Records.tree(spent.cost()));
    return json.put("next", next);
  }

  @Override
  public String text(Style style) {
    return (saved.isEmpty()
            ? "Nothing was saved, of "
            : Words.count(count(State.KEPT), "case") + " from ")
        + Words.count(commits.size(), "commit")
        + (count(State.ERRORED) > 0 ? "; " + count(State.ERRORED) + " errored" : "")
        + ".\n"
        + InitResult.ending(spent, next);
  }
}
