package dev.assay.load;

import static java.util.Objects.requireNonNullElse;

import dev.assay.suite.Agent;
import dev.assay.suite.AgentChoice;
import dev.assay.suite.Case;
import dev.assay.suite.Gate;
import dev.assay.suite.Scoring;
import dev.assay.suite.Suite;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.Suggestions;
import dev.assay.value.Words;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a suite's settings, and lays them over those of the folders above it. */
final class SettingsReader {
  private final Documents documents;
  private final Path suiteFolder;

  /** The settings files, the farthest first. */
  private final List<Value> files = new ArrayList<>();

  private final List<Agent> agents = new ArrayList<>();

  /** An agent and a judge, as one file names them or as several add up. */
  private record Choices(AgentChoice agent, AgentChoice judge) {
    static final Choices OPEN = new Choices(AgentChoice.OPEN, AgentChoice.OPEN);

    Choices over(Choices wider) {
      return new Choices(
          agent.orElse(wider.agent), judgesItself() ? judge : judge.orElse(wider.judge));
    }

    /** Keeps each model from going to another agent than the one that it was written for. */
    Choices tied() {
      return new Choices(
          agent.tied(),
          (judgesItself() ? new AgentChoice(agent.agent(), judge.model()) : judge).tied());
    }

    /** A judge's model with no judge is one for the agent's own kind. */
    private boolean judgesItself() {
      return judge.agent() == null
          && judge.model() != null
          && agent.agent() != null
          && agent.agent().isCliOrApi();
    }
  }

  /**
   * Opens the settings files, given the farthest first, for a suite in this folder.
   *
   * @throws ProblemException if one cannot be parsed, since all else would be checked against the
   *     wrong agent
   */
  SettingsReader(Documents documents, Path suiteFolder, List<Path> paths) {
    this.documents = documents;
    this.suiteFolder = suiteFolder;
    for (Path path : paths) {
      add(documents.open(path).orElseThrow(() -> new ProblemException(documents.problems().all())));
    }
  }

  private void add(Value file) {
    List<String> known = SuiteKeys.SETTINGS.keyNames();
    if (!file.isMapping()) {
      file.mapping("the settings", known);
    }
    file.keys()
        .forEach(
            (key, position) -> {
              if (SuiteKeys.SUITE.keyNames().contains(key) && !known.contains(key)) {
                documents
                    .problems()
                    .error(
                        position,
                        Words.quote(key) + " belongs in a suite, and not in a folder's settings",
                        "This file takes: " + String.join(", ", known) + ".");
              } else if (!known.contains(key)) {
                documents
                    .problems()
                    .error(
                        position,
                        "unknown key " + Words.quote(key) + " in the settings",
                        Suggestions.hint(key, known));
              }
            });
    documents
        .problems()
        .add(Problem.note("settings are taken from " + documents.name(file.file())));
    files.add(file);
  }

  /** The settings for these cases. A skill with no suite has an empty one. */
  Suite.Settings read(Value suite, List<Case> cases) {
    Choices wider = Choices.OPEN;
    AgentChoice widerUser = AgentChoice.OPEN;
    for (Value file : files) {
      Choices named =
          new Choices(
              placed(AgentReader.choice(file), file),
              placed(AgentReader.judge(file.get("judge")), file));
      wider = named.over(wider).tied();
      widerUser =
          placed(AgentReader.userAgent(file.get("user-agent")), file).orElse(widerUser).tied();
    }
    Choices chosen =
        new Choices(AgentReader.choice(suite), AgentReader.judge(suite.get("judge"))).over(wider);
    Integer repeats = nearest(suite, "repeats", value -> value.integer(1, 1_000_000)).orElse(null);
    Integer parallel = nearest(suite, "parallel", value -> value.integer(1, 1000)).orElse(null);
    Scoring scoring =
        nearest(suite, "score", value -> value.choice(Scoring.class)).orElse(Scoring.SHARE);
    Gate own = GateReader.read(suite.get("gate"), cases);
    Gate gate =
        GateReader.over(
            files.stream().map(file -> file.get("gate")).toList(), suite.get("gate"), cases);
    return new Suite.Settings(
        chosen.agent,
        // Runs record the judge's digest, which must not depend on the file that names it.
        new AgentChoice(chosen.judge.agent(), chosen.judge.model()),
        AgentReader.userAgent(suite.get("user-agent")).orElse(widerUser),
        repeats,
        parallel,
        scoring,
        gate,
        nearest(suite, "reuse-for", SettingsReader::reuseFor)
            .orElse(Suite.Settings.DEFAULT.reuseFor()),
        nearest(suite, "key-files", value -> Optional.of(CommonValues.globs(value)))
            .orElse(List.of()),
        question(suite),
        files.isEmpty() ? null : new Suite.Inherited(agents, withoutComparison(gate, own)));
  }

  /** Reads the key in every file, so that a mistake is found also where a nearer one wins. */
  private <T> Optional<T> nearest(Value suite, String key, Function<Value, Optional<T>> reading) {
    return Stream.concat(files.stream(), Stream.of(suite))
        .map(holder -> holder.get(key))
        .filter(Value::present)
        .flatMap(value -> reading.apply(value).stream())
        .reduce((_, nearer) -> nearer);
  }

  /** Tells an agent where its paths start. */
  private AgentChoice placed(AgentChoice choice, Value file) {
    Agent agent = choice.agent();
    if (agent == null) {
      return choice;
    }
    agents.add(agent);
    return new AgentChoice(AgentPaths.moved(agent, file.folder(), suiteFolder), choice.model());
  }

  /**
   * Of a folder's gate, only the least score means anything with one condition. With none, any
   * failed attempt fails the run, as if there were no gate.
   */
  private static Gate withoutComparison(Gate gate, Gate own) {
    boolean hasLeast = requireNonNullElse(gate.minScore(), 0.0) > 0;
    return new Gate(
        own.policy(),
        gate.margin(),
        hasLeast ? gate.minScore() : own.minScore(),
        own.maxCostIncrease(),
        hasLeast || own.declared(),
        own.accepted());
  }

  private static Optional<Duration> reuseFor(Value value) {
    return value.node() instanceof Node.Scalar scalar && scalar.text().matches("0[smhd]?|never")
        ? Optional.of(Duration.ZERO)
        : value.duration();
  }

  private static @Nullable String question(Value suite) {
    Value prefer = suite.get("prefer");
    if (suite.node() instanceof Node.Mapping keys
        && keys.fields().containsKey("prefer")
        && prefer.node() instanceof Node.Scalar scalar
        && (scalar.kind() != Node.Kind.TEXT || scalar.text().isBlank())) {
      prefer.error(
          "prefer needs a question for the judge",
          "Write one, as in `prefer: Which answer is clearer?`");
      return null;
    }
    return prefer.text().map(String::strip).orElse(null);
  }
}
