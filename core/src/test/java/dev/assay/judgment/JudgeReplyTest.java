package dev.assay.judgment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.suite.RubricItem;
import dev.assay.value.Digest;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JudgeReplyTest {
  private static final QuoteCheck QUOTES =
      new QuoteCheck(
          List.of("The **--output** flag is gone —\nuse “--out-dir”.", "Second message."));

  private static Ruling read(String reply, Integer threshold) {
    return JudgeReply.read(
            reply,
            List.of(new RubricItem("a", "Names the flag.", threshold, 1, false)),
            _ -> Digest.of("q"),
            QUOTES)
        .rulings()
        .getFirst();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          {"items":[{"id":"a","met":true,"quote":"--output flag is gone - use \\"--out-dir\\""}]} | passed
          {"items":[{"id":"a","met":true,"quote":"The --output … Second message"}]} | passed
          Here it is: ```json {"items":[{"id":"a","met":true,"basis":"absence"}]} ``` | passed
          {"items":[{"id":"a","met":false,"reason":"no"}]} | failed
          {} | errored
          {"score":0} | errored
          {"reason":"bad"} | errored
          It passes. | errored
          {"items":[]} | errored
          {"items":[{"id":"a","met":true}]} | errored
          {"items":[{"id":"a","met":"true","basis":"whole"}]} | errored
          {"items":[{"id":"a","met":true,"basis":"trust me"}]} | errored
          {"items":[{"id":"a","met":true,"quote":"…"}]} | errored
          {"items":[{"id":"a","met":true,"quote":"invented","basis":"whole"}]} | errored
          {"items":[{"id":"a","met":true,"quote":"Second message … The --output"}]} | errored
          {"items":[{"id":"a","met":true,"quote":"--out-dir\\". Second"}]} | errored
          {"items":[{"id":"a","met":false,"met":true,"basis":"whole"}]} | errored
          {"items":[{"id":"a","met":true,"basis":"whole"},{"id":"a","met":false}]} | errored
          {"items":[{"id":"a","met":true,"basis":"whole"}]} {"items":[{"id":"a","met":false}]} | errored
          {"items":[{"id":"a","met":true,"basis":"whole"}]} On reflection it fails. | errored
          """)
  void onlyAVerifiedReplyGivesAVerdict(String reply, String status) {
    assertThat(read(reply, null).verdict().status()).isEqualTo(status);
  }

  @ParameterizedTest
  @CsvSource({"70,passed", "69.9,failed", "0,failed", "101,errored", "null,errored"})
  void aScoreIsMetAtItsThreshold(String score, String status) {
    assertThat(
            read(
                    "{\"items\":[{\"id\":\"a\",\"met\":true,\"basis\":\"whole\",\"score\":"
                        + score
                        + "}]}",
                    70)
                .verdict()
                .status())
        .isEqualTo(status);
  }

  @Property(seed = "6")
  void aDamagedReplyNeverTurnsAFailureIntoAPass(
      @ForAll @IntRange(max = 50) int at, @ForAll @StringLength(max = 4) String noise) {
    String reply = "{\"items\":[{\"id\":\"a\",\"met\":false,\"basis\":\"whole\"}]}  ";
    assertThat(
            read(reply.substring(0, at) + noise + reply.substring(at + 1), null).verdict().status())
        .isIn("failed", "errored");
  }

  @Property(seed = "7")
  void anyPieceOfAPassageIsAQuote(
      @ForAll @net.jqwik.api.constraints.AlphaChars @StringLength(min = 1) String piece,
      @ForAll @net.jqwik.api.constraints.AlphaChars String before) {
    assertThat(new QuoteCheck(List.of(before + "\n" + piece + ".")).contains("**" + piece + "**"))
        .isTrue();
  }
}
