package dev.assay.git;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the names that left-out files once had, though their text has been rewritten since. */
final class EarlierNames {
  private EarlierNames() {}

  /** A commit that brings in such a file, and deletes no more files of its type, has renamed it. */
  static void find(List<ExportedCommit> commits, HistoryFilter filter) {
    var firstIn = new HashMap<String, String>();
    commits.forEach(
        commit ->
            commit.changes().forEach(change -> firstIn.putIfAbsent(change.path(), commit.mark())));
    for (ExportedCommit commit : commits.reversed()) {
      Map<String, Long> added =
          commit.changes().stream()
              .map(ExportedCommit.FileChange::path)
              .filter(path -> commit.mark().equals(firstIn.get(path)) && filter.dropsPath(path))
              .collect(groupingBy(EarlierNames::type, counting()));
      commit.changes().stream()
          .filter(change -> change.line().startsWith("D "))
          .map(ExportedCommit.FileChange::path)
          .collect(groupingBy(EarlierNames::type))
          .forEach(
              (type, deleted) -> {
                if (deleted.size() <= added.getOrDefault(type, 0L)) {
                  deleted.forEach(filter::dropIfGone);
                }
              });
    }
  }

  private static String type(String path) {
    return path.substring(path.lastIndexOf('.') + 1).replaceFirst("^(txt|mdc|markdown)$", "md");
  }
}
