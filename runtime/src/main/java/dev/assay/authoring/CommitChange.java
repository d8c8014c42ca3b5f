package dev.assay.authoring;

import dev.assay.files.Disk;
import dev.assay.git.Repository;
import dev.assay.git.Repository.Blob;
import dev.assay.git.Repository.Commit;
import dev.assay.process.Programs;
import dev.assay.value.Glob;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a commit changed, as tests and the rest. Each list has paths from the repository's root.
 *
 * @param folder where the commands run; empty for the root
 * @param tests those that it added or changed
 * @param scripts the unchanged files that run the tests, which an agent could weaken
 * @param code the other files that it added or changed
 */
record CommitChange(
    Commit commit,
    String folder,
    List<String> tests,
    List<String> scripts,
    List<String> deletedTests,
    List<String> code,
    List<String> deletedCode,
    boolean hasLinks) {
  /** Stands in the test command for the commit's test files. */
  static final String TESTS = "{{tests}}";

  private static final Pattern TEST_NAME =
      Pattern.compile(
          "(?:.*/)?(?:(?:tests?|spec)(?:[_-][^/]*)?\\.\\w+|[^/]*[._-](?:tests?|spec|cy)\\.\\w+|[^/]*(?:Tests?|Spec|[a-z]IT)\\.\\w+|Test[A-Z][^/]*\\.\\w+)(?<!\\.md|\\.txt|\\.json|\\.ya?ml)");
  private static final Pattern AMONG_TESTS =
      Pattern.compile(
          "(?:.*/)?(?:(?i:tests?|specs?|testdata|e2e|__tests__|__snapshots__|__mocks__)/.*|[^/]*\\.Tests?/.*|conftest\\.py)");

  /** A Makefile or a pom.xml is none of them, since a right answer may have to change it. */
  private static final Pattern RUNNER_SETTINGS =
      Pattern.compile(
          "(?:.*/)?(?:package\\.json|(?:jest|vitest|playwright)\\.config\\.\\w+|\\.mocharc\\.\\w+|pytest\\.ini|tox\\.ini|conftest\\.py|\\.rspec|phpunit\\.xml)");

  private static final Pattern SCRIPT_NAME =
      Pattern.compile("(?i).*(?:test|check|spec|verify)[^/]*");

  /** Takes a commit with one parent. */
  static CommitChange of(
      Repository repository, Commit commit, InitRequest.FromCommits options, String folder)
      throws IOException {
    Map<String, Blob> before = repository.files(commit.parents().getFirst());
    Map<String, Blob> after = repository.files(commit.id());
    List<String> named =
        Arrays.stream(options.test().split("[\\s'\";&|()<>]+", -1))
            .map(word -> Path.of(folder).resolve(word).normalize().toString())
            .filter(
                path ->
                    after.containsKey(path)
                        && after.get(path).isFile()
                        && SCRIPT_NAME.matcher(path).matches())
            .distinct()
            .toList();
    Predicate<String> isTest =
        (options.testFiles().isEmpty()
                ? TEST_NAME.asMatchPredicate().or(AMONG_TESTS.asMatchPredicate())
                : Glob.anyOf(options.testFiles()))
            .or(named::contains);
    List<String> written =
        after.keySet().stream()
            .filter(path -> !Objects.equals(after.get(path), before.get(path)))
            .toList();
    List<String> deleted =
        before.keySet().stream().filter(path -> !after.containsKey(path)).toList();
    List<String> tests = written.stream().filter(isTest).toList();
    Stream<String> settings =
        after.entrySet().stream()
            .filter(file -> file.getValue().isFile())
            .map(Map.Entry::getKey)
            .filter(RUNNER_SETTINGS.asMatchPredicate())
            .filter(
                path ->
                    tests.stream()
                        .anyMatch(
                            test -> test.startsWith(path.substring(0, path.lastIndexOf('/') + 1))));
    return new CommitChange(
        commit,
        folder,
        tests,
        Stream.concat(named.stream(), settings)
            .filter(path -> !written.contains(path))
            .distinct()
            .toList(),
        deleted.stream().filter(isTest).toList(),
        written.stream().filter(isTest.negate()).toList(),
        deleted.stream().filter(isTest.negate()).toList(),
        Stream.concat(written.stream().map(after::get), deleted.stream().map(before::get))
            .anyMatch(blob -> !blob.isFile()));
  }

  /** Why its tests need not be run. */
  Optional<String> obstacle() {
    if (tests.isEmpty()) {
      return Optional.of("changes no test");
    }
    if (code.isEmpty() && deletedCode.isEmpty()) {
      return Optional.of("changes only tests");
    }
    return hasLinks ? Optional.of("changes a link or a submodule") : Optional.empty();
  }

  /** The files that the probe lays over the agent's work. */
  List<String> hidden() {
    return Stream.concat(tests.stream(), scripts.stream()).toList();
  }

  /** The probe's shell line. */
  String command(String test) {
    List<String> runnable = tests.stream().filter(TEST_NAME.asMatchPredicate()).toList();
    return inFolder(
        test.replace(
            TESTS,
            arguments(
                (runnable.isEmpty() ? tests : runnable)
                    .stream()
                        .map(path -> Disk.relative(Path.of(folder), Path.of(path)))
                        .toList())));
  }

  String inFolder(String line) {
    return folder.isEmpty() ? line : "cd " + arguments(List.of(folder)) + " || exit; " + line;
  }

  private static String arguments(List<String> paths) {
    return paths.stream()
        .map(path -> path.matches("\\w[\\w./-]*") ? path : Programs.quoted("./" + path))
        .collect(Collectors.joining(" "));
  }
}
