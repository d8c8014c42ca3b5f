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
  private static final int ASKS = 3;

  private static final int RETRIES = 2;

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
    Optional<AgentCaller.Called> ask(String request, int number) throws IOException;
  }

  public Judge(AgentAndModel performer, Asker asker) {
    this.performer = performer;
    this.asker = asker;
  }

  /** Judges the items. If the run is stopped meanwhile, those still open get no ruling. */
  public Judgment judge(int number, Digest seal, JudgeRequest brief, List<RubricItem> items)
      throws IOException {
    Function<RubricItem, Digest> question =
        item -> Ruling.question(item, brief.reference(), performer);
    var rulings = new LinkedHashMap<String, Ruling>();
    var calls = new ArrayList<Call>();
    var faults = new LinkedHashMap<String, String>();
    Judgment.Blocked blocked = null;
    String feedback = null;
    List<RubricItem> open = items;
    for (int ask = 0; ask < ASKS && !open.isEmpty(); ask++) {
      AgentCaller.Called called = call(brief.render(open, faults), calls);
      if (called == null) {
        break;
      }
      Outcome outcome = called.call().outcome();
      if (!outcome.equals(Outcome.Completed.NORMALLY)) {
        if (outcome.settles()) {
          open.forEach(
              item ->
                  rulings.put(
                      item.id(),
                      Ruling.errored(
                          item.id(),
                          question.apply(item),
                          "the judge failed: " + outcome.describe())));
        }
        break;
      }
      JudgeReply reply =
          JudgeReply.read(called.answer(), open, question, brief.judgeEvidence().quotes());
      blocked = blocked != null ? blocked : reply.blocked();
      feedback = feedback != null ? feedback : reply.feedback();
      faults.clear();
      for (Ruling ruling : reply.rulings()) {
        rulings.put(ruling.id(), ruling);
        if (!ruling.settled()) {
          faults.put(ruling.id(), ruling.verdict().detail());
        }
      }
      open = open.stream().filter(item -> faults.containsKey(item.id())).toList();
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
        brief.judgeEvidence().shortened(),
        brief.judgeEvidence().unread(),
        calls);
  }

  private AgentCaller.@Nullable Called call(String request, List<Call> calls) throws IOException {
    for (int retry = 0; ; retry++) {
      AgentCaller.Called called = asker.ask(request, calls.size() + 1).orElse(null);
      if (called == null) {
        return null;
      }
      calls.add(called.call());
      if (retry == RETRIES
          || !(called.call().outcome() instanceof Outcome.Errored errored)
          || errored.fault().endsRun()) {
        return called;
      }
    }
  }
}
