package dev.assay.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.assay.files.Disk;
import dev.assay.git.Git;
import dev.assay.load.Documents;
import dev.assay.load.GuidanceReader;
import dev.assay.load.SharedFiles;
import dev.assay.plan.GuidanceAtRef;
import dev.assay.session.Session;
import dev.assay.store.History;
import dev.assay.suite.Guidance;
import dev.assay.suite.Skill;
import dev.assay.suite.Suite;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import dev.assay.workspace.TreeWriter;
import dev.assay.workspace.Workspace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads earlier guidance from git, in temporary folders that last as long as the session. */
final class GuidanceFromGit implements GuidanceAtRef {
  private final Suite suite;
  private final Session session;
  private final Problems problems;
  private final Map<List<Object>, Path> folders = new HashMap<>();

  GuidanceFromGit(Suite suite, Session session, Problems problems) {
    this.suite = suite;
    this.session = session;
    this.problems = problems;
  }

  @Override
  public Guidance at(String ref, Guidance today) {
    try {
      var skills = new ArrayList<Skill>();
      for (Skill skill : today.skills()) {
        Path folder = restore(ref, Path.of(skill.folder()));
        if (GuidanceReader.skillFile(folder).isPresent()) {
          read(folder, reader -> reader.earlier(folder, Path.of(skill.folder())))
              .ifPresent(skills::add);
        }
      }
      Path file = today.prompt() == null ? null : restore(ref, Path.of(today.prompt().file()));
      return new Guidance(
          file == null || !Files.isRegularFile(file)
              ? null
              : read(file, reader -> reader.prompt(file))
                  .map(prompt -> prompt.delivered(requireNonNull(today.prompt()).usual()))
                  .orElse(null),
          skills);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Warnings about an old version are of no use to anyone, so only its errors are kept. */
  private <T> Optional<T> read(Path path, Function<GuidanceReader, Optional<T>> reading) {
    var own = new Problems();
    Optional<T> read = reading.apply(new GuidanceReader(new Documents(Disk.parent(path), own)));
    problems.addAll(own.all().stream().filter(Problem::isError).toList());
    return read;
  }

  private Path restore(String ref, Path given) throws IOException {
    Path path = given.toRealPath();
    Path known = folders.get(List.of(ref, path));
    if (known != null) {
      return known;
    }
    Path root =
        Git.root(path)
            .orElseThrow(
                () ->
                    new ProblemException(
                        given + " is not in a git checkout, so it has no version at " + ref,
                        "Name the old version's path in a condition of its own."));
    Workspace workspace = session.scratch().newWorkspace();
    // A skill at the root of its repository may take its name from that folder.
    Path copy = Files.createDirectory(workspace.root().resolve(String.valueOf(root.getFileName())));
    session.git().restore(root, ref, Disk.relative(root, path), copy, workspace.temp());
    Path restored = copy.resolve(root.relativize(path));
    if (Files.isRegularFile(restored)
        ? new String(Files.readAllBytes(restored), UTF_8).contains("@")
        : SharedFiles.mayReachOutside(restored)) {
      session.git().restore(root, ref, "", copy, workspace.temp());
      // It marks how far the guidance may reach, as in today's checkout.
      Files.createDirectories(copy.resolve(".git"));
    }
    // The old skill must not carry old answers, wherever the suite keeps them.
    Path suiteFile = Path.of(suite.file());
    for (Path answers :
        Stream.concat(
                suite.sources().stream().map(Path::of),
                Stream.of(Disk.parent(suiteFile), History.of(suiteFile, suite.name()).file()))
            .toList()) {
      Path real = Files.exists(answers) ? answers.toRealPath() : answers;
      if (real.startsWith(root)
          && !path.startsWith(real)
          && (real.startsWith(path) || !answers.equals(Disk.parent(suiteFile)))) {
        new TreeWriter(copy).clear(Disk.relative(root, real));
      }
    }
    folders.put(List.of(ref, path), restored);
    return restored;
  }
}
