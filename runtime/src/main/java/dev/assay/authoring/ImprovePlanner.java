package dev.assay.authoring;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.files.Disk;
import dev.assay.plan.Forecast;
import dev.assay.plan.Plan;
import dev.assay.render.EstimateText;
import dev.assay.render.Printable;
import dev.assay.stats.Power;
import dev.assay.stats.Screening;
import dev.assay.store.TunedCases;
import dev.assay.suite.Agent;
import dev.assay.suite.AgentAndModel;
import dev.assay.suite.Case;
import dev.assay.suite.Condition;
import dev.assay.suite.Suite;
import dev.assay.suite.Task;
import dev.assay.suite.User;
import dev.assay.value.Digest;
import dev.assay.value.ProblemException;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Settles the final test of {@code improve} before any attempt or proposal: its cases, drafted if
 * the suite has too few, and its size.
 *
 * @param queries whether the cases are trigger queries
 * @param iterations the proposals that the budget must allow for
 */
record ImprovePlanner(
    AuthoringSession authoringSession,
    Suite suite,
    GuidanceText original,
    AgentAndModel author,
    RunSizes sizes,
    boolean queries,
    int iterations) {

  /**
   * What was settled.
   *
   * @param survey a plan of the suite's own cases with the user's version, which is never run
   * @param repeats those of the final test
   * @param perProposal the attempts that it takes to try one proposal
   * @param drafted the file of the drafted cases; null if there are none
   */
  record Design(
      Plan survey, CaseSplit split, int repeats, int perProposal, @Nullable Path drafted) {
    int finalAttempts() {
      return 2 * split.heldOut().size() * repeats;
    }
  }

  Design plan(List<Case> cases) throws IOException {
    TrialRunner trials = authoringSession.trials;
    Condition old = authoringSession.condition("old", original, true);
    Plan survey = trials.survey(old, cases);
    CaseSplit split =
        CaseSplit.of(
            cases,
            c -> queries ? c.label().tags() : "",
            new TunedCases(authoringSession.store).casesTunedOn(survey));
    int perProposal =
        split.training().size() * trials.usualRepeats() * (trials.reuses(survey) ? 1 : 2);
    var design =
        new Design(
            survey,
            split,
            sizes.toFindGain(split.heldOut().size() + split.lacking()),
            perProposal,
            null);
    if (split.lacking() == 0) {
      announce(design, 0, null);
    } else {
      design = withDrafts(design, cases, old);
    }
    // What would stop the final test is found now, and not once the rest is paid for.
    trials.forecast(
        List.of(old), design.split.heldOut(), design.repeats, TrialRunner.Purpose.CONFIRM);
    return design;
  }

  private Design withDrafts(Design design, List<Case> cases, Condition old) throws IOException {
    CaseSplit split = design.split;
    AgentAndModel subject = design.survey.conditions().getFirst().performer();
    var draft =
        new HeldOutDraft(
            suite, cases, split.lacking(), queries, !(subject.agent() instanceof Agent.Http));
    AgentAndModel judge = queries ? null : authoringSession.drafter.judge(subject);
    if (!queries && judge == null) {
      return withoutDrafts(design, "drafted ones would need a judge, as in --judge claude");
    }
    if (draft.needsVars()) {
      return withoutDrafts(design, "drafted ones could not fill in the prompt's vars");
    }
    announce(design, split.lacking(), judge);
    TrialRunner trials = authoringSession.trials;
    authoringSession.commandBudget.reserve(
        trials
                .forecast(
                    List.of(old), split.training(), trials.usualRepeats(), TrialRunner.Purpose.TUNE)
                .total(Forecast.Work::generate)
            + iterations * design.perProposal
            + 2 * (split.heldOut().size() + split.lacking()) * design.repeats);
    String asked = draft.request(original, authoringSession.store.secrets().outputMasker(true));
    authoringSession.drafter.announce(
        author, asked, draft::read, DraftSize.ofCases(queries ? 1 : split.lacking()));
    if (!authoringSession.maySpend(
        "Have " + author + " draft " + split.lacking() + " more to hold out, in one call?", true)) {
      return withoutDrafts(design, "drafting more was declined");
    }
    DraftedCases drafts;
    try {
      // A test that has done without drafts does so again, or a rerun would pay for another.
      drafts =
          authoringSession.drafter.tryAsking(
              author, asked, draft::read, !split.testsWithoutDrafts());
    } catch (MalformedException e) {
      return withoutDrafts(design, String.valueOf(e.getMessage()));
    }
    return new Design(
        design.survey,
        split.alsoHolding(draft.cases(drafts)),
        design.repeats,
        design.perProposal,
        offer(drafts, draft.file(drafts)));
  }

  /** Shows the drafts, and keeps them as a file where neither a proposer nor an agent looks. */
  private Path offer(DraftedCases drafts, String text) throws IOException {
    Path file =
        Files.createDirectories(
                authoringSession.store.root().resolve("versions").resolve(Digest.of(text).brief()))
            .resolve(queries ? "held-out.json" : "held-out.yaml");
    byte[] masked = authoringSession.store.secrets().inputMasker().mask(text.getBytes(UTF_8));
    Disk.publish(file, out -> out.write(masked), true);
    authoringSession.show(
        "\nDrafted for the final test, and never shown to the proposer:\n"
            + Printable.text(drafts.preview())
            + Printable.line(
                "A model wrote these, so read them. To keep or correct them, "
                    + (queries
                        ? "add them to your queries from "
                        : "list under the suite's `cases` a copy of ")
                    + file)
            + "\n\n");
    return file;
  }

  private Design withoutDrafts(Design design, String why) {
    CaseSplit split = design.split;
    String noun = queries ? "queries" : "cases";
    if (!split.testsWithoutDrafts()) {
      throw new ProblemException(
          "an edit is tested on "
              + noun
              + " that its proposer never saw, the suite has too few to"
              + " hold out, and "
              + why,
          "No attempt was made. Add "
              + noun
              + ": it takes "
              + CaseSplit.FEWEST_TO_SPLIT
              + " or more, and ten are better"
              + (queries ? "." : ". Or tag some held-out."));
    }
    authoringSession.tell("Only the suite's own " + noun + " are held out, since " + why + ".");
    var own =
        new Design(
            design.survey,
            split,
            sizes.toFindGain(split.heldOut().size()),
            design.perProposal,
            null);
    announce(own, 0, null);
    return own;
  }

  /** Takes the judge of the cases to draft, if they need one. */
  private void announce(Design design, int toDraft, @Nullable AgentAndModel judge) {
    CaseSplit split = design.split;
    int cases = split.heldOut().size() + toDraft;
    CommandBudget budget = authoringSession.commandBudget;
    authoringSession.tell(
        split.training().size()
            + " to learn from, and "
            + cases
            + " held out for the final test: "
            + (split.heldOut().isEmpty()
                ? ""
                : design.survey.titles(split.heldOut().stream().map(Case::id).toList())
                    + (toDraft == 0 ? "" : ", and "))
            + (toDraft == 0 ? "" : toDraft + " that a model drafts")
            + ".");
    double detectable =
        Power.detectable(cases, design.repeats, Power.MOST_NOISE, Plan.Analysis.ALPHA);
    authoringSession.tell(
        "The final test takes "
            + Words.count(cases, "case")
            + " × "
            + Words.count(design.repeats, "repeat")
            + " × 2 versions: "
            + budget.price(2 * cases * design.repeats)
            + including(
                2 * design.repeats * (userCalls(split.heldOut()) + toDraft * userCallsOfDraft()))
            + judging(2 * toDraft * design.repeats, judge, design.survey)
            + ". "
            + (detectable > 1
                ? "That is too small to be sure of finding any gain."
                : "It finds a true gain of "
                    + Math.round(detectable * 100)
                    + " points four times in five.")
            + " If the edit seems to break something, confirming that takes up to "
            + budget.price(2 * cases * Screening.FEWEST_CONFIRMATIONS)
            + ". Before the test, each proposal takes "
            + budget.price(design.perProposal)
            + including(design.perProposal / split.training().size() * userCalls(split.training()))
            + ".");
  }

  /** The price of an attempt has a judge call in it already if the suite's own cases take one. */
  private String judging(int calls, @Nullable AgentAndModel judge, Plan survey) {
    if (judge == null
        || survey.grading().criteria().values().stream().noneMatch(own -> own.rubric().isEmpty())) {
      return "";
    }
    return ", and "
        + Words.count(calls, "judge call")
        + " for the drafted cases"
        + new EstimateText(authoringSession.drafter.judgmentOfDraft(judge).times(calls))
            .afterCalls();
  }

  /** The most calls that the simulated users take in one attempt at each of these cases. */
  private static int userCalls(List<Case> cases) {
    return cases.stream().map(Case::task).mapToInt(Task::userCalls).sum();
  }

  private int userCallsOfDraft() {
    return !queries && DraftedCases.haveUsers(suite.cases()) ? User.DEFAULT_TURNS + 1 : 0;
  }

  private static String including(int userCalls) {
    return userCalls == 0 ? "" : ", with up to " + Words.count(userCalls, "simulated-user call");
  }
}
