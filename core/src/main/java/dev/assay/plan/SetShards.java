package dev.assay.plan;

import static java.util.Objects.requireNonNull;

import dev.assay.value.Digest;
import dev.assay.value.Fingerprint;
import dev.assay.value.RunId;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Divides a set among machines. Each gets whole suites, so that it can make their follow-ups too.
 */
public final class SetShards {
  private SetShards() {}

  /**
   * Keeps one shard's runs. The largest suite is dealt first, always to the shard that has least.
   *
   * @param plans those of all the set's runs
   * @param identities the digest of each of them, in order, as {@link Shard#identity} gives it
   */
  public static RunSet cut(
      RunSet set, List<Plan> plans, List<Digest> identities, int index, int count) {
    long[] slots = new long[Math.min(count, plans.size())];
    var ours = new HashSet<RunId>();
    for (Plan plan :
        plans.stream().sorted(Comparator.comparingInt(one -> -one.slots().size())).toList()) {
      int least =
          IntStream.range(0, slots.length)
              .reduce((a, b) -> slots[b] < slots[a] ? b : a)
              .orElseThrow();
      slots[least] += plan.slots().size();
      if (least == index - 1) {
        ours.add(plan.run());
      }
    }
    Digest whole =
        Fingerprint.of(
            "set", identities, set.members().stream().map(one -> one.state().name()).toList());
    return new RunSet(
        set.id(),
        set.created(),
        set.targets(),
        set.against(),
        set.parallel(),
        set.budget(),
        new Shard(index, count, whole),
        set.members().stream()
            .map(
                one ->
                    one.run() == null || ours.contains(one.run())
                        ? one
                        : one.notRun(RunSet.State.IN_ANOTHER_SHARD))
            .toList());
  }

  /** The undivided set. Refuses shards of different sets, and any that is doubled or missing. */
  public static RunSet join(List<RunSet> parts, RunId id) {
    List<RunSet> ordered = Shard.inOrder(parts, part -> requireNonNull(part.shard()), RunSet::id);
    RunSet first = ordered.getFirst();
    return new RunSet(
        id,
        first.created(),
        first.targets(),
        first.against(),
        first.parallel(),
        ordered.stream().map(RunSet::budget).reduce(Budget.NONE, Budget::plus),
        null,
        IntStream.range(0, first.members().size())
            .mapToObj(
                place ->
                    ordered.stream()
                        .map(part -> part.members().get(place))
                        .filter(member -> member.state() != RunSet.State.IN_ANOTHER_SHARD)
                        .findFirst()
                        .orElseThrow())
            .toList());
  }
}
