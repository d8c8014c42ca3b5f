package dev.assay.session;

import static java.util.Objects.requireNonNull;

import dev.assay.load.AgentPaths;
import dev.assay.load.SettingsFiles;
import dev.assay.suite.Agent;
import dev.assay.suite.AgentChoice;
import dev.assay.suite.Gate;
import dev.assay.suite.Prompt;
import dev.assay.suite.Scoring;
import dev.assay.suite.Suite;
import dev.assay.value.Problems;
import dev.assay.value.Words;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The settings of one run that asks the trigger queries of several suites. */
final class CommonSettings {
  private final ProcessContext context;
  private final List<Suite> suites;
  private final @Nullable String option;
  private final Problems problems;

  /** The suites whose agent and model count: with {@code --agent}, none that is for another. */
  private final List<Suite> fitting;

  /** Takes at least one suite, and the agent that an option names, if one does. */
  CommonSettings(
      ProcessContext context, List<Suite> suites, @Nullable String option, Problems problems) {
    this.context = context;
    this.suites = suites;
    this.option = option;
    this.problems = problems;
    fitting =
        suites.stream()
            .filter(
                suite ->
                    option == null
                        || agentOf(suite) == null
                        || requireNonNull(agentOf(suite)).kind().equals(option))
            .toList();
  }

  /** The file that the agent's own paths start at. */
  String file() {
    return withAgent().file();
  }

  private Suite withAgent() {
    return fitting.stream()
        .filter(suite -> agentOf(suite) != null)
        .findFirst()
        .orElse(suites.getFirst());
  }

  /** The system prompt, if every suite has the same. */
  @Nullable Prompt system() {
    Prompt first = suites.getFirst().system();
    if (suites.stream().allMatch(suite -> Objects.equals(suite.system(), first))) {
      return first;
    }
    problems.warn(
        null, "the suites differ in their `system`, so the queries are asked with none", null);
    return null;
  }

  Suite.Settings settings(boolean modelNamed) {
    Agent common =
        agreed(
            suite ->
                agentOf(suite) == null
                    ? null
                    : AgentPaths.resolved(requireNonNull(agentOf(suite)), suite),
            Agent::kind,
            "agent",
            option != null && Agent.named(option).isPresent());
    Agent agent = common == null ? null : agentOf(withAgent());
    String model =
        agreed(suite -> suite.settings().agent().model(), name -> name, "model", modelNamed);
    List<Suite.Settings> all = suites.stream().map(Suite::settings).toList();
    return new Suite.Settings(
        new AgentChoice(agent, model),
        AgentChoice.OPEN,
        AgentChoice.OPEN,
        TriggerSuites.REPEATS,
        all.stream()
            .flatMap(one -> Stream.ofNullable(one.parallel()))
            .min(Comparator.naturalOrder())
            .orElse(null),
        Scoring.SHARE,
        Gate.DEFAULT,
        all.stream().map(Suite.Settings::reuseFor).min(Comparator.naturalOrder()).orElseThrow(),
        // One suite's leave to hand over a key file is none for another's fixture.
        all.getFirst().keyFiles().stream()
            .filter(pattern -> all.stream().allMatch(one -> one.keyFiles().contains(pattern)))
            .toList());
  }

  /**
   * The value of the suites that have one; null if they differ.
   *
   * @param decided whether an option settles it, so that they may
   */
  private <T> @Nullable T agreed(
      Function<Suite, @Nullable T> setting,
      Function<T, String> shown,
      String key,
      boolean decided) {
    var places = new LinkedHashMap<T, String>();
    for (Suite suite : fitting) {
      T value = setting.apply(suite);
      if (value != null) {
        places.putIfAbsent(
            value, shown.apply(value) + " in " + context.name(Path.of(suite.file())));
      }
    }
    if (places.size() > 1 && !decided) {
      problems.error(
          null,
          "the suites differ in their "
              + key
              + ", and one attempt serves them all: "
              + Words.some(places.values()),
          (key.equals("agent") && option != null
                  ? "Give"
                  : "Choose one with --" + key + ", or give")
              + " them all the same, as "
              + SettingsFiles.NAME
              + " does.");
    }
    return places.size() == 1 ? places.keySet().iterator().next() : null;
  }

  private static @Nullable Agent agentOf(Suite suite) {
    return suite.settings().agent().agent();
  }
}
