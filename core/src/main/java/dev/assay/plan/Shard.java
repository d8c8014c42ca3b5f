package dev.assay.plan;

import static java.util.Objects.requireNonNull;

import dev.assay.secret.Withheld;
import dev.assay.suite.Criteria;
import dev.assay.suite.User;
import dev.assay.value.Digest;
import dev.assay.value.Fingerprint;
import dev.assay.value.ProblemException;
import dev.assay.value.RunId;
import dev.assay.value.Stored;
import dev.assay.value.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One part of a plan. It has whole cases, so that paired conditions share a machine.
 *
 * @param whole the digest of the undivided plan, which all its shards have in common
 */
@Stored("Shard")
public record Shard(int index, int count, Digest whole) {
  /**
   * Deals the cases out in turn, and keeps those of one shard.
   *
   * @param prepared the cases with a setup, whose files may come out differently on each machine
   */
  public static Plan cut(Plan plan, int index, int count, Set<String> prepared) {
    List<PlannedCase> all = List.copyOf(plan.cases().values());
    if (count > all.size()) {
      throw new ProblemException(
          Words.count(all.size(), "case") + " cannot fill " + count + " shards",
          "Use at most " + all.size() + ".");
    }
    return rebuilt(
        plan,
        plan.run(),
        new Shard(index, count, identity(plan, prepared)),
        IntStream.range(0, all.size())
            .filter(i -> i % count == index - 1)
            .mapToObj(all::get)
            .toList(),
        plan.grading().criteria(),
        plan.withheld(),
        plan.execution().budget());
  }

  /** The undivided plan. Refuses shards of different plans, and any that is doubled or missing. */
  public static Plan join(List<Plan> parts, RunId run) {
    Plan first = parts.getFirst();
    int count = of(first).count;
    List<List<PlannedCase>> hands =
        inOrder(parts, Shard::of, Plan::run).stream()
            .map(part -> List.copyOf(part.cases().values()))
            .toList();
    var criteria = new HashMap<String, Criteria>();
    parts.forEach(part -> criteria.putAll(part.grading().criteria()));
    return rebuilt(
        first,
        run,
        null,
        IntStream.range(0, criteria.size())
            .mapToObj(i -> hands.get(i % count).get(i / count))
            .toList(),
        criteria,
        parts.stream().map(Plan::withheld).reduce(Withheld.NOTHING, Withheld::and),
        parts.stream().map(part -> part.execution().budget()).reduce(Budget.NONE, Budget::plus));
  }

  /** Sorts the parts of one whole, and throws unless each of its shards is there once. */
  static <T> List<T> inOrder(List<T> parts, Function<T, Shard> shardOf, Function<T, RunId> idOf) {
    T first = parts.getFirst();
    int count = shardOf.apply(first).count;
    var byIndex = new TreeMap<Integer, T>();
    for (T part : parts) {
      Shard shard = shardOf.apply(part);
      if (!shard.isOfSameWholeAs(shardOf.apply(first))) {
        throw new ProblemException(
            "the runs "
                + idOf.apply(first)
                + " and "
                + idOf.apply(part)
                + " are shards of different plans",
            "Give every shard the same commit, options, seed, version of Assay, and variables whose"
                + " values are in the inputs.");
      }
      T twin = byIndex.put(shard.index, part);
      if (twin != null) {
        throw new ProblemException(
            "the runs "
                + idOf.apply(twin)
                + " and "
                + idOf.apply(part)
                + " overlap: both are shard "
                + shard,
            "Name only one of their stores.");
      }
    }
    List<String> missing =
        IntStream.rangeClosed(1, count)
            .filter(i -> !byIndex.containsKey(i))
            .mapToObj(i -> i + "/" + count)
            .toList();
    if (!missing.isEmpty()) {
      throw new ProblemException(
          "there is no verdict without shard " + Words.some(missing),
          "Run it, and name its store too.");
    }
    return List.copyOf(byIndex.values());
  }

  private static Shard of(Plan part) {
    return requireNonNull(part.execution().shard());
  }

  private static Plan rebuilt(
      Plan like,
      RunId run,
      @Nullable Shard shard,
      List<PlannedCase> cases,
      Map<String, Criteria> criteria,
      Withheld withheld,
      Budget budget) {
    var byId = new LinkedHashMap<String, PlannedCase>();
    cases.forEach(planned -> byId.put(planned.id(), planned));
    var held = new HashMap<>(criteria);
    held.keySet().retainAll(byId.keySet());
    Plan.Execution how = like.execution();
    Grading grading = like.grading();
    return new Plan(
        run,
        like.created(),
        like.kind(),
        like.origin(),
        new Plan.Execution(
            how.seed(),
            how.repeats(),
            how.parallel(),
            how.consent(),
            how.sandbox(),
            budget,
            how.fresh(),
            how.record(),
            shard),
        like.analysis(),
        like.conditions(),
        byId,
        new Grading(
            1,
            grading.created(),
            grading.command(),
            grading.judge(),
            grading.judgeDeclined(),
            grading.suiteJudge(),
            held,
            grading.prefer()),
        Slot.rounds(
            List.copyOf(byId.keySet()),
            like.conditions().stream().map(PlannedCondition::name).toList(),
            how.repeats(),
            how.seed()),
        like.warnings(),
        withheld,
        like.reserve(),
        like.background());
  }

  /**
   * The digest of a plan, without what differs between machines: paths, salted addresses and
   * prepared files.
   */
  public static Digest identity(Plan plan, Set<String> prepared) {
    var parts = new ArrayList<Digest>();
    for (PlannedCase planned : plan.cases().values()) {
      Criteria criteria = plan.grading().of(planned.id());
      parts.add(
          Fingerprint.of(
              "case",
              planned.id(),
              planned.task().mapUser(User::withoutSite),
              prepared.contains(planned.id()) ? null : planned.fixture(),
              planned.treatments(),
              criteria.checks(),
              criteria.rubric(),
              criteria.reference(),
              criteria.ignore(),
              criteria.probes().stream().map(criteria::definition).toList()));
      if (criteria.probes().stream()
          .anyMatch(probe -> probe.readsEvidence() || probe.threshold() != null)) {
        parts.add(criteria.digest());
      }
    }
    plan.conditions()
        .forEach(
            condition ->
                parts.add(
                    Fingerprint.of(
                        "condition",
                        condition.name(),
                        condition.baseline(),
                        condition.performer(),
                        condition.application())));
    if (plan.reserve().confirms()) {
      parts.add(Digest.of("confirms"));
    }
    if (plan.grading().prefer() != null) {
      parts.add(Fingerprint.of("prefer", plan.grading().prefer()));
    }
    Revision revision = plan.origin().revision();
    return Fingerprint.of(
        "whole",
        parts,
        plan.analysis(),
        plan.grading().judge(),
        plan.execution().seed(),
        plan.execution().repeats(),
        plan.origin().assayVersion(),
        revision == null ? null : revision.commit());
  }

  public boolean isOfSameWholeAs(Shard other) {
    return whole.equals(other.whole) && count == other.count;
  }

  @Override
  public String toString() {
    return index + "/" + count;
  }
}
