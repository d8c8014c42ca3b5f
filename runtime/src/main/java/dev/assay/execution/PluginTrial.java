package dev.assay.execution;

import dev.assay.plan.Input;
import dev.assay.plan.Plan;
import dev.assay.plan.PluginSnapshot;
import dev.assay.plan.Slot;
import dev.assay.runner.Attachments;
import dev.assay.runner.Job;
import dev.assay.runner.Runner;
import dev.assay.runs.UnmaskedInputs;
import dev.assay.store.Store;
import dev.assay.suite.AgentAndModel;
import dev.assay.suite.Task;
import dev.assay.value.FileTree;
import dev.assay.value.ProblemException;
import dev.assay.workspace.Workspace;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;

/**
 * Has each agent load each of a plan's plugins once, with no call of a model. That starts their
 * servers and first hooks, so it comes after the user's consent.
 */
public record PluginTrial(Plan plan, Store store, ExecutionContext context) {
  /** Tries those of these agents, and throws if a plugin would not work. */
  public void run(List<AgentAndModel> agents) throws IOException {
    var inputs = new UnmaskedInputs(plan, store);
    var tried = new HashSet<List<Object>>();
    for (Slot slot : plan.slots()) {
      Input input = plan.input(slot);
      PluginSnapshot plugin = input.treatment().loadedPlugin();
      if (plugin == null || slot.repeat() > 1 || !agents.contains(input.performer())) {
        continue;
      }
      boolean hasSettings =
          store.blobs().tree(input.fixture()).entries().containsKey(".claude/settings.json");
      if (tried.add(
          List.of(
              input.performer(), String.valueOf(plugin.digest()), plugin.servers(), hasSettings))) {
        Optional<String> fault = fault(inputs.of(slot), inputs);
        if (fault.isPresent()) {
          throw new ProblemException(
              store.secrets().outputMasker(true).mask(fault.get()),
              "Nothing was spent on this, under the condition "
                  + slot.condition()
                  + ". If the plugin works outside Assay, it may need a variable under `env`, or"
                  + " files that the sandbox hides.");
        }
      }
    }
  }

  private Optional<String> fault(Input input, UnmaskedInputs inputs) throws IOException {
    Runner runner = context.runners().of(input.performer());
    try (Workspace workspace = context.scratch().newWorkspace()) {
      FileTree fixture = inputs.blobs().tree(input.fixture());
      workspace.writer().lay(fixture, "", inputs.blobs());
      WorkspaceSetup.setUp(
          workspace,
          fixture,
          input.treatment(),
          runner.traits(),
          inputs.blobs(),
          context.gitIndex());
      return runner.tryPlugin(
          new Job(
              Job.Role.PLUGIN_TRIAL,
              new Task("", Task.Dialogue.NONE, input.task().limits(), null, input.task().env()),
              Job.GivenGuidance.NOTHING.with(
                  WorkspaceSetup.givenPlugin(input.treatment(), workspace.temp())),
              Attachments.NONE,
              new Job.Place(
                  workspace.root(), workspace.temp(), context.sandbox(), null, () -> false),
              0,
              false),
          context.cancelled());
    }
  }
}
