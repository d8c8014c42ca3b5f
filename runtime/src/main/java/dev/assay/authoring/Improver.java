package dev.assay.authoring;

import static java.util.stream.Collectors.toSet;

import dev.assay.api.Assay;
import dev.assay.api.RunRequest;
import dev.assay.compare.ScoredAttempt;
import dev.assay.plan.JudgeOverrides;
import dev.assay.plan.Plan;
import dev.assay.render.Diffs;
import dev.assay.render.Printable;
import dev.assay.runs.RunRecords;
import dev.assay.runs.StoredRunFiles;
import dev.assay.secret.KnownSecrets;
import dev.assay.session.ProcessContext;
import dev.assay.session.TriggerSuites;
import dev.assay.stats.Effect;
import dev.assay.suite.AgentAndModel;
import dev.assay.suite.Case;
import dev.assay.suite.Condition;
import dev.assay.suite.Suite;
import dev.assay.value.Problems;
import dev.assay.value.RunId;
import dev.assay.value.Words;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The loop of {@code improve}: proposes edits from the training cases, then tests the best once on
 * the held-out ones.
 */
final class Improver {
  /** Reviewers' comments are taken from so many of the suite's latest runs. */
  private static final int REVIEWED_RUNS = 5;

  private final AuthoringSession authoringSession;
  private final GuidanceText original;
  private final CaseSplit split;
  private final AgentAndModel proposer;
  private final boolean descriptionOnly;
  private final List<AuthoringResult.Proposed> proposals = new ArrayList<>();

  /** The reasoning of each proposal that scored lower, so that it is not made again. */
  private final List<String> rejected = new ArrayList<>();

  private Improver(
      AuthoringSession authoringSession,
      GuidanceText original,
      CaseSplit split,
      AgentAndModel proposer,
      boolean descriptionOnly) {
    this.authoringSession = authoringSession;
    this.original = original;
    this.split = split;
    this.proposer = proposer;
    this.descriptionOnly = descriptionOnly;
  }

  static AuthoringResult run(
      Assay assay, RunRequest request, JudgeOverrides author, @Nullable Integer iterations)
      throws IOException {
    ProcessContext context = assay.settings().context();
    var problems = new Problems();
    RunRequest.Queries queries = request.queries();
    Suite suite =
        queries != null
            ? TriggerSuites.read(
                context, request.target(), queries.file(), queries.rivals(), problems)
            : context.reader(problems).read(request.target());
    List<Case> cases =
        queries != null ? TriggerSuites.cases(suite, queries.maxTurns()) : suite.ownCases();
    try (var authoringSession = new AuthoringSession(assay, suite, request)) {
      CaseSplit split = CaseSplit.of(cases, c -> queries != null ? c.label().tags() : "");
      var improver =
          new Improver(
              authoringSession,
              authoringSession.editable(),
              split,
              authoringSession.drafter.author(author, problems),
              queries != null);
      assay
          .listener()
          .message(
              split.heldOut().isEmpty()
                  ? "With so few cases none can be held out, so the verdict will be labelled as"
                      + " tuned on its own cases."
                  : split.training().size()
                      + " to learn from, and "
                      + split.heldOut().size()
                      + " held out for the final test.");
      GuidanceText best = improver.iterate(iterations);
      return best.equals(improver.original)
          ? improver.result(null, null, AuthoringResult.Edit.NONE)
          : improver.confirm(best);
    }
  }

  /** Gives the latest version that did no worse on the training cases than the one before it. */
  private GuidanceText iterate(@Nullable Integer most) throws IOException {
    GuidanceText best = original;
    String name = "old";
    TrialRunner.Finished latest = train(List.of(authoringSession.condition(name, best, true)));
    for (int number = 1; latest != null; number++) {
      Proposal proposal = propose(best, name, latest.records(), number);
      if (proposal == null) {
        break;
      }
      String next = "iteration-" + number;
      latest =
          train(
              List.of(
                  authoringSession.condition(name, best, best.equals(original)),
                  authoringSession.condition(next, proposal.edited(), false)));
      if (latest != null && keeps(proposal, number, latest)) {
        best = proposal.edited();
        name = next;
      }
      if (latest == null
          || (most != null && number >= most)
          || !authoringSession.maySpend("Try another iteration?", most != null)) {
        break;
      }
    }
    return best;
  }

  private TrialRunner.@Nullable Finished train(List<Condition> conditions) throws IOException {
    return authoringSession.trials.run(conditions, split.training(), TrialRunner.Purpose.TUNE);
  }

  /** Asks for one proposal; null if there is nothing to learn from, or the user declines. */
  private @Nullable Proposal propose(
      GuidanceText current, String condition, RunRecords evidence, int number) throws IOException {
    TrainingFeedback lessons =
        TrainingFeedback.of(
            evidence.plan(),
            evidence.result().all().under(condition),
            new StoredRunFiles(evidence),
            comments(),
            rejected);
    if (lessons.isEmpty()) {
      authoringSession.show(
          "No training attempt fails and no reviewer objects, so there is nothing "
              + (number > 1 ? "more " : "")
              + "to learn from.\n");
      return null;
    }
    lessons
        .habits()
        .forEach(habit -> authoringSession.show(Printable.line("Seen: " + habit + ".") + "\n"));
    if (!authoringSession.maySpend(
        "Ask "
            + proposer
            + " for an edit, from "
            + Words.count(lessons.failures().size(), "failure")
            + " and "
            + Words.count(lessons.feedback().size(), "comment")
            + "?",
        true)) {
      return null;
    }
    KnownSecrets secrets = authoringSession.store.secrets();
    Proposal proposal =
        authoringSession.drafter.ask(
            proposer,
            Proposal.request(current, lessons, descriptionOnly, secrets),
            reply -> Proposal.read(reply, current, descriptionOnly, secrets));
    authoringSession.show(
        style ->
            "\nIteration "
                + number
                + "\n"
                + Diffs.shown(current.files(), proposal.edited().files(), style)
                + "Reasoning:\n"
                + Printable.text(proposal.reasoning()).indent(2)
                + "\n");
    return proposal;
  }

  private boolean keeps(Proposal proposal, int number, TrialRunner.Finished trial)
      throws IOException {
    authoringSession.show(trial.report());
    Double gain = trial.comparison().estimate();
    boolean kept = gain != null && gain >= 0;
    proposals.add(
        new AuthoringResult.Proposed(
            number,
            trial.records().plan().run(),
            proposal.reasoning(),
            kept,
            authoringSession.copy(proposal.edited()).toString()));
    if (!kept) {
      rejected.add(proposal.reasoning());
      authoringSession.show("It scored lower, so it is set aside.\n");
    }
    return kept;
  }

  private AuthoringResult confirm(GuidanceText best) throws IOException {
    boolean tuned = split.heldOut().isEmpty();
    String path = authoringSession.copy(best).toString();
    authoringSession.show(
        "The final test, on fresh attempts" + (tuned ? "" : " at the held-out cases") + ":\n");
    TrialRunner.Finished test =
        authoringSession.trials.run(
            List.of(
                authoringSession.condition("old", original, true),
                authoringSession.condition("new", best, false)),
            tuned ? split.training() : split.heldOut(),
            tuned ? TrialRunner.Purpose.CONFIRM_ON_TUNED : TrialRunner.Purpose.CONFIRM);
    Long earlierTests = null;
    boolean applied = false;
    if (test != null) {
      authoringSession.show(test.report());
      earlierTests = warnOfEarlierTests(test.records().plan());
      boolean helps = test.comparison().theseCases().verdict() == Effect.HELPS;
      applied =
          authoringSession.mayEdit(
              (helps ? "" : "It is not shown to help. ") + "Write it to " + original.folder() + "?",
              helps);
    }
    String outcome =
        applied
            ? "Wrote "
                + Words.some(best.changedSince(original))
                + ". The old version is in "
                + authoringSession.apply(best, original)
            : "Your files are as they were. The new version is in " + authoringSession.where(best);
    authoringSession.show(Printable.line(outcome) + "\n");
    return result(
        tuned,
        earlierTests,
        new AuthoringResult.Edit(applied, path, test == null ? null : test.report()));
  }

  /** Gives how many final tests these cases have had before this one. */
  private long warnOfEarlierTests(Plan test) throws IOException {
    Set<RunId> before = Set.copyOf(authoringSession.store.before(test.run()));
    long count =
        authoringSession.trials.earlierPlans().stream()
            .filter(
                plan ->
                    before.contains(plan.run())
                        && plan.kind().finalTest()
                        && plan.cases().keySet().equals(test.cases().keySet()))
            .count();
    if (count > 0) {
      authoringSession.show(
          "But these cases have had "
              + Words.count(count, "final test")
              + " before, and each makes a lucky pass likelier. Add new ones, tagged held-out.\n");
    }
    return count;
  }

  private AuthoringResult result(
      @Nullable Boolean tuned, @Nullable Long earlierTests, AuthoringResult.Edit edit) {
    return authoringSession.result(
        new AuthoringResult.Proposals(
            split.heldOut().stream().map(Case::id).toList(),
            List.copyOf(proposals),
            tuned,
            earlierTests),
        edit);
  }

  /** What reviewers have said of the training cases. */
  private List<String> comments() throws IOException {
    Set<String> ids = split.training().stream().map(Case::id).collect(toSet());
    var said = new TreeSet<String>();
    for (Plan plan :
        authoringSession.trials.earlierPlans().stream()
            .filter(plan -> !plan.analysis().tuned() && plan.kind().triggers() == descriptionOnly)
            .limit(REVIEWED_RUNS)
            .toList()) {
      for (ScoredAttempt attempt :
          authoringSession
              .trials
              .read(plan.run())
              .result()
              .all()
              .where(one -> ids.contains(one.slot().caseId()))
              .attempts()) {
        String task = Words.quote(plan.caseOf(attempt.slot()).task().text());
        attempt
            .recorded()
            .reviews()
            .forEach(review -> said.add("On the task " + task + ": " + review.text()));
      }
    }
    return List.copyOf(said);
  }
}
