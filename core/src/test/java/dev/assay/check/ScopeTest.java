package dev.assay.check;

import static dev.assay.testing.FakeEvidence.answer;
import static dev.assay.testing.TestValues.check;
import static dev.assay.testing.TestValues.not;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.attempt.Evidence;
import dev.assay.suite.Check;
import dev.assay.suite.Rule;
import dev.assay.suite.Task;
import dev.assay.testing.FakeEvidence;
import dev.assay.testing.TestValues;
import dev.assay.value.Digest;
import dev.assay.value.Verdict;
import dev.assay.value.Words;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which of an agent's replies and files a text check reads. */
class ScopeTest {
  private static final Rule FORTY_TWO = new TextRule.Contains("42");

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

  private static Check in(String scope) {
    return check(
        FORTY_TWO,
        new Check.Subject(
            null, null, null, false, Words.parse(Check.Scope.class, scope).orElse(null)));
  }

  private static FakeEvidence withTextIn(String place) {
    return switch (place) {
      case "answer" -> answer("It is 42.");
      case "earlier turn" -> answer("Bye.").after("It is 42.", "Thanks.");
      case "question" -> answer("Bye.").after("Is it 42?", Task.Dialogue.AUTOMATIC_REPLY);
      case "file" -> answer("Saved to report.md.").wrote("report.md", "It is 42.");
      case "cache" -> answer("Done.").wrote("node_modules/a.js", "42");
      default -> answer("No.");
    };
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          default    | answer       | passed | failed
          default    | earlier turn | failed | failed
          default    | question     | passed | failed
          default    | file         | failed | passed
          answer     | question     | failed | passed
          answer     | earlier turn | failed | passed
          replies    | earlier turn | passed | failed
          replies    | file         | failed | passed
          everything | earlier turn | passed | failed
          everything | file         | passed | failed
          everything | cache        | failed | passed
          everything | nowhere      | failed | passed
          """)
  void aCheckAndItsNegationReadTheirScope(
      String scope, String place, String positive, String negative) {
    assertThat(verdict(in(scope), withTextIn(place)).status()).isEqualTo(positive);
    assertThat(verdict(not(in(scope)), withTextIn(place)).status()).isEqualTo(negative);
  }

  @Test
  void aFailureSaysWhenTheTextIsInAFile() {
    assertThat(verdict(in("default"), withTextIn("file")).detail())
        .contains("report.md", "`in: everything`");
  }

  @Test
  void theWholeCheckMustHoldForOneText() {
    Check both = check(new TextRule.ContainsAll(List.of("a1", "b2"))).anywhere();
    assertThat(verdict(both, answer("a1").wrote("x.md", "b2")).status()).isEqualTo("failed");
    assertThat(verdict(both, answer("").wrote("x.md", "a1 b2")).status()).isEqualTo("passed");
  }

  @Test
  void whatAFileHeldAlreadyIsNotTheAgentsWork() {
    FakeEvidence edited = answer("Done.").given("a.md", "42").wrote("a.md", "42, edited");
    assertThat(verdict(in("everything"), edited).status()).isEqualTo("failed");
  }

  @Test
  void aFileThatWasNotRecordedIsNoFailure() {
    FakeEvidence large = answer("Saved.").left("a.md", new Evidence.NotKept("it is too large"));
    assertThat(verdict(in("everything"), large).status()).isEqualTo("errored");
  }

  @Test
  void aShortQuestionDoesNotMeetALimitOnTheAnswer() {
    Check brief = check(new TextRule.Length(null, 2, TextRule.Unit.WORDS)).anywhere();
    FakeEvidence wordy = answer("One two three.").after("Which?", Task.Dialogue.AUTOMATIC_REPLY);
    assertThat(verdict(brief, wordy).status()).isEqualTo("failed");
  }
}
