package dev.assay.authoring;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.compare.RunResult;
import dev.assay.compare.Spend;
import dev.assay.format.Records;
import dev.assay.render.Printable;
import dev.assay.render.Style;
import dev.assay.render.Table;
import dev.assay.value.Problem;
import dev.assay.value.Words;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What {@code init} did for each skill of a folder.
 *
 * @param folder as the user would type it
 * @param spent by this command alone
 * @param problems the errors, which the listener has been told of
 */
public record FolderDrafts(String folder, List<Row> skills, Spend spent, List<Problem> problems)
    implements InitResult {
  /** Where a skill stands afterwards. */
  public enum State {
    DRAFTED,
    HAS_CASES,
    /** The skill or its suite has a mistake, and was left alone. */
    BROKEN,
    FAILED,
    /** The command stopped before its turn, or the user declined. */
    UNRUN
  }

  /**
   * One skill or suite.
   *
   * @param cases how many it has; null if it has none, or they cannot be read
   * @param saved the files that were written for it
   */
  public record Row(
      String name, String path, State state, @Nullable Integer cases, List<Path> saved) {
    Row as(State other) {
      return new Row(name, path, other, cases, saved);
    }
  }

  @Override
  public List<Path> saved() {
    return skills.stream().flatMap(row -> row.saved.stream()).toList();
  }

  @Override
  public RunResult.Status status() {
    return problems.isEmpty() ? RunResult.Status.PASSED : RunResult.Status.NO_RESULT;
  }

  @Override
  public Object json() {
    ObjectNode json = (ObjectNode) new Saved(saved()).json();
    ArrayNode rows = json.putArray("skills");
    for (Row row : skills) {
      rows.addObject()
          .put("name", row.name)
          .put("path", row.path)
          .put("state", Words.of(row.state))
          .put("cases", row.cases)
          .set("saved", Records.tree(row.saved.stream().map(Path::toString).toList()));
    }
    json.put("calls", spent.calls()).set("costUsd", Records.tree(spent.cost()));
    json.set("problems", Records.tree(problems));
    return json.put("next", next(""));
  }

  @Override
  public String text(Style style) {
    var table = new Table("ll");
    skills.forEach(row -> table.row(row.name, words(row)));
    return "\n" + table + "\n" + InitResult.ending(spent, next(style.storeOption()));
  }

  private static String words(Row row) {
    String cases = row.cases == null ? "cases" : Words.count(row.cases, "case");
    return switch (row.state) {
      case DRAFTED -> "drafted " + cases;
      case HAS_CASES -> "has " + cases + " already";
      case BROKEN -> "broken, and left alone";
      case FAILED -> "the draft failed";
      case UNRUN -> "not drafted";
    };
  }

  private String next(String storeOption) {
    if (has(State.UNRUN) || has(State.FAILED)) {
      return problems.isEmpty()
          ? "run the same command when you want the drafts."
          : "see to the errors, and run the same command again. It drafts only what is missing.";
    }
    return (has(State.BROKEN) ? "mend what is broken. " : "")
        + (has(State.DRAFTED)
            ? (has(State.BROKEN) ? "Read" : "read") + " the drafts, since a model wrote them. "
            : "")
        + (has(State.BROKEN) || has(State.DRAFTED) ? "Then: " : "")
        + "assay run "
        + Printable.argument(folder)
        + " --allow-write"
        + storeOption;
  }

  private boolean has(State state) {
    return skills.stream().anyMatch(row -> row.state == state);
  }
}
