package dev.assay.api;

import static java.util.Objects.requireNonNull;

import dev.assay.files.Disk;
import dev.assay.git.CheckoutAtRef;
import dev.assay.load.Documents;
import dev.assay.load.GuidanceReader;
import dev.assay.plan.GuidanceAtRef;
import dev.assay.session.ProcessContext;
import dev.assay.session.Session;
import dev.assay.suite.Guidance;
import dev.assay.suite.Plugin;
import dev.assay.suite.Skill;
import dev.assay.suite.Suite;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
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
import org.jspecify.annotations.Nullable;

/** Reads earlier guidance from git, in temporary folders that last as long as the session. */
final class GuidanceFromGit implements GuidanceAtRef {
  private final Suite suite;
  private final ProcessContext context;
  private final @Nullable String against;
  private final Session session;
  private final Problems problems;
  private final Map<List<Object>, EarlierCopies> checkouts = new HashMap<>();

  /** Only at the ref of --against are the skills that a skill calls taken as they were. */
  GuidanceFromGit(
      Suite suite,
      ProcessContext context,
      @Nullable String against,
      Session session,
      Problems problems) {
    this.suite = suite;
    this.context = context;
    this.against = against;
    this.session = session;
    this.problems = problems;
  }

  @Override
  public Guidance at(String ref, Guidance today) {
    try {
      if (today.plugin() != null) {
        return at(ref, new Guidance(today.prompt(), List.of()))
            .orElse(pluginAt(ref, today.plugin()));
      }
      var skills = new ArrayList<Skill>();
      for (Skill skill : today.skills()) {
        earlier(ref, skill).ifPresent(skills::add);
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

  private Optional<Skill> earlier(String ref, Skill today) throws IOException {
    Path given = Path.of(today.folder());
    Path folder = restore(ref, given);
    Skill old =
        GuidanceReader.skillFile(folder).isEmpty()
            ? null
            : read(folder, reader -> reader.earlier(folder, given)).orElse(null);
    if (old == null) {
      return Optional.empty();
    }
    EarlierCopies copies = copies(ref, given);
    Path place = copies.placeOf(given.toRealPath());
    if (!place.equals(given.toRealPath())) {
      problems.add(
          Problem.note(
              today.name()
                  + " is compared with "
                  + context.name(place)
                  + ", where it was at "
                  + ref));
    }
    return Optional.of(
        old.with(
            ref.equals(against)
                ? new EarlierSiblings(copies).of(today, old)
                : new Skill.Past(place.toString(), today.name(), List.of(), List.of())));
  }

  private Guidance pluginAt(String ref, Plugin today) throws IOException {
    Path folder = restore(ref, Path.of(today.folder()));
    // A plugin that was not there yet is no mistake, and neither is one that had no parts.
    var own = new Problems();
    Optional<Plugin> then =
        new GuidanceReader(new Documents(Disk.parent(folder), own)).plugin(folder, null);
    if (then.isPresent()) {
      problems.addAll(
          own.all().stream()
              .filter(Problem::isError)
              .map(one -> one.saying("at " + ref + ", " + one.message()))
              .toList());
    }
    return then.map(Guidance::of).orElse(Guidance.NONE);
  }

  /** Warnings about an old version are of no use to anyone, so only its errors are kept. */
  private <T> Optional<T> read(Path path, Function<GuidanceReader, Optional<T>> reading) {
    var own = new Problems();
    Optional<T> read = reading.apply(new GuidanceReader(new Documents(Disk.parent(path), own)));
    problems.addAll(own.all().stream().filter(Problem::isError).toList());
    return read;
  }

  /** The checkout of a path, as it was at the ref. */
  private EarlierCopies copies(String ref, Path given) throws IOException {
    Path root =
        session
            .git()
            .rootFor(given.toRealPath(), ref, context.workingFolder())
            .orElseThrow(
                () ->
                    new ProblemException(
                        given + " is not in a git checkout, so it has no version at " + ref,
                        "Name the old version's path in a condition of its own."));
    EarlierCopies known = checkouts.get(List.of(ref, root));
    if (known == null) {
      Path temp = session.scratch().newWorkspace().root();
      known = new EarlierCopies(new CheckoutAtRef(session.git(), root, ref, temp), suite);
      checkouts.put(List.of(ref, root), known);
    }
    return known;
  }

  /** A copy of a file or folder as it was, wherever that was. It is not there if it is new. */
  private Path restore(String ref, Path given) throws IOException {
    return copies(ref, given).of(given.toRealPath());
  }
}
