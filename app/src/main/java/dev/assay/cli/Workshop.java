package dev.assay.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.author.Manuscript;
import dev.assay.compare.RunResult;
import dev.assay.compare.Spend;
import dev.assay.engine.Ledger;
import dev.assay.format.Records;
import dev.assay.load.Documents;
import dev.assay.load.GuidanceReader;
import dev.assay.plan.Budget;
import dev.assay.plan.Forecast;
import dev.assay.plan.JudgeOverrides;
import dev.assay.plan.Overrides;
import dev.assay.plan.Plan;
import dev.assay.report.Figures;
import dev.assay.report.Forecasts;
import dev.assay.report.Summary;
import dev.assay.secret.Secrets;
import dev.assay.secret.SuiteSecrets;
import dev.assay.store.RunFolder;
import dev.assay.store.Store;
import dev.assay.store.UserFiles;
import dev.assay.suite.Agent;
import dev.assay.suite.Case;
import dev.assay.suite.Condition;
import dev.assay.suite.Gate;
import dev.assay.suite.Guidance;
import dev.assay.suite.Selection;
import dev.assay.suite.Suite;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import dev.assay.value.RunId;
import dev.assay.value.Usd;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The steps of a command that makes several runs and asks a model for drafts, under one budget.
 * Each step finds what it has already paid for, so running the command again resumes it.
 */
final class Workshop implements AutoCloseable {
  final Store store;
  final Drafter drafter;
  private final Surroundings around;
  private final Suite suite;
  private final AttemptOptions attempts;
  private final CommonOptions options;
  private final Session session;
  private final List<RunId> runs = new ArrayList<>();
  private final Allowance allowance;

  /** What a run is for. */
  enum Purpose {
    /** Earlier attempts may be reused. */
    EXPLORE,
    /** Likewise, on cases that the guidance was made to fit. */
    TUNE,
    /** Fresh attempts, made once however often the command is run. */
    CONFIRM,
    CONFIRM_ON_TUNED
  }

  Workshop(Surroundings around, Suite suite, AttemptOptions attempts, CommonOptions options) {
    this.around = around;
    this.suite = suite;
    this.attempts = attempts;
    this.options = options;
    store = options.store(around);
    new SuiteSecrets(store.secrets()).learn(suite);
    session = new Session(around, store, Path.of(suite.file()), Wiring::runner);
    allowance = new Allowance(attempts.budget.budget(), around.interrupted());
    drafter = new Drafter(around, suite, attempts, session, store, allowance);
    if (attempts.agents.size() > 1 || attempts.models.size() > 1) {
      throw new ProblemException("this works with one agent and model at a time", null);
    }
  }

  /** A condition like the suite's candidate, with this version of the guidance. */
  Condition condition(String name, Manuscript version, boolean original) throws IOException {
    boolean inlined = suite.settings().agent().agent() instanceof Agent.Http;
    Condition like =
        suite.conditions().reversed().stream()
            .filter(
                one ->
                    one.role() == Condition.Role.TESTED
                        && one.ref() == null
                        && one.own().equals(Guidance.NONE)
                        && (version.skill() ? one.usesSkill() : one.usesPrompt()))
            .findFirst()
            .orElseGet(
                () ->
                    Condition.builtIn(
                            !version.skill()
                                ? "prompt"
                                : inlined
                                    ? "skill-inlined"
                                    : suite.guidance().prompt() != null ? "prompt+skill" : "skill",
                            null)
                        .orElseThrow());
    if (original) {
      return like.named(name, null);
    }
    var problems = new Problems();
    var reader = new GuidanceReader(new Documents(around.workingFolder(), problems));
    Path copy = version.stageIn(session.scratch().open().root());
    var own =
        version.skill()
            ? new Guidance(null, reader.edited(copy, version.folder()).stream().toList())
            : new Guidance(
                reader
                    .editedPrompt(copy, Path.of(requireNonNull(suite.guidance().prompt()).file()))
                    .map(
                        prompt ->
                            prompt.delivered(requireNonNull(suite.guidance().prompt()).usual()))
                    .orElse(null),
                List.of());
    problems.stopOnError();
    return like.giving(
            new Condition.Gives(like.usesPrompt(), like.usesSkill(), own, like.delivery(), null))
        .named(name, null);
  }

  /** The suite's guidance, if an edit could be written back to it. */
  Manuscript editable() throws IOException {
    Manuscript guidance = Manuscript.of(suite);
    Optional<Problem> obstacle = guidance.obstacle();
    if (obstacle.isPresent()) {
      throw new ProblemException(List.of(obstacle.get()));
    }
    return guidance;
  }

  /** Keeps a version in the store, and gives its path. */
  Path copy(Manuscript version) throws IOException {
    store.create();
    return version.keepIn(store.root().resolve("versions"), store.secrets().inInput());
  }

  /** Keeps a version, and says where it is. */
  String where(Manuscript version) throws IOException {
    Secrets secrets = store.secrets().inInput();
    return copy(version)
        + (version.files().values().stream().allMatch(text -> secrets.mask(text).equals(text))
            ? ""
            : " (with marks in place of its secrets)");
  }

  /**
   * Writes a version into the author's files, whole or not at all, and says where the old one is.
   */
  String apply(Manuscript version, Manuscript original) throws IOException {
    String old = where(original);
    String kept = where(version);
    try (var files = new UserFiles()) {
      for (Manuscript.Edit edit : version.editsTo(original)) {
        Path draft = files.write(edit.file(), out -> out.write(edit.content()));
        if (edit.newScript()) {
          draft.toFile().setExecutable(true);
        }
      }
      files.commit();
    } catch (IOException e) {
      throw new ProblemException(
          "the edit was not written, and your files are as they were: " + Assay.describe(e),
          "The new version is in " + kept + ". Running the command again costs nothing.");
    }
    return old;
  }

  /**
   * Shows what a run will cost, and gives null if the user then declines. A result that is not
   * whole ends the command.
   */
  @Nullable Ledger run(
      List<Condition> conditions, List<Case> cases, Purpose purpose, JudgeOverrides judge)
      throws IOException {
    Suite.Settings usual = suite.settings();
    var part =
        new Suite(
            suite.name(),
            suite.file(),
            suite.sources(),
            suite.caseFiles(),
            suite.guidance(),
            suite.withSkills(),
            suite.system(),
            conditions,
            new Suite.Settings(
                usual.agent(),
                usual.judge(),
                requireNonNullElse(usual.repeats(), 3),
                usual.parallel(),
                usual.scoring(),
                new Gate(Gate.Policy.BLOCK_HARM, usual.gate().margin(), null, null, false),
                usual.reuseFor(),
                usual.keyFiles()),
            cases,
            List.of());
    boolean confirms = purpose == Purpose.CONFIRM || purpose == Purpose.CONFIRM_ON_TUNED;
    var design =
        new Overrides.Design(
            null, false, false, purpose == Purpose.TUNE || purpose == Purpose.CONFIRM_ON_TUNED);
    var request =
        new Launcher.Request(
            part,
            Selection.ALL,
            attempts.overrides(around, judge, List.of(), List.of(), null, design),
            false,
            confirms
                ? Plan.FINAL_TEST + (attempts.fresh == null ? "" : ", " + attempts.fresh)
                : null);
    try (var launcher = new Launcher(around, request, attempts, options)) {
      Forecast forecast = launcher.plan(true, new Problems());
      Optional<RunFolder> earlier = confirms ? sameAs(forecast.plan()) : Optional.empty();
      if (earlier.isEmpty()) {
        around.terminal().errors().print(new Forecasts(forecast).text());
        if (forecast.total(Forecast.Work::generate) + forecast.total(Forecast.Work::judge) > 0
            && !agrees("Run it?", true)) {
          return null;
        }
      } else {
        around
            .terminal()
            .tell(
                "The final test is made once, and this one was begun in run "
                    + earlier.get().path().getFileName()
                    + ".");
      }
      Budget left = allowance.left();
      launcher.obtainConsent();
      return carryOut(
          launcher, earlier.isPresent() ? earlier.get() : launcher.save(forecast.plan()), left);
    }
  }

  private Ledger carryOut(Launcher launcher, RunFolder run, Budget left) throws IOException {
    try (var _ = run.lock()) {
      Ledger ledger = Ledger.resume(store, run, Wiring.parsers());
      Spend before = ledger.result().all().spent();
      int made = ledger.result().all().made();
      double cost = requireNonNullElse(before.cost(), new Usd(0)).amount();
      Optional<Problem> stop =
          launcher.carryOut(
              ledger,
              new Budget(
                  left.maxCost() == null ? null : left.maxCost().plus(new Usd(cost)),
                  left.maxAttempts() == null ? null : left.maxAttempts() + made));
      RunResult result = ledger.result();
      allowance.charge(result.all().spent().since(before), result.all().made() - made);
      runs.add(ledger.plan().run());
      new Exhibits(store, around).refresh(ledger, result);
      List<Problem> errors = stop.map(List::of).orElse(result.errors());
      if (!errors.isEmpty()) {
        throw new ProblemException(
            Stream.concat(
                    errors.stream().map(error -> Problem.error(null, error.message(), null)),
                    Stream.of(
                        Problem.note(
                            "your files are as they were; run the same command again to go on from"
                                + " here")))
                .toList());
      }
      return ledger;
    }
  }

  private Optional<RunFolder> sameAs(Plan plan) throws IOException {
    Function<Plan, List<Object>> key =
        one ->
            List.of(
                String.valueOf(one.execution().fresh()),
                one.grading().criteria(),
                String.valueOf(one.grading().judge()),
                attempts.seed == null ? 0L : one.execution().seed(),
                one.slots().stream()
                    .map(slot -> slot.id() + one.input(slot).digest())
                    .collect(toSet()));
    List<Object> wanted = key.apply(plan);
    return earlierPlans().stream()
        .filter(other -> other.execution().fresh() != null && key.apply(other).equals(wanted))
        .findFirst()
        .map(other -> store.run(other.run()));
  }

  /** The suite's latest runs, newest first. */
  List<Plan> earlierPlans() throws IOException {
    var plans = new ArrayList<Plan>();
    for (RunId id : store.runs().reversed().stream().limit(200).toList()) {
      try {
        Optional.of(store.run(id).plan())
            .filter(plan -> plan.origin().file().equals(suite.file()))
            .ifPresent(plans::add);
      } catch (ProblemException e) {
        // `assay runs` names a run that cannot be read.
      }
    }
    return plans;
  }

  /** Asks at a terminal, unless --yes was passed. Elsewhere the answer is the usual one. */
  boolean agrees(String question, boolean usual) {
    return (attempts.yes || !around.terminal().interactive())
        ? usual
        : around.terminal().confirm(question, around.interrupted());
  }

  /** Prints a step's result, on standard error if standard output is for JSON. */
  void show(String text) {
    (options.json() ? around.terminal().errors() : around.terminal().out())
        .print(store.secrets().inInput().named((name, _) -> name).mask(text));
  }

  void show(Ledger ledger) {
    show(
        "\n"
            + new Summary(ledger.result(), around.terminal().style()).verdict()
            + "Run: "
            + ledger.plan().run()
            + "\n\n");
  }

  /** Says what the command has spent, and prints its JSON result with that in it. */
  void conclude(ObjectNode json) {
    Spend spent = allowance.spent();
    json.put("format", 1).put("calls", spent.calls()).set("costUsd", Records.tree(spent.cost()));
    json.set("runs", Records.tree(runs));
    options.print(
        around,
        () -> json,
        () ->
            spent.calls() == 0
                ? ""
                : "Spent: "
                    + Words.count(spent.calls(), "call")
                    + ", "
                    + Figures.cost(spent)
                    + ".\n");
  }

  @Override
  public void close() throws IOException {
    session.close();
  }
}
