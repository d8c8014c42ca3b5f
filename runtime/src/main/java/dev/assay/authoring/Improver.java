package dev.assay.authoring;

import static java.util.Objects.requireNonNullElse;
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
import dev.assay.store.TunedCases;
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
  private final ImprovePlanner.Design design;
  private final CaseSplit split;
  private final AgentAndModel proposer;
  private final boolean descriptionOnly;
  private final CommandBudget commandBudget;
  private final TunedCases tunedCases;
  private final List<AuthoringResult.Proposed> proposals = new ArrayList<>();

  /** The reasoning of each proposal that scored lower, so that it is not made again. */
  private final List<String> rejected = new ArrayList<>();

  private boolean nothingToLearn;

  /** A proposal that was kept, and the record of the cases that it came from. */
  private record Kept(String condition, GuidanceText version, TunedCases.Tuning tuning) {}

  private Improver(ImprovePlanner planner, ImprovePlanner.Design design) {
    this.design = design;
    authoringSession = planner.authoringSession();
    original = planner.original();
    split = design.split();
    proposer = planner.author();
    descriptionOnly = planner.queries();
    commandBudget = authoringSession.commandBudget;
    tunedCases = new TunedCases(authoringSession.store);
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
      var planner =
          new ImprovePlanner(
              authoringSession,
              suite,
              authoringSession.editable(),
              authoringSession.drafter.author(author, problems),
              new RunSizes(request.repeats(), suite.settings().repeats()),
              queries != null,
              requireNonNullElse(iterations, 1));
      var improver = new Improver(planner, planner.plan(cases));
      Kept best = improver.iterate(iterations);
      return best == null || best.version.equals(improver.original)
          ? improver.result(null, AuthoringResult.Edit.NONE, improver.adviceWithoutEdit())
          : improver.confirm(best);
    }
  }

  /**
   * Gives the latest version that did no worse on the training cases than the one before it; null
   * if none did.
   */
  private @Nullable Kept iterate(@Nullable Integer most) throws IOException {
    Kept best = null;
    int planned = requireNonNullElse(most, 1);
    reserve(planned);
    TrialRunner.Finished latest = train(List.of(authoringSession.condition("old", original, true)));
    for (int number = 1; latest != null; number++) {
      GuidanceText current = best == null ? original : best.version;
      String name = best == null ? "old" : best.condition;
      int later = Math.max(0, planned - number);
      reserve(later + 1);
      Proposal proposal = propose(current, name, latest.records(), number);
      if (proposal == null) {
        break;
      }
      String next = "iteration-" + number;
      reserve(later);
      latest =
          train(
              List.of(
                  authoringSession.condition(name, current, current.equals(original)),
                  authoringSession.condition(next, proposal.edited(), false)));
      if (latest == null) {
        break;
      }
      // The user may copy in any proposal by hand, even one that is set aside.
      TunedCases.Tuning tuning =
          tunedCases.describe(
              design.survey(), latest.records().plan(), original.source(), original.skill());
      tunedCases.add(tuning);
      if (keeps(proposal, number, latest)) {
        best = new Kept(next, proposal.edited(), tuning);
      }
      if ((most != null
              ? number >= most
              : !commandBudget.covers(design.perProposal() + design.finalAttempts()))
          || !authoringSession.maySpend("Try another iteration?", most != null)) {
        break;
      }
    }
    return best;
  }

  /** Keeps enough of the budget for so many more proposals, and the final test. */
  private void reserve(int proposalsToCome) {
    commandBudget.reserve(proposalsToCome * design.perProposal() + design.finalAttempts());
  }

  private TrialRunner.@Nullable Finished train(List<Condition> conditions) throws IOException {
    TrialRunner trials = authoringSession.trials;
    return trials.run(
        conditions, split.training(), trials.usualRepeats(), TrialRunner.Purpose.TUNE);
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
      nothingToLearn = true;
      authoringSession.show(
          "No training attempt fails and no reviewer objects, so there is nothing "
              + (number > 1 ? "more " : "")
              + "to learn from.\n");
      return null;
    }
    lessons
        .habits()
        .forEach(habit -> authoringSession.show(Printable.line("Seen: " + habit + ".") + "\n"));
    KnownSecrets secrets = authoringSession.store.secrets();
    String asked = Proposal.request(current, lessons, descriptionOnly, secrets);
    Drafter.Reading<Proposal> reading =
        reply -> Proposal.read(reply, current, descriptionOnly, secrets);
    // The reply has the whole new text.
    authoringSession.drafter.announce(
        proposer,
        asked,
        reading,
        DraftSize.ONE_CASE + (descriptionOnly ? 0 : current.text().length()));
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
    Proposal proposal = authoringSession.drafter.ask(proposer, asked, reading);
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

  private AuthoringResult confirm(Kept kept) throws IOException {
    GuidanceText best = kept.version;
    String path = authoringSession.copy(best).toString();
    authoringSession.show("The final test, on fresh attempts at the held-out cases:\n");
    commandBudget.reserve(0);
    TrialRunner.Finished test =
        authoringSession.trials.run(
            List.of(
                authoringSession.condition("old", original, true),
                authoringSession.condition("new", best, false)),
            split.heldOut(),
            design.repeats(),
            TrialRunner.Purpose.CONFIRM);
    Long earlierTests = null;
    boolean applied = false;
    if (test != null) {
      authoringSession.show(test.report());
      earlierTests = warnOfEarlierTests(test.records().plan());
      applied =
          authoringSession.mayEdit(
              (!test.report().passed()
                      ? "The gate blocks it. "
                      : accepts(test) ? "" : "It is not shown to help. ")
                  + "Write it to "
                  + original.folder()
                  + "?",
              accepts(test));
    }
    String outcome =
        applied
            ? "Wrote "
                + Words.some(best.changedSince(original))
                + ". The old version is in "
                + authoringSession.apply(best, original)
            : "Your files are as they were. The new version is in " + authoringSession.where(best);
    authoringSession.show(Printable.line(outcome) + "\n");
    if (applied) {
      tunedCases.add(kept.tuning.asApplied());
    }
    return result(
        earlierTests,
        new AuthoringResult.Edit(applied, path, test == null ? null : test.report()),
        applied ? Advice.COMMIT : adviceAfter(test));
  }

  private static boolean accepts(TrialRunner.Finished test) {
    return test.report().passed() && test.comparison().theseCases().verdict() == Effect.HELPS;
  }

  private Advice adviceWithoutEdit() {
    String price = commandBudget.price(design.perProposal() + design.finalAttempts());
    if (nothingToLearn) {
      return Advice.free("add cases that the guidance gets wrong");
    }
    return proposals.isEmpty()
        ? Advice.paid(
            "run the same command again to try a proposal and test it", "at least " + price)
        : Advice.paid(
            "run the same command with --iterations "
                + (proposals.size() + 1)
                + " to try another proposal and test it",
            "at least " + price);
  }

  /** For an edit that was not written. */
  private Advice adviceAfter(TrialRunner.@Nullable Finished test) {
    if (test == null) {
      return Advice.paid(
          "run the same command again to make the final test",
          commandBudget.price(design.finalAttempts()));
    }
    if (accepts(test)) {
      // With --yes, drafts that were declined would be made, and another test paid for.
      return Advice.free(
          authoringSession.trials.reuses(design.survey()) && split.lacking() == 0
              ? "run the same command with --yes"
                  + (proposals.size() > 1 ? " and --iterations " + proposals.size() : "")
                  + " to write the edit"
              : "copy the new version over yours");
    }
    RunId run = test.records().plan().run();
    if (!test.report().passed()) {
      return Advice.read("keep your version, and see what the edit made worse", run);
    }
    int cases = split.heldOut().size();
    int enough = new RunSizes(null, null).toFindGain(cases);
    return design.repeats() < enough
            && test.comparison().theseCases().interval().upper() >= RunSizes.GAIN
        ? Advice.paid(
            "run the same command without --repeats, for a final test that can find 20 points",
            "at least " + commandBudget.price(2 * cases * enough))
        : Advice.read("keep your version, and see what still fails", run);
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
      @Nullable Long earlierTests, AuthoringResult.Edit edit, Advice next) {
    return authoringSession.result(
        new AuthoringResult.Proposals(
            split.heldOut().stream().map(Case::id).toList(),
            design.drafted() == null ? null : design.drafted().toString(),
            List.copyOf(proposals),
            edit.path() == null ? null : Boolean.FALSE,
            earlierTests),
        edit,
        next);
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
        attempt.recorded().reviews().stream()
            // The reason for a choice in a pair speaks of an A and a B that the proposer never
            // sees.
            .filter(review -> !review.text().isBlank() && review.pick() == null)
            .forEach(review -> said.add("On the task " + task + ": " + review.text()));
      }
    }
    return List.copyOf(said);
  }
}
