package dev.assay.check;

import dev.assay.attempt.Change;
import dev.assay.attempt.Evidence;
import dev.assay.attempt.SimulatorLog;
import dev.assay.secret.Marks;
import dev.assay.secret.RecordTexts;
import dev.assay.suite.Check;
import dev.assay.suite.Rule;
import dev.assay.value.Glob;
import dev.assay.value.Regex;
import dev.assay.value.Verdict;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Decides whether the secrets that are masked in an attempt could sway a check on it. */
public final class Masks {
  /** Why a check or a probe has no result. */
  public static final String COULD_SWAY = "a secret is masked in what it reads, and could sway it";

  static final Verdict NO_RESULT = new Verdict.Errored(COULD_SWAY);

  /** No rule looks for this character, so a match without it lies wholly outside the marks. */
  private static final String UNKNOWN = "\uFFFF";

  /** With these, a match depends on the text around it. */
  private static final Pattern LOOKS_AROUND = Pattern.compile("\\(\\?<?[=!]|\\\\[bB]");

  private final Evidence evidence;
  private final boolean inOutput;

  Masks(Evidence evidence) {
    this.evidence = evidence;
    inOutput = !evidence.attempt().call().masked().isEmpty();
  }

  /** Whether a check looks for the marks themselves, and so reads the masked text. */
  static boolean areAskedFor(Check check) {
    return RecordTexts.any(check, text -> text.contains(Marks.START.strip()));
  }

  /** An agent may write what looks like a mark, which counts only if something was masked. */
  boolean areIn(String text) {
    return !(inOutput ? Marks.in(text) : Marks.inInput(text)).isEmpty();
  }

  /** A secret may hold any text, so a rule is settled only by what it finds beside the marks. */
  boolean couldSway(Rule.OnText rule, String text, boolean ignoreCase) {
    if (!areIn(text)) {
      return false;
    }
    String known = Marks.replace(text, UNKNOWN);
    return !switch (rule) {
      case Rule.Contains _, Rule.ContainsAny _, Rule.ContainsAll _, Rule.InOrder _ ->
          TextRules.apply(rule, known, ignoreCase, evidence).holds();
      case Rule.Matches(String pattern) ->
          !LOOKS_AROUND.matcher(pattern).find()
              && Regex.compile(pattern, ignoreCase)
                  .find(known)
                  .filter(match -> !match.contains(UNKNOWN))
                  .isPresent();
      case Rule.Equals _, Rule.Length _, Rule.UrlsFromInputs _ -> false;
    };
  }

  boolean couldSway(Rule.OnFiles rule) {
    List<String> changed = evidence.attempt().changes().stream().map(Change::path).toList();
    Stream<String> read =
        switch (rule) {
          case Rule.FileExists wanted when wanted.containing() != null ->
              Stream.concat(changed.stream(), evidence.fixture().files().keySet().stream())
                  .filter(Glob.of(wanted.pattern())::matches);
          case Rule.MatchesExpected expected -> expected.files().keySet().stream();
          case Rule.FileExists _, Rule.ChangesOnly _, Rule.Unchanged _ -> Stream.empty();
        };
    return changed.stream().anyMatch(this::areIn)
        || read.anyMatch(
            path -> evidence.file(path) instanceof Evidence.Text(String text) && areIn(text));
  }

  boolean couldSway(Rule.OnTrace rule) {
    boolean readsArguments =
        rule instanceof Rule.CommandRun
            || (rule instanceof Rule.ToolUsed used && used.arguments() != null);
    return readsArguments
        && inOutput
        && Stream.concat(
                evidence.transcript().toolCalls().stream()
                    .map(call -> call.target() + call.arguments()),
                evidence.simulatorLog().calls().stream().map(SimulatorLog.Entry::arguments))
            .anyMatch(this::areIn);
  }
}
