package dev.assay.planning;

import dev.assay.plan.Experiment;
import dev.assay.plan.SkillNeeds;
import dev.assay.runner.Runner;
import dev.assay.runner.Runners;
import dev.assay.suite.Access;
import dev.assay.suite.Case;
import dev.assay.suite.Plugin;
import dev.assay.value.Problem;
import dev.assay.value.Problems;
import dev.assay.value.Suggestions;
import dev.assay.value.Words;
import java.util.List;
import java.util.stream.Stream;

/** Says, before the run, what each agent does with an experiment's plugins. */
public record PluginCheck(Experiment experiment, Runners runners) {
  /** The plugins whose hooks or servers some agent would run. */
  public List<Plugin> runningCode() {
    return experiment.arms().stream()
        .filter(arm -> runner(arm).loadsPlugins())
        .flatMap(arm -> experiment.plugins(arm).stream())
        .filter(plugin -> plugin.parts().stream().anyMatch(Plugin.Part::runsCode))
        .distinct()
        .toList();
  }

  /** The most that the cases or the plugins ask for. */
  public Access access() {
    return runningCode().isEmpty() ? experiment.access() : Access.SHELL;
  }

  /** The MCP servers that a case starts. Where it has mocks, they stand in for theirs. */
  public static List<Plugin.Server> servers(Plugin plugin, Case evalCase) {
    boolean hasMocks =
        evalCase.task().simulation() != null && evalCase.task().simulation().offersTools();
    return plugin.servers().stream().filter(server -> !(hasMocks && server.mocked())).toList();
  }

  /** The MCP servers that some agent starts for a case. */
  public List<Plugin.Server> servers(Case evalCase) {
    return experiment.arms().stream()
        .filter(arm -> runner(arm).loadsPlugins())
        .flatMap(arm -> Stream.ofNullable(arm.guidance(evalCase).plugin()))
        .flatMap(plugin -> servers(plugin, evalCase).stream())
        .toList();
  }

  static List<Plugin.Part> leftOut(Plugin plugin, Runner runner) {
    return plugin.parts().stream().filter(part -> !runner.pluginParts().contains(part)).toList();
  }

  void check(Problems problems) {
    for (Experiment.Arm arm : experiment.arms()) {
      for (Plugin plugin : experiment.plugins(arm)) {
        parts(plugin, arm, problems);
        if (runner(arm).loadsPlugins() && arm.condition().ref() == null) {
          commands(plugin, problems);
        }
      }
    }
    for (Plugin plugin : runningCode()) {
      problems.add(
          Problem.note(
              "the plugin "
                  + plugin.name()
                  + " runs code in its "
                  + Plugin.Part.words(
                      plugin.parts().stream().filter(Plugin.Part::runsCode).toList())
                  + ", which takes --allow-shell; each case keeps its own access"));
    }
    Plugin own = experiment.suite().guidance().plugin();
    if (own != null
        && !own.parts().isEmpty()
        && experiment.plugins().isEmpty()
        && !experiment.skills().isEmpty()) {
      problems.add(
          Problem.note(
              "only skills are installed; the condition `plugin` has the plugin's "
                  + Plugin.Part.words(own.parts())
                  + " too"));
    }
  }

  private void parts(Plugin plugin, Experiment.Arm arm, Problems problems) {
    List<Plugin.Part> leftOut = leftOut(plugin, runner(arm));
    if (leftOut.isEmpty()) {
      return;
    }
    String message =
        "the "
            + arm.planned().performer().agent().kind()
            + " agent cannot take the "
            + Plugin.Part.words(leftOut)
            + " of the plugin "
            + plugin.name();
    String hint =
        runner(arm).loadsPlugins()
            ? "docs/plugins.md lists the parts that it takes."
            : "Only Claude Code takes more than skills: --agent claude.";
    if (plugin.skills().isEmpty() && leftOut.equals(plugin.parts())) {
      problems.error(null, message + ", which has nothing else", hint);
    } else {
      problems.warn(null, message + ", and runs without them", hint);
    }
  }

  private void commands(Plugin plugin, Problems problems) {
    List<String> known =
        Stream.concat(plugin.commands().stream(), plugin.skills().keySet().stream()).toList();
    for (Case evalCase : experiment.cases()) {
      Stream.concat(Stream.of(evalCase.task().text()), evalCase.task().dialogue().turns().stream())
          .flatMap(message -> Plugin.invokedBy(message, plugin.name()).stream())
          .filter(name -> !known.contains(name))
          .forEach(
              name ->
                  problems.error(
                      evalCase.position(),
                      "the plugin "
                          + plugin.name()
                          + " has no command or skill "
                          + Words.quote(name),
                      Suggestions.hint(name, known)));
    }
    List<String> shell = SkillNeeds.needingShell(plugin);
    if (!shell.isEmpty() && experiment.access() != Access.SHELL) {
      problems.warn(
          plugin.file(),
          "these parts of the plugin seem to need a shell, and no selected case has one: "
              + Words.some(shell),
          "To let the agent run commands, pass --access shell --allow-shell.");
    }
  }

  private Runner runner(Experiment.Arm arm) {
    return runners.of(arm.planned().performer());
  }
}
