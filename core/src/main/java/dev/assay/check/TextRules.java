package dev.assay.check;

import dev.assay.attempt.Evidence;
import dev.assay.suite.Rule;
import dev.assay.value.Regex;
import dev.assay.value.Words;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The rules that read text. */
final class TextRules {
  private static final Pattern URL =
      Pattern.compile(
          "(?i)\\bhttps?://[^\\s<>\"'`\\\\|\\[\\](){}\\u3000-\\u303f\\uff00-\\uffef]++");
  private static final Pattern WORD = Pattern.compile("\\S++");

  private TextRules() {}

  static Finding apply(Rule.OnText rule, String text, boolean ignoreCase, Evidence evidence) {
    UnaryOperator<String> fold = ignoreCase ? TextRules::fold : UnaryOperator.identity();
    String folded = fold.apply(text);
    Predicate<String> occurs = wanted -> folded.contains(fold.apply(wanted));
    return switch (rule) {
      case Rule.Contains(String wanted) -> any(List.of(wanted), occurs);
      case Rule.ContainsAny(List<String> wanted) -> any(wanted, occurs);
      case Rule.ContainsAll(List<String> wanted) -> all(wanted, occurs);
      case Rule.InOrder(List<String> wanted) -> inOrder(wanted, folded, fold);
      case Rule.Equals(String wanted) ->
          folded.strip().equals(fold.apply(wanted).strip())
              ? new Finding(true, "is " + Words.quote(text))
              : new Finding(false, "is " + Words.quote(text) + ", not " + Words.quote(wanted));
      case Rule.Matches(String pattern) ->
          Regex.compile(pattern, ignoreCase)
              .find(text)
              .map(match -> new Finding(true, "found " + Words.quote(match)))
              .orElseGet(() -> new Finding(false, "nothing matches " + Words.quote(pattern)));
      case Rule.Length length -> length(length, text);
      case Rule.UrlsFromInputs _ -> urls(text, evidence);
    };
  }

  /** Upper case makes one letter of the Greek sigmas, and of ß and ss. */
  private static String fold(String text) {
    return text.toLowerCase(Locale.ROOT).toUpperCase(Locale.ROOT);
  }

  private static Finding any(List<String> wanted, Predicate<String> occurs) {
    List<String> found = wanted.stream().filter(occurs).toList();
    return found.isEmpty()
        ? new Finding(false, "did not find " + quoted(wanted))
        : new Finding(true, "found " + quoted(found));
  }

  private static Finding all(List<String> wanted, Predicate<String> occurs) {
    List<String> missing = wanted.stream().filter(occurs.negate()).toList();
    return missing.isEmpty()
        ? new Finding(true, "found " + quoted(wanted))
        : new Finding(false, "did not find " + quoted(missing));
  }

  private static Finding inOrder(List<String> wanted, String text, UnaryOperator<String> fold) {
    int from = 0;
    for (int i = 0; i < wanted.size(); i++) {
      String next = fold.apply(wanted.get(i));
      int at = text.indexOf(next, from);
      if (at < 0) {
        return new Finding(
            false,
            "did not find "
                + Words.quote(wanted.get(i))
                + (i == 0 ? "" : " after " + Words.quote(wanted.get(i - 1))));
      }
      from = at + next.length();
    }
    return new Finding(true, "found in order " + quoted(wanted));
  }

  private static Finding length(Rule.Length rule, String text) {
    long length =
        switch (rule.unit()) {
          case CHARACTERS -> text.codePointCount(0, text.length());
          case UTF16_UNITS -> text.length();
          case WORDS -> WORD.matcher(text).results().count();
          case LINES -> text.lines().count();
        };
    String seen = "has " + Words.count(length, Words.of(rule.unit()).replaceFirst("s$", ""));
    if (rule.min() != null && length < rule.min()) {
      return new Finding(false, seen + ", fewer than " + rule.min());
    }
    if (rule.max() != null && length > rule.max()) {
      return new Finding(false, seen + ", more than " + rule.max());
    }
    return new Finding(true, seen);
  }

  private static Finding urls(String text, Evidence evidence) {
    var invented = new LinkedHashSet<>(urlsIn(text).toList());
    int cited = invented.size();
    if (cited == 0) {
      return new Finding(true, "has no URL");
    }
    evidence
        .inputs()
        .takeWhile(_ -> !invented.isEmpty())
        .flatMap(TextRules::urlsIn)
        .forEach(invented::remove);
    return invented.isEmpty()
        ? new Finding(true, "has " + Words.count(cited, "URL") + ", all from the inputs")
        : new Finding(false, "not in the inputs: " + quoted(List.copyOf(invented)));
  }

  private static Stream<String> urlsIn(String text) {
    return URL.matcher(text)
        .results()
        .map(
            match -> {
              String url = match.group();
              int end = url.length();
              while (".,;:!?*_/".indexOf(url.charAt(end - 1)) >= 0) {
                end--;
              }
              return url.substring(0, end);
            });
  }

  private static String quoted(List<String> texts) {
    return Words.some(texts.stream().map(Words::quote).toList());
  }
}
