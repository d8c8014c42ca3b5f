package dev.assay.cli;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.author.Lessons;
import dev.assay.author.Manuscript;
import dev.assay.author.Proposal;
import dev.assay.author.Split;
import dev.assay.compare.Comparison;
import dev.assay.engine.Ledger;
import dev.assay.engine.StoredArchive;
import dev.assay.format.Records;
import dev.assay.plan.JudgeOverrides;
import dev.assay.plan.Plan;
import dev.assay.report.Diffs;
import dev.assay.report.Printable;
import dev.assay.report.ResultJson;
import dev.assay.stats.Effect;
import dev.assay.suite.Case;
import dev.assay.suite.Performer;
import dev.assay.suite.Suite;
import dev.assay.value.Json;
import dev.assay.value.Problems;
import dev.assay.value.RunId;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * {@code assay improve}: proposes edits from the training cases, and tests the last once on the
 * held-out ones.
 */
@Command(
    description =
        "Has the agent propose an edit from its failures, and tests it on cases that it never saw.",
    footer = {"", "Example: assay improve skills/release-notes --allow-write"})
final class ImproveCommand implements Callable<Integer> {
  private final Surroundings around;

  @Parameters(
      index = "0",
      paramLabel = "SKILL",
      description = "A skill folder, or a suite that names a skill or a prompt.")
  Path target = Path.of(".");

  @Option(
      names = "--description",
      order = 0,
      description = "Improve only the description, on the trigger queries.")
  boolean description;

  @Option(
      names = "--iterations",
      paramLabel = "N",
      order = 0,
      description = "The most proposals to try. Default: 1, or at a terminal as many as you like.")
  @Nullable Integer iterations;

  @Mixin QueryOptions queries = new QueryOptions();
  @Mixin AttemptOptions attempts = new AttemptOptions();
  @Mixin JudgeOptions judge = new JudgeOptions();
  @Mixin AuthorOptions author = new AuthorOptions();
  @Mixin CommonOptions options = new CommonOptions();

  ImproveCommand(Surroundings around) {
    this.around = around;
  }

  @Override
  public Integer call() throws IOException {
    var problems = new Problems();
    Suite suite =
        description
            ? queries.suite(target, around, problems)
            : Wiring.reader(around, problems).read(target);
    List<Case> cases =
        description
            ? queries.request(suite, suite.triggers(), attempts, around, problems).suite().cases()
            : suite.ownCases();
    try (var workshop = new Workshop(around, suite, attempts, options)) {
      var work =
          new Work(
              workshop,
              workshop.editable(),
              Split.of(cases, c -> description ? c.label().tags() : ""),
              workshop.drafter.author(author, problems));
      around
          .terminal()
          .tell(
              work.split.heldOut().isEmpty()
                  ? "With so few cases none can be held out, so the verdict will be labelled as"
                      + " tuned on its own cases."
                  : work.split.training().size()
                      + " to learn from, and "
                      + work.split.heldOut().size()
                      + " held out for the final test.");
      ObjectNode json =
          Json.object()
              .put("applied", false)
              .putNull("final")
              .set("heldOut", Records.tree(work.split.heldOut().stream().map(Case::id).toList()));
      Manuscript best = work.iterate(json.putArray("iterations"));
      int code = best.equals(work.original) ? Exit.PASSED : work.confirm(best, json);
      workshop.conclude(json);
      return code;
    }
  }

  private final class Work {
    final Workshop workshop;
    final Manuscript original;
    final Split split;
    final Performer proposer;
    final JudgeOverrides judging = new JudgeOverrides(judge.agent, judge.model, description);

    Work(Workshop workshop, Manuscript original, Split split, Performer proposer) {
      this.workshop = workshop;
      this.original = original;
      this.split = split;
      this.proposer = proposer;
    }

    /** Gives the latest version that did no worse on the training cases than the one before it. */
    Manuscript iterate(ArrayNode log) throws IOException {
      Manuscript best = original;
      String name = "old";
      var rejected = new ArrayList<String>();
      Ledger evidence =
          workshop.run(
              List.of(workshop.condition(name, best, true)),
              split.training(),
              Workshop.Purpose.TUNE,
              judging);
      for (int number = 1; evidence != null; number++) {
        Lessons lessons =
            Lessons.of(
                evidence.plan(),
                evidence.result().all().under(name),
                new StoredArchive(evidence),
                feedback(),
                rejected);
        if (lessons.isEmpty()) {
          workshop.show(
              "No training attempt fails and no reviewer objects, so there is nothing "
                  + (number > 1 ? "more " : "")
                  + "to learn from.\n");
          break;
        }
        lessons
            .habits()
            .forEach(habit -> workshop.show(Printable.line("Seen: " + habit + ".") + "\n"));
        Manuscript current = best;
        if (!workshop.agrees(
            "Ask "
                + proposer
                + " for an edit, from "
                + Words.count(lessons.failures().size(), "failure")
                + " and "
                + Words.count(lessons.feedback().size(), "comment")
                + "?",
            true)) {
          break;
        }
        Proposal proposal =
            workshop.drafter.ask(
                proposer,
                Proposal.request(current, lessons, description, workshop.store.secrets()),
                reply -> Proposal.read(reply, current, description, workshop.store.secrets()));
        workshop.show(
            "\nIteration "
                + number
                + "\n"
                + Diffs.shown(current.files(), proposal.edited().files(), around.terminal().style())
                + "Reasoning:\n"
                + Printable.text(proposal.reasoning()).indent(2)
                + "\n");
        String next = "iteration-" + number;
        Ledger trial =
            workshop.run(
                List.of(
                    workshop.condition(name, best, best.equals(original)),
                    workshop.condition(next, proposal.edited(), false)),
                split.training(),
                Workshop.Purpose.TUNE,
                judging);
        if (trial == null) {
          break;
        }
        workshop.show(trial);
        boolean kept =
            trial.result().comparisons().getFirst().conclusion()
                    instanceof Comparison.Measured measured
                && measured.estimate() >= 0;
        log.addObject()
            .put("number", number)
            .put("run", trial.plan().run().text())
            .put("reasoning", proposal.reasoning())
            .put("kept", kept)
            .put("path", workshop.copy(proposal.edited()).toString());
        evidence = trial;
        if (kept) {
          best = proposal.edited();
          name = next;
        } else {
          rejected.add(proposal.reasoning());
          workshop.show("It scored lower, so it is set aside.\n");
        }
        if ((iterations != null && number >= iterations)
            || !workshop.agrees("Try another iteration?", iterations != null)) {
          break;
        }
      }
      return best;
    }

    int confirm(Manuscript best, ObjectNode json) throws IOException {
      boolean tuned = split.heldOut().isEmpty();
      json.put("tuned", tuned).put("path", workshop.copy(best).toString());
      workshop.show(
          "The final test, on fresh attempts" + (tuned ? "" : " at the held-out cases") + ":\n");
      Ledger test =
          workshop.run(
              List.of(
                  workshop.condition("old", original, true),
                  workshop.condition("new", best, false)),
              tuned ? split.training() : split.heldOut(),
              tuned ? Workshop.Purpose.CONFIRM_ON_TUNED : Workshop.Purpose.CONFIRM,
              judging);
      boolean applied = false;
      if (test != null) {
        workshop.show(test);
        Set<RunId> before = Set.copyOf(workshop.store.before(test.plan().run()));
        long others =
            workshop.earlierPlans().stream()
                .filter(
                    plan ->
                        before.contains(plan.run())
                            && String.valueOf(plan.execution().fresh()).startsWith(Plan.FINAL_TEST)
                            && plan.cases().keySet().equals(test.plan().cases().keySet()))
                .count();
        if (others > 0) {
          workshop.show(
              "But these cases have had "
                  + Words.count(others, "final test")
                  + " before, and each makes a lucky pass likelier. Add new ones, tagged"
                  + " held-out.\n");
        }
        json.put("earlierFinalTests", others)
            .set("final", ResultJson.of(test.result(), test.gradings(), _ -> true));
        boolean helps =
            test.result().comparisons().getFirst().effect().equals(Optional.of(Effect.HELPS));
        applied =
            workshop.agrees(
                (helps ? "" : "It is not shown to help. ")
                    + "Write it to "
                    + original.folder()
                    + "?",
                helps && attempts.yes);
      }
      if (applied) {
        String before = workshop.apply(best, original);
        workshop.show(
            Printable.line(
                    "Wrote "
                        + Words.some(best.changedSince(original))
                        + ". The old version is in "
                        + before)
                + "\n");
      } else {
        workshop.show(
            Printable.line(
                    "Your files are as they were. The new version is in " + workshop.where(best))
                + "\n");
      }
      json.put("applied", applied);
      return test == null ? Exit.PASSED : Exit.of(test.result().standing());
    }

    /** What reviewers have said of the training cases in the suite's latest runs. */
    private List<String> feedback() throws IOException {
      Set<String> ids = split.training().stream().map(Case::id).collect(toSet());
      var said = new TreeSet<String>();
      for (Plan plan :
          workshop.earlierPlans().stream()
              .filter(plan -> !plan.analysis().tuned() && plan.triggers() == description)
              .limit(5)
              .toList()) {
        Ledger.read(workshop.store, workshop.store.run(plan.run()), Wiring.parsers(), null)
            .result()
            .all()
            .attempts()
            .stream()
            .filter(attempt -> ids.contains(attempt.slot().caseId()))
            .forEach(
                attempt ->
                    attempt
                        .recorded()
                        .reviews()
                        .forEach(
                            review ->
                                said.add(
                                    "On the task "
                                        + Words.quote(plan.caseOf(attempt.slot()).task().text())
                                        + ": "
                                        + review.text())));
      }
      return List.copyOf(said);
    }
  }
}
