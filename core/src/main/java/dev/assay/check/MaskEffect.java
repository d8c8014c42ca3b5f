package dev.assay.check;

import dev.assay.attempt.Change;
import dev.assay.attempt.Evidence;
import dev.assay.attempt.SimulatorLog;
import dev.assay.secret.Marks;
import dev.assay.secret.RecordTexts;
import dev.assay.suite.Check;
import dev.assay.value.Verdict;
import java.util.stream.Stream;

/**
 * Decides whether the secrets that are masked in an attempt could change the result of a check on
 * it.
 */
public final class MaskEffect {
  /** Why a check or a probe has no result. */
  public static final String REASON = "a secret is masked in what it reads, and could sway it";

  static final Verdict NO_RESULT = new Verdict.Errored(REASON);

  /**
   * The character that stands for a masked secret during a search. No rule looks for it, so a match
   * without it lies wholly outside the masked text.
   */
  static final String UNKNOWN = "\uFFFF";

  private final Evidence evidence;
  private final boolean inOutput;

  MaskEffect(Evidence evidence) {
    this.evidence = evidence;
    inOutput = !evidence.attempt().call().masked().isEmpty();
  }

  /** Whether a check looks for the marks themselves, and so reads the masked text. */
  static boolean checkContainsMark(Check check) {
    return RecordTexts.any(check, text -> text.contains(Marks.START.strip()));
  }

  /**
   * Whether a text has a masked secret in it. An agent may write what looks like a mark, so that
   * counts only if something really was masked.
   */
  boolean areIn(String text) {
    return !(inOutput ? Marks.in(text) : Marks.inInput(text)).isEmpty();
  }

  /**
   * Whether the masked secrets could change the rule's result. They may have held any text, so only
   * a match outside them settles it.
   */
  boolean couldChange(TextRule rule, String text, boolean ignoreCase) {
    return areIn(text)
        && !rule.holdsWhateverIsMasked(
            new CheckedText(Marks.replace(text, UNKNOWN), ignoreCase, evidence));
  }

  boolean couldChange(FileRule rule) {
    return evidence.attempt().changes().stream().map(Change::path).anyMatch(this::areIn)
        || rule.filesRead(evidence)
            .anyMatch(
                path -> evidence.fileAsText(path).checkedText().filter(this::areIn).isPresent());
  }

  boolean couldChange(TraceRule rule) {
    return rule.readsArguments()
        && inOutput
        && Stream.concat(
                evidence.transcript().toolCalls().stream()
                    .map(call -> call.target() + call.arguments()),
                evidence.simulatorLog().calls().stream().map(SimulatorLog.Entry::arguments))
            .anyMatch(this::areIn);
  }
}
