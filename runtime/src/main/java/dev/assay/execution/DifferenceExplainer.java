package dev.assay.execution;

import static java.util.Objects.requireNonNull;

import dev.assay.attempt.Outcome;
import dev.assay.compare.Comparison;
import dev.assay.compare.ScoredAttempt;
import dev.assay.compare.Tally;
import dev.assay.judgment.Explanation;
import dev.assay.judgment.JudgeEvidence;
import dev.assay.judgment.JudgeRequest;
import dev.assay.runner.AgentCaller;
import dev.assay.runs.JudgeRequestBuilder;
import dev.assay.runs.RunRecords;
import dev.assay.store.Series;
import dev.assay.store.Staging;
import dev.assay.suite.AgentAndModel;
import dev.assay.value.Digest;
import dev.assay.value.Fingerprint;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Has a judge, blind to the conditions, say how two outputs differ. Each answer is kept, and asked
 * for once.
 */
public final class DifferenceExplainer {

  private final RunRecords before;
  private final RunRecords after;
  private final ExecutionContext execution;
  private final AgentAndModel judge;

  /** Takes the runs of the two sides, which may be one. The caller holds the lock of the second. */
  public DifferenceExplainer(
      RunRecords before, RunRecords after, ExecutionContext execution, AgentAndModel judge) {
    this.before = before;
    this.after = after;
    this.execution = execution;
    this.judge = judge;
  }

  /**
   * Explains each case by its first usable attempt on each side, so that no score chooses what is
   * shown.
   */
  public List<Explanation> of(Comparison comparison) throws IOException {
    List<Explanation> known = after.explanations();
    var all = new ArrayList<Explanation>();
    Map<String, Tally> later = usable(comparison.sides().candidateAttempts());
    for (Map.Entry<String, Tally> earlier :
        usable(comparison.sides().baselineAttempts()).entrySet()) {
      Tally other = later.get(earlier.getKey());
      if (other == null || execution.cancelled().getAsBoolean()) {
        continue;
      }
      Explanation made =
          explain(earlier.getValue().attempts().getFirst(), other.attempts().getFirst(), known);
      all.add(made);
      if (made.call().outcome() instanceof Outcome.Errored errored && errored.fault().endsRun()) {
        break;
      }
    }
    return all;
  }

  private static Map<String, Tally> usable(Tally side) {
    return side.where(attempt -> attempt.outcome().usable()).byCase();
  }

  private Explanation explain(
      ScoredAttempt baseline, ScoredAttempt candidate, List<Explanation> known) throws IOException {
    Digest question =
        Fingerprint.of(
            "explain",
            requireNonNull(baseline.recorded().grade()).seal(),
            requireNonNull(candidate.recorded().grade()).seal(),
            baseline.slot().condition(),
            candidate.slot().condition(),
            judge);
    Optional<Explanation> old =
        known.stream()
            .filter(one -> one.question().equals(question) && one.text() != null)
            .findFirst();
    if (old.isPresent()) {
      return old.get();
    }
    JudgeRequest was =
        JudgeRequestBuilder.of(
            before, baseline.slot(), baseline.recorded(), JudgeEvidence.Room.HALF);
    JudgeRequest is =
        JudgeRequestBuilder.of(
            after, candidate.slot(), candidate.recorded(), JudgeEvidence.Room.HALF);
    boolean swapped = question.hex().charAt(0) < '8';
    Series series = after.run().explanations();
    Staging staging = series.restage(series.next(), execution.secretsKnownTo(judge));
    AgentCaller.CallResult called =
        execution.ask(
            judge,
            Explanation.request(
                is.task(),
                (swapped ? is : was).judgeEvidence(),
                (swapped ? was : is).judgeEvidence()),
            staging.files().in("call-1"));
    var made =
        new Explanation(
            question,
            candidate.slot().caseId(),
            (swapped ? candidate : baseline).slot().condition(),
            (swapped ? baseline : candidate).slot().condition(),
            judge,
            called.call().outcome().equals(Outcome.Completed.NORMALLY) && !called.answer().isBlank()
                ? called.answer().strip()
                : null,
            called.call());
    staging.commit(RunRecords.EXPLANATION, made);
    return made;
  }
}
