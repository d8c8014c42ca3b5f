package dev.assay.load;

import static java.util.Objects.requireNonNullElse;

import dev.assay.judgment.QuoteCheck;
import dev.assay.suite.CheckLabel;
import dev.assay.suite.Example;
import dev.assay.suite.RubricItem;
import dev.assay.value.Problems;
import dev.assay.value.Suggestions;
import dev.assay.value.Words;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the examples that prove a case's checks and its judge. */
record ExampleReader(List<String> checkIds, List<RubricItem> rubric) {
  static List<Example> read(Value examples, List<String> checkIds, List<RubricItem> rubric) {
    examples.mapping("examples", List.of("good", "bad"));
    var reader = new ExampleReader(checkIds, rubric);
    var read = new ArrayList<Example>();
    for (String kind : List.of("good", "bad")) {
      List<Value> items = examples.get(kind).items();
      for (int i = 0; i < items.size(); i++) {
        read.add(reader.example(items.get(i), kind + " " + (i + 1), kind.equals("good")));
      }
    }
    return read;
  }

  private Example example(Value item, String usualName, boolean good) {
    if (item.isMapping()) {
      item.mapping(
          "an example",
          Stream.concat(
                  Stream.of("name", "answer", "files", "delete", "calls", "labels"),
                  good ? Stream.empty() : Stream.of("fails"))
              .toList());
    }
    List<String> fails = item.get("fails").texts();
    List<String> ids = Stream.concat(checkIds.stream(), rubricIds().stream()).toList();
    List<String> named = ids.stream().filter(id -> !CheckLabel.isGenerated(id)).toList();
    fails.stream()
        .filter(id -> !ids.contains(id))
        .forEach(
            id ->
                item.get("fails")
                    .error(
                        "this case has no check, probe or rubric item " + Words.quote(id),
                        named.isEmpty()
                            ? "Give it an `id`, and name that here."
                            : Suggestions.hint(id, named)));
    Value given = item.isMapping() ? item.get("answer") : item;
    String answer =
        given.isList() || given.isMapping()
            ? given.node().toTypedJson().toString()
            : given.text().orElse("");
    Optional<Path> files = item.get("files").secretFolder();
    var labels = new HashMap<String, Boolean>();
    rubricIds().stream()
        .filter(id -> good || fails.contains(id))
        .forEach(id -> labels.put(id, good));
    Value written = item.get("labels");
    if (written.mapping("the labels, whose keys are the ids of rubric items", rubricIds())) {
      var quotes =
          new QuoteCheck(
              Stream.concat(
                      Stream.of(answer),
                      files.stream()
                          .flatMap(folder -> AnswerFolders.files(item, folder).values().stream())
                          .flatMap(
                              file ->
                                  new Documents(item.folder(), new Problems()).text(file).stream()))
                  .toList());
      rubric.stream()
          .filter(one -> written.get(one.id()).present())
          .forEach(
              one ->
                  label(written.get(one.id()), one, quotes)
                      .ifPresent(
                          met -> {
                            if (Boolean.valueOf(!met).equals(labels.put(one.id(), met))) {
                              written
                                  .get(one.id())
                                  .error(
                                      good
                                          ? "a good example meets every rubric item, and this label"
                                              + " says that it does not"
                                          : "this item is both under `fails` and labelled as met",
                                      null);
                            }
                          }));
    }
    return new Example(
        item.get("name").text().orElse(usualName),
        good,
        answer,
        files.map(Path::toString).orElse(null),
        item.get("delete").items().stream().flatMap(path -> path.workspacePath().stream()).toList(),
        item.get("calls").present()
            ? item.get("calls").items().stream().flatMap(call -> use(call).stream()).toList()
            : null,
        fails.stream().filter(checkIds::contains).toList(),
        labels);
  }

  /** A yes or no, a score, or a mapping with one of these and the evidence for it. */
  private static Optional<Boolean> label(Value label, RubricItem item, QuoteCheck quotes) {
    Value verdict = label;
    if (label.isMapping() && label.mapping("a label", List.of("met", "score", "evidence"))) {
      label
          .get("evidence")
          .items()
          .forEach(
              evidence ->
                  evidence
                      .words()
                      .filter(quote -> !quotes.contains(quote))
                      .ifPresent(
                          quote ->
                              evidence.error(
                                  "the evidence " + Words.quote(quote) + " is not in this example",
                                  "Copy it from the example's answer or files.")));
      verdict = label.get("met").orElse(label.get("score"));
      if (label.get("met").present() == label.get("score").present()) {
        label.error("a label needs either `met` or `score`", null);
      }
    }
    Integer threshold = item.threshold();
    if (!(verdict.node() instanceof Node.Scalar scalar && scalar.kind() == Node.Kind.NUMBER)) {
      return verdict.flag();
    }
    if (threshold == null) {
      verdict.error(
          "the item "
              + item.id()
              + " is not scored and has no threshold, so its label is true or false",
          null);
      return Optional.empty();
    }
    return verdict.integer(0, 100).map(score -> score >= threshold);
  }

  private static Optional<Example.Use> use(Value call) {
    Value name =
        call.isMapping() && call.mapping("a call", List.of("name", "arguments"))
            ? call.get("name")
            : call;
    return name.words()
        .map(
            tool ->
                new Example.Use(
                    tool, requireNonNullElse(CommonValues.arguments(call.get("arguments")), "{}")));
  }

  private List<String> rubricIds() {
    return rubric.stream().map(RubricItem::id).toList();
  }
}
