package dev.assay.render;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.attempt.Call;
import dev.assay.attempt.Change;
import dev.assay.attempt.Evidence;
import dev.assay.attempt.Step;
import dev.assay.attempt.Transcript;
import dev.assay.compare.Comparison;
import dev.assay.compare.Item;
import dev.assay.compare.Resource;
import dev.assay.compare.ScoredAttempt;
import dev.assay.compare.Tally;
import dev.assay.format.Records;
import dev.assay.judgment.JudgeEvidence;
import dev.assay.plan.Plan;
import dev.assay.plan.PlannedCase;
import dev.assay.plan.PlannedCondition;
import dev.assay.plan.Slot;
import dev.assay.plan.Treatment;
import dev.assay.report.AttemptReport;
import dev.assay.stats.Measures;
import dev.assay.suite.Condition;
import dev.assay.value.Json;
import dev.assay.value.Verdict;
import dev.assay.value.Words;
import java.io.IOException;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A run as the files of one iteration of a skill-creator workspace. */
public final class Iteration {
  private final ReportInput input;
  private final Plan plan;
  private final Map<String, String> folders = new LinkedHashMap<>();

  /** Where the files go. */
  public interface Sink {
    void text(String path, String content) throws IOException;

    void copy(String path, ScoredAttempt attempt, Change change) throws IOException;
  }

  public Iteration(ReportInput input) {
    this.input = input;
    plan = input.result().plan();
    PlannedCase first = plan.cases().values().iterator().next();
    for (PlannedCondition condition : plan.conditions()) {
      Treatment given = first.treatment(condition.name());
      boolean guided = given.guided();
      String usual =
          plan.imported()
              ? condition.name()
              : folders.isEmpty()
                  ? (!guided
                      ? "without_skill"
                      : plan.conditions().size() > 1 ? "old_skill" : "with_skill")
                  : folders.containsValue("old_skill") ? "new_skill" : "with_skill";
      folders.put(
          condition.name(),
          folders.containsValue(usual) || condition.role() != Condition.Role.TESTED
              ? Slot.slug(condition.name())
              : Slot.slug(usual));
    }
  }

  public void write(Sink sink) throws IOException {
    ObjectNode benchmark = Json.object().set("metadata", metadata());
    ArrayNode runs = benchmark.putArray("runs");
    int index = 0;
    for (Map.Entry<String, Tally> ofCase : input.result().all().byCase().entrySet()) {
      PlannedCase planned = requireNonNull(plan.cases().get(ofCase.getKey()));
      int number =
          plan.cases().keySet().stream().allMatch(id -> id.matches("0|[1-9]\\d{0,8}"))
              ? Integer.parseInt(planned.id())
              : index++;
      String folder = "eval-" + Slot.slug(planned.id()) + "/";
      ObjectNode about =
          Json.object()
              .put("eval_id", number)
              .put("eval_name", requireNonNullElse(planned.label().name(), planned.id()))
              .put("assay_case", planned.id())
              .put("prompt", planned.task().text());
      JsonLists.texts(about, "tags", planned.label().tags());
      JsonLists.texts(
          about,
          "assertions",
          ofCase
              .getValue()
              .attempts()
              .getFirst()
              .items()
              .filter(item -> item.weight() > 0)
              .map(Item::label)
              .toList());
      sink.text(folder + "eval_metadata.json", json(about));
      for (ScoredAttempt attempt :
          ofCase.getValue().where(one -> one.outcome().countsAsResult()).attempts()) {
        String condition = folder + folders.get(attempt.slot().condition()) + "/";
        // The viewer looks for it only beside a run's folder.
        sink.text(condition + "eval_metadata.json", json(about));
        ObjectNode grading =
            attempt(sink, condition + "run-" + attempt.slot().repeat() + "/", attempt);
        if (grading != null) {
          ObjectNode run =
              runs.addObject()
                  .put("eval_id", number)
                  .put("configuration", folders.get(attempt.slot().condition()))
                  .put("run_number", attempt.slot().repeat());
          run.set("eval_name", about.get("eval_name"));
          run.set(
              "result",
              grading
                  .withObjectProperty("summary")
                  .deepCopy()
                  .put("time_seconds", seconds(attempt))
                  .put("tokens", attempt.attempt().call().usage().tokens()));
          run.set("expectations", grading.get("expectations"));
        }
      }
    }
    benchmark.set("run_summary", summary());
    JsonLists.texts(
        benchmark, "notes", new Headline(input.report(), false).text(Style.PLAIN).lines().toList());
    sink.text("benchmark.json", json(benchmark));
    sink.text("benchmark.md", new Markdown(List.of(input), false).text());
  }

  /**
   * Writes one run's folder. An attempt with no result gets no grading, since the format has no
   * word for an error.
   */
  private @Nullable ObjectNode attempt(Sink sink, String folder, ScoredAttempt attempt)
      throws IOException {
    Optional<Transcript> transcript = input.archive().evidence(attempt).map(Evidence::transcript);
    sink.text(folder + "outputs/response.md", transcript.map(Transcript::answer).orElse(""));
    for (Change change : attempt.attempt().changes().stream().filter(Change::kept).toList()) {
      sink.copy(
          folder
              + "outputs/"
              + (change.path().matches("response\\.md(/.*)?") ? "workspace-" : "")
              + change.path(),
          attempt,
          change);
    }
    sink.text(
        folder + "transcript.md",
        "## Eval Prompt\n\n"
            + plan.caseOf(attempt.slot()).task().text()
            + "\n"
            + transcript.stream()
                .flatMap(found -> found.steps().stream())
                .map(
                    step ->
                        switch (step) {
                          case Step.Message(String text) -> "\n## Agent\n\n" + text + "\n";
                          case Step.UserMessage(String text) -> "\n## User\n\n" + text + "\n";
                          case Step.ToolCall call ->
                              "\n## Tool call ("
                                  + Words.of(call.status())
                                  + ")\n\n"
                                  + (call.name()
                                          + "\n"
                                          + JudgeEvidence.arguments(call.arguments())
                                          + "\n"
                                          + call.result())
                                      .indent(4);
                        })
                .collect(joining()));
    Call call = attempt.attempt().call();
    sink.text(
        folder + "timing.json",
        json(
            Json.object()
                .put("total_tokens", call.usage().tokens())
                .put(
                    "duration_ms",
                    call.duration() == null ? null : Long.valueOf(call.duration().toMillis()))
                .put("total_duration_seconds", seconds(attempt))));
    if (!attempt.outcome().usable()) {
      sink.text(folder + "error.txt", attempt.outcome().describe() + "\n");
    }
    if (!attempt.outcome().usable() || attempt.score().sample() == null) {
      return null;
    }
    ObjectNode grading = grading(attempt);
    sink.text(folder + "grading.json", json(grading));
    return grading;
  }

  /** The format has no fractions, so an item's goes in a key that only our import reads. */
  private static ObjectNode credit(Item item) {
    return item.credit() == (item.unmet() ? 0 : 1)
        ? Json.object()
        : Json.object().put("credit", item.credit());
  }

  /**
   * Where a rule gives the whole attempt 0, no expectation passes, so that the pass rate is the
   * score.
   */
  private ObjectNode grading(ScoredAttempt attempt) {
    boolean zero = Objects.equals(attempt.score().value(), 0.0);
    List<Item> counted =
        attempt
            .items()
            .filter(
                item ->
                    item.weight() > 0
                        && !item.unrun(Verdict.Why.UNOBSERVABLE)
                        && (item.origin() != Item.Origin.RUBRIC
                            || input.result().grading().judge() != null)
                        && (zero || !item.isMissing()))
            .toList();
    ObjectNode json = Json.object();
    var seen = new HashSet<String>();
    JsonLists.add(
        json,
        "expectations",
        counted.stream()
            .map(
                item ->
                    Json.object()
                        .put(
                            "text",
                            seen.add(item.label().strip())
                                ? item.label()
                                : item.label() + " (" + item.id() + ")")
                        .put("passed", !zero && !item.unmet())
                        .put(
                            "evidence",
                            (zero && !item.unmet()
                                    ? "The attempt scores 0 as a whole. Alone, this item is "
                                        + item.verdict().status()
                                        + ": "
                                    : "")
                                + item.verdict().detail())
                        .put("weight", item.weight())
                        .<ObjectNode>setAll(zero ? Json.object() : credit(item))));
    if (counted.isEmpty() && attempt.score().value() != null) {
      json.withArrayProperty("expectations")
          .addObject()
          .put("text", "Every required check passes.")
          .put("passed", !zero)
          .put("evidence", String.join("; ", AttemptReport.of(attempt, plan.run()).reasons()));
    }
    long passed =
        json.path("expectations")
            .valueStream()
            .filter(item -> item.path("passed").asBoolean())
            .count();
    json.putObject("summary")
        .put("passed", passed)
        .put("failed", json.path("expectations").size() - passed)
        .put("total", json.path("expectations").size())
        .put("pass_rate", attempt.score().value());
    return json;
  }

  private ObjectNode metadata() {
    ObjectNode json =
        Json.object()
            .put("skill_name", plan.origin().suite())
            .put("executor_model", plan.conditions().getLast().performer().model())
            .put("timestamp", plan.created().toString())
            .put("runs_per_configuration", plan.execution().repeats());
    JsonLists.texts(json, "evals_run", plan.cases().keySet());
    JsonLists.add(
        json.putObject("assay")
            .put("run", plan.run().text())
            .put("method", Words.of(plan.analysis().method()))
            .put("margin", plan.analysis().gate().margin()),
        "conditions",
        plan.conditions().stream()
            .map(
                condition ->
                    Json.object()
                        .put("name", condition.name())
                        .put("folder", folders.get(condition.name()))
                        .put(
                            "baseline",
                            condition.baseline() == null ? null : folders.get(condition.baseline()))
                        .put("role", Words.of(condition.role()))));
    return json;
  }

  /**
   * The viewer takes the first key for the treatment, and every key but delta for a configuration.
   */
  private ObjectNode summary() {
    ObjectNode json = Json.object();
    for (PlannedCondition condition :
        plan.conditions().stream()
            .sorted(Comparator.comparing(one -> one.baseline() == null))
            .toList()) {
      Tally tally = input.result().all().under(condition.name());
      ObjectNode figures = json.putObject(folders.get(condition.name()));
      figures.set("pass_rate", spread(tally, attempt -> attempt.score().value()));
      figures.set("time_seconds", spread(tally, Iteration::seconds));
      figures.set("tokens", spread(tally, Resource.TOKENS::of));
    }
    input.result().comparisons().stream()
        .limit(1)
        .forEach(
            comparison -> {
              if (comparison.conclusion() instanceof Comparison.Measured measured) {
                json.putObject("delta")
                    .put("pass_rate", String.format(Locale.ROOT, "%+.2f", measured.estimate()))
                    .put(
                        "pass_rate_interval",
                        String.format(
                            Locale.ROOT,
                            "%+.2f to %+.2f",
                            measured.theseCases().lower(),
                            measured.theseCases().upper()));
              }
            });
    return json;
  }

  private static ObjectNode spread(Tally tally, Function<ScoredAttempt, @Nullable Double> measure) {
    List<Double> values =
        tally.attempts().stream()
            .filter(attempt -> attempt.outcome().usable())
            .flatMap(attempt -> Stream.ofNullable(measure.apply(attempt)))
            .sorted()
            .toList();
    return values.isEmpty()
        ? Json.object()
        : Json.object()
            .put("mean", values.stream().mapToDouble(Double::doubleValue).average().orElseThrow())
            .put("stddev", Measures.spread(List.of(values)))
            .put("min", values.getFirst())
            .put("max", values.getLast());
  }

  private static @Nullable Double seconds(ScoredAttempt attempt) {
    Double millis = Resource.DURATION_MS.of(attempt);
    return millis == null ? null : millis / 1000;
  }

  private static String json(JsonNode node) {
    return Records.pretty(node) + "\n";
  }
}
