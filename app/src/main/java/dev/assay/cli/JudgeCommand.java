package dev.assay.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.assay.engine.Docket;
import dev.assay.engine.Engine;
import dev.assay.engine.Ledger;
import dev.assay.format.Records;
import dev.assay.load.Documents;
import dev.assay.load.Value;
import dev.assay.plan.Budget;
import dev.assay.plan.Grading;
import dev.assay.plan.JudgeOverrides;
import dev.assay.plan.Plan;
import dev.assay.report.Printable;
import dev.assay.store.RunFolder;
import dev.assay.store.Store;
import dev.assay.suite.Agent;
import dev.assay.suite.AgentChoice;
import dev.assay.suite.Criteria;
import dev.assay.suite.Performer;
import dev.assay.suite.Suite;
import dev.assay.value.Digest;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code assay judge}: today's rubric on saved attempts. Settled items are not paid for again. */
@Command(
    description = "Has today's rubric judged on a run's saved attempts.",
    footer = {"", "Example: assay judge last --judge claude --judge-model opus"})
final class JudgeCommand implements Callable<Integer> {
  private final Surroundings around;

  @Mixin RunName name = new RunName();

  @Mixin JudgeOptions judge = new JudgeOptions();

  @Option(
      names = "--parallel",
      paramLabel = "N",
      order = 20,
      description = "Judgments at once. Default: as planned.")
  @Nullable Integer parallel;

  @Option(
      names = "--export",
      arity = "0..1",
      paramLabel = "FILE",
      order = 21,
      parameterConsumer = FileName.class,
      description = "Write the waiting attempts, blind and shuffled, for someone else to judge.")
  @Nullable String export;

  @Option(
      names = "--import",
      paramLabel = "FILE",
      order = 22,
      description = "Take in such a file, filled in. No model is called.")
  @Nullable Path filled;

  @Option(names = "--by", paramLabel = "NAME", order = 23, description = "Who filled it in.")
  @Nullable String by;

  @Mixin Output output = new Output();
  @Mixin SandboxOption sandbox = new SandboxOption();

  @Mixin CommonOptions options = new CommonOptions();

  JudgeCommand(Surroundings around) {
    this.around = around;
  }

  @Override
  public Integer call() throws IOException {
    Store store = options.store(around);
    RunFolder run = name.in(store);
    if (Stream.of(export, filled, judge.agent != null ? judge.agent : judge.model)
                .filter(Objects::nonNull)
                .count()
            > 1
        || (filled == null) != (by == null || by.isBlank())
        || (output.file != null && export == null)) {
      throw new ProblemException(
          "these options do not go together",
          "Pass --export FILE, or --import FILE --by NAME, or neither to have a model judge.");
    }
    if (export != null) {
      return export(docket(Ledger.read(store, run, Wiring.parsers(), null), store), export);
    }
    if (filled != null) {
      try (var _ = run.lock()) {
        return takeIn(
            docket(Ledger.resume(store, run, Wiring.parsers()), store), filled, requireNonNull(by));
      }
    }
    try (var _ = run.lock()) {
      Ledger ledger = Ledger.resume(store, run, Wiring.parsers());
      Plan plan = ledger.plan();
      var problems = new Problems();
      Grading next = grading(ledger, SavedSuite.today(plan, store, around, problems), problems);
      int atOnce =
          next.judge() != null && next.judge().resets()
              ? 1
              : requireNonNullElse(parallel, plan.execution().parallel());
      Optional<Problem> stop;
      try (var session = new Session(around, store, SavedSuite.file(plan, store), Wiring::runner);
          var progress = new Progress(around.terminal(), options.verbose, atOnce)) {
        session.recall(plan, false, problems);
        session.roster().prepare(requireNonNull(next.judge()), problems);
        session.confine(sandbox.or(plan.execution().sandbox()), plan.origin().secrets(), problems);
        problems.stopOnError();
        around.terminal().report(problems.all());
        Engine engine = session.engine(ledger, Budget.NONE, progress);
        session.steps(ledger).recoverJudgments();
        ledger.adoptIfOther(next);
        around
            .terminal()
            .tell(
                Printable.line(
                    plan.origin().suite()
                        + ": "
                        + Words.count(engine.unjudged().size(), "judgment")
                        + " to make, by "
                        + next.judge()));
        stop = engine.judge(atOnce);
      }
      return new ResultPrinter(around, options).conclude(ledger, stop.stream().toList(), _ -> {});
    }
  }

  /** Today's rubric, for the run's judge or, if it has none, for an outside one. */
  private Docket docket(Ledger ledger, Store store) throws IOException {
    var problems = new Problems();
    Grading old = ledger.grading();
    Map<String, Criteria> criteria = SavedSuite.criteria(ledger, store, around, problems);
    if (criteria.values().stream().allMatch(ofCase -> ofCase.rubric().isEmpty())) {
      throw new ProblemException(
          "no case of this run has a rubric, so there is nothing to judge",
          "Add `rubric:` items to the suite.");
    }
    around.terminal().report(problems.all());
    return new Docket(
        ledger,
        new Grading(
            old.number() + 1,
            around.now(),
            "judge",
            requireNonNullElse(old.judge(), new Performer(new Agent.Outside(), null)),
            false,
            old.suiteJudge(),
            criteria));
  }

  private int export(Docket docket, String file) throws IOException {
    List<Docket.Waiting> waiting = docket.waiting();
    output.file = file.isEmpty() ? output.file : Path.of(file);
    output.write(
        around, out -> out.write(Records.pretty(new DocketFile(docket).blank(waiting)) + "\n"));
    around
        .terminal()
        .tell(
            Printable.line(
                Words.count(waiting.size(), "attempt")
                    + (waiting.isEmpty()
                        ? " to judge. To count earlier outside rulings in this run: assay judge "
                        : " to judge. Then: assay judge ")
                    + docket.ledger().plan().run()
                    + " --import "
                    + (output.file == null ? "FILE" : Printable.argument(output.file.toString()))
                    + " --by NAME"
                    + options.storeOption()));
    return Exit.PASSED;
  }

  private int takeIn(Docket docket, Path file, String who) throws IOException {
    var problems = new Problems();
    Value root =
        new Documents(around.workingFolder(), problems).open(around.resolve(file)).orElse(null);
    List<Docket.Filled> all = root == null ? List.of() : new DocketFile(docket).read(root);
    if (problems.hasErrors()) {
      problems.add(Problem.note("nothing was imported"));
    }
    problems.stopOnError();
    docket.accept(all, who, around.now());
    return new ResultPrinter(around, options).conclude(docket.ledger(), List.of(), _ -> {});
  }

  /** Anything but an option or the name of a run. */
  static final class FileName extends Converters.OptionalValue {
    @Override
    boolean isValue(String next) {
      return !next.matches("-.*|last|\\d[\\da-f-]*");
    }
  }

  private Grading grading(Ledger ledger, Optional<Suite> today, Problems problems)
      throws IOException {
    Plan plan = ledger.plan();
    Grading old = ledger.grading();
    Map<String, Criteria> criteria = SavedSuite.criteria(ledger, today, problems);
    Digest suiteJudge = today.map(Grading::judgeOf).orElse(old.suiteJudge());
    if (old.judge() != null && old.callableJudge() == null && judge.agent == null) {
      problems.error(
          null,
          "this run is judged outside Assay, and a model's rulings would replace those",
          "Pass --export for what still waits, or name the model's agent with --judge.");
    }
    // The run keeps its judge, which an option may have chosen, unless the suite's has been edited.
    AgentChoice usual =
        old.judge() != null && old.callableJudge() != null && suiteJudge.equals(old.suiteJudge())
            ? new AgentChoice(old.judge().agent(), old.judge().model())
            : today.map(suite -> suite.settings().judge()).orElse(AgentChoice.OPEN);
    Performer subject = plan.conditions().getFirst().performer();
    Performer chosen =
        new JudgeOverrides(judge.agent, judge.model, false)
            .settle(usual, subject, Wiring.models(around), problems);
    if (criteria.values().stream().allMatch(ofCase -> ofCase.rubric().isEmpty())) {
      problems.error(
          null,
          "no case of this run has a rubric, so there is nothing to judge",
          "Add `rubric:` items to the suite. For checks, use `assay replay`.");
    } else if (chosen == null) {
      problems.error(
          null,
          "no judge is named, and the "
              + subject.agent().kind()
              + " agent cannot be one by default",
          "Pass --judge claude, or add `judge:` to the suite.");
    }
    problems.stopOnError();
    return new Grading(
        old.number() + 1,
        around.now(),
        "judge",
        ledger.store().secrets().inInput().mask(requireNonNull(chosen)),
        false,
        suiteJudge,
        criteria);
  }
}
