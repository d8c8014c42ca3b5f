package dev.assay.judge;

import dev.assay.attempt.Call;
import dev.assay.attempt.Outcome;
import dev.assay.judgment.JudgeReply;
import dev.assay.judgment.JudgeRequest;
import dev.assay.judgment.Judgment;
import dev.assay.judgment.Ruling;
import dev.assay.runner.AgentCaller;
import dev.assay.suite.AgentAndModel;
import dev.assay.suite.RubricItem;
import dev.assay.value.Digest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Gets verified rulings from one agent. Every raw reply is kept. */
public final class Judge {
  /** The first request, and two more for faulty items. */
  private static final int MOST_PROMPTS = 3;

  private static final int RETRIES_PER_PROMPT = 2;

  private final AgentAndModel performer;
  private final Asker asker;

  /** Makes one call to the judge. */
  public interface Asker {
    /**
     * Sends a request.
     *
     * @param number counts this judgment's calls from 1
     * @return empty if no more calls are to be made
     */
    Optional<AgentCaller.CallResult> ask(String prompt, int number) throws IOException;
  }

  public Judge(AgentAndModel performer, Asker asker) {
    this.performer = performer;
    this.asker = asker;
  }

  /** Judges the items. If the run is stopped meanwhile, those still open get no ruling. */
  public Judgment judge(int number, Digest seal, JudgeRequest request, List<RubricItem> items)
      throws IOException {
    Function<RubricItem, Digest> questionDigest =
        item -> Ruling.question(item, request.reference(), performer);
    var rulings = new LinkedHashMap<String, Ruling>();
    var calls = new ArrayList<Call>();
    var replyErrors = new LinkedHashMap<String, String>();
    Judgment.Blocked blocked = null;
    String feedback = null;
    List<RubricItem> open = items;
    for (int ask = 0; ask < MOST_PROMPTS && !open.isEmpty(); ask++) {
      AgentCaller.CallResult called = call(request.render(open, replyErrors), calls);
      if (called == null) {
        break;
      }
      Outcome outcome = called.call().outcome();
      if (!outcome.equals(Outcome.Completed.NORMALLY)) {
        if (outcome.countsAsResult()) {
          open.forEach(
              item ->
                  rulings.put(
                      item.id(),
                      Ruling.errored(
                          item.id(),
                          questionDigest.apply(item),
                          "the judge failed: " + outcome.describe())));
        }
        break;
      }
      JudgeReply reply =
          JudgeReply.read(called.answer(), open, questionDigest, request.judgeEvidence().quotes());
      blocked = blocked != null ? blocked : reply.blocked();
      feedback = feedback != null ? feedback : reply.feedback();
      replyErrors.clear();
      for (Ruling ruling : reply.rulings()) {
        rulings.put(ruling.id(), ruling);
        if (!ruling.hasVerdict()) {
          replyErrors.put(ruling.id(), ruling.verdict().detail());
        }
      }
      open = open.stream().filter(item -> replyErrors.containsKey(item.id())).toList();
    }
    return new Judgment(
        number,
        seal,
        performer,
        null,
        JudgeRequest.VERSION,
        List.copyOf(rulings.values()),
        blocked,
        feedback,
        request.judgeEvidence().shortened(),
        request.judgeEvidence().unread(),
        calls);
  }

  private AgentCaller.@Nullable CallResult call(String prompt, List<Call> calls)
      throws IOException {
    for (int retry = 0; ; retry++) {
      AgentCaller.CallResult called = asker.ask(prompt, calls.size() + 1).orElse(null);
      if (called == null) {
        return null;
      }
      calls.add(called.call());
      if (retry == RETRIES_PER_PROMPT
          || !(called.call().outcome() instanceof Outcome.Errored errored)
          || errored.fault().endsRun()) {
        return called;
      }
    }
  }
}
