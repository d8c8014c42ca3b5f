package dev.assay.runs;

import static java.util.Objects.requireNonNull;

import dev.assay.attempt.Fault;
import dev.assay.attempt.Outcome;
import dev.assay.plan.Plan;
import dev.assay.plan.RunSet;
import dev.assay.plan.SetShards;
import dev.assay.plan.Shard;
import dev.assay.runner.Parsers;
import dev.assay.store.RunFolder;
import dev.assay.store.Store;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.RunId;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Joins the shards of a plan into one run, by copying. The shards' stores are only read. */
public record Merger(Store target, Parsers parsers) {
  private record Part(Store store, Plan plan) {}

  public RunFolder merge(List<Store> sources, RunId id) throws IOException {
    var parts = new ArrayList<Part>();
    for (Store source : sources) {
      parts.addAll(newestShards(source));
    }
    Plan whole = Shard.join(parts.stream().map(Part::plan).toList(), id);
    for (Part part : parts) {
      verify(part);
    }
    target.create();
    for (Store source : sources) {
      target.blobs().putAll(source.blobs());
    }
    try (var _ = target.begin(id)) {
      for (Part part : parts) {
        target.run(id).copyRecordsOf(part.store.run(part.plan.run()));
      }
      // The plan comes last, since a run exists only once it has one.
      return target.save(whole);
    }
  }

  /**
   * Joins the shards of a set, and copies its runs. Empty unless a set was the last to be sharded.
   */
  public Optional<RunSet> mergeSets(List<Store> sources, RunId id) throws IOException {
    var shards = new ArrayList<RunSet>();
    var parts = new ArrayList<Part>();
    for (Store source : sources) {
      Collection<RunSet> own = newestSetShards(source);
      if (own.isEmpty() && shards.isEmpty()) {
        return Optional.empty();
      }
      if (own.isEmpty()) {
        throw new ProblemException(
            source.root() + " holds no shard of the suites in " + sources.getFirst().root(),
            "Name the stores of runs that were made with --shard, from the same command.");
      }
      for (RunSet shard : own) {
        shards.add(shard);
        for (RunId run : shard.runs()) {
          parts.add(new Part(source, source.run(run).plan()));
        }
      }
    }
    RunSet whole = SetShards.join(shards, id);
    for (Part part : parts) {
      verify(part);
    }
    target.create();
    for (Store source : sources) {
      target.blobs().putAll(source.blobs());
    }
    // New ids, since the target may be a shard's own store, or have had these shards merged before.
    var copies = new HashMap<RunId, RunId>();
    for (Part part : parts) {
      RunId copy = RunId.of(whole.created().plusMillis(copies.size()), new Random());
      Plan plan = part.plan.copiedAs(copy);
      copies.put(part.plan.run(), copy);
      try (var _ = target.begin(copy)) {
        target.run(copy).copyRecordsOf(part.store.run(part.plan.run()));
        target.save(
            plan.with(plan.analysis(), plan.reserve(), plan.background().after(null).within(id)));
      }
    }
    RunSet merged =
        whole.with(
            whole.members().stream()
                .map(
                    one ->
                        one.run() == null
                            ? one
                            : one.planned(requireNonNull(copies.get(one.run()))))
                .toList());
    target.save(merged);
    return Optional.of(merged);
  }

  /** The newest of each shard of a set; none if a single run was the last to be sharded here. */
  private static Collection<RunSet> newestSetShards(Store store) throws IOException {
    var found = new TreeMap<Integer, RunSet>();
    Shard newest = null;
    for (RunId id : store.runsAndSets().reversed()) {
      RunSet set = store.set(id).exists() ? store.set(id).read() : null;
      if (set == null && newest == null && store.run(id).plan().execution().shard() != null) {
        break;
      }
      Shard shard = set == null ? null : set.shard();
      newest = newest == null ? shard : newest;
      if (set != null && shard != null && shard.isOfSameWholeAs(requireNonNull(newest))) {
        found.putIfAbsent(shard.index(), set);
      }
    }
    return found.values();
  }

  /** The newest run of each shard, of the plan that was last sharded in this store. */
  private static Collection<Part> newestShards(Store store) throws IOException {
    var found = new TreeMap<Integer, Part>();
    Shard newest = null;
    for (RunId id : store.runs().reversed()) {
      Plan plan = store.run(id).plan();
      Shard shard = plan.execution().shard();
      newest = newest == null ? shard : newest;
      if (shard != null && shard.isOfSameWholeAs(requireNonNull(newest))) {
        found.putIfAbsent(shard.index(), new Part(store, plan));
      }
    }
    if (found.isEmpty()) {
      throw new ProblemException(
          (Files.isDirectory(store.root()) ? "there is no shard in " : "there is no folder ")
              + store.root(),
          "Name the stores of runs that were made with --shard.");
    }
    return found.values();
  }

  private void verify(Part part) throws IOException {
    RunRecords records =
        RunRecords.read(part.store, part.store.run(part.plan.run()), parsers, null);
    List<Problem> damage =
        Stream.concat(
                records.damage().stream().map(Problem::message),
                part.plan.slots().stream()
                    .flatMap(slot -> records.tries(slot).stream())
                    .flatMap(
                        one ->
                            one.attempt().outcome()
                                        instanceof Outcome.Errored(Fault fault, String detail)
                                    && fault == Fault.DAMAGED
                                ? Stream.of(detail)
                                : Stream.empty()))
            .map(
                message ->
                    Problem.error(null, message, "Copy that store again. Nothing was merged."))
            .toList();
    if (!damage.isEmpty()) {
      throw new ProblemException(damage);
    }
  }
}
