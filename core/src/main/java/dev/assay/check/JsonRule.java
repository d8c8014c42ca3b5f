package dev.assay.check;

import static dev.assay.check.CheckOptions.SUBJECT;
import static dev.assay.suite.Shape.Plain.ANYTHING;
import static dev.assay.suite.Shape.Plain.FLAG;
import static dev.assay.suite.Shape.Plain.TEXT;
import static dev.assay.suite.Shape.Plain.TEXTS;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.attempt.Evidence;
import dev.assay.suite.Key;
import dev.assay.suite.Rule;
import dev.assay.suite.Shape;
import dev.assay.value.Glob;
import dev.assay.value.Stored;
import dev.assay.value.Unicode;
import dev.assay.value.Verdict;
import dev.assay.value.Words;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * The checks that read the answer, or a file, as JSON. A new one is a record here and a row in
 * {@link #types}.
 */
public sealed interface JsonRule extends Rule {
  static List<CheckType> types() {
    Shape reference =
        Shape.either(TEXT, Shape.fields(Key.required("pattern", TEXT), Key.of("key", TEXT)));
    return List.of(
        new CheckType(
            Json.class,
            "It is one JSON value.",
            FLAG,
            SUBJECT,
            value -> value.word().map(_ -> new Json())),
        new CheckType(
            JsonSchema.class,
            "A schema, or its file, accepts it.",
            ANYTHING,
            SUBJECT,
            value -> value.schema().map(JsonSchema::new)),
        new CheckType(
            ReferencesResolve.class,
            "Each reference names an earlier id.",
            reference,
            SUBJECT,
            ReferencesResolve::read),
        new CheckType(
            QuotesFixture.class,
            "Its claims quote these fixture files.",
            TEXTS,
            SUBJECT,
            value ->
                Optional.of(
                    new QuotesFixture(
                        value.isTrue() ? List.of("**") : value.globs(false), Part.SHAPE))));
  }

  /** {@code verdict} turns a finding into the check's verdict, and allows for its negation. */
  Verdict apply(JsonNode json, Evidence evidence, Function<Finding, Verdict> verdict);

  @Override
  default boolean readsText() {
    return true;
  }

  /** It is one JSON value. */
  @Stored("Json")
  record Json() implements JsonRule {
    @Override
    public Verdict apply(JsonNode json, Evidence evidence, Function<Finding, Verdict> verdict) {
      return verdict.apply(new Finding(true, "valid JSON"));
    }
  }

  /** It is JSON that the schema, held here as JSON text, accepts. */
  @Stored("JsonSchema")
  record JsonSchema(String schema) implements JsonRule {
    @Override
    public Verdict apply(JsonNode json, Evidence evidence, Function<Finding, Verdict> verdict) {
      return SchemaValidation.apply(schema, json, verdict);
    }
  }

  /** Whatever fits the pattern at its {@code <id>} is the {@code key} of an earlier object. */
  @Stored("ReferencesResolve")
  record ReferencesResolve(String pattern, String key) implements JsonRule {
    /** An id that starts in a script with spaces ends where a script without them begins. */
    private static final String ID =
        "(%1$s++(?:-%1$s++){0,20}|%2$s++(?:-%2$s++){0,20})"
            .formatted(Unicode.SPACED_WORD, Unicode.WORD);

    private static Optional<ReferencesResolve> read(CheckValue value) {
      CheckValue pattern = value.getOrSelf("pattern");
      return pattern
          .word()
          .map(
              text -> {
                if (text.split("<id>", -1).length != 2) {
                  pattern.error(
                      "the pattern must have <id> in it, once", "For example: results.<id>");
                }
                return new ReferencesResolve(
                    text, value.get("key").present() ? value.get("key").word().orElse("id") : "id");
              });
    }

    @Override
    public Verdict apply(JsonNode json, Evidence evidence, Function<Finding, Verdict> verdict) {
      return verdict.apply(find(json));
    }

    private Finding find(JsonNode document) {
      Pattern reference =
          Pattern.compile(
              "(?<!"
                  + Unicode.SPACED_WORD
                  + ")"
                  + Arrays.stream(Unicode.normal(pattern).split("<id>", -1))
                      .map(Pattern::quote)
                      .collect(joining(ID)));
      var seen = new ArrayList<String>();
      var dangling = new LinkedHashSet<String>();
      walk(
          document,
          Unicode.normal(key),
          new HashSet<>(),
          (text, defined) ->
              reference
                  .matcher(text)
                  .results()
                  .forEach(
                      match -> {
                        seen.add(match.group());
                        if (!defined.contains(match.group(1))) {
                          dangling.add(match.group());
                        }
                      }));
      return dangling.isEmpty()
          ? new Finding(true, "has " + Words.count(seen.size(), "reference") + ", none dangling")
          : new Finding(false, "not defined earlier: " + Words.some(dangling));
    }

    /** An object's id is defined only once the object has ended, so nothing can refer to itself. */
    private static void walk(
        JsonNode node, String key, Set<String> defined, BiConsumer<String, Set<String>> onText) {
      if (node.isTextual()) {
        onText.accept(node.asText(), defined);
      }
      node.forEach(child -> walk(child, key, defined, onText));
      if (node.path(key).isValueNode()) {
        defined.add(node.path(key).asText());
      }
    }
  }

  /** One part of: it is a list of claims, each citing one of these files with an exact quote. */
  @Stored("QuotesFixture")
  record QuotesFixture(List<String> files, Part part) implements JsonRule {
    public QuotesFixture {
      files = List.copyOf(files);
    }

    @Override
    public Map<String, Rule> parts() {
      var parts = new LinkedHashMap<String, Rule>();
      for (Part one : Part.values()) {
        parts.put(Words.of(one), new QuotesFixture(files, one));
      }
      return parts;
    }

    @Override
    public Verdict apply(JsonNode json, Evidence evidence, Function<Finding, Verdict> verdict) {
      var unread = new ArrayList<Verdict>();
      Finding found = find(json, evidence, unread);
      return found.holds() && !unread.isEmpty() ? unread.getFirst() : verdict.apply(found);
    }

    /**
     * Each part fails if there is nothing for it to examine.
     *
     * @param unread gets an error for each quote that could not be looked for
     */
    private Finding find(JsonNode answer, Evidence evidence, List<Verdict> unread) {
      JsonNode list = answer.isArray() ? answer : answer.path("claims");
      List<JsonNode> claims = list.isArray() ? list.valueStream().toList() : List.of();
      if (claims.isEmpty()) {
        return new Finding(false, "there is no list of claims to examine");
      }
      Predicate<String> allowed = Glob.anyOf(files);
      for (int i = 0; i < claims.size(); i++) {
        JsonNode claim = claims.get(i);
        String path =
            text(claim.has("path") ? claim.path("path") : claim.path("file"))
                .replaceFirst("^\\./", "");
        String quote = text(claim.path("quote"));
        Evidence.Content cited = evidence.original(WorkspacePaths.atStart(evidence, path));
        if (part == Part.QUOTE && !quote.isBlank() && cited instanceof Evidence.Unreadable file) {
          unread.add(file.error(path));
          continue;
        }
        String content = cited.checkedText().map(Unicode::normal).orElse(null);
        String fault =
            switch (part) {
              case SHAPE ->
                  text(claim.path("claim")).isBlank() || path.isBlank() || quote.isBlank()
                      ? "lacks a \"claim\", \"path\" or \"quote\""
                      : null;
              case PATH ->
                  (content == null && !(cited instanceof Evidence.Unreadable))
                          || !allowed.test(path)
                      ? "cites " + Words.quote(path) + ", which is no allowed file of the fixture"
                      : null;
              case QUOTE ->
                  content == null
                          || quote.isBlank()
                          || !content.replace("\r\n", "\n").contains(quote.replace("\r\n", "\n"))
                      ? "quotes " + Words.quote(quote) + ", which is not in " + Words.quote(path)
                      : null;
            };
        if (fault != null) {
          return new Finding(false, "claim " + (i + 1) + " " + fault);
        }
      }
      return new Finding(true, Words.count(claims.size(), "claim") + " examined");
    }

    private static String text(JsonNode node) {
      return node.isTextual() ? node.asText() : "";
    }
  }

  /** The parts of {@link QuotesFixture}, which are reported apart. */
  enum Part {
    SHAPE,
    PATH,
    QUOTE
  }
}
