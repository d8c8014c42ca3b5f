package dev.assay.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.assay.files.Disk;
import dev.assay.files.FileLocks;
import dev.assay.format.Records;
import dev.assay.value.RunId;
import dev.assay.value.Stored;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;

/**
 * The order in which a store's runs were started. Their ids hold a time, but a clock may be wrong.
 * Runs are added and removed under its lock.
 */
record RunOrder(Path file) {

  @Stored("Started")
  record Started(RunId run) {}

  /** Work that no other process may do meanwhile. */
  interface Locked<T> {
    T run() throws IOException;
  }

  /** Runs that are not listed, such as those of the first release, come first, by id. */
  List<RunId> sort(Collection<RunId> runs) throws IOException {
    var places = new HashMap<RunId, Integer>();
    List<String> lines = Files.exists(file) ? Files.readAllLines(file, ISO_8859_1) : List.of();
    for (int place = 0; place < lines.size(); place++) {
      try {
        places.put(
            Records.read(lines.get(place).getBytes(ISO_8859_1), Started.class, file).run, place);
      } catch (IOException e) {
        // A kill or a full disk left half a line, of a run that was then not saved.
      }
    }
    return runs.stream()
        .sorted(
            Comparator.<RunId>comparingInt(run -> places.getOrDefault(run, -1))
                .thenComparing(Comparator.naturalOrder()))
        .toList();
  }

  /** Adds a run as the latest. The caller holds the lock. */
  void add(RunId run) throws IOException {
    boolean whole = !Files.exists(file) || Files.readString(file, ISO_8859_1).endsWith("\n");
    Files.writeString(
        file,
        (whole ? "" : "\n") + Records.line(new Started(run)) + "\n",
        StandardOpenOption.CREATE,
        StandardOpenOption.APPEND);
    Disk.sync(file);
  }

  <T> T locked(Locked<T> work) throws IOException {
    return FileLocks.exclusively(Disk.ensure(Disk.parent(file)).resolve(".lock"), _ -> work.run());
  }
}
