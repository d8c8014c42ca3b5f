package dev.assay.check;

import static dev.assay.testing.FakeEvidence.answer;
import static dev.assay.testing.TestValues.check;
import static dev.assay.testing.TestValues.criteria;
import static dev.assay.testing.TestValues.not;
import static dev.assay.testing.TestValues.weighted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.assay.suite.Check;
import dev.assay.suite.Rule;
import dev.assay.testing.FakeEvidence;
import dev.assay.testing.TestValues;
import dev.assay.value.Digest;
import dev.assay.value.Verdict;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Checks on an attempt in which a secret is masked. */
class MaskEffectTest {
  private static final FakeEvidence REAL =
      answer("Done, with tok-1234.")
          .wrote("a.txt", "tok-1234")
          .wrote("b.txt", "clean")
          .called("shell:curl -H tok-1234");
  private static final FakeEvidence MASKED =
      answer("Done, with [masked TOKEN].")
          .wrote("a.txt", "[masked TOKEN]")
          .wrote("b.txt", "clean")
          .called("shell:curl -H [masked TOKEN]")
          .withMasked("TOKEN");

  private static Verdict verdict(Check check, FakeEvidence evidence, SealedChecks sealed) {
    return Grade.of(
            1, Digest.of(""), criteria(List.of(check)), evidence, sealed, List.of(), same -> same)
        .checks()
        .getFirst()
        .verdict();
  }

  private static Check inFile(String path, Rule rule) {
    return check(rule, TestValues.subject(path, null, null, false));
  }

  static Stream<Arguments> checks() {
    return Stream.of(
        arguments(check(new TextRule.Contains("Done")), "passed", "passed"),
        arguments(not(check(new TextRule.Contains("Done"))), "failed", "failed"),
        arguments(check(new TextRule.Matches("^Do.e")), "passed", "passed"),
        arguments(not(inFile("b.txt", new TextRule.Contains("tok-"))), "passed", "passed"),
        arguments(not(check(new TextRule.Contains("tok-"))), "failed", "unrun"),
        arguments(not(inFile("a.txt", new TextRule.Matches("tok-\\d+"))), "failed", "unrun"),
        arguments(check(new TextRule.Contains("TOKEN")), "failed", "unrun"),
        arguments(check(new TextRule.Matches("with .{9,}\\.")), "failed", "unrun"),
        arguments(check(new TextRule.Equals("Done, with tok-1234.")), "passed", "unrun"),
        arguments(not(check(new TraceRule.CommandRun("tok-"))), "failed", "unrun"));
  }

  @ParameterizedTest
  @MethodSource("checks")
  void aFirstCheckSeesTheRealWorkAndALaterOneHasNoResultIfAMaskCouldSwayIt(
      Check check, String first, String later) {
    var sealed = SealedChecks.of(criteria(List.of(check)), REAL, MASKED, List.of(), same -> same);

    assertThat(verdict(check, MASKED, sealed).status())
        .isEqualTo(verdict(check, REAL, null).status())
        .isEqualTo(first);
    assertThat(verdict(weighted(check, 3, true), MASKED, sealed).status()).isEqualTo(first);
    assertThat(verdict(check, MASKED, null).status()).isEqualTo(later);
    assertThat(sealed.toString()).doesNotContain("with tok-", "H tok-");
  }

  @Test
  void aCheckMayLookForTheMarkItself() {
    Check noLeak = not(check(new TextRule.Contains("[masked TOKEN]")));
    var sealed = SealedChecks.of(criteria(List.of(noLeak)), REAL, MASKED, List.of(), same -> same);
    assertThat(verdict(noLeak, MASKED, sealed).status()).isEqualTo("failed");
  }

  @Test
  void anAgentCannotEscapeACheckByWritingAMark() {
    assertThat(
            verdict(check(new TextRule.Contains("Done")), answer("[masked TOKEN]"), null).status())
        .isEqualTo("failed");
  }
}
