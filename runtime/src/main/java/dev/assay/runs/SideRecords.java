package dev.assay.runs;

import dev.assay.attempt.Observation;
import dev.assay.compare.RecordedAttempt;
import dev.assay.plan.Slot;
import dev.assay.store.RunFolder;
import dev.assay.store.Sealed;
import dev.assay.store.Series;
import dev.assay.store.Store;
import dev.assay.value.AttemptId;
import dev.assay.value.Problems;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Reads the judgments, probe results and reviews of a try, from every run that has counted it.
 *
 * @param damage hears of each record that is ignored
 */
record SideRecords(Store store, RunFolder run, Problems damage) {
  /** The files that the latest round of probes kept, by their paths in the workspace. */
  Map<String, Path> keptFiles(Slot slot, RecordedAttempt recorded) throws IOException {
    var kept = new TreeMap<String, Path>();
    for (Series series :
        recorded.observations().isEmpty()
            ? List.<Series>of()
            : series(slot, recorded.attempt().id(), RunFolder::observations).reversed()) {
      for (int number : series.numbers().reversed()) {
        Sealed round = series.open(number);
        List<Observation.Probed> probes =
            round.read(RunRecords.OBSERVATION, Observation.class).probes();
        probes.stream()
            .flatMap(probed -> probed.kept().stream())
            .forEach(
                file ->
                    kept.put(file.replaceFirst("^[^/]+/files/", ""), round.folder().resolve(file)));
        // An observation is empty if all the earlier results of probes were kept.
        if (!probes.isEmpty()) {
          return kept;
        }
      }
    }
    return kept;
  }

  /** Where each run that has counted a try keeps one kind of record about it, this run last. */
  List<Series> series(Slot slot, AttemptId id, BiFunction<RunFolder, AttemptId, Series> kind) {
    Slot.Reuse reuse = slot.reuse();
    Stream<Slot.Filed> earlier =
        reuse == null
            ? Stream.empty()
            : Stream.concat(Stream.of(new Slot.Filed(reuse.run(), id)), reuse.via().stream());
    return Stream.concat(
            earlier.map(filed -> kind.apply(store.run(filed.run()), filed.as())),
            Stream.of(kind.apply(run, RunRecords.storedAs(slot, id))))
        .toList();
  }

  <T extends Record> List<T> read(
      List<Series> sources, String name, Class<T> type, Predicate<T> belongs) throws IOException {
    var records = new ArrayList<T>();
    for (Series series : sources) {
      for (int number : series.numbers()) {
        try {
          T record = series.open(number).read(name, type);
          if (belongs.test(record)) {
            records.add(record);
          } else {
            damage.warn(
                null,
                series.folder() + "/" + number + " is about another attempt, and is ignored",
                null);
          }
        } catch (Sealed.DamagedException e) {
          damage.warn(null, e.getMessage() + ", so it is ignored", null);
        }
      }
    }
    return records;
  }
}
