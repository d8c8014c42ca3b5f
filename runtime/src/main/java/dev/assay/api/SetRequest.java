package dev.assay.api;

import dev.assay.load.Discovery;
import dev.assay.load.SuiteReader;
import dev.assay.session.ProcessContext;
import dev.assay.suite.Case;
import dev.assay.suite.Suite;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Several suites to run together.
 *
 * @param targets skill folders, suite files, and folders that stand for all at or below them
 * @param ids only the cases with these ids, in whichever suites have them
 * @param options those of every suite, apart from its target and ids. The budget and the limit on
 *     attempts at once are for all together
 */
public record SetRequest(List<Path> targets, List<String> ids, RunRequest options) {
  public SetRequest {
    targets = List.copyOf(targets);
    ids = List.copyOf(ids);
  }

  /**
   * What a command line asks for, unless that is one suite. Those of the request's ids that name
   * skills or suites on the disk, or are written as paths, are further targets.
   *
   * @param all whether a target stands for all below it even if it has a suite of its own
   */
  static Optional<SetRequest> of(RunRequest request, boolean all, ProcessContext context) {
    Path target = context.resolve(request.target());
    boolean isFolder = Discovery.isFolderOfSuites(target) || mayBeRemoved(target, request);
    List<String> paths =
        request.ids().stream()
            .filter(word -> word.contains("/") || isTarget(word, context))
            .toList();
    List<String> others = paths.isEmpty() || isFolder ? paths : notIdsOf(request, paths, context);
    if (!all && !isFolder && others.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        new SetRequest(
            Stream.concat(Stream.of(request.target()), others.stream().map(Path::of)).toList(),
            request.ids().stream().filter(word -> !others.contains(word)).toList(),
            request));
  }

  /** Git leaves no folder behind when the last of its skills is removed. */
  private static boolean mayBeRemoved(Path target, RunRequest request) {
    return request.against() != null
        && request.cases() == null
        && request.skills().isEmpty()
        && !Files.exists(target);
  }

  static boolean isTarget(String word, ProcessContext context) {
    try {
      return !word.isEmpty() && Files.exists(context.resolve(Path.of(word)));
    } catch (InvalidPathException e) {
      return false;
    }
  }

  /** A case may have the name of a file or folder. */
  private static List<String> notIdsOf(
      RunRequest request, List<String> words, ProcessContext context) {
    try {
      SuiteReader reader = context.reader(new Problems());
      Path cases = request.cases();
      Suite suite =
          cases == null ? reader.read(request.target()) : reader.read(request.target(), cases);
      List<String> ids = suite.cases().stream().map(Case::id).toList();
      return words.stream().filter(word -> !ids.contains(word)).toList();
    } catch (ProblemException e) {
      // The set names it as broken, or as having no cases.
      return words;
    }
  }
}
