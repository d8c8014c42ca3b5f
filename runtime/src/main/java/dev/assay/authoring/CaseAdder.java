package dev.assay.authoring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.stream.Collectors.joining;

import dev.assay.api.Assay;
import dev.assay.api.RunRequest;
import dev.assay.files.Disk;
import dev.assay.files.UserFiles;
import dev.assay.load.Discovery;
import dev.assay.suite.Suite;
import dev.assay.value.Glob;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import dev.assay.value.Utf8;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Adds cases to those that a skill or prompt has, if it has any. Each gets a file of its own, and
 * the suite gets one line that lists those files.
 */
final class CaseAdder {
  final Assay assay;
  final RunRequest request;
  final InitTarget target;

  /** The suite as it is, or only the settings that apply if there is none. */
  final Suite suite;

  /** Where the cases' files go. */
  final Path folder;

  private final boolean replace;
  private final Path suiteFile;

  /** The suite's text, as it is or as it will start. */
  private final SuiteCases listed;

  /**
   * A case to save.
   *
   * @param files more files that it needs, by their paths from its own folder
   */
  record NewCase(String id, String yaml, Map<String, Path> files) {}

  /** Throws if the cases could not be saved, so that nothing is spent on them. */
  CaseAdder(Assay assay, RunRequest request, boolean replace) throws IOException {
    this.assay = assay;
    this.request = request;
    this.replace = replace;
    target = new InitTarget(assay, request, request.target());
    target.requireInside();
    Path existing = target.existing().orElse(null);
    var problems = new Problems();
    suite =
        existing == null
            ? target.settings()
            : assay.settings().context().reader(problems).read(existing);
    problems.stopOnError();
    folder =
        target
            .suiteFile()
            .resolveSibling(
                target.isPrompt()
                    ? target.name().replaceAll("[^\\p{L}\\p{N}._-]", "_") + ".cases"
                    : "cases");
    boolean isSuite =
        existing != null && String.valueOf(existing.getFileName()).matches("(.*\\.)?assay\\.\\w+");
    suiteFile = existing != null && isSuite ? existing : target.suiteFile();
    listed =
        (isSuite ? Utf8.decode(Files.readAllBytes(suiteFile)) : newSuite(existing))
            .flatMap(SuiteCases::in)
            .orElseThrow(
                () ->
                    new ProblemException(
                        "Assay cannot add to the cases in " + target.shown(Path.of(suite.file())),
                        "Write "
                            + target.shown(suiteFile)
                            + " as UTF-8, with a plain list under `cases` that has or names"
                            + " them."));
    Path holder =
        Stream.iterate(folder, Disk::parent)
            .filter(path -> Files.exists(path, NOFOLLOW_LINKS))
            .findFirst()
            .orElseThrow();
    if (!Files.isDirectory(holder) || !Files.isWritable(holder) || Files.isSymbolicLink(folder)) {
      throw new ProblemException(
          target.shown(holder) + " is no folder that you can write to", null);
    }
  }

  /** A suite that names another tool's file of cases, which stays as it is. */
  private Optional<String> newSuite(@Nullable Path others) {
    if (others == null) {
      return Optional.of(target.head() + "cases: []\n");
    }
    return Files.isDirectory(others) && Discovery.caseFolders(others).isEmpty()
        ? Optional.empty()
        : Optional.of(
            "cases: ["
                + Yaml.text(Disk.parent(suiteFile).equals(others) ? "." : relative(others))
                + "]\n");
  }

  AuthoringSession openSession() {
    return new AuthoringSession(
        assay,
        suite,
        request,
        CommandBudget.ofCalls(request.budget(), assay.settings().context().cancelled()));
  }

  /** Whether there is a case with this id, which is to stay. */
  boolean has(String id) {
    return Files.exists(fileOf(id), NOFOLLOW_LINKS)
        ? !replace
        : suite.cases().stream().anyMatch(one -> one.id().equals(id));
  }

  /** Whether a file with this text is the guidance or holds cases, and so stays out of fixtures. */
  boolean withholds(Path file, String text) {
    return target.includes(file, text)
        || Discovery.real(file).startsWith(realFolder())
        || suite.sources().stream()
            .anyMatch(source -> Discovery.real(file).startsWith(Discovery.real(Path.of(source))))
        || file.toString()
            .matches(
                "(?s).*(?:[/.]assay\\.(?:ya?ml|json)[^/]*|/\\.assay(?:/.*)?|/evals/evals\\.json)");
  }

  /** The folder without links, from which {@code ..} leads where the system takes it. */
  Path realFolder() {
    Path base = target.isPrompt() ? Disk.parent(target.path()) : target.path();
    return Discovery.real(base).resolve(base.relativize(folder));
  }

  Path fileOf(String id) {
    return folder.resolve(id + ".yaml");
  }

  /**
   * Saves the cases, all or none, once the user has agreed. Gives the files that were saved.
   *
   * @param others new files that go with them
   */
  List<Path> offer(List<NewCase> cases, Map<Path, String> others) throws IOException {
    List<Path> saved = new ArrayList<>(cases.stream().map(one -> fileOf(one.id)).toList());
    List<String> unlisted = unlisted(saved);
    String what =
        cases.size() == 1
            ? target.shown(saved.getFirst())
            : Words.count(cases.size(), "case") + " in " + target.shown(folder);
    what +=
        others.keySet().stream().map(file -> " and " + target.shown(file)).collect(joining())
            + (unlisted.isEmpty()
                ? ""
                : ", with a line for "
                    + (cases.size() == 1 ? "the case" : "the cases")
                    + " in "
                    + target.shown(suiteFile));
    if (cases.isEmpty() || !FileSaver.mayWrite(assay.approvals(), "Save " + what + "?")) {
      return List.of();
    }
    if (Files.exists(suiteFile) && !Files.readString(suiteFile).equals(listed.text())) {
      throw new ProblemException(
          "nothing was saved, since " + target.shown(suiteFile) + " has changed meanwhile",
          "Run it again; a draft is not paid for twice.");
    }
    try (var change = new UserFiles()) {
      for (NewCase one : cases) {
        write(one, change);
      }
      for (Map.Entry<Path, String> file : others.entrySet()) {
        change.write(file.getKey(), out -> out.write(file.getValue().getBytes(UTF_8)));
        saved.add(file.getKey());
      }
      if (!unlisted.isEmpty()) {
        change.write(
            Discovery.real(suiteFile), out -> out.write(listed.adding(unlisted).getBytes(UTF_8)));
        saved.add(suiteFile);
      }
      change.commit();
    } catch (IOException e) {
      throw FileSaver.notSaved(e);
    }
    assay.listener().message("Saved " + what + ".");
    return List.copyOf(saved);
  }

  private void write(NewCase one, UserFiles change) throws IOException {
    for (Map.Entry<String, Path> file : one.files.entrySet()) {
      Path draft =
          change.write(folder.resolve(file.getKey()), out -> Files.copy(file.getValue(), out));
      draft.toFile().setExecutable(Files.isExecutable(file.getValue()), false);
    }
    Path file = fileOf(one.id);
    change.write(file, out -> out.write(one.yaml.getBytes(UTF_8)));
    if (Files.exists(file, NOFOLLOW_LINKS)) {
      change.setAside(file);
    }
  }

  /**
   * What the suite must list for these files. A pattern would also take in others that are there.
   */
  private List<String> unlisted(List<Path> files) throws IOException {
    List<String> missing =
        files.stream()
            .map(this::relative)
            .filter(
                path ->
                    listed.files().stream()
                        .noneMatch(
                            pattern ->
                                Glob.ofFiles(pattern.replaceFirst("^\\./", "")).matches(path)))
            .toList();
    return missing.isEmpty() || Disk.names(folder).stream().anyMatch(name -> name.endsWith(".yaml"))
        ? missing
        : List.of(relative(folder) + "/*.yaml");
  }

  private String relative(Path path) {
    return Disk.relative(Disk.parent(suiteFile), path);
  }
}
