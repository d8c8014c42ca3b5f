package dev.assay.check;

import static dev.assay.testing.FakeEvidence.answer;
import static dev.assay.testing.TestValues.check;
import static dev.assay.testing.TestValues.not;
import static dev.assay.testing.TestValues.subject;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.attempt.DocumentLabels;
import dev.assay.attempt.Evidence;
import dev.assay.suite.Check;
import dev.assay.testing.FakeEvidence;
import dev.assay.testing.TestValues;
import dev.assay.value.Digest;
import dev.assay.value.Verdict;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.NotBlank;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What text checks make of documents. */
class DocumentChecksTest {
  private static final Check.Subject FILE = subject("a.docx", null, null, false);
  private static final Check.Subject EVERYTHING =
      new Check.Subject(null, null, null, false, Check.Scope.EVERYTHING);

  private static Verdict verdict(Check check, FakeEvidence evidence) {
    return Grade.of(
            1,
            Digest.of(""),
            TestValues.criteria(List.of(check)),
            evidence,
            null,
            List.of(),
            same -> same)
        .checks()
        .getFirst()
        .verdict();
  }

  @Test
  void aFileThatIsNotTextNeitherPassesNorFailsATextCheck() {
    FakeEvidence evidence = answer("Done.").left("a.docx", new Evidence.Binary(3));
    assertThat(verdict(check(new TextRule.Contains("42"), FILE), evidence))
        .isEqualTo(new Verdict.Errored("a.docx could not be read: it is not UTF-8 text"));
  }

  private static FakeEvidence left(String text) {
    return answer("Done.")
        .left(
            "a.docx",
            text == null ? new Evidence.Unreadable("it is damaged") : new Evidence.Document(text));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ⟦page 1⟧ It is 42.      | passed  | failed
          ⟦page 42⟧ It is 7.      | failed  | passed
                                  | errored | errored
          ⟦A1⟧ ⟦not calculated⟧   | errored | errored
          42 ⟦not calculated⟧     | passed  | failed
          """)
  void everyWayToLookInADocumentAgrees(String text, String wanted, String forbidden) {
    for (Check check :
        List.of(
            check(new TextRule.Contains("42"), FILE),
            check(new TextRule.Contains("42"), EVERYTHING),
            check(new FileRule.FileExists("*.docx", "42")))) {
      assertThat(verdict(check, left(text)).status()).as("%s", check).isEqualTo(wanted);
      assertThat(verdict(not(check), left(text)).status()).as("not %s", check).isEqualTo(forbidden);
    }
  }

  @Test
  void anUnreadableDocumentIsNoErrorWhereItCouldNotChangeTheResult() {
    FakeEvidence evidence = left(null).wrote("b.txt", "42");
    Check contains = check(new TextRule.Contains("42"), EVERYTHING);
    assertThat(verdict(contains, evidence)).isInstanceOf(Verdict.Passed.class);
    assertThat(verdict(not(contains), evidence)).isInstanceOf(Verdict.Failed.class);
    assertThat(verdict(check(new FileRule.FileExists("*.docx", null)), evidence))
        .isInstanceOf(Verdict.Passed.class);
    assertThat(verdict(check(new TextRule.Contains("42")), left(null)))
        .isInstanceOf(Verdict.Failed.class);
  }

  @Test
  void aUrlMayStandInAnInputThatCouldNotBeRead() {
    FakeEvidence evidence = answer("See https://example.com").given("a.pdf", "");
    Check check = check(new TextRule.UrlsFromInputs());
    assertThat(verdict(check, evidence)).isInstanceOf(Verdict.Failed.class);
    assertThat(verdict(check, evidence.left("a.pdf", new Evidence.Unreadable("a scan"))))
        .isInstanceOf(Verdict.Errored.class);
  }

  @Test
  void labelsAreNotCounted() {
    FakeEvidence evidence =
        left("⟦slide 1⟧\n⟦title⟧ One two ⟦see footnote 1⟧\n⟦A2⟧ three\t⟦D2⟧ four\n");
    assertThat(verdict(check(new TextRule.Length(4, 4, TextRule.Unit.WORDS), FILE), evidence))
        .isInstanceOf(Verdict.Passed.class);
    assertThat(evidence.file("a.docx").checkedText()).contains("One two\nthree\tfour");
  }

  @Test
  void aMaskedSecretInADocumentLeavesNoResult() {
    FakeEvidence evidence = left("It is [masked KEY]").withMasked("KEY");
    assertThat(verdict(not(check(new FileRule.FileExists("*.docx", "42"))), evidence))
        .isInstanceOf(Verdict.Unrun.class);
  }

  @Property(seed = "1", tries = 200)
  void noWordsOfADocumentCanBeTakenForALabel(
      @ForAll @Chars({'⟦', '⟧', 'a', ' ', '\n'}) String label,
      @ForAll @NotBlank @Chars({'⟦', '⟧', 'a', ' ', '\t'}) String words) {
    String own = DocumentLabels.escape(words.strip());
    assertThat(
            DocumentLabels.remove(
                DocumentLabels.of(label) + " " + own + " " + DocumentLabels.of(label)))
        .isEqualTo(own);
  }
}
