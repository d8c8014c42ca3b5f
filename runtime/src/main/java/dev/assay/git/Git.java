package dev.assay.git;

import static java.util.Objects.requireNonNull;

import dev.assay.attempt.ProcessStatus;
import dev.assay.plan.Revision;
import dev.assay.process.Environment;
import dev.assay.process.Launch;
import dev.assay.process.Processes;
import dev.assay.process.Programs;
import dev.assay.process.RecentAnswers;
import dev.assay.value.ProblemException;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Reads the state of a checkout, and changes nothing in it. */
public final class Git {
  private final Processes processes;
  private final Map<String, String> environment;

  public Git(Processes processes, Environment environment) {
    this.processes = processes;
    this.environment =
        environment.basicAnd(
            name -> name.equals("XDG_CONFIG_HOME") || name.startsWith("GIT_CONFIG"));
  }

  /** The root of the checkout that holds a path. Starts no process. */
  public static Optional<Path> root(Path path) {
    for (Path folder = path; folder != null; folder = folder.getParent()) {
      if (Files.exists(folder.resolve(".git"))) {
        return Optional.of(folder);
      }
    }
    return Optional.empty();
  }

  /**
   * The root of the checkout whose ref gives the earlier version of a real path. For a submodule
   * that is its superproject, unless the user works within it or the ref is only its own.
   */
  public Optional<Path> rootFor(Path path, String ref, Path workingFolder) throws IOException {
    Optional<Path> own = root(path);
    if (own.isEmpty() || workingFolder.toRealPath().startsWith(own.get())) {
      return own;
    }
    Optional<Path> outer = superproject(own.get());
    Path above = outer.isEmpty() ? null : rootFor(outer.get(), ref, workingFolder).orElse(null);
    return above != null && verify(above, ref).succeeded() ? Optional.of(above) : own;
  }

  Optional<Path> superproject(Path root) throws IOException {
    Optional<Path> outer = Optional.ofNullable(root.getParent()).flatMap(Git::root);
    return outer.isPresent()
            && !ask(program(root), root, Map.of(), "rev-parse", "--show-superproject-working-tree")
                .output()
                .isBlank()
        ? outer
        : Optional.empty();
  }

  /** Empty outside a checkout, or if git is missing or will not say. */
  public Optional<Revision> revision(Path folder, RecentAnswers answers) throws IOException {
    Optional<Path> git = root(folder).flatMap(_ -> Programs.find("git", folder, environment));
    if (git.isEmpty()) {
      return Optional.empty();
    }
    // A line of history that is not yet committed is no change to what is tested.
    Processes.Answer status =
        answers.once(
            Processes.Answer.class,
            List.of("status", root(folder)),
            () ->
                ask(
                    git.get(),
                    folder,
                    Map.of(),
                    "--no-optional-locks",
                    "status",
                    "--porcelain=v2",
                    "--branch",
                    "--",
                    ":/",
                    ":(top,exclude,glob)**/history/*.jsonl"));
    if (!status.succeeded()) {
      return Optional.empty();
    }
    String commit =
        status
            .output()
            .lines()
            .filter(line -> line.matches("# branch\\.oid \\p{XDigit}+"))
            .map(line -> line.substring(line.lastIndexOf(' ') + 1))
            .findFirst()
            .orElse(null);
    return Optional.of(
        new Revision(commit, status.output().lines().anyMatch(line -> !line.startsWith("#"))));
  }

  /** A file's text as it is committed or staged; empty if it is neither, or git will not say. */
  public Optional<String> staged(Path file) throws IOException {
    return about(file, "cat-file", "blob", ":./" + file.getFileName())
        .filter(Processes.Answer::succeeded)
        .map(Processes.Answer::output);
  }

  /** Whether a file is in a repository, and git ignores it or will not say. */
  public boolean mayIgnore(Path file) throws IOException {
    return root(requireNonNull(file.getParent())).isPresent()
        && about(file, "check-ignore", "./" + file.getFileName())
            .filter(answer -> answer.status().equals(ProcessStatus.exited(1)))
            .isEmpty();
  }

  private Optional<Processes.Answer> about(Path file, String... arguments) throws IOException {
    Path folder = requireNonNull(file.getParent());
    Optional<Path> git = root(folder).flatMap(_ -> Programs.find("git", folder, environment));
    return git.isEmpty()
        ? Optional.empty()
        : Optional.of(ask(git.get(), folder, Map.of(), arguments));
  }

  /** Writes a path as it was at a ref into another folder, with whatever its links lead to. */
  public void restore(Path root, String ref, String path, Path into, Path temp) throws IOException {
    String commit = commit(root, ref);
    if (!path.isEmpty()) {
      // The .gitattributes above the path decide its line endings too.
      onOwnIndex(root, into, temp, "", "read-tree", commit);
    }
    var wanted = new ArrayDeque<>(List.of(path.isEmpty() ? "." : path));
    var tried = new HashSet<>(wanted);
    while (!wanted.isEmpty()) {
      Processes.Answer restored =
          askOnOwnIndex(
              root, into, temp, "", "restore", "--source=" + commit, "--", wanted.remove());
      if (!restored.succeeded() && !restored.errors().contains("did not match")) {
        throw new ProblemException(
            "git cannot read " + path + " at " + ref + ": " + Words.excerpt(restored.errors(), 200),
            null);
      }
      try (Stream<Path> files = Files.walk(into)) {
        for (Path link :
            files.filter(file -> Files.isSymbolicLink(file) && !Files.exists(file)).toList()) {
          Path target = link.resolveSibling(Files.readSymbolicLink(link)).normalize();
          if (target.startsWith(into) && tried.add(into.relativize(target).toString())) {
            wanted.add(into.relativize(target).toString());
          }
        }
      }
    }
  }

  /** The id of the commit that a ref names. */
  public String commit(Path root, String ref) throws IOException {
    Processes.Answer commit = verify(root, ref);
    if (!commit.succeeded()) {
      throw new ProblemException(
          "git knows no commit " + Words.quote(ref) + " in " + root,
          "In a shallow clone, as in CI, fetch it first, or check out with `fetch-depth: 0`."
              + (ref.matches("\\p{XDigit}{7,}|(HEAD|origin/).*")
                  ? ""
                  : " It may be named origin/" + ref + "."));
    }
    return commit.output().strip();
  }

  private Processes.Answer verify(Path root, String ref) throws IOException {
    return ask(
        program(root),
        root,
        Map.of(),
        "rev-parse",
        "--verify",
        "--end-of-options",
        ref + "^{commit}");
  }

  /** The output of a command that must succeed. */
  String output(Path root, String... arguments) throws IOException {
    return required(ask(program(root), root, Map.of(), arguments), arguments[0], root).output();
  }

  /** The same, for a command whose lines end in NUL. */
  List<String> lines(Path root, String... arguments) throws IOException {
    return Arrays.stream(output(root, arguments).split("\0", -1))
        .filter(line -> !line.isEmpty())
        .toList();
  }

  /** Runs a command that must succeed, with another folder as the work tree. */
  void onOwnIndex(Path root, Path into, Path temp, String input, String... arguments)
      throws IOException {
    required(askOnOwnIndex(root, into, temp, input, arguments), arguments[0], root);
  }

  /** With an index of its own and no hooks, this touches nothing of the user's. */
  private Processes.Answer askOnOwnIndex(
      Path root, Path into, Path temp, String input, String... arguments) throws IOException {
    var variables = new TreeMap<>(environment);
    variables.putAll(Map.of("GIT_INDEX_FILE", temp.resolve("index").toString(), "LC_ALL", "C"));
    Stream<String> start =
        Stream.of(
            program(root).toString(),
            "--literal-pathspecs",
            "-c",
            "core.hooksPath=" + temp,
            "-c",
            "core.sparseCheckout=false",
            "-c",
            "submodule.recurse=false",
            "--work-tree=" + into);
    return processes.ask(
        new Launch(Stream.concat(start, Arrays.stream(arguments)).toList(), root, variables),
        input);
  }

  private static Processes.Answer required(Processes.Answer answer, String command, Path root) {
    if (!answer.succeeded()) {
      throw new ProblemException(
          "git "
              + command
              + " "
              + answer.status().describe()
              + " in "
              + root
              + ": "
              + Words.excerpt(answer.errors(), 200),
          null);
    }
    return answer;
  }

  /**
   * Gives the means to run git's own commands on one repository, with files in a scratch folder.
   */
  public GitCommands commands(Path root, Path temp) {
    return new GitCommands(processes, program(root), environment, root, temp);
  }

  private Path program(Path root) {
    return Programs.find("git", root, environment)
        .orElseThrow(
            () ->
                new ProblemException(
                    "git is needed to read " + root + ", and it is not on the PATH", null));
  }

  private Processes.Answer ask(Path git, Path folder, Map<String, String> more, String... arguments)
      throws IOException {
    var variables = new TreeMap<>(environment);
    variables.putAll(more);
    return processes.ask(
        new Launch(
            Stream.concat(Stream.of(git.toString()), Arrays.stream(arguments)).toList(),
            folder,
            variables));
  }
}
