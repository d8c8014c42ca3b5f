package dev.assay.lint;

import static dev.assay.check.GivenTexts.plain;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.assay.check.TextRule;
import dev.assay.load.Documents;
import dev.assay.plan.HarnessWarnings;
import dev.assay.stats.Intervals;
import dev.assay.stats.Power;
import dev.assay.suite.Case;
import dev.assay.suite.Criteria;
import dev.assay.suite.Guidance;
import dev.assay.suite.Plugin;
import dev.assay.suite.RubricItem;
import dev.assay.suite.Scoring;
import dev.assay.suite.Skill;
import dev.assay.suite.Suite;
import dev.assay.value.Position;
import dev.assay.value.Problems;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Finds what would make a suite's result mean less than it seems to. */
public record SuiteLint(Suite suite, Documents documents) {
  /** The shortest text that counts as copied. A shorter one could be in both places by chance. */
  private static final int SHORTEST_MATCH = 30;

  public void check() throws IOException {
    Problems problems = documents.problems();
    var guidance = new HashMap<Guidance, Map<String, String>>();
    var guidanceOnly = new GuidanceOnlyLint(suite, documents);
    for (Case evalCase : suite.cases()) {
      Guidance given = evalCase.guidance().orElse(suite.guidance());
      if (!guidance.containsKey(given)) {
        guidance.put(given, texts(given));
      }
      leaks(evalCase, requireNonNull(guidance.get(given)));
      guidanceOnly.check(evalCase);
      if (suite.settings().prefer() == null && !evalCase.criteria().grades(false, true)) {
        problems.warn(
            evalCase.position(),
            "the case " + evalCase.id() + " has nothing to grade",
            "Give it a check or a rubric item.");
      }
      if (suite.settings().scoring() == Scoring.ALL
          && (evalCase.criteria().rubric().stream().anyMatch(RubricItem::scored)
              || evalCase.criteria().probes().stream()
                  .anyMatch(probe -> probe.launch().scored()))) {
        problems.warn(
            evalCase.position(),
            "the case "
                + evalCase.id()
                + " has a scored item, but under `score: all` only its threshold counts",
            "Remove `score: all`, or `scored`.");
      }
      if (evalCase.task().text().isBlank()) {
        problems.warn(
            evalCase.position(),
            "the case " + evalCase.id() + " has an empty task, so runs leave it out",
            null);
      }
    }
    HarnessWarnings.inCases(suite.cases(), problems);
    int repeats = requireNonNullElse(suite.settings().repeats(), 3);
    double effect = Power.detectable(suite.cases().size(), repeats, Power.MOST_NOISE, 0.05);
    if (!suite.cases().isEmpty()
        && suite.cases().size() < Intervals.FEWEST_TO_GENERALISE
        && (suite.conditions().size() > 1
            || guidance.keySet().stream().anyMatch(given -> !given.equals(Guidance.NONE)))) {
      problems.warn(
          Position.of(documents.name(Path.of(suite.file()))),
          "with "
              + Words.count(suite.cases().size(), "case")
              + " and "
              + Words.count(repeats, "repeat")
              + ", "
              + (effect > 1
                  ? "no effect"
                  : "only an effect of " + Math.round(effect * 100) + " points")
              + " is sure to be detected, and nothing can be said of similar cases",
          "That takes " + Intervals.FEWEST_TO_GENERALISE + " cases; ten is a fair start.");
    }
  }

  private void leaks(Case evalCase, Map<String, String> guidance) {
    String task = plain(evalCase.task().text());
    Criteria criteria = evalCase.criteria();
    List<String> wanted =
        criteria.checks().stream()
            .filter(check -> !check.negated() && check.subject().file() == null)
            .flatMap(
                check ->
                    switch (check.rule()) {
                      case TextRule.Contains(String text) -> Stream.of(text);
                      case TextRule.Equals(String text) -> Stream.of(text);
                      case TextRule.ContainsAll(List<String> texts) -> texts.stream();
                      default -> Stream.empty();
                    })
            .toList();
    List<String> answers =
        Stream.concat(wanted.stream(), Stream.ofNullable(criteria.reference())).toList();
    BiConsumer<String, String> leak =
        (text, where) ->
            documents
                .problems()
                .warn(
                    evalCase.position(),
                    "the case "
                        + evalCase.id()
                        + " has "
                        + Words.quote(text)
                        + " both in its criteria and in "
                        + where,
                    "An agent that only repeats it would pass.");
    Stream.concat(answers.stream(), criteria.rubric().stream().map(RubricItem::text))
        .distinct()
        .filter(text -> plain(text).length() >= SHORTEST_MATCH && task.contains(plain(text)))
        .forEach(text -> leak.accept(text, "its task"));
    if (!wanted.isEmpty()
        && wanted.size()
            == criteria.checks().size() + criteria.rubric().size() + criteria.probes().size()
        && criteria.checks().stream().noneMatch(check -> check.rule() instanceof TextRule.Equals)
        && wanted.stream().allMatch(evalCase.task().text()::contains)) {
      leak.accept(wanted.getFirst(), "its task");
    }
    guidance.forEach(
        (name, text) -> {
          answers.stream()
              .filter(
                  answer ->
                      plain(answer).length() >= SHORTEST_MATCH && text.contains(plain(answer)))
              .forEach(answer -> leak.accept(answer, name));
          if (task.length() >= SHORTEST_MATCH && text.contains(task)) {
            documents
                .problems()
                .warn(
                    evalCase.position(),
                    "the task of " + evalCase.id() + " stands word for word in " + name,
                    "The case then tests recall of an example. Reword one of them.");
          }
        });
  }

  private Map<String, String> texts(Guidance guidance) throws IOException {
    var texts = new TreeMap<String, String>();
    if (guidance.prompt() != null) {
      texts.put(documents.name(Path.of(guidance.prompt().file())), plain(guidance.prompt().text()));
    }
    Plugin plugin = guidance.plugin();
    if (plugin != null) {
      plugin
          .documents()
          .forEach(
              (path, text) ->
                  texts.put(documents.name(Path.of(plugin.folder(), path)), plain(text)));
    }
    for (Skill skill : guidance.skills()) {
      Path folder = Path.of(skill.folder());
      try (Stream<Path> files =
          Files.find(
              folder,
              4,
              (file, attributes) ->
                  attributes.isRegularFile()
                      && attributes.size() < 1 << 20
                      && file.toString().endsWith(".md")
                      && !file.startsWith(folder.resolve("evals")))) {
        for (Path file :
            files.filter(found -> suite.sources().stream().noneMatch(found::startsWith)).toList()) {
          texts.put(documents.name(file), plain(new String(Files.readAllBytes(file), UTF_8)));
        }
      }
    }
    return texts;
  }
}
