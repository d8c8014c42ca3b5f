package dev.assay.load;

import dev.assay.check.FileRule;
import dev.assay.check.ReadOnlyCheck;
import dev.assay.suite.Access;
import dev.assay.suite.Case;
import dev.assay.suite.Check;
import dev.assay.suite.Criteria;
import dev.assay.suite.Example;
import dev.assay.suite.Fixture;
import dev.assay.suite.Guidance;
import dev.assay.suite.Probe;
import dev.assay.suite.RubricItem;
import dev.assay.suite.Task;
import dev.assay.suite.Vars;
import dev.assay.value.Words;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one case, with the suite's defaults behind it. */
final class CaseReader {
  private static final List<String> KEYS = SuiteKeys.CASE.keyNames();

  private final CaseFormat.Draft draft;
  private final Value own;
  private final Value defaults;
  private final GuidanceReader guidance;

  CaseReader(CaseFormat.Draft draft, Value defaults, GuidanceReader guidance) {
    this.draft = draft;
    own = draft.fields();
    this.defaults = defaults;
    this.guidance = guidance;
  }

  Optional<Case> read() {
    if (!own.mapping("a case", KEYS)) {
      return Optional.empty();
    }
    var vars = new Vars(merged("vars"));
    Optional<String> text = taskText().map(vars::fill);
    var label =
        new Case.Label(
            get("name").text().orElse(null),
            get("description").text().orElse(null),
            get("about").text().orElse(null),
            get("tags").texts().stream().distinct().toList());
    var task =
        new Task(
            text.orElse(""),
            new DialogueReader(own, defaults, vars).read(),
            limits(),
            SimulationReader.read(get("tools"), get("programs")),
            AgentReader.env(get("env"), merged("env")));
    Criteria criteria = criteria(vars);
    List<Example> examples =
        ExampleReader.read(
            get("examples"),
            ids(ReadOnlyCheck.addedTo(criteria, Access.READ)).toList(),
            criteria.rubric());
    Fixture fixture = fixture();
    Guidance given = guidance.guidance(get("prompt"), get("skill"));
    return text.map(
        found ->
            new Case(
                own.get("id")
                    .text()
                    .map(String::strip)
                    .filter(id -> !id.isEmpty())
                    .orElseGet(() -> Case.idFor(found)),
                own.position(),
                label,
                task,
                fixture,
                given,
                vars,
                criteria,
                examples,
                new Case.Permissions(get("access").present(), fromEvals())));
  }

  private boolean fromEvals() {
    return draft.origin() == CaseFormat.Origin.EVALS;
  }

  private Criteria criteria(Vars vars) {
    List<Check> checks =
        distinct("checks", item -> new CheckReader(item, get("expected"), vars).read(), Check::id);
    List<Probe> probes =
        ProbeReader.ordered(
            distinct("probes", item -> ProbeReader.probe(item, vars).stream().toList(), Probe::id),
            get("probes"));
    var criteria =
        new Criteria(
            checks.stream().map(check -> fromEvals() ? check.anywhere() : check).toList(),
            probes,
            distinct("rubric", item -> rubricItem(item, vars).stream().toList(), RubricItem::id)
                .stream()
                .map(
                    item ->
                        fromEvals() && draft.forbidding().contains(item.text())
                            ? item.forbidding()
                            : item)
                .toList(),
            get("reference")
                .text()
                .map(vars::fill)
                .filter(reference -> !reference.isBlank())
                .orElse(null),
            get("ignore").present() ? new Criteria.Ignore(CommonValues.globs(get("ignore"))) : null,
            fromEvals(),
            probes.isEmpty() ? Map.of() : vars.values());
    var seen = new HashSet<String>();
    ids(ReadOnlyCheck.addedTo(criteria, Access.READ))
        .filter(id -> !seen.add(id))
        .forEach(
            id ->
                own.error(
                    "the id "
                        + Words.quote(id)
                        + " is taken by another check or probe of this case, or by one of Assay's"
                        + " own",
                    "Give it another."));
    if (get("expected").secretFolder().isPresent()
        && criteria.checks().stream()
            .noneMatch(check -> check.rule() instanceof FileRule.MatchesExpected)) {
      get("expected")
          .warn(
              "no check reads the `expected` folder",
              "Add `matches-expected: exact`, `lines` or `json-subset` under `checks`.");
    }
    return criteria;
  }

  private static Stream<String> ids(Criteria criteria) {
    return Stream.concat(
        criteria.checks().stream().map(Check::id),
        criteria.probes().stream()
            .flatMap(
                probe ->
                    Stream.concat(
                        Stream.of(probe.id()),
                        probe.results().stream().map(result -> probe.id() + "." + result))));
  }

  private Fixture.@Nullable Setup setup() {
    Value setup = get("setup");
    List<List<String>> commands =
        setup.items().stream()
            .map(ProbeReader::command)
            .filter(command -> !command.isEmpty())
            .toList();
    if (commands.isEmpty() && get("setup-inputs").present()) {
      get("setup-inputs").warn("`setup-inputs` has no meaning without `setup`", null);
    }
    return commands.isEmpty()
        ? null
        : new Fixture.Setup(commands, AgentReader.inputs(get("setup-inputs")), setup.position());
  }

  private Value get(String key) {
    return own.get(key).orElse(defaults.get(key));
  }

  private Map<String, String> merged(String key) {
    var map = new LinkedHashMap<>(defaults.get(key).textMap());
    map.putAll(own.get(key).textMap());
    return map;
  }

  private Optional<String> taskText() {
    Value task = get("task");
    if (!task.present()) {
      own.required(
          "task",
          "this case",
          own.get("prompt").present()
              ? "What the agent is asked goes under `task`; `prompt` names a file of guidance."
              : "Add `task:` with what the agent is asked.");
    }
    Optional<String> text = task.text();
    if (text.isPresent() && text.get().isBlank() && draft.origin() == CaseFormat.Origin.OWN) {
      task.error("the task is empty", "Write what the agent is asked.");
    }
    return text;
  }

  private Task.Limits limits() {
    List<String> tools = get("allow-tools").texts();
    tools.stream()
        .filter(tool -> !tool.matches("[A-Za-z][\\w-]*(\\([^,]*\\))?"))
        .forEach(
            tool ->
                get("allow-tools")
                    .error(
                        Words.quote(tool) + " is not the name of a tool",
                        "List them one by one, as in [WebFetch, Task]."));
    return new Task.Limits(
        get("access").choice(Access.class).orElse(draft.access()),
        get("timeout").duration().orElse(Task.DEFAULT_TIMEOUT),
        get("max-turns").integer(1, 10_000).orElse(null),
        tools,
        List.of(),
        get("network").flag().orElse(false));
  }

  private Fixture fixture() {
    Value given = get("fixture");
    boolean commit = given.isMapping() && given.mapping("a fixture", SuiteKeys.FIXTURE.keyNames());
    Value folder =
        commit
            ? given.required(
                "repo", "this fixture", "For example: fixture: {repo: ../.., ref: v1.0}")
            : given;
    return new Fixture(
        folder
            .path()
            .map(path -> new Fixture.Source(path.toString(), "", folder.position(), null))
            .orElse(null),
        commit ? given.get("ref").text().orElse("HEAD") : null,
        Stream.concat(
                draft.files().stream(),
                merged("files").entrySet().stream()
                    .flatMap(
                        file ->
                            get("files")
                                .with(
                                    new Node.Scalar(
                                        file.getKey(), Node.Kind.TEXT, get("files").position()),
                                    "a key of \"files\"")
                                .workspacePath()
                                .map(
                                    path ->
                                        new Fixture.Source(
                                            "", path, get("files").position(), file.getValue()))
                                .stream()))
            .toList(),
        get("context").items().stream()
            .flatMap(
                item ->
                    item
                        .workspacePath()
                        .map(path -> new Fixture.Quoted(path, item.position()))
                        .stream())
            .toList(),
        draft.announced(),
        setup(),
        draft.obstacles());
  }

  /** The case's items and then the defaults'. An exact repeat counts once. */
  private <T> List<T> distinct(
      String key, Function<Value, List<T>> reader, Function<T, String> id) {
    var byId = new LinkedHashMap<String, T>();
    for (Value item :
        Stream.concat(own.get(key).items().stream(), defaults.get(key).items().stream()).toList()) {
      reader
          .apply(item)
          .forEach(
              read -> {
                T first = byId.putIfAbsent(id.apply(read), read);
                if (first != null && !first.equals(read)) {
                  item.error(
                      "two items under \""
                          + key
                          + "\" of one case have the id "
                          + Words.quote(id.apply(read)),
                      "Give one of them another id.");
                }
              });
    }
    return List.copyOf(byId.values());
  }

  private static Optional<RubricItem> rubricItem(Value item, Vars vars) {
    if (!item.isMapping()) {
      return item.words().map(vars::fill).map(RubricItem::of);
    }
    if (item.keys().size() == 1 && item.keys().keySet().iterator().next().contains(" ")) {
      item.error(
          "YAML reads this sentence as a key and a value",
          "Put a sentence that contains \": \" in quotes.");
      return Optional.empty();
    }
    item.mapping("a rubric item", SuiteKeys.RUBRIC_ITEM.keyNames());
    Value text =
        item.required("text", "this rubric item", "Add `text:` with what the judge is to decide.");
    boolean scored = item.get("scored").flag().orElse(false);
    Integer threshold =
        item.get("threshold").integer(1, 100).orElse(scored ? RubricItem.GOOD : null);
    double weight = item.get("weight").number(0, 1_000_000).orElse(1.0);
    return (text.present() ? text.words() : Optional.<String>empty())
        .map(vars::fill)
        .map(
            words ->
                new RubricItem(
                    item.get("id").text().orElseGet(() -> RubricItem.idFor(words)),
                    words,
                    threshold,
                    weight,
                    false,
                    scored));
  }
}
