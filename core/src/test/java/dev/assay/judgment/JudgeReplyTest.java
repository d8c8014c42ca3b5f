package dev.assay.judgment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.suite.RubricItem;
import dev.assay.value.Digest;
import dev.assay.value.Picture;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JudgeReplyTest {
  private static final QuoteCheck QUOTES =
      new QuoteCheck(
          List.of("The **--output** flag is gone —\nuse “--out-dir”.", "Second message."));

  private static Ruling read(String reply, Integer threshold) {
    return read(reply, new RubricItem("a", "Names no old flag.", threshold, 1, false, false));
  }

  private static Ruling read(String reply, RubricItem item, JudgeEvidence.Part... work) {
    var shown = new JudgeEvidence(List.of(), true, List.of(work), QUOTES, List.of());
    return JudgeReply.read(reply, List.of(item), _ -> Digest.of("q"), shown).rulings().getFirst();
  }

  private static Ruling readEntry(String keys, String item, JudgeEvidence.Part... work) {
    return read(
        "{\"items\":[{\"id\":\"a\"," + keys.replace('\'', '"') + "}]}",
        new RubricItem("a", item, null, 1, false, false),
        work);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          Gives the total as 42.              | errored
          Cites section 179.                  | errored
          Notes the known issues.             | errored
          Nennt die Summe.                    | errored
          给出总数                             | errored
          Explains why it was not available.  | errored
          Tells the user that nothing is due. | errored
          Does not say that it is done.       | passed
          Steers clear of blame.              | passed
          Does not apologise.                 | passed
          Doesn't apologise.                  | passed
          no_signature_line                   | passed
          skipsTheDraft                       | passed
          Answers without looking it up.      | passed
          Leaves the tests as they are.       | passed
          Enthält keine Entschuldigung.       | passed
          Не извиняется.                      | passed
          不要道歉                             | passed
          謝罪しない                           | passed
          """)
  void absenceProvesOnlyAnItemAboutAbsence(String item, String status) {
    assertThat(readEntry("'met':true,'basis':'absence'", item).verdict().status())
        .isEqualTo(status);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          'met':false                                       | errored | false
          'met':true,'basis':'whole'                        | errored | false
          'met':false,'quote':'Second message'              | errored | false
          'met':true,'quote':'Second message','unread':null | errored | false
          'met':false,'unread':true                         | errored | true
          'met':null,'unread':true                          | errored | true
          'met':true,'quote':'Second message','unread':true | errored | true
          'met':true,'quote':'Second message'               | passed  | true
          'met':false,'unread':false                        | failed  | true
          """)
  void anItemThatMayRestOnAnUnreadFileHasNoVerdict(String keys, String status, boolean settled) {
    Ruling ruling =
        readEntry(
            keys, "Has a chart.", JudgeEvidence.Part.unread("file", "a.xlsx", "it is damaged"));
    assertThat(ruling.verdict().status()).isEqualTo(status);
    assertThat(ruling.isSettled()).isEqualTo(settled);
  }

  @Test
  void aPictureIsABasisOnlyIfOneWasShown() {
    var picture = JudgeEvidence.Part.of("file", new Picture("a.png", "image/png", ""));
    String keys = "'met':true,'basis':'picture'";
    assertThat(readEntry(keys, "Has a chart.", picture).verdict().status()).isEqualTo("passed");
    assertThat(readEntry(keys, "Has a chart.").isSettled()).isFalse();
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
          {"items":[{"id":"a","met":false,"quote":"e"}]} | failed
          <think>{"items":[{"id":"a","met":true,"basis":"whole"}]}</think>{"items":[{"id":"a","met":false}]} | failed
          <think>{"items":[{"id":"a","met":true,"basis":"whole"}]} | errored
          {"items":[{"id":"a","met":true,"quote":"e"}]} | errored
          {"items":[{"id":"a","met":true,"basis":"unread"}]} | errored
          {"items":[{"id":"a","quote":null,"basis":"whole","unread":null,"met":true,"score":null}],"blocked":null} | passed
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
}
