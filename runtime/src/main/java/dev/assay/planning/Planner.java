package dev.assay.planning;

import dev.assay.check.ReadOnlyCheck;
import dev.assay.files.Disk;
import dev.assay.judgment.UserRequest;
import dev.assay.plan.Background;
import dev.assay.plan.Experiment;
import dev.assay.plan.ForcedArms;
import dev.assay.plan.Grading;
import dev.assay.plan.Plan;
import dev.assay.plan.PlannedCase;
import dev.assay.plan.PlannedCondition;
import dev.assay.plan.Reserve;
import dev.assay.plan.RunKind;
import dev.assay.plan.Slot;
import dev.assay.plan.Treatment;
import dev.assay.runner.Host;
import dev.assay.runner.Runner;
import dev.assay.runner.Runners;
import dev.assay.runner.Traits;
import dev.assay.secret.Secrets;
import dev.assay.store.Store;
import dev.assay.store.StoredCriteria;
import dev.assay.suite.Access;
import dev.assay.suite.Agent;
import dev.assay.suite.AgentAndModel;
import dev.assay.suite.Case;
import dev.assay.suite.Criteria;
import dev.assay.suite.Fixture;
import dev.assay.suite.Skill;
import dev.assay.suite.Suite;
import dev.assay.suite.Task;
import dev.assay.suite.User;
import dev.assay.value.Digest;
import dev.assay.value.FileTree;
import dev.assay.value.Fingerprint;
import dev.assay.value.Problem;
import dev.assay.value.Problems;
import dev.assay.value.RunId;
import dev.assay.value.Utf8;
import dev.assay.value.Words;
import dev.assay.workspace.FixtureSetup;
import dev.assay.workspace.SnapshotWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Builds a {@link Plan} from an experiment. Its inputs are copied into the store, so that later
 * edits to the user's files cannot touch the run.
 */
public final class Planner {

  private final Experiment experiment;
  private final Store store;
  private final Secrets secrets;
  private final Runners runners;
  private final Problems problems;
  private final SnapshotWriter snapshots;
  private final FixtureSetup fixtureSetup;
  private final TreatmentBuilder treatments;
  private final TaskDefaults defaults;
  private final List<Experiment.Arm> forced;
  private final Map<Digest, String> preambles = new HashMap<>();
  private final Function<String, List<String>> addresses;
  private User.@Nullable Model userModel;

  /** Takes a function that gives the values which a text reads from the environment. */
  public Planner(
      Experiment experiment,
      FixtureSetup fixtureSetup,
      Runners runners,
      Function<String, List<String>> addresses,
      Problems problems) {
    this.addresses = addresses;
    this.experiment = experiment;
    this.fixtureSetup = fixtureSetup;
    this.runners = runners;
    this.problems = problems;
    store = fixtureSetup.store();
    secrets = store.secrets().inputMasker();
    snapshots = fixtureSetup.snapshots();
    treatments = new TreatmentBuilder(store.blobs(), snapshots, experiment.suite().system());
    defaults = new TaskDefaults(experiment, runners, problems);
    forced =
        ForcedArms.of(
            experiment,
            performer -> runners.of(performer).traits().can(Traits.Ability.SHOWS_TOOLS));
  }

  /** Makes the plan without saving it. What is wrong with the inputs is added to the problems. */
  public Plan plan(
      RunId id, Instant now, RunKind kind, Plan.Origin origin, Plan.Execution execution)
      throws IOException {
    userModel = experiment.userAgent() == null ? null : userModel(experiment.userAgent());
    var cases = new LinkedHashMap<String, PlannedCase>();
    var written = new TreeMap<String, Criteria>();
    for (Case evalCase : experiment.cases()) {
      PlannedCase planned = plan(evalCase);
      cases.put(evalCase.id(), planned);
      written.put(evalCase.id(), ReadOnlyCheck.addedTo(evalCase.criteria(), planned.accessOfAll()));
    }
    Map<String, Criteria> criteria = new StoredCriteria(store).of(written);
    store.blobs().putFilesOf(criteria.values());
    AgentAndModel judge =
        experiment.judged() && experiment.judge() != null ? secrets.mask(experiment.judge()) : null;
    Suite suite = experiment.suite();
    List<PlannedCondition> conditions = conditions(experiment.arms());
    return new Plan(
        id,
        now,
        kind,
        origin,
        execution,
        new Plan.Analysis(
            suite.settings().scoring(),
            suite.settings().gate(),
            Plan.Analysis.ALPHA,
            experiment.method(),
            experiment.tuned()),
        conditions,
        cases,
        new Grading(
            1,
            now,
            "run",
            judge,
            experiment.judgeDeclined(),
            Grading.judgeOf(suite),
            criteria,
            experiment.prefer() == null ? null : secrets.mask(experiment.prefer())),
        Slot.rounds(
            List.copyOf(cases.keySet()),
            conditions.stream().map(PlannedCondition::name).toList(),
            execution.repeats(),
            execution.seed()),
        problems.all().stream()
            .map(Problem::toString)
            .map(store.secrets().outputMasker(true)::mask)
            .toList(),
        store.secrets().withheld(),
        new Reserve(false, false, conditions(forced), List.of()),
        Background.NONE);
  }

  private List<PlannedCondition> conditions(List<Experiment.Arm> arms) throws IOException {
    var conditions = new ArrayList<PlannedCondition>();
    for (Experiment.Arm arm : arms) {
      PlannedCondition planned = arm.planned();
      conditions.add(
          new PlannedCondition(
              planned.name(),
              planned.baseline(),
              planned.role(),
              secrets.mask(planned.performer()),
              inputsDigest(planned.performer().agent()),
              providerSettingsDigest(planned.performer())));
    }
    return conditions;
  }

  private @Nullable Digest inputsDigest(Agent agent) throws IOException {
    return snapshots.digestOf(
        Host.folderOf(agent, Disk.parent(Path.of(experiment.suite().file()))), agent.inputs());
  }

  private User.Model userModel(AgentAndModel performer) throws IOException {
    Digest settings = providerSettingsDigest(performer);
    Digest inputs = inputsDigest(performer.agent());
    return new User.Model(
        performer,
        UserRequest.wording(),
        settings == null && inputs == null
            ? null
            : Fingerprint.of("user's site", settings, inputs));
  }

  /**
   * A salted digest of the provider settings that the agent takes from this machine, through which
   * the same suite can reach another server or model. The values are not stored.
   */
  private @Nullable Digest providerSettingsDigest(AgentAndModel performer) throws IOException {
    // All of the suite's cases count, so that selecting some changes nothing.
    List<String> ofCases =
        experiment.suite().cases().stream()
            .flatMap(evalCase -> evalCase.task().env().values().stream())
            .distinct()
            .sorted()
            .flatMap(value -> addresses.apply(value).stream())
            .toList();
    List<String> ofServers =
        experiment.plugins().stream()
            .flatMap(plugin -> plugin.servers().stream())
            .flatMap(server -> server.variables(false).stream())
            .distinct()
            .flatMap(name -> addresses.apply("${" + name + "}").stream())
            .toList();
    List<String> values =
        Stream.of(
                runners.of(performer).providerSettings(),
                addresses.apply(performer.agent().toString()),
                store.secrets().literals(),
                ofCases,
                ofServers)
            .flatMap(List::stream)
            .toList();
    return values.isEmpty() ? null : Fingerprint.of("site", store.salt(), values);
  }

  private PlannedCase plan(Case evalCase) throws IOException {
    if (store.secrets().outputMasker(true).showsIn(evalCase.id(), evalCase.task().text())) {
      problems.error(
          evalCase.position(),
          "this case's id would show part of a secret that is in its task",
          "Give the case an `id` of its own.");
    }
    Digest fixture = fixtureSetup.prepare(evalCase.fixture());
    FileTree files = store.blobs().tree(fixture);
    var skillFolder = new SkillFolderCheck(evalCase, files, store.blobs(), problems);
    new UnknownNameCheck(evalCase, files, problems)
        .check(Disk.parent(Path.of(experiment.suite().file())));
    Task task = defaults.task(evalCase, withContext(evalCase, fixture));
    var inputs = new InputCheck(evalCase, task, problems);
    User user = task.user();
    if (user != null && userModel != null) {
      inputs.forUser(runners.of(userModel.performer()), user);
      User played = user.playedBy(userModel);
      task = task.mapUser(_ -> played);
    }
    if (experiment.judge() != null
        && (experiment.prefer() != null || !evalCase.criteria().rubric().isEmpty())) {
      inputs.forJudge(runners.of(experiment.judge()));
    }
    var treatmentByCondition = new TreeMap<String, Treatment>();
    for (Experiment.Arm arm : Stream.concat(experiment.arms().stream(), forced.stream()).toList()) {
      Runner runner = runners.of(arm.planned().performer());
      List<Skill> companions = defaults.companions(evalCase, arm);
      Treatment treatment = treatments.of(arm, evalCase, companions, runner);
      treatmentByCondition.put(arm.condition().name(), secrets.mask(treatment));
      skillFolder.check(treatment, runner.traits());
      String preamble = preambleOf(treatment);
      inputs.forAgent(runner, arm.condition().name(), preamble);
      if (task.text().length() + preamble.length() > runner.longestInput()) {
        problems.error(
            evalCase.position(),
            "under "
                + arm.condition().name()
                + ", this case's input is longer than the "
                + runner.longestInput()
                + " characters that "
                + arm.planned().performer().agent().kind()
                + " takes",
            "Put the long part in a fixture file.");
      }
    }
    // An agent that may not read the workspace gets an empty one, and then no tool can leak it.
    Digest workspaceFixture =
        fixture != null && task.access() == Access.NONE
            ? store.blobs().put(FileTree.EMPTY)
            : fixture;
    return new PlannedCase(
        evalCase.id(),
        secrets.mask(evalCase.label()),
        secrets.mask(task),
        evalCase.task().wording(),
        workspaceFixture,
        treatmentByCondition,
        !evalCase.permissions().stated());
  }

  private String preambleOf(Treatment treatment) throws IOException {
    Digest blob = treatment.preamble();
    if (blob != null && !preambles.containsKey(blob)) {
      preambles.put(blob, store.blobs().text(blob));
    }
    return preambles.getOrDefault(blob, "");
  }

  private String withContext(Case evalCase, @Nullable Digest fixture) throws IOException {
    String text = evalCase.task().text();
    for (Fixture.Quoted quoted : evalCase.fixture().context()) {
      Optional<String> content =
          store.blobs().tree(fixture).entries().get(quoted.path()) instanceof FileTree.Regular file
              ? Utf8.decode(store.blobs().read(file.digest()))
              : Optional.empty();
      if (store.blobs().tree(fixture).entries().get(quoted.path()) instanceof FileTree.Regular file
          && store.secrets().withheld().keyFiles().containsKey(file.digest().hex())) {
        problems.error(
            quoted.position(),
            Words.quote(quoted.path()) + " may hold real keys, and a task is shown in reports",
            "Take it out of `context`; the agent can read the file.");
      } else if (content.isEmpty()) {
        problems.error(
            quoted.position(),
            Words.quote(quoted.path()) + " is not a UTF-8 text file of the fixture",
            "Only text can be quoted in a task.");
      }
      text =
          Words.endingLine(text)
              + "\n"
              + TreatmentBuilder.quoted(quoted.path(), content.orElse(""));
    }
    return text;
  }
}
