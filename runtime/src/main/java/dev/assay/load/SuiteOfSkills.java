package dev.assay.load;

import static java.util.function.Predicate.not;

import dev.assay.secret.RecordTexts;
import dev.assay.suite.AgentChoice;
import dev.assay.suite.Case;
import dev.assay.suite.Fixture;
import dev.assay.suite.Gate;
import dev.assay.suite.Guidance;
import dev.assay.suite.Plugin;
import dev.assay.suite.Skill;
import dev.assay.suite.Suite;
import dev.assay.suite.Task;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.Words;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes one suite of the cases of a plugin's skills, for a plugin that has none of its own. */
final class SuiteOfSkills {
  /** Stands for the suite's file, so that its paths start at the plugin's folder. */
  static final String FILE = ".claude-plugin";

  private final Plugin plugin;
  private final Path folder;
  private final Documents documents;
  private final Map<String, Suite> bySkill = new LinkedHashMap<>();

  SuiteOfSkills(Plugin plugin, Documents documents) {
    this.plugin = plugin;
    this.documents = documents;
    folder = Path.of(plugin.folder());
  }

  /** Takes the way to read one skill's suite. */
  Suite read(Function<Path, Suite> reader) {
    plugin
        .skills()
        .forEach(
            (name, skill) ->
                Targets.ownSuite(Path.of(skill.folder()))
                    .ifPresent(file -> bySkill.put(name, reader.apply(file))));
    var cases = new ArrayList<Case>();
    bySkill.forEach((name, suite) -> suite.ownCases().forEach(c -> cases.add(of(name, suite, c))));
    noteCasesLeftOut();
    bySkill.values().removeIf(suite -> suite.ownCases().isEmpty());
    if (cases.isEmpty()) {
      documents
          .problems()
          .error(
              null,
              "neither the plugin " + plugin.name() + " nor any skill in it has cases",
              "Write them in its evals/assay.yaml, or name a file with --cases.");
      throw new ProblemException(documents.problems().all());
    }
    documents
        .problems()
        .add(
            Problem.note(
                "the plugin has no cases of its own, so it is tested whole on those of "
                    + Words.some(bySkill.keySet())
                    + "; `assay run "
                    + Words.argument(documents.name(folder))
                    + " --all` gives a row for each skill"));
    return new Suite(
        plugin.name(),
        folder.resolve(FILE).toString(),
        all(Suite::sources),
        all(suite -> Stream.concat(Stream.of(suite.file()), suite.caseFiles().stream()).toList()),
        Guidance.of(plugin),
        all(Suite::withSkills).stream().filter(this::isOutside).toList(),
        agreed("system prompts", Suite::system).orElse(null),
        List.of(),
        settings(),
        cases,
        List.of());
  }

  private boolean isOutside(Skill skill) {
    return plugin.skills().values().stream().noneMatch(own -> own.name().equals(skill.name()));
  }

  private <T> List<T> all(Function<Suite, List<T>> part) {
    return bySkill.values().stream().map(part).flatMap(List::stream).distinct().toList();
  }

  /** What those suites say that say anything. It is an error if they differ. */
  private <T> Optional<T> agreed(String what, Function<Suite, @Nullable T> part) {
    List<T> said = all(suite -> Stream.ofNullable(part.apply(suite)).toList());
    if (said.size() > 1) {
      documents
          .problems()
          .error(
              plugin.file(),
              "the suites of the plugin's skills have different " + what,
              "Give the plugin an evals/assay.yaml of its own, or pass --all to test each skill.");
    }
    return said.stream().findFirst();
  }

  private Suite.Settings settings() {
    return new Suite.Settings(
        choice("agents or models", Suite.Settings::agent),
        choice("judges", Suite.Settings::judge),
        choice("user agents", Suite.Settings::userAgent),
        all(suite -> Stream.ofNullable(suite.settings().repeats()).toList()).stream()
            .max(Integer::compare)
            .orElse(null),
        all(suite -> Stream.ofNullable(suite.settings().parallel()).toList()).stream()
            .min(Integer::compare)
            .orElse(null),
        agreed("ways to score", suite -> suite.settings().scoring()).orElseThrow(),
        gate(),
        all(suite -> List.of(suite.settings().reuseFor())).stream()
            .sorted()
            .findFirst()
            .orElseThrow(),
        all(suite -> suite.settings().keyFiles()),
        agreed("questions under `prefer`", suite -> suite.settings().prefer()).orElse(null),
        inherited());
  }

  /** The gate that the suites agree on, which accepts in each one's cases what its own does. */
  private Gate gate() {
    Gate gate =
        agreed(
                "gates",
                suite ->
                    Optional.of(suite.settings().gate())
                        .filter(Gate::declared)
                        .map(own -> own.accepting(List.of()))
                        .orElse(null))
            .orElse(Gate.DEFAULT);
    var accepted = new ArrayList<Gate.Accepted>();
    bySkill.forEach(
        (skill, suite) -> {
          for (Gate.Accepted one : suite.settings().gate().accepted()) {
            suite.ownCases().stream()
                .filter(own -> one.caseId() == null || one.caseId().equals(own.id()))
                .forEach(own -> accepted.add(new Gate.Accepted(idOf(skill, own), one.criterion())));
          }
        });
    return gate.accepting(accepted);
  }

  private AgentChoice choice(String what, Function<Suite.Settings, AgentChoice> part) {
    List<Suite> naming =
        bySkill.values().stream()
            .filter(suite -> !part.apply(suite.settings()).equals(AgentChoice.OPEN))
            .toList();
    agreed(
        what,
        suite ->
            naming.contains(suite)
                ? part.apply(suite.settings()).map(agent -> AgentPaths.resolved(agent, suite))
                : null);
    return naming.stream()
        .findFirst()
        .map(
            suite ->
                part.apply(suite.settings())
                    .map(agent -> AgentPaths.moved(agent, AgentPaths.folderOf(suite), folder)))
        .orElse(AgentChoice.OPEN);
  }

  private Suite.@Nullable Inherited inherited() {
    List<Suite.Inherited> each =
        all(suite -> Stream.ofNullable(suite.settings().inherited()).toList());
    return each.isEmpty()
        ? null
        : new Suite.Inherited(
            each.stream().flatMap(one -> one.agents().stream()).distinct().toList(),
            each.getFirst().gateAlone().accepting(List.of()));
  }

  private void noteCasesLeftOut() {
    var ids = new ArrayList<String>();
    bySkill.forEach(
        (skill, suite) ->
            suite.cases().stream()
                .filter(not(suite.ownCases()::contains))
                .forEach(one -> ids.add(idOf(skill, one))));
    if (!ids.isEmpty()) {
      documents
          .problems()
          .warn(
              plugin.file(),
              "these cases name guidance of their own, so the plugin is not tested on them: "
                  + Words.some(ids),
              "To include one, remove its `skill` or `plugin`.");
    }
  }

  /** Each skill may count its cases from 1, so its name goes before their ids. */
  private static String idOf(String skill, Case own) {
    return skill + "-" + own.id();
  }

  private Case of(String skill, Suite suite, Case own) {
    Task task = own.task();
    Fixture fixture = own.fixture();
    Fixture.Setup setup = fixture.setup();
    return new Case(
        idOf(skill, own),
        own.position(),
        own.label(),
        new Task(
            task.text(),
            task.dialogue(),
            task.limits(),
            task.simulation() == null
                ? null
                : RecordTexts.replace(task.simulation(), text -> moved(text, suite)),
            task.env()),
        new Fixture(
            fixture.folder(),
            fixture.ref(),
            fixture.files(),
            fixture.context(),
            fixture.announced(),
            setup == null ? null : moved(setup, suite),
            fixture.obstacles()),
        own.guidance().orElse(new Guidance(suite.guidance().prompt(), List.of())),
        own.vars(),
        own.criteria(),
        own.examples(),
        own.permissions());
  }

  private Fixture.Setup moved(Fixture.Setup setup, Suite suite) {
    return new Fixture.Setup(
        setup.commands().stream()
            .map(command -> command.stream().map(word -> moved(word, suite)).toList())
            .toList(),
        setup.inputs().stream().map(input -> folderOf(suite).resolve(input).toString()).toList(),
        setup.position());
  }

  private String moved(String text, Suite suite) {
    return text.replace("{{suite}}", "{{suite}}/" + folderOf(suite));
  }

  private Path folderOf(Suite suite) {
    return folder.relativize(AgentPaths.folderOf(suite));
  }
}
