package dev.assay.load;

import dev.assay.suite.Query;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads trigger queries: a list with a flag on each, or two lists, bare or under a key. */
public final class QueryReader {
  private static final List<String> TEXT =
      List.of("query", "prompt", "task", "input", "question", "text");
  private static final List<String> SHOULD =
      List.of(
          "should_trigger",
          "should-trigger",
          "shouldTrigger",
          "skill_should_trigger",
          "should_trigger_prompts");
  private static final List<String> SHOULD_NOT =
      List.of(
          "should_not_trigger",
          "should-not-trigger",
          "shouldNotTrigger",
          "should_not_trigger_prompts");
  private static final List<String> CONTAINERS =
      List.of("queries", "cases", "evals", "triggers", "tests");

  private QueryReader() {}

  /** The files in and beside a skill whose names say that they hold queries. */
  public static List<Path> filesOf(Path skill) throws IOException {
    var found = new ArrayList<Path>();
    for (Path folder : List.of(skill.resolve("evals"), skill)) {
      if (Files.isDirectory(folder)) {
        try (Stream<Path> files = Files.list(folder)) {
          files
              .filter(
                  file ->
                      String.valueOf(file.getFileName())
                          .matches("(?i)(.*trigger.*|eval[_-](queries|set))\\.(jsonl?|ya?ml)"))
              .sorted()
              .forEach(found::add);
        }
      }
    }
    return found;
  }

  /** Takes the queries themselves, or the path of a file of them. A repeated query counts once. */
  public static List<Query> read(Value value) {
    if (value.present() && value.node() instanceof Node.Scalar) {
      return value
          .existingFile()
          .flatMap(value.documents()::open)
          .map(QueryReader::ofFile)
          .orElse(List.of());
    }
    var byText = new LinkedHashMap<String, Query>();
    queries(value)
        .forEach(
            query -> {
              Query first = byText.putIfAbsent(query.text().strip(), query);
              if (first != null && first.shouldTrigger() != query.shouldTrigger()) {
                value
                    .documents()
                    .problems()
                    .error(
                        query.position(),
                        "this query both should and should not trigger",
                        "The other is at " + first.position() + ". Keep one.");
              }
            });
    if (value.present() && byText.isEmpty() && !value.documents().problems().hasErrors()) {
      value.error(
          "there are no trigger queries here",
          "Write a list such as [{\"query\": \"…\", \"should_trigger\": true}].");
    }
    return List.copyOf(byText.values());
  }

  public static List<Query> ofFile(Value root) {
    return read(
        root.isList() || root.isMapping()
            ? root
            : root.with(new Node.Items(List.of(), root.position()), root.name()));
  }

  private static Stream<Query> queries(Value value) {
    if (value.isList() || first(value, TEXT).present()) {
      return value.items().stream().flatMap(QueryReader::flagged);
    }
    return Stream.of(
            first(value, CONTAINERS).present()
                ? queries(first(value, CONTAINERS))
                : Stream.<Query>empty(),
            first(value, SHOULD).items().stream().flatMap(item -> query(item, true)),
            first(value, SHOULD_NOT).items().stream().flatMap(item -> query(item, false)))
        .flatMap(queries -> queries);
  }

  private static Stream<Query> flagged(Value item) {
    if (!first(item, SHOULD).present() && !first(item, SHOULD_NOT).present()) {
      item.error(
          "this query does not say whether it should trigger",
          "Give it `query` and `should_trigger`.");
    }
    return first(item, SHOULD)
        .flag()
        .or(() -> first(item, SHOULD_NOT).flag().map(not -> !not))
        .stream()
        .flatMap(should -> query(item, should));
  }

  private static Stream<Query> query(Value item, boolean should) {
    Optional<String> text =
        (item.isMapping() ? first(item, TEXT) : item).text().filter(words -> !words.isBlank());
    if (text.isEmpty()) {
      item.error("this query has no text", "Put it under `query`.");
    }
    return text.map(words -> new Query(words, should, item.position())).stream();
  }

  private static Value first(Value mapping, List<String> keys) {
    return keys.stream()
        .map(mapping::get)
        .filter(Value::present)
        .findFirst()
        .orElse(mapping.get(keys.getFirst()));
  }
}
