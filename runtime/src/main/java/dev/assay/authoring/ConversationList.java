package dev.assay.authoring;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.conversation.ProjectHistory.Entry;
import dev.assay.conversation.SavedConversation;
import dev.assay.format.Records;
import dev.assay.render.Printable;
import dev.assay.render.Table;
import dev.assay.value.ProblemException;
import dev.assay.value.Words;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A project's conversations: those that could make a case, and how often each skill loaded.
 *
 * @param target null to take a conversation in which any skill loaded
 * @param installed the folders of the project's skills
 */
record ConversationList(
    List<Entry> all, @Nullable InitTarget target, List<Path> installed, ZoneId zone) {
  private static final int MOST_SHOWN = 30;

  /** Those with the skill and a correction come first, then the other corrected ones. */
  List<Entry> candidates() {
    return all.stream()
        .filter(entry -> loaded(entry) || entry.corrections() > 0)
        .sorted(
            comparing((Entry entry) -> entry.corrections() == 0)
                .thenComparing(entry -> !loaded(entry)))
        .toList();
  }

  private boolean loaded(Entry entry) {
    return entry.skills().stream().anyMatch(skill -> target == null || target.isCalled(skill));
  }

  /** Takes an id, or a number in the list. */
  Entry pick(String name) {
    List<Entry> candidates = candidates();
    if (name.matches("[1-9]\\d{0,5}") && Integer.parseInt(name) <= candidates.size()) {
      return candidates.get(Integer.parseInt(name) - 1);
    }
    return all.stream()
        .filter(entry -> entry.shortId().equals(name) || entry.id().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                new ProblemException(
                    "no conversation of this project has the number or id " + Words.quote(name),
                    "--from-history alone lists them."));
  }

  /** In how many conversations each skill loaded, the most used first. */
  private List<Map.Entry<String, Long>> loads() {
    Map<String, Long> loads =
        all.stream()
            .flatMap(entry -> entry.skills().stream())
            .collect(groupingBy(skill -> skill, TreeMap::new, counting()));
    installed.forEach(folder -> loads.putIfAbsent(String.valueOf(folder.getFileName()), 0L));
    if (target != null
        && !target.isPrompt()
        && loads.keySet().stream().noneMatch(target::isCalled)) {
      loads.put(target.name(), 0L);
    }
    return loads.entrySet().stream()
        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
        .toList();
  }

  String text() {
    if (all.isEmpty()) {
      return "No conversation of Claude Code, Codex, Gemini CLI or OpenCode was found for this"
          + " project.\n";
    }
    Map<SavedConversation.Cli, Long> byCli =
        all.stream().collect(groupingBy(Entry::cli, TreeMap::new, counting()));
    return Words.count(all.size(), "conversation")
        + " in this project: "
        + byCli.entrySet().stream()
            .map(count -> count.getValue() + " with " + count.getKey().title())
            .collect(joining(", "))
        + ".\n\n"
        + skillTable()
        + candidateTable()
        + (candidates().size() == all.size()
            ? ""
            : "Not listed: "
                + (all.size() - candidates().size())
                + ". A correction can be missed, and --from FILE takes any conversation.\n");
  }

  private String skillTable() {
    var table = new Table("lr");
    table.row("skill", "loaded in");
    List<Map.Entry<String, Long>> loads = loads();
    loads.stream()
        .filter(load -> load.getValue() > 0)
        .forEach(load -> table.row(load.getKey(), load.getValue() + " of " + all.size()));
    List<String> never =
        loads.stream().filter(load -> load.getValue() == 0).map(Map.Entry::getKey).toList();
    return (never.size() == loads.size() ? "No skill loaded in any.\n" : table)
        + (never.isEmpty() || never.size() == loads.size()
            ? ""
            : "  Never loaded: " + Printable.line(Words.some(never)) + "\n")
        + "\n";
  }

  private String candidateTable() {
    List<Entry> candidates = candidates();
    if (candidates.isEmpty()) {
      return "None seems to have a correction"
          + (target != null && target.isPrompt() ? "" : " or the skill")
          + " in it.\n";
    }
    var table = new Table("rlllll");
    table.row("#", "id", "day", "agent", "why", "first request");
    for (int i = 0; i < Math.min(candidates.size(), MOST_SHOWN); i++) {
      Entry entry = candidates.get(i);
      table.row(
          Integer.toString(i + 1),
          entry.shortId(),
          LocalDate.ofInstant(entry.started(), zone).toString(),
          Words.of(entry.cli()),
          (loaded(entry) ? "skill" : "")
              + (loaded(entry) && entry.corrections() > 0 ? ", " : "")
              + (entry.corrections() > 0 ? Words.count(entry.corrections(), "correction") : ""),
          Words.excerpt(entry.firstRequest(), 40));
    }
    return table
        + (candidates.size() > MOST_SHOWN
            ? "  … and " + (candidates.size() - MOST_SHOWN) + " more, which --format json lists.\n"
            : "")
        + "\n";
  }

  @Nullable String next() {
    return candidates().isEmpty()
        ? null
        : "assay init "
            + (target == null ? "SKILL" : target.shown(target.path()))
            + " --from-history --pick "
            + candidates().getFirst().shortId();
  }

  void addTo(ObjectNode json) {
    json.put("conversations", all.size());
    ArrayNode skills = json.putArray("skills");
    loads()
        .forEach(
            load -> skills.addObject().put("name", load.getKey()).put("loadedIn", load.getValue()));
    ArrayNode candidates = json.putArray("candidates");
    for (Entry entry : candidates()) {
      candidates
          .addObject()
          .put("id", entry.shortId())
          .put("agent", Words.of(entry.cli()))
          .put("started", entry.started().toString())
          .put("request", entry.firstRequest())
          .put("corrections", entry.corrections())
          .set("skills", Records.tree(entry.skills()));
    }
  }
}
