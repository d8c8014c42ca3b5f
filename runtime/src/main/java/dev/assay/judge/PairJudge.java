package dev.assay.judge;

import static java.util.Objects.requireNonNull;

import dev.assay.attempt.Outcome;
import dev.assay.judgment.Choice;
import dev.assay.judgment.JudgeEvidence;
import dev.assay.judgment.Judgment;
import dev.assay.judgment.PreferenceRequest;
import dev.assay.runner.AgentCaller;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gets one agent's choice between two attempts, in one order. Every raw reply is kept. */
public final class PairJudge {

  /** The first request, and two more after a faulty reply. */
  private static final int MOST_PROMPTS = 3;

  private final JudgeCalls calls;
  private PreferenceRequest request;

  public PairJudge(PreferenceRequest request, JudgeCalls.Asker asker) {
    this.request = request;
    calls = new JudgeCalls(asker);
  }

  /** Completes a judgment whose choice is open. No call is made if some work cannot be shown. */
  public Judgment judge(Judgment open) throws IOException {
    Choice choice = requireNonNull(open.choice());
    String fault = null;
    for (int ask = 0; ask < MOST_PROMPTS && choice.winner() == null; ask++) {
      AgentCaller.CallResult called = ask(fault).orElse(null);
      if (called == null) {
        break;
      }
      choice = read(choice, called);
      if (!called.call().outcome().equals(Outcome.Completed.NORMALLY)) {
        break;
      }
      fault = choice.reason();
    }
    List<JudgeEvidence.Unread> unread = request.unreadWork();
    if (!unread.isEmpty()) {
      choice =
          choice.decided(
              null, unread.getFirst().path() + " is unread, since " + unread.getFirst().reason());
    }
    return open.choosing(
        choice, unread.stream().map(JudgeEvidence.Unread::path).toList(), calls.made());
  }

  /** What one call makes of a choice. */
  public static Choice read(Choice open, AgentCaller.CallResult called) {
    Outcome outcome = called.call().outcome();
    return outcome.equals(Outcome.Completed.NORMALLY)
        ? open.answered(called.answer())
        : open.decided(null, "the judge failed: " + outcome.describeAsOwn());
  }

  private Optional<AgentCaller.CallResult> ask(@Nullable String fault) throws IOException {
    if (!request.unreadWork().isEmpty()) {
      return Optional.empty();
    }
    Optional<AgentCaller.CallResult> called = calls.ask(request.render(fault));
    if (request.hasPictures() && called.filter(JudgeCalls::refusedPictures).isPresent()) {
      request = request.withoutPictures();
      return ask(fault);
    }
    return called;
  }
}
