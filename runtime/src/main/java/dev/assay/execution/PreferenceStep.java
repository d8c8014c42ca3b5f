package dev.assay.execution;

import static java.util.Objects.requireNonNull;

import dev.assay.attempt.Attempt;
import dev.assay.attempt.Call;
import dev.assay.attempt.Outcome;
import dev.assay.compare.AttemptPair;
import dev.assay.judge.PairJudge;
import dev.assay.judgment.Choice;
import dev.assay.judgment.JudgeEvidence;
import dev.assay.judgment.JudgeRequest;
import dev.assay.judgment.Judgment;
import dev.assay.judgment.PreferenceRequest;
import dev.assay.plan.Slot;
import dev.assay.runner.AgentCaller;
import dev.assay.runs.JudgeRequestBuilder;
import dev.assay.runs.RunRecords;
import dev.assay.secret.Secrets;
import dev.assay.store.Series;
import dev.assay.store.Staging;
import dev.assay.suite.AgentAndModel;
import dev.assay.value.AttemptId;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Has the judge compare two saved attempts in one order. That is stored as a judgment of the
 * candidate's attempt, and so is reused, merged, counted and pruned as any other.
 */
final class PreferenceStep {

  /** The judgment as it stands before the first call, from which a killed one is finished. */
  private static final String ASKED = "asked.json";

  private static final String CALL = "call-";

  private final RunRecords records;
  private final ExecutionContext context;

  PreferenceStep(RunRecords records, ExecutionContext context) {
    this.records = records;
    this.context = context;
  }

  Judgment make(AttemptPair pair, AttemptPair.Order order) throws IOException {
    AgentAndModel judge = requireNonNull(records.grading().judge());
    Slot slot = pair.candidate().slot();
    AttemptId filed = RunRecords.storedAs(slot, pair.candidate().recorded().attempt().id());
    Series series = records.run().judgments(filed);
    Secrets secrets = context.secretsKnownTo(judge);
    int number = series.next();
    // No command has sealed what a killed leader of workers left.
    for (; records.run().leftover(filed, number, secrets).isPresent(); number++) {
      Optional<Judgment> left = sealUnfinished(slot, series.stage(number, secrets));
      if (left.map(Judgment::choice)
          .filter(made -> made.question().equals(order.question()) && made.winner() != null)
          .isPresent()) {
        return left.orElseThrow();
      }
    }
    PreferenceRequest request = request(pair, order);
    var open =
        new Judgment(
            number,
            pair.candidate().seal(),
            judge,
            null,
            PreferenceRequest.VERSION,
            List.of(),
            null,
            null,
            request.shortened(),
            List.of(),
            List.of(),
            request.open(order.question()));
    Staging staging = series.stage(number, secrets);
    Optional<Choice> free = withoutJudge(pair, request, requireNonNull(open.choice()));
    if (free.isPresent()) {
      return seal(slot, staging, open.choosing(free.get(), List.of(), List.of()));
    }
    staging.write(ASKED, open);
    return seal(
        slot,
        staging,
        new PairJudge(
                context.takesPictures(judge) ? request : request.withoutPictures(),
                (asked, call) ->
                    Optional.of(context.ask(judge, asked, staging.files().in(CALL + call))))
            .judge(open));
  }

  /**
   * Goes through the replies that a killed process left, so that none is paid for again. Gives
   * nothing if the folder is not that of a pair.
   */
  Optional<Judgment> sealUnfinished(Slot slot, Staging staging) throws IOException {
    Judgment open = staging.read(ASKED, Judgment.class).orElse(null);
    if (open == null) {
      return Optional.empty();
    }
    Choice choice = requireNonNull(open.choice());
    var calls = new ArrayList<Call>();
    while (Files.isDirectory(staging.files().path(CALL + (calls.size() + 1)))) {
      AgentCaller.CallResult saved =
          context
              .caller()
              .readInterruptedCall(
                  context.runners().of(open.judge()),
                  open.judge().model(),
                  staging.files().in(CALL + (calls.size() + 1)));
      if (saved.outputComplete()) {
        saved =
            new AgentCaller.CallResult(
                saved.call().withOutcome(Outcome.Completed.NORMALLY), saved.transcript(), true);
      }
      calls.add(saved.call());
      choice = PairJudge.read(choice, saved);
    }
    return Optional.of(seal(slot, staging, open.choosing(choice, List.of(), calls)));
  }

  private PreferenceRequest request(AttemptPair pair, AttemptPair.Order order) throws IOException {
    String question = requireNonNull(records.grading().prefer()).question();
    JudgeRequest baseline = shown(pair.baseline());
    JudgeRequest candidate = shown(pair.candidate());
    return order.candidateFirst()
        ? new PreferenceRequest(question, candidate, baseline)
        : new PreferenceRequest(question, baseline, candidate);
  }

  private JudgeRequest shown(AttemptPair.Side side) throws IOException {
    return JudgeRequestBuilder.of(records, side.slot(), side.recorded(), JudgeEvidence.Room.HALF);
  }

  /** The choice where there is nothing for a judge to tell apart. */
  private static Optional<Choice> withoutJudge(
      AttemptPair pair, PreferenceRequest request, Choice open) {
    Attempt before = pair.baseline().recorded().attempt();
    Attempt after = pair.candidate().recorded().attempt();
    // Another tool may have kept only scores, and then its attempts only look alike.
    if (Math.min(open.lengthOfA(), open.lengthOfB()) == 0
        && before.changes().isEmpty()
        && after.changes().isEmpty()) {
      return Optional.of(open.decided(null, "an attempt has neither an answer nor a file to show"));
    }
    return request.showsTheSame() && before.changes().equals(after.changes())
        ? Optional.of(open.decided(Choice.Winner.TIE, "the two outputs are identical"))
        : Optional.empty();
  }

  private Judgment seal(Slot slot, Staging staging, Judgment judgment) throws IOException {
    staging.commit(RunRecords.JUDGMENT, judgment);
    records.updateLastInMemory(slot, recorded -> recorded.with(judgment));
    return judgment;
  }
}
