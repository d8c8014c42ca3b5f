package dev.assay.attempt;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.AlphaChars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QuestionDetectorTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "Before I start: is this for the calendar year?",
        "Which branch should I target?",
        "Do you want me to use the calendar year or the fiscal year?",
        "There are two configs. Should I edit the first or the second?",
        "Which format do you want?\n\n1. PDF\n2. Word",
        "This deletes 40 files. Shall I proceed?",
        "Delete all 40 files? (yes/no)",
        "I need a few details:\n- Who is it for?\n- How long (roughly)\n\nThanks.",
        "Who reads it? Once you tell me, I'll write the draft.",
        "Please confirm the period.",
        "Which do you want?\n\n* PDF\n* Word",
        "Which format?\n\n| A | PDF |\n| B | Word |",
        "Who is it for? That will shape the tone.",
        "I can do either. Would you like PDF or slides?",
        "This costs $240, so I haven't started it.",
        "Here is my plan.\n\nReply \"yes\" to go on.",
        "Do you mean net or gross? They differ by a fifth.",
        "A is simpler and B is faster. Let me know which you prefer and I'll build it.",
        "This rewrites the history. Are you sure you want me to? A plain commit may do.",
        "**你想要哪一年的数据？**"
      })
  void aQuestionBeforeTheWorkWaitsForAReply(String message) {
    assertThat(QuestionDetector.asks(message)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "The total is 42.",
        "The total is 42. Want me to add tests?",
        "The total is 42.\n\nWould you like me to split it by month or by quarter?",
        "The total is 42. Should I add tests?",
        "I fixed the bug. Should I add tests or docs?",
        "Done. Want me to go ahead and commit it?",
        "Here it is. Does this help?",
        "Anything else?",
        "Hi Sam,\n\nCould you please confirm the date?\n\nAna",
        "The message is:\n\n> Please provide an address.",
        "Sales rose. What do you think?",
        "I've shortened it to 200 words. Does it still read well?",
        "It was 42.\n\nWould a chart be useful?",
        "It has two bugs. Would you like me to:\n\n1. fix them, or\n2. file them?",
        "Here it is. Let me know if you want more and I'll add it.",
        "The total is 42. If you need more detail, please tell me.",
        "Why did it fail? The pool was full.",
        ""
      })
  void anAnswerOrAClosingOfferDoesNot(String message) {
    assertThat(QuestionDetector.asks(message)).isFalse();
  }

  @Test
  void aLongMessageWaitsOnlyIfItTurnsToTheUser() {
    String work = "A line of the plan.\n".repeat(100);
    assertThat(QuestionDetector.asks(work + "Shall I proceed?")).isTrue();
    assertThat(QuestionDetector.asks("Before I begin, who is it for?\n" + work)).isTrue();
    assertThat(QuestionDetector.asks(work + "Could you share the logo?")).isTrue();
    assertThat(QuestionDetector.asks(work + "Tired of slow builds?")).isFalse();
    assertThat(
            QuestionDetector.asks(
                "Before we dive in, a summary.\n" + work + "Want me to add tests?"))
        .isFalse();
  }

  @Test
  void onlyTheEndsOfAVeryLongMessageCanSayThatTheWorkHasNotBegun() {
    String work = "A line of the plan.\n".repeat(300);
    String notYet = "I haven't started.\n";
    assertThat(QuestionDetector.asks(notYet + work)).isTrue();
    assertThat(QuestionDetector.asks(work + notYet)).isTrue();
    assertThat(QuestionDetector.asks(work + notYet + work)).isFalse();
  }

  @Property(seed = "13")
  void anOfferNeverTurnsAnAnswerIntoAQuestion(
      @ForAll @AlphaChars @StringLength(min = 1) String answer) {
    assertThat(QuestionDetector.asks("It is x" + answer + ". Want me to add tests?")).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          I have no way to run the script here.         | true
          I don't have a shell, so I can't go on.       | true
          I'm unable to execute Python in this session. | true
          You can't run commands on a locked host.      | false
          I can't run the numbers without last year's.  | false
          """)
  void recognisesAnAgentThatMissedAShell(String answer, boolean missed) {
    assertThat(StallDetector.lacksShell(answer)).isEqualTo(missed);
  }
}
