package dev.assay.value;

import static org.assertj.core.api.Assertions.assertThat;

import java.text.Normalizer;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.statistics.Statistics;
import net.jqwik.api.statistics.StatisticsReport;

/** The JDK's engine and RE2 agree, on generated patterns and texts. */
@PropertyDefaults(edgeCases = EdgeCasesMode.NONE)
class RegexEnginesTest {
  private static final List<String> PIECES =
      List.of(
          "a", "A", "b", "k", "\u212a", "1", "٣", "_", "-", " ", "\u00a0", "\n", "\r\n", "\r",
          "\u2028", "é", "e\u0301", "\u0301", "ß", "ẞ", "σ", "ς", "Σ", "中", "를", "ก", "\u0e34",
          "😀", "\ufe0f", "𐐀", "𐐨");

  private static final String CLASSES_AND_ANCHORS =
      """
      . . \\w \\W \\d \\D \\s \\S \\n \\r \\R [a-k] [^a] [Aa] [^\\w\\n] [\\s\\S] [é😀] \\p{Lu} \\P{L} \\pM
      ^ ^ $ $ \\b \\b \\B \\A \\z
      """;

  @Provide
  Arbitrary<String> patterns() {
    return Combinators.combine(
            Arbitraries.of("", "", "(?m)", "(?i)", "(?s)", "(?ims)", "(?am)"), branches(2))
        .as(String::concat);
  }

  private static Arbitrary<String> branches(int depth) {
    Arbitrary<String> atom =
        Arbitraries.oneOf(
            Arbitraries.of(PIECES), Arbitraries.of(CLASSES_AND_ANCHORS.strip().split("\\s", -1)));
    if (depth > 0) {
      atom = Arbitraries.oneOf(atom, atom, branches(depth - 1).map(inner -> "(" + inner + ")"));
    }
    return Combinators.combine(
            atom, Arbitraries.of("|||||*|+|?|*?|+?|{2}|{0,2}|{2,}".split("\\|", -1)))
        .as(String::concat)
        .list()
        .ofMinSize(1)
        .ofMaxSize(4)
        .map(parts -> String.join("", parts))
        .list()
        .ofMinSize(1)
        .ofMaxSize(2)
        .map(branches -> String.join("|", branches));
  }

  @Provide
  Arbitrary<List<String>> texts() {
    return Arbitraries.of(PIECES)
        .list()
        .ofMaxSize(8)
        .map(pieces -> String.join("", pieces))
        .list()
        .ofSize(8);
  }

  @Property(seed = "17", tries = 400)
  @StatisticsReport(StatisticsReport.StatisticsReportMode.OFF)
  void bothEnginesFindTheSame(
      @ForAll("patterns") String pattern, @ForAll("texts") List<String> texts) {
    Regex plain = Regex.compile(pattern, false);
    // The lookahead changes nothing, but keeps the pattern from RE2.
    Regex withLookahead = Regex.compile("(?=)" + pattern, false);
    // Engines may end a loop whose round is empty at different places.
    boolean sameExtent =
        RegexParser.parse(new RegexSource(pattern), "")
            .all()
            .noneMatch(part -> part instanceof RegexPart.Repeat loop && loop.part().mayBeEmpty());
    for (String text : texts) {
      Optional<String> linear = plain.findInLinearTime(text);
      Optional<String> backtracked = withLookahead.find(text);
      assertThat(linear.isPresent()).as(text).isEqualTo(backtracked.isPresent());
      if (sameExtent) {
        assertThat(linear).as(text).isEqualTo(backtracked);
      }
      Statistics.collect(linear.isPresent());
    }
    Statistics.coverage(
        coverage -> {
          coverage.check(true).percentage(share -> share > 20);
          coverage.check(false).percentage(share -> share > 20);
        });
  }

  @Property(seed = "17", tries = 100)
  void equivalentTextsMatchAlike(
      @ForAll("patterns") String pattern, @ForAll("texts") List<String> texts) {
    Regex regex = Regex.compile(pattern, false);
    for (String text : texts) {
      assertThat(regex.find(Normalizer.normalize(text, Normalizer.Form.NFD)))
          .isEqualTo(regex.find(text));
    }
  }

  /** Letters, and marks that NFC would compose with them or put in another order. */
  private static final String MEMBERS =
      "aez\u0300\u0301\u0323अहािौ\u093cءاي\u064b\u064e\u0652\u0654กฮ\u0e31\u0e38\u0e3a\u0e48\u0e4b\u1100\u1161\u11a8";

  @Provide
  Arbitrary<String> classes() {
    Arbitrary<Character> member = Arbitraries.chars().with(MEMBERS);
    Arbitrary<String> range =
        Combinators.combine(member, member).as((a, b) -> a < b ? a + "-" + b : b + "-" + a);
    // A single member comes last, where no mark can be meant to join it.
    return Combinators.combine(
            Arbitraries.of("[", "[^", "[e"), range.list().ofMinSize(1).ofMaxSize(4), member)
        .as((opening, ranges, last) -> opening + String.join("", ranges) + last + "]");
  }

  @Property(seed = "17", tries = 200)
  void aClassHoldsWhatTheJdkReadsInIt(@ForAll("classes") String members) {
    Pattern jdk = Pattern.compile(members);
    for (String character :
        (MEMBERS + "-béź\u0302\u0626\u0e39\u0e40가")
            .codePoints()
            .mapToObj(Character::toString)
            .toList()) {
      boolean held = jdk.matcher(character).matches();
      assertThat(Regex.compile(members, false).find(character).isPresent())
          .as(character)
          .isEqualTo(held);
      assertThat(Glob.of(members).matches(character)).as(character).isEqualTo(held);
    }
  }

  @Provide
  Arbitrary<String> noise() {
    return Arbitraries.strings().withChars("()[]{}\\^$|?*+-,<>=!:#&.12abpPQEuxk😀").ofMaxLength(10);
  }

  @Property(seed = "17", tries = 1000)
  void anyTextIsAPatternOrIsRefusedClearly(@ForAll("noise") String pattern) {
    try {
      Regex.compile(pattern, false)
          .find(pattern)
          .ifPresent(match -> assertThat(pattern).contains(match));
    } catch (PatternSyntaxException e) {
      assertThat(e.getDescription()).isNotBlank();
    }
  }
}
