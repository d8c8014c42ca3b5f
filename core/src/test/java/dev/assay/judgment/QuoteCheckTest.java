package dev.assay.judgment;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QuoteCheckTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          It works. Then it stops.       | It works. … it stops.     | true
          It works. Then it stops.       | It works.…it stops        | true
          It works. Then it stops.       | It works [...] it stops   | true
          Run a. Then ./build it         | Run a. Then … ./build     | true
          call(f, [...rest]) now         | f, [...rest]              | true
          abc...def and more             | abc...def                 | true
          Set "v": "2.1.0" there         | "v": "2.1.0"              | true
          Then run npm test again        | npm test                  | true
          Cafe\u0301 ouvert ce soir      | Caf\u00e9 ouvert          | true
          本月的合计金额是四十二          | 合计金额                   | true
          42                             | 42                        | true
          Yes.                           | Yes                       | true
          🎉                             | 🎉                        | true
          The total is 42 today          | 42                        | false
          The total is 42 today          | e                         | false
          The total is 42 today          | T … e … t … a … l … i … s | false
          A line ------------ of dashes  | --------                  | false
          本月的合计金额是四十二          | 的                         | false
          It costs 1.5 million           | costs 15 million          | false
          It works. Then it stops.       | it stops … It works       | false
          Yes.                           | …                         | false
          """)
  void aQuoteIsProofIfItIsThereAndLongEnough(String text, String quote, boolean proof) {
    var quotes = new QuoteCheck(List.of(text));
    assertThat(quotes.contains(quote) && quotes.isLongEnough(quote)).isEqualTo(proof);
  }

  @Provide
  Arbitrary<List<String>> pieces() {
    return Arbitraries.of(
            "a", "b", "c", "7", "word", "é", "e\u0301", "語", "한", "😀", ".", ".", "...", "…", "[",
            "]", "(", ")", " ", "\n", "\r\n", "*", "`", "“", "—", "\u200b")
        .list()
        .ofMinSize(40)
        .ofMaxSize(80);
  }

  @Property(seed = "7", tries = 3000)
  void anyPassagesAboveTheMinimumCutFromATextInOrderVerify(
      @ForAll("pieces") List<String> pieces,
      @ForAll @Size(min = 2, max = 6) List<@IntRange(max = 100) Integer> percents,
      @ForAll @IntRange(max = 4) int separator) {
    List<Integer> cuts = percents.stream().map(at -> at * pieces.size() / 100).sorted().toList();
    var passages = new ArrayList<String>();
    for (int i = 1; i < cuts.size(); i += 2) {
      passages.add(String.join("", pieces.subList(cuts.get(i - 1), cuts.get(i))));
    }
    Assume.that(passages.stream().anyMatch(QuoteCheckTest::isAboveMinimum));
    String quote =
        String.join(List.of(" … ", "…", "...", " ... ", "\n…\n").get(separator), passages);
    var quotes = new QuoteCheck(List.of(String.join("", pieces)));
    assertThat(quotes.contains(quote)).as("%s is there", quote).isTrue();
    assertThat(quotes.isLongEnough(quote)).as("%s is long enough", quote).isTrue();
  }

  private static boolean isAboveMinimum(String passage) {
    return passage.replaceAll("[\\s.…*`\u200b\u0301]", "").codePoints().count()
            >= QuoteCheck.SHORTEST
        && passage.codePoints().filter(Character::isLetterOrDigit).count() >= 3;
  }
}
