package dev.assay.session;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.assay.check.TraceRule;
import dev.assay.files.Disk;
import dev.assay.plan.HarnessWarnings;
import dev.assay.planning.Preflight;
import dev.assay.suite.Access;
import dev.assay.suite.Case;
import dev.assay.suite.Check;
import dev.assay.suite.Criteria;
import dev.assay.suite.Fixture;
import dev.assay.suite.Guidance;
import dev.assay.suite.Query;
import dev.assay.suite.Skill;
import dev.assay.suite.Suite;
import dev.assay.suite.Task;
import dev.assay.value.Problem;
import dev.assay.value.Problems;
import dev.assay.value.Words;
import dev.assay.workspace.FixtureSetup;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Gathers the trigger queries of several skills, so that each is asked once for all of them. */
final class FolderQueries {
  /** The skills that the agent may choose, by name. */
  private final Map<String, Skill> skills = new LinkedHashMap<>();

  private final Problems problems;
  private final Map<List<Object>, Claims> queries = new LinkedHashMap<>();
  private final List<String> unasked = new ArrayList<>();

  /**
   * A query as it was first met, and the skills that say that it should or should not load them.
   */
  private record Claims(Case first, Set<String> expected, Set<String> unwanted) {}

  FolderQueries(List<Skill> choosable, Problems problems) {
    choosable.forEach(skill -> skills.put(skill.name(), skill));
    this.problems = problems;
  }

  boolean isEmpty() {
    return queries.isEmpty();
  }

  void addQueries(List<Query> written, List<String> owners) {
    for (Query query : written) {
      add(
          query.asCase(List.of(), 1, new TraceRule.SkillUsed(null, false)),
          owners,
          query.shouldTrigger());
    }
  }

  /**
   * Takes a case's task as a query. It should load the case's skills, unless a {@code skill-used}
   * check says otherwise.
   *
   * @param lacking the skills that have no queries of their own
   */
  void addTask(Case evalCase, Suite suite, Set<String> lacking) {
    List<String> owners =
        evalCase.guidance().orElse(suite.guidance()).skills().stream().map(Skill::name).toList();
    if (Collections.disjoint(owners, lacking) || evalCase.task().text().isBlank()) {
      return;
    }
    var missing = new Problems();
    Preflight.checkFiles(evalCase.fixture(), missing);
    // The skill may be meant for a later message, and a command leaves the agent no choice.
    if (missing.hasErrors()
        || HarnessWarnings.isCommand(evalCase.task().text())
        || !evalCase.task().dialogue().turns().isEmpty()) {
      unasked.add(suite.name() + " " + evalCase.id());
      return;
    }
    List<String> unwanted = named(evalCase, owners, true);
    List<String> expected = named(evalCase, owners, false);
    Case query = asQuery(evalCase, suite);
    add(
        query,
        expected.isEmpty()
            ? owners.stream().filter(name -> !unwanted.contains(name)).toList()
            : expected,
        true);
    add(query, unwanted, false);
  }

  private static List<String> named(Case evalCase, List<String> owners, boolean negated) {
    return evalCase.criteria().checks().stream()
        .filter(check -> check.negated() == negated)
        .flatMap(
            check ->
                check.rule() instanceof TraceRule.SkillUsed rule
                    ? rule.wanted(owners).stream()
                    : Stream.<String>empty())
        .toList();
  }

  /** The run has one suite folder, so a setup's paths are made to start at its own suite's. */
  private static Case asQuery(Case evalCase, Suite suite) {
    Fixture fixture = evalCase.fixture();
    Fixture.Setup setup = fixture.setup();
    Path folder = Disk.parent(Path.of(suite.file()));
    Fixture.Setup moved =
        setup == null
            ? null
            : new Fixture.Setup(
                setup.commands().stream()
                    .map(command -> FixtureSetup.filled(command, folder))
                    .toList(),
                setup.inputs().stream().map(input -> folder.resolve(input).toString()).toList(),
                setup.position());
    return new Case(
        Case.idFor(suite.name() + " " + evalCase.id()),
        evalCase.position(),
        evalCase.label(),
        evalCase.task(),
        new Fixture(
            fixture.folder(),
            fixture.ref(),
            fixture.files(),
            fixture.context(),
            fixture.announced(),
            moved,
            fixture.obstacles()),
        Guidance.NONE,
        evalCase.vars(),
        evalCase.criteria(),
        List.of(),
        Case.Permissions.STATED);
  }

  private void add(Case query, List<String> names, boolean should) {
    for (String name : names.stream().filter(skills::containsKey).toList()) {
      Claims claims =
          queries.computeIfAbsent(
              key(query), _ -> new Claims(query, new TreeSet<>(), new TreeSet<>()));
      (should ? claims.expected : claims.unwanted).add(name);
      if (claims.expected.contains(name) && claims.unwanted.contains(name)) {
        problems.error(
            query.position(),
            "this query both should and should not trigger " + name,
            "It is also at " + claims.first.position() + ". Keep one.");
      }
    }
  }

  /** The same words with other files are another query. */
  private static List<Object> key(Case query) {
    Fixture fixture = query.fixture();
    return List.of(
        query.task().text().strip(),
        fixture.sources().stream()
            .map(
                source ->
                    List.of(source.target(), requireNonNullElse(source.content(), source.path())))
            .toList(),
        fixture.context().stream().map(Fixture.Quoted::path).toList(),
        requireNonNullElse(fixture.ref(), ""),
        fixture.setup() == null ? List.of() : fixture.setup().commands());
  }

  /**
   * The queries as cases, each of which ends after so many model requests.
   *
   * @param installed every skill that the agent has
   */
  List<Case> cases(List<Skill> installed, int maxTurns) {
    report();
    var ids = new HashSet<String>();
    var cases = new ArrayList<Case>();
    for (Claims claims : queries.values()) {
      String id = claims.first.id();
      while (!ids.add(id)) {
        id = Case.idFor(id);
      }
      cases.add(asCase(id, claims, installed, maxTurns));
    }
    return cases;
  }

  private void report() {
    if (!unasked.isEmpty()) {
      problems.warn(
          null,
          "these cases are not asked, since they have several turns, start with a /command or lack"
              + " an input file: "
              + Words.some(unasked),
          "`assay lint` names the missing files.");
    }
    var idle = new LinkedHashSet<>(skills.keySet());
    var shared = new LinkedHashSet<String>();
    for (Claims claims : queries.values()) {
      idle.removeAll(claims.expected);
      if (claims.expected.size() > 1) {
        shared.add(String.join(" and ", claims.expected));
      }
    }
    if (!idle.isEmpty()) {
      problems.add(
          Problem.note(
              "no query or case should load these skills, which may still take the others': "
                  + Words.some(idle)));
    }
    if (!shared.isEmpty()) {
      problems.add(
          Problem.note(
              "some queries are claimed by several skills, and any of those is right: "
                  + Words.some(shared)));
    }
  }

  private Case asCase(String id, Claims claims, List<Skill> installed, int maxTurns) {
    Case first = claims.first;
    // A skill that calls the expected one may yet hand the query over.
    List<String> until =
        installed.stream()
            .filter(
                skill ->
                    claims.expected.contains(skill.name())
                        || Collections.disjoint(calls(skill), claims.expected))
            .map(Skill::name)
            .toList();
    var limits =
        new Task.Limits(Access.READ, Task.DEFAULT_TIMEOUT, maxTurns, List.of(), until, false);
    return new Case(
        id,
        first.position(),
        new Case.Label(
            null,
            null,
            null,
            claims.expected.isEmpty()
                ? List.of("should-not-trigger")
                : Stream.concat(Stream.of("should-trigger"), claims.expected.stream())
                    .distinct()
                    .toList()),
        new Task(first.task().text(), Task.Dialogue.NONE, limits, null, first.task().env()),
        first.fixture(),
        Guidance.NONE,
        first.vars(),
        new Criteria(checks(claims), List.of(), List.of(), null, null, false, Map.of()),
        List.of(),
        Case.Permissions.STATED);
  }

  /** It is no false trigger if a skill is loaded because the expected one calls it. */
  private List<Check> checks(Claims claims) {
    var checks = new ArrayList<Check>();
    var unwanted = new TreeSet<>(claims.unwanted);
    if (!claims.expected.isEmpty()) {
      checks.add(
          new Check(
              "triggers",
              TraceRule.SkillUsed.anyOf(List.copyOf(claims.expected)),
              false,
              Check.Subject.DEFAULT,
              1.0,
              false));
      claims.expected.forEach(name -> unwanted.removeAll(calls(requireNonNull(skills.get(name)))));
    }
    for (String name : unwanted) {
      checks.add(
          new Check(
              "does-not-trigger-" + name,
              new TraceRule.SkillUsed(name, false),
              true,
              Check.Subject.DEFAULT,
              1.0,
              true));
    }
    return checks;
  }

  private static Set<String> calls(Skill skill) {
    return skill.siblings().stream().map(Skill::name).collect(toSet());
  }
}
