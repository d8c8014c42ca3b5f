package dev.assay.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.toSet;

import dev.assay.files.Disk;
import dev.assay.files.FileLocks;
import dev.assay.format.Records;
import dev.assay.value.Digest;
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
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The order in which a store's runs were started. Their ids hold a time, but a clock may be wrong.
 * Runs are added and removed under its lock.
 */
record RunOrder(Path file) {

  private static final Pattern ID = Pattern.compile("\\d{8}-\\d{6}-[0-9a-f]{6}");

  /**
   * One line.
   *
   * @param suite short digests of the paths of its suite's file, so that a suite's runs are found
   *     without reading every plan; empty if they are not known
   */
  @Stored("Started")
  record Started(RunId run, List<String> suite) {}

  static List<String> keysOf(String... suitePaths) {
    return Stream.of(suitePaths).map(path -> Digest.of(path).hex().substring(0, 16)).toList();
  }

  /** The names of the runs that are known to be of a suite with none of these keys. */
  Set<String> ofOtherSuites(List<String> keys) throws IOException {
    return lines().stream()
        .filter(line -> line.endsWith("\"]}") && keys.stream().noneMatch(line::contains))
        .flatMap(line -> idIn(line).stream())
        .collect(toSet());
  }

  private List<String> lines() throws IOException {
    return Files.exists(file) ? Files.readAllLines(file, ISO_8859_1) : List.of();
  }

  private static Optional<String> idIn(String line) {
    return ID.matcher(line).results().findFirst().map(MatchResult::group);
  }

  /** Work that no other process may do meanwhile. */
  interface Locked<T> {
    T run() throws IOException;
  }

  /** Runs that are not listed, such as those of the first release, come first, by id. */
  List<RunId> sort(Collection<RunId> runs) throws IOException {
    var places = new HashMap<String, Integer>();
    List<String> lines = lines();
    for (int place = 0; place < lines.size(); place++) {
      // A kill or a full disk may have left half a line, of a run that was then not saved.
      Optional<String> id = idIn(lines.get(place));
      if (id.isPresent()) {
        places.put(id.get(), place);
      }
    }
    return runs.stream()
        .sorted(
            Comparator.<RunId>comparingInt(run -> places.getOrDefault(run.text(), -1))
                .thenComparing(Comparator.naturalOrder()))
        .toList();
  }

  /** Adds a run as the latest. The caller holds the lock. */
  void add(RunId run, List<String> suite) throws IOException {
    boolean whole = !Files.exists(file) || Files.readString(file, ISO_8859_1).endsWith("\n");
    Files.writeString(
        file,
        (whole ? "" : "\n") + Records.line(new Started(run, suite)) + "\n",
        StandardOpenOption.CREATE,
        StandardOpenOption.APPEND);
    Disk.sync(file);
  }

  <T> T locked(Locked<T> work) throws IOException {
    return FileLocks.exclusively(Disk.ensure(Disk.parent(file)).resolve(".lock"), _ -> work.run());
  }
}
