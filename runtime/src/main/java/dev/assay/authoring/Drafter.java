package dev.assay.authoring;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.api.Assay;
import dev.assay.api.RunRequest;
import dev.assay.attempt.Call;
import dev.assay.attempt.Outcome;
import dev.assay.compare.Spend;
import dev.assay.execution.RunBudget;
import dev.assay.judgment.ModelRequest;
import dev.assay.plan.AttemptSize;
import dev.assay.plan.CallSize;
import dev.assay.plan.CostEstimate;
import dev.assay.plan.JudgeOverrides;
import dev.assay.plan.Overrides;
import dev.assay.runner.AgentCaller;
import dev.assay.runner.CallFiles;
import dev.assay.session.Session;
import dev.assay.store.Sealed;
import dev.assay.store.Series;
import dev.assay.store.Staging;
import dev.assay.store.Store;
import dev.assay.suite.Access;
import dev.assay.suite.Agent;
import dev.assay.suite.AgentAndModel;
import dev.assay.suite.AgentChoice;
import dev.assay.suite.Suite;
import dev.assay.suite.Task;
import dev.assay.value.Fingerprint;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import dev.assay.value.Stored;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Chooses the model that writes drafts, asks it, and keeps every reply. */
record Drafter(
    Assay assay,
    Suite suite,
    RunRequest settings,
    Session session,
    Store store,
    CommandBudget commandBudget) {
  private static final int ASKS = 3;
  private static final String DRAFT = "draft.json";

  /** Turns a reply into what was asked for. */
  interface Reading<T> {
    T of(String reply) throws MalformedException;
  }

  /** The record of one request for a draft. */
  @Stored("Asked")
  record Asked(AgentAndModel author, Call call) {}

  /**
   * What earlier commands got for a request.
   *
   * @param draft null if no reply can be used
   */
  record Earlier<T>(@Nullable T draft, int calls, int malformed) {
    boolean isHopeless() {
      return draft == null && malformed >= ASKS;
    }
  }

  /** The agent under test if it is a general one, and otherwise the suite's judge. */
  AgentAndModel author(JudgeOverrides named, Problems problems) throws IOException {
    AgentChoice own = suite.settings().agent();
    Agent agent =
        Overrides.choose(
            settings.agents().isEmpty() ? null : settings.agents().getFirst(),
            own.agent(),
            problems);
    if (agent == null) {
      agent = session.installedAgent(problems);
    }
    var subject =
        new AgentAndModel(
            agent,
            settings.models().isEmpty()
                ? new AgentChoice(agent, null).orElse(own).model()
                : settings.models().getFirst());
    AgentAndModel author =
        named.resolve(
            subject.agent().isCliOrApi()
                ? new AgentChoice(subject.agent(), subject.model())
                : suite.settings().judge(),
            subject,
            session.models(),
            problems);
    if (author == null) {
      throw new ProblemException(
          "the " + subject.agent().kind() + " agent cannot write drafts",
          "Name one that can, as in --author claude.");
    }
    session.runners().prepare(author, problems);
    session.chooseSandbox(settings.sandboxMode(), suite.sources(), problems);
    if (settings.maxCost() != null) {
      session.requirePrices(List.of(author), RunBudget.CostLimit.MAX_COST, problems);
    }
    problems.stopOnError();
    problems.all().forEach(assay.listener()::problem);
    return author;
  }

  /** The judge of this agent's runs; null if there is none. One that is not ready is thrown. */
  @Nullable AgentAndModel judge(AgentAndModel subject) throws IOException {
    var problems = new Problems();
    AgentAndModel judge =
        new JudgeOverrides(settings.judge(), settings.judgeModel(), settings.noJudge())
            .resolve(suite.settings().judge(), subject, session.models(), problems);
    if (judge == null) {
      return null;
    }
    session.runners().prepare(judge, problems);
    if (settings.maxCost() != null) {
      session.requirePrices(List.of(judge), RunBudget.CostLimit.MAX_COST, problems);
    }
    problems.stopOnError();
    return judge;
  }

  /** One judgment of an attempt at a case that is yet to be drafted. */
  CostEstimate judgmentOfDraft(AgentAndModel judge) {
    var size =
        new AttemptSize(
            Task.of("", Access.WRITE),
            new AttemptSize.GuidanceBytes(0, 0, 0, false),
            new AttemptSize.Files(1, DraftSize.ONE_CASE));
    var question = new AttemptSize.Question(3 * DraftSize.ONE_CASE, 3, 1);
    return session
        .pricer()
        .question(CostEstimate.Purpose.JUDGING, judge, end -> size.judgment(question, end));
  }

  /**
   * Says what a draft will take, which comes before the user is asked for it.
   *
   * @param replyBytes the size of a usual reply
   * @return whether it takes a call
   */
  boolean announce(AgentAndModel author, String asked, Reading<?> reading, long replyBytes)
      throws IOException {
    if (earlier(author, asked, reading).draft != null) {
      assay
          .listener()
          .message("This was drafted before, so it costs nothing; --fresh REASON asks again.");
      return false;
    }
    new DraftSize(List.of(request(author, asked, replyBytes))).tell(assay.listener());
    return true;
  }

  /** Says what a draft has cost, which comes before the user is asked whether to save it. */
  void tellSpent() {
    assay
        .listener()
        .message(
            InitResult.ending(commandBudget.spent(), null).strip()
                + " If you do not save the draft, the same command offers it again for free.");
  }

  DraftSize.Request request(AgentAndModel author, String asked, long replyBytes) {
    long bytes = asked.getBytes(UTF_8).length;
    return new DraftSize.Request(
        author,
        bytes,
        session
            .pricer()
            .question(
                CostEstimate.Purpose.DRAFTS,
                author,
                end -> CallSize.draft(bytes, replyBytes, end)));
  }

  /**
   * Asks for a draft, and again if it is malformed. A good one from an earlier command is used for
   * free.
   */
  <T> T ask(AgentAndModel author, String asked, Reading<T> reading) throws IOException {
    try {
      return tryAsking(author, asked, reading, true);
    } catch (MalformedException e) {
      throw new ProblemException(String.valueOf(e.getMessage()), "Nothing was written.");
    }
  }

  /**
   * The same, for a caller that handles it if every reply is malformed.
   *
   * @param persist whether to ask although an earlier command got only malformed replies
   */
  <T> T tryAsking(AgentAndModel author, String asked, Reading<T> reading, boolean persist)
      throws IOException, MalformedException {
    Earlier<T> earlier = earlier(author, asked, reading);
    T draft = earlier.draft;
    if (draft != null) {
      return draft;
    }
    if (!persist && earlier.isHopeless()) {
      throw new MalformedException(hopeless(author));
    }
    commandBudget.require(0);
    assay.listener().message("Asking " + author + ".");
    try {
      return askAnew(author, asked, reading);
    } catch (CallFailedException e) {
      throw new ProblemException(
          String.valueOf(e.getMessage()),
          "Nothing was written. Run the command again to go on from here.");
    }
  }

  static String hopeless(AgentAndModel author) {
    return "the earlier drafts of " + author + " could not be used (--fresh REASON asks again)";
  }

  /** Reads the replies that earlier commands got to this request. */
  <T> Earlier<T> earlier(AgentAndModel author, String asked, Reading<T> reading)
      throws IOException {
    Series series = series(author, masked(asked));
    List<Integer> numbers = series.numbers();
    int malformed = 0;
    for (int number : numbers.reversed()) {
      try {
        Sealed earlier = series.open(number);
        if (earlier.read(DRAFT, Asked.class).call().outcome().equals(Outcome.Completed.NORMALLY)) {
          T draft = reading.of(new String(earlier.bytes(CallFiles.ANSWER), UTF_8));
          return new Earlier<>(draft, numbers.size(), malformed);
        }
      } catch (MalformedException e) {
        malformed++;
      } catch (Sealed.DamagedException e) {
        // It is kept, and of no use.
      }
    }
    return new Earlier<>(null, numbers.size(), malformed);
  }

  /** The user's own files are in a request, and may hold any of their credentials. */
  private String masked(String asked) {
    return store.secrets().outputMasker(true).mask(asked);
  }

  private Series series(AgentAndModel author, String request) {
    return store.drafts(Fingerprint.of("draft", author, request, settings.fresh()));
  }

  /** Calls the model, whatever it has replied before, and again if the reply is malformed. */
  <T> T askAnew(AgentAndModel author, String asked, Reading<T> reading)
      throws IOException, MalformedException, CallFailedException {
    String request = masked(asked);
    store.create();
    Series series = series(author, request);
    String fault = "";
    for (int ask = 0; ask < ASKS; ask++) {
      commandBudget.left();
      // A token that the model makes up for a test case is no secret, so shapes are left alone.
      Staging staging =
          series.restage(series.next(), session.executionContext().valuesKnownTo(author));
      AgentCaller.CallResult called =
          session
              .executionContext()
              .ask(
                  author,
                  ModelRequest.of(
                      request
                          + (fault.isEmpty()
                              ? ""
                              : "\nYour previous reply could not be used: "
                                  + fault
                                  + ". Reply again, in full.\n")),
                  staging.files());
      staging.commit(DRAFT, new Asked(author, called.call()));
      commandBudget.chargeDraft(Spend.of(called.call()));
      if (!called.call().outcome().equals(Outcome.Completed.NORMALLY)) {
        throw new CallFailedException(author, called.call().outcome());
      }
      try {
        return reading.of(called.answer());
      } catch (MalformedException e) {
        fault = String.valueOf(e.getMessage());
      }
    }
    throw new MalformedException(
        author
            + " gave "
            + ASKS
            + " drafts that could not be used; in the last, "
            + fault
            + " (the replies are in "
            + assay.settings().name(series.folder())
            + ")");
  }
}
