package dev.assay.check;

import static dev.assay.suite.Shape.Plain.FLAG;
import static dev.assay.suite.Shape.Plain.MAPPING;
import static dev.assay.suite.Shape.Plain.TEXT;
import static dev.assay.suite.Shape.Plain.TEXTS;

import dev.assay.attempt.Call;
import dev.assay.attempt.SimulatorLog;
import dev.assay.attempt.SkillUse;
import dev.assay.attempt.Step;
import dev.assay.plan.Treatment;
import dev.assay.suite.Delivery;
import dev.assay.suite.Key;
import dev.assay.suite.Plugin;
import dev.assay.suite.Rule;
import dev.assay.suite.Shape;
import dev.assay.value.Json;
import dev.assay.value.JsonPatterns;
import dev.assay.value.Regex;
import dev.assay.value.Stored;
import dev.assay.value.Suggestions;
import dev.assay.value.Unicode;
import dev.assay.value.Usd;
import dev.assay.value.Verdict;
import dev.assay.value.Words;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The checks on what the agent did on the way. A new one is a record here and a row in {@link
 * #types}.
 */
public sealed interface TraceRule extends Rule {
  static List<CheckType> types() {
    Shape call =
        Shape.either(
            TEXT,
            Shape.fields(
                Key.required("name", TEXT),
                Key.of("arguments", MAPPING),
                Key.of("min", Shape.whole(0)),
                Key.of("max", Shape.whole(0)),
                Key.of("calls", Shape.choice(Calls.class)),
                Key.of("succeeded", FLAG)));
    Shape limits =
        new Shape.Fields(
            Effort.keys().stream().map(key -> Key.of(key, Shape.number(0, null))).toList());
    return List.of(
        new CheckType(
            ToolUsed.class, "The agent called this tool.", call, List.of(), ToolUsed::read),
        new CheckType(
            ToolOrder.class, "It called these tools in order.", TEXTS, List.of(), ToolOrder::read),
        new CheckType(
            CommandRun.class,
            "It ran such a command.",
            TEXT,
            List.of(),
            value -> value.pattern().map(CommandRun::new)),
        new CheckType(
            SkillUsed.class,
            "It loaded this skill or, for true, the one under test.",
            Shape.either(FLAG, TEXT),
            List.of(Key.of("before-first-write", FLAG)),
            SkillUsed::read),
        new CheckType(
            Effort.class, "It stayed within these limits.", limits, List.of(), Effort::read));
  }

  /** {@code verdict} turns a finding into the check's verdict, and allows for its negation. */
  Verdict apply(ToolTrace trace, Function<Finding, Verdict> verdict);

  /** Whether it reads the arguments of calls. If a secret is masked in any, it gets no result. */
  boolean readsArguments();

  /**
   * The number of calls that fit lies within the bounds.
   *
   * @param arguments JSON text that the arguments must include
   * @param every whether every call of the tool must fit
   * @param succeeded whether only a call that succeeded fits
   */
  @Stored("ToolUsed")
  record ToolUsed(
      String name,
      @Nullable String arguments,
      int min,
      @Nullable Integer max,
      boolean every,
      boolean succeeded)
      implements TraceRule {
    private static Optional<ToolUsed> read(CheckValue value) {
      CheckValue name = value.getOrSelf("name");
      Integer max = value.get("max").count().orElse(null);
      int min = value.get("min").count().orElse(max != null && max == 0 ? 0 : 1);
      if (max != null && min > max) {
        value.error("min is above max, so the check could never pass", null);
      }
      boolean every = value.get("calls").choice(Calls.class).orElse(Calls.SOME) == Calls.EVERY;
      String arguments = value.get("arguments").arguments().orElse(null);
      boolean succeeded = value.get("succeeded").flag().orElse(false);
      return name.word().map(tool -> new ToolUsed(tool, arguments, min, max, every, succeeded));
    }

    @Override
    public Verdict apply(ToolTrace trace, Function<Finding, Verdict> verdict) {
      return trace.shows(List.of(name))
          ? verdict.apply(find(trace))
          : unobservable("its tool calls");
    }

    @Override
    public boolean readsArguments() {
      return arguments != null;
    }

    @Override
    public boolean onlyLimits() {
      return min == 0;
    }

    private Finding find(ToolTrace trace) {
      List<Step.ToolCall> named =
          trace.calls().stream().filter(call -> trace.isNamed(call, name)).toList();
      long fitting =
          named.stream()
              .filter(
                  call ->
                      (arguments == null
                              || JsonPatterns.includes(
                                  trace.withTarget(call), Json.parseOrMissing(arguments)))
                          && (!succeeded || call.status() == Step.Status.OK))
              .count();
      boolean holds =
          fitting >= min && (max == null || fitting <= max) && (!every || fitting == named.size());
      return new Finding(
          holds,
          Words.count(named.size(), "call")
              + " of "
              + name
              + (fitting == named.size() ? "" : ", of which " + fitting + " fit"));
    }
  }

  /** Which calls of a tool must fit. */
  enum Calls {
    SOME,
    EVERY
  }

  /** The tools were first called in this order. */
  @Stored("ToolOrder")
  record ToolOrder(List<String> names) implements TraceRule {
    public ToolOrder {
      names = List.copyOf(names);
    }

    private static Optional<ToolOrder> read(CheckValue value) {
      List<String> names = value.words();
      if (names.size() < 2) {
        value.error("tool-order needs at least two tools", "For example: [read, write]");
      }
      return Optional.of(new ToolOrder(names));
    }

    @Override
    public Verdict apply(ToolTrace trace, Function<Finding, Verdict> verdict) {
      return trace.shows(names) ? verdict.apply(find(trace)) : unobservable("its tool calls");
    }

    @Override
    public boolean readsArguments() {
      return false;
    }

    /**
     * The first call of each tool must come in this order; a name that is listed again needs a
     * further call.
     */
    private Finding find(ToolTrace trace) {
      List<Step.ToolCall> calls = trace.calls();
      int previous = -1;
      for (int i = 0; i < names.size(); i++) {
        String name = names.get(i);
        int from = names.indexOf(name) < i ? previous + 1 : 0;
        int at =
            IntStream.range(from, calls.size())
                .filter(index -> trace.isNamed(calls.get(index), name))
                .findFirst()
                .orElse(-1);
        if (at <= previous) {
          return new Finding(
              false,
              at < 0
                  ? "no " + (from > 0 ? "further " : "") + "call of " + name
                  : name + " was called before " + names.get(i - 1));
        }
        previous = at;
      }
      return new Finding(true, "called in order: " + String.join(", ", names));
    }
  }

  /** The regular expression matches a command that was run. */
  @Stored("CommandRun")
  record CommandRun(String pattern) implements TraceRule {

    @Override
    public Verdict apply(ToolTrace trace, Function<Finding, Verdict> verdict) {
      Regex regex = Regex.compile(pattern, false);
      Stream<String> programs =
          trace.log.calls().stream()
              .filter(SimulatorLog.Entry::program)
              .map(SimulatorLog.Entry::arguments);
      Optional<String> found =
          Stream.concat(
                  trace.calls().stream()
                      .filter(call -> call.action() == Step.Action.SHELL)
                      .map(Step.ToolCall::target),
                  programs)
              .filter(command -> regex.find(command).isPresent())
              .findFirst();
      if (!trace.transcript.traced()
          && trace.log.programs().stream().noneMatch(pattern::contains)) {
        return unobservable("its commands");
      }
      return verdict.apply(
          new Finding(
              found.isPresent(),
              found
                  .map(command -> "ran " + Words.quote(command))
                  .orElse("no command matches " + Words.quote(pattern))));
    }

    @Override
    public boolean readsArguments() {
      return true;
    }
  }

  /** The agent loaded the named skill or, with no name, one that is under test. */
  @Stored("SkillUsed")
  record SkillUsed(@Nullable String name, boolean beforeFirstWrite, List<String> alternatives)
      implements TraceRule {
    public SkillUsed {
      alternatives = List.copyOf(alternatives);
    }

    public SkillUsed(@Nullable String name, boolean beforeFirstWrite) {
      this(name, beforeFirstWrite, List.of());
    }

    /** The rule for a query that several skills claim, any of which will do. */
    public static SkillUsed anyOf(List<String> names) {
      return new SkillUsed(names.getFirst(), false, names.subList(1, names.size()));
    }

    /** The skills that satisfy it, given those under test. */
    public List<String> wanted(List<String> tested) {
      return name == null ? tested : Stream.concat(Stream.of(name), alternatives.stream()).toList();
    }

    private static final Pattern WRITES =
        Pattern.compile(
            "(?<![\\d&>])>>?(?!&|\\s*/dev/)|\\b(tee|touch|mkdir|rm|mv|cp|patch|apply_patch)\\s|\\b(sed|perl)\\s+-\\w*i");

    private static Optional<SkillUsed> read(CheckValue value) {
      return value
          .word()
          .map(
              name ->
                  new SkillUsed(
                      value.isFlag() ? null : name,
                      value.option("before-first-write").flag().orElse(false)));
    }

    @Override
    public Verdict apply(ToolTrace trace, Function<Finding, Verdict> verdict) {
      List<String> loaded = trace.conduct.skillsLoaded();
      if (loaded == null) {
        return unobservable("whether it loads a skill");
      }
      Treatment treatment = trace.evidence.attempt().provenance().treatment();
      List<String> wanted =
          name == null
              ? trace.testedSkills
              : wanted(List.of()).stream().map(Plugin::plainName).map(treatment::nameOf).toList();
      Predicate<String> isWanted =
          skill -> wanted.stream().anyMatch(one -> Unicode.same(one, skill));
      if (treatment.delivery() == Delivery.INLINED
          && treatment.skillNames().stream().anyMatch(isWanted)) {
        return unobservable("the use of a skill that is inlined");
      }
      boolean used = loaded.stream().anyMatch(isWanted);
      if (used && beforeFirstWrite && !treatment.invoked()) {
        Optional<Step.ToolCall> write =
            trace.transcript.toolCalls().stream()
                .takeWhile(call -> SkillUse.of(trace.evidence).loadedBy(call).noneMatch(isWanted))
                .filter(SkillUsed::writes)
                .findFirst();
        if (write.isPresent()) {
          return verdict.apply(
              new Finding(false, "loaded the skill only after writing with " + write.get().name()));
        }
      }
      return verdict.apply(
          new Finding(used, loaded.isEmpty() ? "loaded no skill" : "loaded " + Words.some(loaded)));
    }

    @Override
    public boolean readsArguments() {
      return false;
    }

    @Override
    public boolean needsSkill() {
      return true;
    }

    private static boolean writes(Step.ToolCall call) {
      return call.status() != Step.Status.REFUSED
          && (call.action() == Step.Action.WRITE
              || (call.action() == Step.Action.SHELL && WRITES.matcher(call.target()).find()));
    }
  }

  /** No measure is above its limit. */
  @Stored("Effort")
  record Effort(Map<Measure, Double> most) implements TraceRule {
    public Effort {
      most = Collections.unmodifiableMap(new TreeMap<>(most));
    }

    private static List<String> keys() {
      return Words.all(Measure.class).stream().map(measure -> "max-" + measure).toList();
    }

    private static Optional<Effort> read(CheckValue value) {
      if (!value.requireFields("effort")) {
        value.error("effort sets no limit", Suggestions.hint("", keys()));
      }
      var most = new TreeMap<Measure, Double>();
      for (Measure measure : Measure.values()) {
        value.get("max-" + Words.of(measure)).amount().ifPresent(limit -> most.put(measure, limit));
      }
      return Optional.of(new Effort(most));
    }

    @Override
    public Verdict apply(ToolTrace trace, Function<Finding, Verdict> verdict) {
      var seen = new ArrayList<String>();
      String unknown = null;
      for (Map.Entry<Measure, Double> limit : most.entrySet()) {
        Number value = measure(limit.getKey(), trace);
        String name = Words.of(limit.getKey()).replace('-', ' ');
        if (value == null) {
          unknown = name;
        } else if (value.doubleValue() > limit.getValue()) {
          return verdict.apply(
              new Finding(
                  false,
                  name
                      + ": "
                      + value
                      + ", more than "
                      + BigDecimal.valueOf(limit.getValue()).stripTrailingZeros().toPlainString()));
        } else {
          seen.add(name + ": " + value);
        }
      }
      return unknown != null
          ? unobservable("its " + unknown)
          : verdict.apply(new Finding(true, String.join(", ", seen)));
    }

    @Override
    public boolean readsArguments() {
      return false;
    }

    @Override
    public boolean onlyLimits() {
      return true;
    }

    private static @Nullable Number measure(Measure measure, ToolTrace trace) {
      Call call = trace.evidence.attempt().call();
      var effort = Optional.ofNullable(trace.conduct.effort());
      return switch (measure) {
        case TOOL_CALLS -> effort.map(used -> used.toolCalls()).orElse(null);
        case FAILED_CALLS -> effort.map(used -> used.failedCalls()).orElse(null);
        case RECOVERIES -> effort.map(used -> used.recoveriesAttempted()).orElse(null);
        case TOKENS -> call.usage().tokens();
        case TURNS -> call.usage().turns();
        case COST -> Optional.ofNullable(call.usage().costUsd()).map(Usd::amount).orElse(null);
        case SECONDS ->
            Optional.ofNullable(call.duration())
                .map(duration -> duration.toMillis() / 1000.0)
                .orElse(null);
      };
    }
  }

  /** What {@link Effort} can limit. */
  enum Measure {
    TOOL_CALLS,
    FAILED_CALLS,
    RECOVERIES,
    TOKENS,
    TURNS,
    COST,
    SECONDS
  }

  private static Verdict unobservable(String what) {
    return new Verdict.Unrun(Verdict.Why.UNOBSERVABLE, "this agent does not show " + what);
  }
}
