package dev.assay.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.node.TextNode;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The dialect, as docs/checks.md states it. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RegexTest {
  static Stream<Arguments> lines() {
    return Stream.of(
        arguments("^v1$", "v1\n", "v1\n\n"),
        arguments("^v1$", "v1\r\n", "v1\nv2"),
        arguments("^v1\\z", "v1", "v1\n"),
        arguments("(?m)^DONE$", "start\r\nDONE\r\nend", "start\r\nDONE.\r\nend"),
        arguments("(?m)^DONE$", "start\rDONE\rend", "start DONE\r"),
        arguments("(?m)^$", "", "a\r\nb\r\n"),
        arguments("a.*\\n\\nb", "a1\r\n\r\nb", "a1\r\nb"),
        arguments("a.b", "a😀b", "a\rb"),
        arguments("(?s)a.b", "a\r\nb", "a\n\nb"),
        arguments("(?m)^a$\\r\\n", "a\r\n", "a\n"),
        arguments("a\\Rb", "a\u2028b", "a b"));
  }

  static Stream<Arguments> words() {
    return Stream.of(
        arguments("\\bошибка\\b", "Это ошибка.", "ошибками"),
        arguments("\\büber\\b", "über uns", "darüber"),
        arguments("\\bAPI\\b", "使用API接口", "使用APIs接口"),
        arguments("\\bAPI\\b", "API를 쓰세요", "APIé"),
        arguments("\\b错误\\b", "这是错误的", "这是错的"),
        arguments("\\b오류\\b", "큰 오류.", "오류가"),
        arguments("\\bก\\b", "กข", "กิน"),
        arguments("\\bWarning", "⚠️Warning", "𝒜Warning"),
        arguments("^\\w+$", "हिन्दी_1", "a-b"),
        arguments("(?a)^\\w+\\b", "aé", "éa"),
        arguments("^\\d+$", "42", "٤٢"),
        arguments("a\\sb", "a\u00a0b", "a_b"),
        arguments("(?i)ΟΔΟΣ", "οδος", "οδο"),
        arguments("(?i:a)b|c(?i)d", "cD", "aB"),
        arguments("^caf[é].$", "cafe\u0301!", "cafe!"),
        arguments("^cafe\u0301+[e\u0301]e\\u0301$", "caféééé", "cafeee"));
  }

  static Stream<Arguments> marks() {
    return Stream.of(
        arguments("^[अ-हा-ौ]+$", "किताब", "कि-ताब"),
        arguments("^[ก-ฮั-ฺ]+$", "กิน", "ก-น"),
        arguments("[ء-ي\u064b-\u0652]", "\u064e", "-"),
        arguments("^[a-z\u0301]$", "z", "é"),
        arguments("^[e\u0300-\u0302]$", "\u0301", "è"),
        arguments("^[e\u0302\u0323-]+$", "ệ-", "e"),
        arguments("^[\u1112\u1161\u11ab]$", "한", "하"));
  }

  static Stream<Arguments> spellings() {
    return Stream.of(
        arguments("^[\\w\\Q.-]\\E]+$", "a.-]", "a/"),
        arguments("^\\\\Q.$", "\\Qa", "Qa"),
        arguments("^x{2}{3}$", "xxxxxx", "xx"),
        arguments("^(?c-)[\\12]\\p{InLatin-1Supplement}$", "\né", "\ne"),
        arguments("^\\p{Punct}+$", "$+<=>^`|~!", "¿"),
        arguments("^\\p{Alpha}\\p{Digit}\\p{IsAlpha}$", "a1é", "é1é"),
        arguments("{\"a\": 1}", "{\"a\": 1}", "\"a\": 1"),
        arguments("^a{,2}$", "aa", "aaa"),
        arguments("^[][&&]+$", "]&[", "a"),
        arguments("^[\\w-.]+$", "a-b.c", "a,b"),
        arguments("^[^\\W\\d]+$", "é", "é1"),
        arguments("a[^]b", "a\nb", "ab"),
        arguments("^[[:upper:]][[:^digit:]]$", "Ab", "A1"),
        arguments("^\\p{Han}\\p{Script=Greek}\\pL\\P{Lu}$", "中αab", "中αaB"),
        arguments("^\\u{1F600}\\uD83D\\uDE00\\U0001F600\\x{1F600}$", "😀😀😀😀", "😀😀😀"),
        arguments("\\N{EM DASH}\\/\\040", "—/ ", "-/ "),
        arguments("\\Qa.b\\E+", "a.b", "axb"),
        arguments("(?x) a \\  b # note", "a b", "ab"),
        arguments("^(?:^|a){2}b", "ab", "aaab"));
  }

  @ParameterizedTest
  @MethodSource({"lines", "words", "marks", "spellings"})
  void meansTheSameOnBothEngines(String pattern, String accepted, String rejected) {
    for (String written : new String[] {pattern, "(?!never)" + pattern}) {
      assertThat(Regex.compile(written, false).find(accepted)).isPresent();
      assertThat(Regex.compile(written, false).find(rejected)).isEmpty();
    }
    assertThat(Regex.compile(pattern, false).findInLinearTime(accepted)).isPresent();
    assertThat(Regex.compile(pattern, false).findInLinearTime(rejected)).isEmpty();
  }

  static Stream<Arguments> backtracking() {
    return Stream.of(
        arguments("(?P<a_b>\\w)(?P=a_b)\\k<a_b>\\1", "éééé", "ééée"),
        arguments("(?<=\\p{L})x", "𝒜x", "😀x"),
        arguments("(?<!not\\s+)good", "so  good", "not  good"),
        arguments("a++b|(?>c+)c", "aab", "ccc"));
  }

  @ParameterizedTest
  @MethodSource("backtracking")
  void hasLookaroundAndBackreferences(String pattern, String accepted, String rejected) {
    assertThat(Regex.compile(pattern, false).find(accepted)).isPresent();
    assertThat(Regex.compile(pattern, false).find(rejected)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(a",
        "a)",
        "[a",
        "[z-a]",
        "*a",
        "a**",
        "a{2,1}",
        "\\",
        "\\y",
        "(a)\\2",
        "\\k<x>",
        "(?z)",
        "\\p{Nothing}",
        "[\\uD83C-\\uDBFF]",
        "(((a?){1000}){1000}){1000}"
      })
  void refusesWhatItCannotRead(String pattern) {
    assertThatThrownBy(() -> Regex.compile(pattern, false))
        .isInstanceOf(PatternSyntaxException.class);
  }

  @Test
  void aRangeIsReadAsWrittenInJsonToo() {
    // Normalising would swap the two marks in the middle.
    var wanted = Json.object().put("matches", "^[\u0e48-\u0e4b\u0e38-\u0e3a]$");
    assertThat(JsonPatterns.includes(TextNode.valueOf("\u0e39"), wanted)).isTrue();
    assertThat(JsonPatterns.includes(TextNode.valueOf("\u0e40"), wanted)).isFalse();
  }

  @Test
  void choicesThatReadNothingEndToo() {
    assertThat(Regex.compile("(a?|b?)".repeat(60) + "\\b", false).find("")).isEmpty();
  }

  @Test
  void ordinaryPatternsAreDecidedOnALargeAnswer() {
    String text = "Größe der Wörter, 中文 und mehr\r\n".repeat(2000) + "END";
    assertThat(Regex.compile("\\bder\\b[\\s\\S]*missing", false).find(text)).isEmpty();
    assertThat(Regex.compile("(?=.*\\bder\\b)(?=.*\\bmissing\\b)", false).find(text)).isEmpty();
    assertThat(Regex.compile("^(.|\\n)*END$", false).find(text)).isPresent();
    assertThat(Regex.compile("^(?=G)(.|\\n)*END$", false).find(text)).isPresent();
  }
}
