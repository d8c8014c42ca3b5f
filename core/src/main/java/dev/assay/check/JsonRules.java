package dev.assay.check;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.attempt.Evidence;
import dev.assay.suite.Rule;
import dev.assay.value.Glob;
import dev.assay.value.Words;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** The rules about what JSON refers to. */
final class JsonRules {
  private JsonRules() {}

  /** Each part fails if there is nothing for it to examine. */
  static Finding quotes(Rule.QuotesFixture rule, JsonNode answer, Evidence evidence) {
    JsonNode list = answer.isArray() ? answer : answer.path("claims");
    List<JsonNode> claims = list.isArray() ? list.valueStream().toList() : List.of();
    if (claims.isEmpty()) {
      return new Finding(false, "there is no list of claims to examine");
    }
    Predicate<String> allowed = Glob.anyOf(rule.files());
    for (int i = 0; i < claims.size(); i++) {
      JsonNode claim = claims.get(i);
      String path =
          text(claim.has("path") ? claim.path("path") : claim.path("file"))
              .replaceFirst("^\\./", "");
      String quote = text(claim.path("quote"));
      String content = evidence.original(path) instanceof Evidence.Text(String text) ? text : null;
      String fault =
          switch (rule.part()) {
            case SHAPE ->
                text(claim.path("claim")).isBlank() || path.isBlank() || quote.isBlank()
                    ? "lacks a \"claim\", \"path\" or \"quote\""
                    : null;
            case PATH ->
                content == null || !allowed.test(path)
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

  static Finding references(Rule.ReferencesResolve rule, JsonNode document) {
    Pattern reference =
        Pattern.compile(
            "(?<!\\w)"
                + Arrays.stream(rule.pattern().split("<id>", -1))
                    .map(Pattern::quote)
                    .collect(joining("(\\w++(?:-\\w++){0,20})")));
    var seen = new ArrayList<String>();
    var dangling = new LinkedHashSet<String>();
    walk(
        document,
        rule.key(),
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

  private static String text(JsonNode node) {
    return node.isTextual() ? node.asText() : "";
  }
}
