package dev.assay.suite;

import dev.assay.value.Problems;
import dev.assay.value.Suggestions;
import dev.assay.value.Words;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.TreeSet;

/** The cases that a command is about: those with one of the ids, and with one of the tags. */
public record Selection(List<String> ids, List<String> tags) {
  public static final Selection ALL = new Selection(List.of(), List.of());

  public Selection {
    ids = List.copyOf(ids);
    tags = List.copyOf(tags);
  }

  /** Picks from the cases, in their order. A name that matches nothing is an error. */
  public List<Case> pick(List<Case> cases, Problems problems) {
    var knownIds = new LinkedHashSet<String>();
    var knownTags = new TreeSet<String>();
    for (Case evalCase : cases) {
      knownIds.add(evalCase.id());
      knownTags.addAll(evalCase.label().tags());
    }
    for (String id : ids) {
      if (!knownIds.contains(id)) {
        problems.error(
            null, "no case has the id " + Words.quote(id), Suggestions.hint(id, knownIds));
      }
    }
    for (String tag : tags) {
      if (!knownTags.contains(tag)) {
        problems.error(
            null,
            "no case has the tag " + Words.quote(tag),
            knownTags.isEmpty() ? "No case has a tag." : Suggestions.hint(tag, knownTags));
      }
    }
    List<Case> picked =
        cases.stream()
            .filter(c -> ids.isEmpty() || ids.contains(c.id()))
            .filter(c -> tags.isEmpty() || !Collections.disjoint(tags, c.label().tags()))
            .toList();
    if (picked.isEmpty() && knownIds.containsAll(ids) && knownTags.containsAll(tags)) {
      problems.error(
          null,
          "nothing is selected: none of the named cases has the tag " + String.join(" or ", tags),
          "Drop the ids or --tag; `assay list` shows both.");
    }
    return picked;
  }
}
