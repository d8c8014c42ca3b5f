package dev.assay.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import dev.assay.suite.Case;
import dev.assay.suite.Criteria;
import dev.assay.suite.RubricItem;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a text repeats a suite's criteria or its guidance. A fixture may rightly hold an
 * answer, or share a few lines with the guidance, so neither is enough alone.
 */
final class SecretTexts {
  /** Lengths are in bytes of plain text. A shorter phrase is not looked for. */
  private static final int PHRASE = 16;

  /** A rubric item this long is not there by chance. */
  private static final int LONG_ITEM = 40;

  /** A text repeats a document if it has all of it, or a third and at least this much. */
  private static final int LONG_EXCERPT = 120;

  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}]+");

  private final Set<String> items = new HashSet<>();
  private final Map<String, List<String>> criteriaByTask = new HashMap<>();
  private final List<Set<String>> documents = new ArrayList<>();
  private final List<String> sources = new ArrayList<>();
  private final PhraseFinder phrases;
  private @Nullable Set<String> wordings;

  /** What a text holds. */
  record Found(boolean criteria, boolean guidance) {
    boolean any() {
      return criteria || guidance;
    }
  }

  /** Takes the texts of the prompts, and of the skills and their references. */
  SecretTexts(List<Case> cases, List<String> guidance) {
    for (Case evalCase : cases) {
      String task = PhraseFinder.plain(evalCase.task().text());
      List<String> criteria = texts(evalCase.criteria()).toList();
      sources.addAll(criteria);
      if (task.length() >= PhraseFinder.SHORTEST) {
        criteria.stream()
            .map(PhraseFinder::plain)
            .filter(text -> text.length() > 1 && !task.contains(text))
            .forEach(criteriaByTask.computeIfAbsent(task, _ -> new ArrayList<>())::add);
      }
      // The reference may be a passage of the very document that the task is about.
      evalCase.criteria().rubric().stream()
          .map(RubricItem::text)
          .filter(text -> !text.equals(evalCase.criteria().reference()))
          .map(PhraseFinder::plain)
          .filter(item -> size(item) >= PHRASE && !task.contains(item))
          .forEach(items::add);
    }
    guidance.stream()
        .map(SecretTexts::lines)
        .filter(lines -> !lines.isEmpty())
        .forEach(documents::add);
    sources.addAll(guidance);
    phrases =
        new PhraseFinder(
            Stream.of(
                    items,
                    criteriaByTask.keySet(),
                    documents.stream().flatMap(Set::stream).collect(toSet()))
                .flatMap(Set::stream)
                .collect(toSet()));
  }

  Found in(String text) {
    String plain = PhraseFinder.plain(text);
    Set<String> found = phrases.in(plain);
    List<String> rubric = found.stream().filter(items::contains).toList();
    return new Found(
        rubric.size() > 1
            || rubric.stream().anyMatch(item -> size(item) >= LONG_ITEM)
            || found.stream()
                .flatMap(task -> criteriaByTask.getOrDefault(task, List.of()).stream())
                .anyMatch(plain::contains),
        documents.stream().anyMatch(lines -> repeats(found, lines)));
  }

  /**
   * Whether a short text, such as a commit's message, has even one rubric item or line of guidance.
   */
  boolean quotedBy(String text) {
    return phrases.in(PhraseFinder.plain(text)).stream()
        .anyMatch(phrase -> !criteriaByTask.containsKey(phrase));
  }

  /** Whether it has three words in a row of them, or the whole of a shorter criterion. */
  boolean echoedBy(String text) {
    if (wordings == null) {
      wordings =
          sources.stream()
              .flatMap(source -> runs(source, Math.clamp(words(source).size(), 1, 3)))
              .collect(toSet());
    }
    return Stream.of(1, 2, 3).flatMap(length -> runs(text, length)).anyMatch(wordings::contains);
  }

  private static Stream<String> runs(String text, int length) {
    List<String> words = words(text);
    return IntStream.rangeClosed(length, words.size())
        .mapToObj(end -> String.join(" ", words.subList(end - length, end)));
  }

  private static List<String> words(String text) {
    return WORD.matcher(text.toLowerCase(Locale.ROOT)).results().map(MatchResult::group).toList();
  }

  private static boolean repeats(Set<String> found, Set<String> lines) {
    int shared = found.stream().filter(lines::contains).mapToInt(SecretTexts::size).sum();
    if (shared == 0) {
      return false;
    }
    int all = lines.stream().mapToInt(SecretTexts::size).sum();
    return shared == all || (shared >= LONG_EXCERPT && shared * 3 >= all);
  }

  /** The lines of prose. A code example is often taken from the project itself. */
  private static Set<String> lines(String document) {
    return document
        .replaceAll("(?ms)^\\h*```.*?^\\h*```", "")
        .lines()
        .map(PhraseFinder::plain)
        .filter(line -> size(line) >= PHRASE && line.length() >= PhraseFinder.SHORTEST)
        .collect(toSet());
  }

  private static Stream<String> texts(Criteria criteria) {
    Stream<String> wanted =
        criteria.checks().stream().flatMap(check -> check.rule().answers().stream());
    return Stream.of(
            wanted,
            criteria.rubric().stream().map(RubricItem::text),
            Stream.ofNullable(criteria.reference()))
        .flatMap(texts -> texts);
  }

  /** In bytes, since one Chinese character says as much as three letters. */
  private static int size(String phrase) {
    return phrase.getBytes(UTF_8).length;
  }
}
