package dev.assay.render;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.compare.RunFiles;
import dev.assay.plan.Plan;
import dev.assay.plan.PlannedCase;
import dev.assay.plan.PlannedCondition;
import dev.assay.plan.Treatment;
import dev.assay.value.Json;
import dev.assay.value.UnifiedDiff;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** How versions of the guidance differ, file by file, as the page reads it. */
public final class GuidanceDiffs {
  private static final int MOST_PAIRS = 20;

  /** Each pair of an earlier and a later treatment, with its title. */
  private final Map<List<Treatment>, String> pairs = new LinkedHashMap<>();

  private GuidanceDiffs() {}

  /** Each candidate against its own guidance in the suite's last run, and against its baseline. */
  static Stream<ObjectNode> within(ReportInput input, PageRoom room) {
    Plan plan = input.result().plan();
    var diffs = new GuidanceDiffs();
    PlannedCase first = plan.cases().values().iterator().next();
    for (RunSummary last : input.iterations().stream().limit(1).toList()) {
      plan.conditions().stream()
          .map(PlannedCondition::name)
          .filter(last.guidance()::containsKey)
          .forEach(
              name ->
                  diffs.add(
                      requireNonNull(last.guidance().get(name)),
                      first.treatment(name),
                      name + " against itself in run " + last.run()));
    }
    for (var comparison : input.result().comparisons()) {
      for (PlannedCase planned : plan.cases().values()) {
        diffs.add(
            planned.treatment(comparison.baseline()),
            planned.treatment(comparison.candidate()),
            comparison.candidate() + " against " + comparison.baseline());
      }
    }
    return diffs.files(input.archive(), room);
  }

  /** What the later run tested against what the earlier one did, with both runs' conditions. */
  public static Document between(Plan earlier, Plan later, RunFiles files) {
    var diffs = new GuidanceDiffs();
    List<String> before = RunListing.candidates(earlier);
    List<String> after = RunListing.candidates(later);
    List<String> common = after.stream().filter(before::contains).toList();
    PlannedCase first = earlier.cases().values().iterator().next();
    for (String name : common.isEmpty() ? List.of(after.getLast()) : common) {
      for (PlannedCase planned : later.cases().values()) {
        diffs.add(
            earlier
                .cases()
                .getOrDefault(planned.id(), first)
                .treatment(common.isEmpty() ? before.getLast() : name),
            planned.treatment(name),
            name);
      }
    }
    ObjectNode json = Json.object();
    JsonLists.add(json, "guidance", diffs.files(files, new PageRoom()));
    JsonLists.texts(
        json, "before", earlier.conditions().stream().map(PlannedCondition::name).toList());
    JsonLists.texts(
        json, "after", later.conditions().stream().map(PlannedCondition::name).toList());
    return Document.json(json);
  }

  private void add(Treatment before, Treatment after, String title) {
    pairs.putIfAbsent(List.of(before, after), title);
  }

  private Stream<ObjectNode> files(RunFiles files, PageRoom room) {
    return pairs.entrySet().stream()
        .filter(pair -> !pair.getKey().getFirst().equals(pair.getKey().getLast()))
        .limit(MOST_PAIRS)
        .flatMap(
            pair -> {
              Map<String, String> before = files.guidance(pair.getKey().getFirst());
              Map<String, String> after = files.guidance(pair.getKey().getLast());
              return Stream.concat(before.keySet().stream(), after.keySet().stream())
                  .distinct()
                  .filter(path -> !Objects.equals(before.get(path), after.get(path)))
                  .map(
                      path ->
                          Json.object()
                              .put("title", pair.getValue())
                              .put("path", path)
                              .put(
                                  "diff",
                                  room.text(
                                      UnifiedDiff.between(
                                          before.getOrDefault(path, ""),
                                          after.getOrDefault(path, "")))));
            })
        .distinct();
  }
}
