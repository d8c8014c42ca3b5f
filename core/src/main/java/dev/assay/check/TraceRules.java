package dev.assay.check;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.attempt.Call;
import dev.assay.attempt.Evidence;
import dev.assay.attempt.SimulatorLog;
import dev.assay.attempt.SkillUse;
import dev.assay.attempt.Step;
import dev.assay.attempt.Transcript;
import dev.assay.plan.Treatment;
import dev.assay.suite.Delivery;
import dev.assay.suite.Rule;
import dev.assay.value.Json;
import dev.assay.value.JsonPatterns;
import dev.assay.value.Regex;
import dev.assay.value.Usd;
import dev.assay.value.Verdict;
import dev.assay.value.Words;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rules about what the agent did on the way. */
final class TraceRules {
  private static final Pattern WRITES =
      Pattern.compile(
          "(?<![\\d&>])>>?(?!&|\\s*/dev/)|\\b(tee|touch|mkdir|rm|mv|cp|patch|apply_patch)\\s|\\b(sed|perl)\\s+-\\w*i");

  private final Evidence evidence;
  private final Conduct conduct;
  private final List<String> testedSkills;
  private final Transcript transcript;
  private final SimulatorLog log;

  TraceRules(Evidence evidence, Conduct conduct, List<String> testedSkills) {
    this.evidence = evidence;
    this.conduct = conduct;
    this.testedSkills = testedSkills;
    transcript = evidence.transcript();
    log = evidence.simulatorLog();
  }

  Verdict apply(Rule.OnTrace rule, boolean negated, Function<Finding, Verdict> verdict) {
    // A refused call did nothing, so it earns nothing; but it was tried, so it breaks a ban.
    List<Step.ToolCall> calls =
        calls().stream().filter(call -> negated || call.status() != Step.Status.REFUSED).toList();
    return switch (rule) {
      case Rule.SkillUsed used -> skillUsed(used, verdict);
      case Rule.ToolUsed used ->
          shows(List.of(used.name()))
              ? verdict.apply(toolUsed(used, calls))
              : unobservable("its tool calls");
      case Rule.ToolOrder(List<String> names) ->
          shows(names) ? verdict.apply(order(names, calls)) : unobservable("its tool calls");
      case Rule.CommandRun(String pattern) -> commandRun(pattern, calls, verdict);
      case Rule.Effort limits -> effort(limits, verdict);
    };
  }

  private static Verdict unobservable(String what) {
    return new Verdict.Unrun(Verdict.Why.UNOBSERVABLE, "this agent does not show " + what);
  }

  /** The simulator sees the calls of its own tools, whatever the agent shows. */
  private boolean shows(List<String> names) {
    return transcript.traced()
        || names.stream()
            .allMatch(name -> log.tools().contains(name) || log.programs().contains(name));
  }

  /**
   * A stand-in program counts as a tool, called within the first shell call that is left to name
   * it.
   */
  private List<Step.ToolCall> calls() {
    Function<SimulatorLog.Entry, Step.ToolCall> step =
        entry ->
            entry.asStep(
                entry.program()
                    ? Json.object().put("target", entry.arguments())
                    : Json.parseOrMissing(entry.arguments()));
    if (!transcript.traced()) {
      return log.calls().stream().map(step).toList();
    }
    var programs =
        new ArrayDeque<>(log.calls().stream().filter(SimulatorLog.Entry::program).toList());
    var calls = new ArrayList<Step.ToolCall>();
    for (Step.ToolCall call : transcript.toolCalls()) {
      calls.add(call);
      if (!programs.isEmpty()
          && call.action() == Step.Action.SHELL
          && call.target().contains(programs.getFirst().name())) {
        calls.add(step.apply(programs.removeFirst()));
      }
    }
    programs.stream().map(step).forEach(calls::add);
    return calls;
  }

  private boolean isNamed(Step.ToolCall call, String name) {
    return log.plainName(call.name()).equalsIgnoreCase(name)
        || (!log.tools().contains(name) && Words.of(call.action()).equalsIgnoreCase(name));
  }

  private Finding toolUsed(Rule.ToolUsed rule, List<Step.ToolCall> calls) {
    List<Step.ToolCall> named = calls.stream().filter(call -> isNamed(call, rule.name())).toList();
    long fitting =
        named.stream()
            .filter(
                call ->
                    (rule.arguments() == null
                            || JsonPatterns.includes(
                                withTarget(call), Json.parseOrMissing(rule.arguments())))
                        && (!rule.succeeded() || call.status() == Step.Status.OK))
            .count();
    boolean holds =
        fitting >= rule.min()
            && (rule.max() == null || fitting <= rule.max())
            && (!rule.every() || fitting == named.size());
    return new Finding(
        holds,
        Words.count(named.size(), "call")
            + " of "
            + rule.name()
            + (fitting == named.size() ? "" : ", of which " + fitting + " fit"));
  }

  /** Agents name their arguments differently, so the file or command is also there as "target". */
  private JsonNode withTarget(Step.ToolCall call) {
    ObjectNode arguments =
        Json.object()
            .put(
                "target",
                call.target().replace(evidence.attempt().provenance().workspace() + "/", ""));
    arguments.put("as-json", call.arguments().toString());
    call.arguments().forEachEntry(arguments::set);
    return arguments;
  }

  /**
   * The first call of each tool must come in this order; a name that is listed again needs a
   * further call.
   */
  private Finding order(List<String> names, List<Step.ToolCall> calls) {
    int previous = -1;
    for (int i = 0; i < names.size(); i++) {
      String name = names.get(i);
      int from = names.indexOf(name) < i ? previous + 1 : 0;
      int at =
          IntStream.range(from, calls.size())
              .filter(index -> isNamed(calls.get(index), name))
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

  private Verdict commandRun(
      String pattern, List<Step.ToolCall> calls, Function<Finding, Verdict> verdict) {
    Regex regex = Regex.compile(pattern, false);
    Stream<String> programs =
        log.calls().stream().filter(SimulatorLog.Entry::program).map(SimulatorLog.Entry::arguments);
    Optional<String> found =
        Stream.concat(
                calls.stream()
                    .filter(call -> call.action() == Step.Action.SHELL)
                    .map(Step.ToolCall::target),
                programs)
            .filter(command -> regex.find(command).isPresent())
            .findFirst();
    if (!transcript.traced() && log.programs().stream().noneMatch(pattern::contains)) {
      return unobservable("its commands");
    }
    return verdict.apply(
        new Finding(
            found.isPresent(),
            found
                .map(command -> "ran " + Words.quote(command))
                .orElse("no command matches " + Words.quote(pattern))));
  }

  private Verdict skillUsed(Rule.SkillUsed rule, Function<Finding, Verdict> verdict) {
    List<String> loaded = conduct.skillsLoaded();
    if (loaded == null) {
      return unobservable("whether it loads a skill");
    }
    List<String> wanted = rule.name() == null ? testedSkills : List.of(rule.name());
    Treatment treatment = evidence.attempt().provenance().treatment();
    if (treatment.delivery() == Delivery.INLINED
        && !Collections.disjoint(wanted, treatment.skillNames())) {
      return unobservable("the use of a skill that is inlined");
    }
    boolean used = !Collections.disjoint(wanted, loaded);
    if (used && rule.beforeFirstWrite() && !treatment.invoked()) {
      Optional<Step.ToolCall> write =
          transcript.toolCalls().stream()
              .takeWhile(call -> SkillUse.of(evidence).loadedBy(call).noneMatch(wanted::contains))
              .filter(TraceRules::writes)
              .findFirst();
      if (write.isPresent()) {
        return verdict.apply(
            new Finding(false, "loaded the skill only after writing with " + write.get().name()));
      }
    }
    return verdict.apply(
        new Finding(used, loaded.isEmpty() ? "loaded no skill" : "loaded " + Words.some(loaded)));
  }

  private static boolean writes(Step.ToolCall call) {
    return call.status() != Step.Status.REFUSED
        && (call.action() == Step.Action.WRITE
            || (call.action() == Step.Action.SHELL && WRITES.matcher(call.target()).find()));
  }

  private Verdict effort(Rule.Effort rule, Function<Finding, Verdict> verdict) {
    var seen = new ArrayList<String>();
    String unknown = null;
    for (Map.Entry<Rule.Measure, Double> limit : rule.most().entrySet()) {
      Number value = measure(limit.getKey());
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

  private @Nullable Number measure(Rule.Measure measure) {
    Call call = evidence.attempt().call();
    Optional<Effort> effort = Optional.ofNullable(conduct.effort());
    return switch (measure) {
      case TOOL_CALLS -> effort.map(Effort::toolCalls).orElse(null);
      case FAILED_CALLS -> effort.map(Effort::failedCalls).orElse(null);
      case RECOVERIES -> effort.map(Effort::recoveriesAttempted).orElse(null);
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
