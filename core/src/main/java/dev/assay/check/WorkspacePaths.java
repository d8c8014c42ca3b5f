package dev.assay.check;

import dev.assay.attempt.Change;
import dev.assay.attempt.Evidence;
import dev.assay.value.Unicode;
import java.util.Set;
import java.util.stream.Stream;

/** Finds a file whose name may be spelt in another Unicode form than the suite's, as on macOS. */
final class WorkspacePaths {
  private WorkspacePaths() {}

  /** The path as the final workspace spells it. */
  static String atEnd(Evidence evidence, String path) {
    if (path.chars().allMatch(character -> character < 128)) {
      return path;
    }
    return spellings(
            path,
            Stream.of(
                    evidence.attempt().changes().stream().map(Change::path),
                    evidence.fixture().entries().keySet().stream(),
                    evidence.extraFiles().entries().keySet().stream())
                .flatMap(paths -> paths))
        .filter(spelling -> !(evidence.file(spelling) instanceof Evidence.Missing))
        .findFirst()
        .orElse(path);
  }

  /** The path as the fixture spells it. */
  static String atStart(Evidence evidence, String path) {
    Set<String> known = evidence.fixture().entries().keySet();
    return spellings(path, known.stream()).filter(known::contains).findFirst().orElse(path);
  }

  private static Stream<String> spellings(String path, Stream<String> known) {
    return Stream.concat(Stream.of(path), known.filter(other -> Unicode.same(other, path)));
  }
}
