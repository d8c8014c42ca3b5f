package dev.assay.authoring;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.compare.RunResult;
import dev.assay.compare.Spend;
import dev.assay.format.Records;
import dev.assay.render.Style;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What {@code init} made of saved conversations.
 *
 * @param list the project's conversations, if they were looked for
 * @param next null if there is nothing to suggest
 */
record ConversationCases(
    List<Path> saved,
    List<Row> cases,
    @Nullable ConversationList list,
    Spend spent,
    @Nullable String next)
    implements InitResult {
  /** A case that was shown, with what it lacks of its conversation. */
  record Row(String id, List<String> notRestored) {}

  static ConversationCases nothing(@Nullable String next) {
    return new ConversationCases(List.of(), List.of(), null, Spend.NOTHING, next);
  }

  ConversationCases listing(ConversationList found) {
    return new ConversationCases(saved, cases, found, spent, next);
  }

  @Override
  public RunResult.Status status() {
    return RunResult.Status.PASSED;
  }

  @Override
  public Object json() {
    ObjectNode json = (ObjectNode) new Saved(saved).json();
    json.set("cases", Records.tree(cases));
    if (list != null) {
      list.addTo(json);
    }
    json.put("calls", spent.calls()).set("costUsd", Records.tree(spent.cost()));
    return json.put("next", next);
  }

  @Override
  public String text(Style style) {
    return (saved.isEmpty() && (list == null || !cases.isEmpty()) ? "Nothing was saved.\n" : "")
        + InitResult.ending(spent, next);
  }
}
