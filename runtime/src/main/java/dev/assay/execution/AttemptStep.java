package dev.assay.execution;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.assay.attempt.Attempt;
import dev.assay.attempt.Call;
import dev.assay.attempt.Change;
import dev.assay.attempt.Fault;
import dev.assay.attempt.Outcome;
import dev.assay.attempt.Provenance;
import dev.assay.compare.RecordedAttempt;
import dev.assay.plan.Input;
import dev.assay.plan.Plan;
import dev.assay.plan.Slot;
import dev.assay.plan.Treatment;
import dev.assay.runner.AgentCaller;
import dev.assay.runner.Attachments;
import dev.assay.runner.Job;
import dev.assay.runner.Respondent;
import dev.assay.runner.Runner;
import dev.assay.runner.Traits;
import dev.assay.runs.AttemptEvidence;
import dev.assay.runs.AttemptSealing;
import dev.assay.runs.GuidanceMasks;
import dev.assay.runs.OpenWork;
import dev.assay.runs.ProvenanceBuilder;
import dev.assay.runs.RunRecords;
import dev.assay.runs.StoredEvidence;
import dev.assay.runs.WorkspaceRestorer;
import dev.assay.sandbox.Sandbox;
import dev.assay.simulator.Simulator;
import dev.assay.store.Blobs;
import dev.assay.store.RunFolder;
import dev.assay.store.Staging;
import dev.assay.suite.Access;
import dev.assay.suite.Agent;
import dev.assay.suite.AgentAndModel;
import dev.assay.suite.Task;
import dev.assay.suite.User;
import dev.assay.value.AttemptId;
import dev.assay.value.FileTree;
import dev.assay.value.Fingerprint;
import dev.assay.workspace.ChangeFinder;
import dev.assay.workspace.FixtureCopy;
import dev.assay.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Makes one attempt: a fresh workspace, one call, and a sealed record. */
final class AttemptStep {
  private final RunRecords records;
  private final Plan plan;
  private final ExecutionContext context;

  AttemptStep(RunRecords records, ExecutionContext context) {
    this.records = records;
    this.context = context;
    plan = records.plan();
  }

  RecordedAttempt make(Slot slot) throws IOException {
    var id =
        new AttemptId(
            slot.id(), records.last(slot).map(last -> last.attempt().id().number() + 1).orElse(1));
    Input input = records.unmaskedInputs().of(slot);
    Runner runner = context.runners().of(input.performer());
    Blobs blobs = records.unmaskedInputs().blobs();
    FileTree fixture = blobs.tree(input.fixture());
    try (Workspace workspace =
            startsNoProgram(input)
                ? context.scratch().pooledWorkspace()
                : context.scratch().newWorkspace();
        FixtureCopy copy =
            context.fixtures().forAttempt(workspace, input.fixture(), blobs, slot.condition());
        Simulator simulator =
            context.caller().simulate(input.task(), workspace.root().resolveSibling("server"))) {
      List<String> installed =
          WorkspaceSetup.setUp(
              workspace, fixture, input.treatment(), runner.traits(), blobs, context.gitIndex());
      var changeFinder =
          new ChangeFinder(copy, installed, records.plan().withheld().hasMaskedCredentials());
      var place =
          new Job.Place(
              workspace.root(),
              workspace.temp(),
              context.sandbox(),
              simulator,
              () -> StoredEvidence.uncheckedIo(changeFinder::any));
      Job job = job(input, id, runner.traits(), place, blobs);

      runner.registerLoginSecrets();
      AgentAndModel userAgent = input.task().userAgent();
      boolean wholeEnvironment =
          runner.seesEnvironment(context.sandbox(), input.task())
              || (userAgent != null && context.seesEnvironment(userAgent))
              || (input.treatment().runsPluginCode()
                  && context.sandbox() instanceof Sandbox.Absent);
      Staging staging =
          records.run().stageAttempt(id, records.secrets().outputMasker(wholeEnvironment));
      Attempt begun = attemptWithoutCall(slot, id, runner, workspace.root().toString());
      SimulatedUser user =
          userAgent == null
              ? null
              : new SimulatedUser(
                  input.task(),
                  runner,
                  GuidanceMasks.forUser(records, slot, begun),
                  staging.files(),
                  context);
      AgentCaller.CallResult called =
          context
              .caller()
              .call(
                  runner,
                  input.performer().model(),
                  job,
                  staging.files(),
                  requireNonNullElse(user, Respondent.NOBODY));
      Call call = called.call();
      if (call.outcome().usable() && !startsNoProgram(input) && workspace.diskIsFull()) {
        call =
            call.withOutcome(
                new Outcome.Errored(
                    Fault.DISK_FULL, "the disk that holds the temporary folder is full"));
      }
      if (simulator != null) {
        staging.write(StoredEvidence.SIMULATOR, simulator.log());
      }
      List<Change> changes =
          changeFinder.collect(
              staging.files().in(StoredEvidence.FILES), records.store().contents());
      FileTree extraFiles =
          changeFinder
              .extraFiles()
              .pack(
                  staging.files(),
                  StoredEvidence.EXTRA_ARCHIVE,
                  records.secrets().valueMasker(wholeEnvironment));
      if (!extraFiles.entries().isEmpty()) {
        staging.write(StoredEvidence.EXTRA_FILES, extraFiles);
      }

      Attempt made = begun.withCallAndChanges(call, changes);
      var sealing =
          new AttemptSealing(records, slot, staging, user == null ? made : user.addTo(made));
      RecordedAttempt recorded =
          records.addAndGrade(slot, sealing.commit(), sealing.masked(), called.transcript());
      if (sealing.hasMaskedSecrets() && new OpenWork(records).canBeProbed(slot)) {
        // Probes run now, while the workspace still has the agent's work with nothing masked.
        AttemptEvidence real = sealing.unmaskedEvidence();
        new ProbeStep(records, context)
            .make(
                slot,
                real,
                writer ->
                    new WorkspaceRestorer(real, blobs, writer)
                        .applyChanges(
                            changeFinder.extraFiles().tree(),
                            (path, _) -> Files.readAllBytes(workspace.root().resolve(path))));
      }
      return recorded;
    }
  }

  /** Seals what a killed process left, so that money spent is never invisible. */
  void sealUnfinished(Slot slot, RunFolder.Leftover leftover) throws IOException {
    Runner runner = context.runners().of(plan.input(slot).performer());
    Call call =
        context
            .caller()
            .readInterruptedCall(
                runner, plan.input(slot).performer().model(), leftover.staging().files())
            .call();
    leftover
        .staging()
        .commit(
            StoredEvidence.RECORD,
            attemptWithoutCall(slot, leftover.attempt(), runner, "")
                .withCallAndChanges(call, List.of())
                .withUser(
                    SimulatedUser.leftIn(
                        leftover.staging().files(), plan.input(slot).task(), context)));
  }

  /**
   * Whether the agent is an API with no shell, fixture or simulation. No process can then outlive
   * the attempt, so its workspace can be used again.
   */
  private static boolean startsNoProgram(Input input) {
    return input.performer().agent() instanceof Agent.Api
        && input.task().access() != Access.SHELL
        && input.task().simulation() == null
        && input.fixture() == null;
  }

  private Attempt attemptWithoutCall(Slot slot, AttemptId id, Runner runner, String workspace) {
    Input input = plan.input(slot);
    Access access = input.task().access();
    return ProvenanceBuilder.attemptWithoutCall(
        plan,
        slot,
        id,
        runner.traits().parserName(),
        new Provenance.Confinement(
            access,
            runner.effectiveAccess(access),
            runner.sandboxName(context.sandbox(), access),
            runner.tools(input.task(), input.skillTool())),
        workspace,
        runner.traits().skillFolder());
  }

  private Job job(Input input, AttemptId id, Traits traits, Job.Place place, Blobs blobs)
      throws IOException {
    Treatment treatment = input.treatment();
    String preamble = treatment.preamble() == null ? "" : blobs.text(treatment.preamble());
    // The try's number plays no part, so a resumed simulation ends as an unbroken one does.
    long seed =
        HexFormat.fromHexDigitsToLong(
            Fingerprint.of("seed", plan.execution().seed(), id.slot()).hex().substring(0, 16));
    var listed = new TreeMap<String, String>();
    treatment.installed().stream()
        .filter(skill -> skill.description() != null)
        .forEach(skill -> listed.put(skill.name(), requireNonNull(skill.description())));
    Task task = input.task().withText(preamble + input.task().text()).mapUser(User::withoutFacts);
    if (treatment.installed().stream().anyMatch(skill -> skill.shared() != null)) {
      task =
          task.withVariable(
              "CLAUDE_PLUGIN_ROOT", place.workspace().resolve(traits.clientFolder()).toString());
    }
    return new Job(
        treatment.invoked() ? Job.Role.INVOCATION : Job.Role.ATTEMPT,
        task,
        new Job.GivenGuidance(
            preamble.length(),
            treatment.system() == null ? "" : blobs.text(treatment.system()),
            task.limits().until().isEmpty()
                ? Map.of()
                : StoredEvidence.skillFiles(treatment, blobs),
            listed,
            input.skillTool(),
            WorkspaceSetup.givenPlugin(treatment, place.temp())),
        Attachments.NONE,
        place,
        seed,
        plan.execution().repeats() > 1);
  }
}
