package dev.assay.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GlobTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {*.log,*.tmp}       | x.log             | a/x.log
          {src/**/*.{c,h},d}  | src/a/b.h         | src/a/b.o
          {./a/,b}            | a/x               | a
          {src,}              | src/a             | a
          ./{src,}/**         | src/a             | a
          src/{a,{b,}}        | src/b             | src/c
          {src/,}a            | a                 | b
          a{,.bak}            | a                 | a.b
          {{name}}/*.py       | {{name}}/a.py     | name/a.py
          \\{a,b}             | {a,b}             | a
          **/a/**/b           | a/b               | ab
          build/              | build/x           | build
          build/**            | build/            | build
          src                 | src/a/b           | srcs
          *.md                | .a.md             | a.mdx
          a[!b]c              | axc               | a/c
          a[^b-]c             | axc               | a-c
          [à-ü]?              | é😀               | e😀
          [[:digit:]_]        | _                 | a
          []*]                | *                 | a
          app/[id]/*.tsx      | app/[id]/page.tsx | app/id/page.tsx
          [z-a]               | [z-a]             | z
          \\*                 | *                 | a
          caf?.md             | cafe\u0301.md     | caf.md
          cafe\u0301.md       | café.md           | cafe.md
          """)
  void acceptsAPathAndRejectsANearMiss(String pattern, String accepted, String rejected) {
    assertThat(Glob.of(pattern).matches(accepted)).isTrue();
    assertThat(Glob.of(pattern).matches(rejected)).isFalse();
  }

  @Test
  void aNameEndsWhereItEnds() {
    assertThat(Glob.of("a").matches("a\n")).isFalse();
    assertThat(Glob.ofFiles("*.yaml").matches("a.yaml/b")).isFalse();
  }

  @Test
  void onlyEmptyNamesMatchNothing() {
    assertThat(Glob.of("{,}").matches("a")).isFalse();
    assertThat(Glob.expand("{.env,}")).containsExactly(".env");
  }

  @Test
  void bracesAreBounded() {
    assertThatThrownBy(() -> Glob.of("{a,b}".repeat(40))).hasMessageContaining("more than 1,000");
  }

  @Property(seed = "17", tries = 500)
  void anyPatternIsReadAndAnyPathCanBeEscaped(
      @ForAll
          @StringLength(min = 1, max = 10)
          @Chars({'*', '?', '[', ']', '{', '}', ',', '\\', '!', '^', '-', 'a', 'é', '(', '$'})
          String name) {
    assertThat(Glob.of("x" + name).matches("y")).isFalse();
    String escaped = name.replaceAll("[^a]", "\\\\$0");
    assertThat(Glob.of(escaped).matches(name)).isTrue();
    assertThat(Glob.firstWildcard(escaped)).isNegative();
  }
}
