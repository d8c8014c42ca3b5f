package dev.assay.load;

import dev.assay.secret.RecordTexts;
import dev.assay.suite.AgentChoice;
import dev.assay.suite.Case;
import dev.assay.suite.Fixture;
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
    Suite.Settings usual = Suite.Settings.DEFAULT;
    return new Suite.Settings(
        choice("agents or models", Suite.Settings::agent),
        choice("judges", Suite.Settings::judge),
        all(suite -> Stream.ofNullable(suite.settings().repeats()).toList()).stream()
            .max(Integer::compare)
            .orElse(null),
        all(suite -> Stream.ofNullable(suite.settings().parallel()).toList()).stream()
            .min(Integer::compare)
            .orElse(null),
        agreed("ways to score", suite -> suite.settings().scoring()).orElseThrow(),
        agreed(
                "gates",
                suite -> suite.settings().gate().declared() ? suite.settings().gate() : null)
            .orElse(usual.gate()),
        all(suite -> List.of(suite.settings().reuseFor())).stream()
            .sorted()
            .findFirst()
            .orElseThrow(),
        all(suite -> suite.settings().keyFiles()),
        agreed("questions under `prefer`", suite -> suite.settings().prefer()).orElse(null));
  }

  private AgentChoice choice(String what, Function<Suite.Settings, AgentChoice> part) {
    return agreed(
            what,
            suite ->
                part.apply(suite.settings()).equals(AgentChoice.OPEN)
                    ? null
                    : RecordTexts.replace(part.apply(suite.settings()), text -> moved(text, suite)))
        .orElse(AgentChoice.OPEN);
  }

  /** Each skill may count its cases from 1, so its name goes before their ids. */
  private Case of(String skill, Suite suite, Case own) {
    Task task = own.task();
    Fixture fixture = own.fixture();
    Fixture.Setup setup = fixture.setup();
    return new Case(
        skill + "-" + own.id(),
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
    return folder.relativize(Path.of(suite.file()).resolve("..").normalize());
  }
}
