package dev.assay.judge;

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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Gets verified rulings on one attempt from one agent. Every raw reply is kept. */
public final class Judge {
  /** The first request, and two more for faulty items. */
  private static final int MOST_PROMPTS = 3;

  private final AgentAndModel performer;
  private final JudgeCalls calls;
  private JudgeRequest request;

  public Judge(AgentAndModel performer, JudgeRequest request, JudgeCalls.Asker asker) {
    this.performer = performer;
    this.request = request;
    calls = new JudgeCalls(asker);
  }

  /** Judges the items. If the run is stopped meanwhile, those still open get no ruling. */
  public Judgment judge(int number, Digest seal, List<RubricItem> items) throws IOException {
    Function<RubricItem, Digest> question =
        item -> Ruling.question(item, request.reference(), performer);
    var rulings = new LinkedHashMap<String, Ruling>();
    var faults = new LinkedHashMap<String, String>();
    Judgment.@Nullable Blocked blocked = null;
    String feedback = null;
    List<RubricItem> open = items;
    for (int ask = 0; ask < MOST_PROMPTS && !open.isEmpty(); ask++) {
      AgentCaller.CallResult called = ask(open, faults).orElse(null);
      if (called == null || !called.call().outcome().countsAsResult()) {
        break;
      }
      Outcome outcome = called.call().outcome();
      if (!outcome.equals(Outcome.Completed.NORMALLY)) {
        String failure = "the judge failed: " + outcome.describeAsOwn();
        open.forEach(
            item ->
                rulings.put(item.id(), Ruling.errored(item.id(), question.apply(item), failure)));
        break;
      }
      JudgeReply reply = JudgeReply.read(called.answer(), open, question, request.judgeEvidence());
      blocked = blocked != null ? blocked : reply.blocked();
      feedback = feedback != null ? feedback : reply.feedback();
      faults.clear();
      for (Ruling ruling : reply.rulings()) {
        rulings.put(ruling.id(), ruling);
        if (!ruling.isSettled()) {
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
        request.judgeEvidence().shortened(),
        request.judgeEvidence().unreadPaths(),
        calls.made());
  }

  private Optional<AgentCaller.CallResult> ask(List<RubricItem> items, Map<String, String> faults)
      throws IOException {
    Optional<AgentCaller.CallResult> called = calls.ask(request.render(items, faults));
    if (request.judgeEvidence().hasPictures()
        && called.filter(JudgeCalls::refusedPictures).isPresent()) {
      request = request.withoutPictures();
      return ask(items, faults);
    }
    return called;
  }
}
