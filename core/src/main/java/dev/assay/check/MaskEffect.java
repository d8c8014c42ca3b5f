package dev.assay.check;

import dev.assay.attempt.Change;
import dev.assay.attempt.Evidence;
import dev.assay.attempt.SimulatorLog;
import dev.assay.secret.Marks;
import dev.assay.secret.RecordTexts;
import dev.assay.suite.Check;
import dev.assay.value.Verdict;
import java.util.stream.Stream;

/** Decides whether the secrets that are masked in an attempt could sway a check on it. */
public final class MaskEffect {
  /** Why a check or a probe has no result. */
  public static final String COULD_SWAY = "a secret is masked in what it reads, and could sway it";

  static final Verdict NO_RESULT = new Verdict.Errored(COULD_SWAY);

  /** No rule looks for this character, so a match without it lies wholly outside the marks. */
  static final String UNKNOWN = "\uFFFF";

  private final Evidence evidence;
  private final boolean inOutput;

  MaskEffect(Evidence evidence) {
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
  boolean couldSway(TextRule rule, String text, boolean ignoreCase) {
    return areIn(text)
        && !rule.holdsWhateverIsMasked(
            new CheckedText(Marks.replace(text, UNKNOWN), ignoreCase, evidence));
  }

  boolean couldSway(FileRule rule) {
    return evidence.attempt().changes().stream().map(Change::path).anyMatch(this::areIn)
        || rule.filesRead(evidence)
            .anyMatch(
                path -> evidence.file(path) instanceof Evidence.Text(String text) && areIn(text));
  }

  boolean couldSway(TraceRule rule) {
    return rule.readsArguments()
        && inOutput
        && Stream.concat(
                evidence.transcript().toolCalls().stream()
                    .map(call -> call.target() + call.arguments()),
                evidence.simulatorLog().calls().stream().map(SimulatorLog.Entry::arguments))
            .anyMatch(this::areIn);
  }
}
