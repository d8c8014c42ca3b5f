package dev.assay.lint;

import static java.util.Objects.requireNonNullElse;

import dev.assay.check.GivenTexts;
import dev.assay.check.GuidanceOnly;
import dev.assay.check.GuidanceTerms;
import dev.assay.load.Documents;
import dev.assay.suite.Case;
import dev.assay.suite.Fixture;
import dev.assay.suite.Guidance;
import dev.assay.suite.Prompt;
import dev.assay.suite.Skill;
import dev.assay.suite.Suite;
import dev.assay.value.Problem;
import dev.assay.value.Utf8;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Names the criteria that ask for something which only the guidance tells. */
final class GuidanceOnlyLint {
  /** The most files that are listed in one folder. */
  private static final int MOST_FILES = 20_000;

  private final Suite suite;
  private final Documents documents;
  private final Map<Guidance, GuidanceTerms> terms = new HashMap<>();
  private final Map<Guidance, GivenTexts> common = new HashMap<>();
  private final Map<List<String>, GivenTexts> folders = new HashMap<>();

  private final CriterionPositions positions;

  GuidanceOnlyLint(Suite suite, Documents documents) {
    this.suite = suite;
    this.documents = documents;
    positions = new CriterionPositions(suite, documents);
  }

  void check(Case evalCase) {
    Guidance tested = evalCase.guidance().orElse(suite.guidance());
    if (tested.equals(Guidance.NONE)) {
      return;
    }
    for (GuidanceOnly found :
        GuidanceOnly.in(
            evalCase.id(),
            evalCase.criteria(),
            terms.computeIfAbsent(tested, this::termsOf),
            () -> given(evalCase, tested))) {
      documents
          .problems()
          .add(
              new Problem(
                  Problem.Severity.NOTE,
                  positions.of(found, evalCase),
                  "this criterion asks for "
                      + Words.quote(found.term())
                      + ", which is in the "
                      + (tested.installs() ? "skill" : "prompt")
                      + " and in nothing else that the agent gets",
                  "That is fine for a convention of yours. Otherwise ask for the outcome. A run"
                      + " shows the gain without it."));
    }
  }

  private GuidanceTerms termsOf(Guidance guidance) {
    var paths = new ArrayList<String>();
    var texts = new ArrayList<String>();
    Optional.ofNullable(guidance.prompt()).map(Prompt::text).ifPresent(texts::add);
    Optional.ofNullable(guidance.plugin())
        .ifPresent(plugin -> texts.addAll(plugin.documents().values()));
    for (Skill skill : guidance.skills()) {
      for (Path file : filesOf(skill)) {
        paths.add(String.valueOf(file.getFileName()));
        if (GuidanceTerms.reads(file.toString(), file.toFile().length())) {
          content(file).flatMap(Utf8::decode).ifPresent(texts::add);
        }
      }
    }
    return new GuidanceTerms(paths, texts);
  }

  private List<Path> filesOf(Skill skill) {
    Path folder = Path.of(skill.folder());
    return Stream.concat(
            filesIn(
                folder,
                file ->
                    Skill.isNeverInstalled(folder.relativize(file).toString().replace('\\', '/'))
                        || holdsAnswers(file))
                .stream(),
            skill.shared().stream()
                .filter(Skill.SharedFile::guidance)
                .map(file -> Path.of(file.source())))
        .toList();
  }

  private boolean holdsAnswers(Path file) {
    return suite.sources().contains(file.toString());
  }

  private List<GivenTexts> given(Case evalCase, Guidance tested) {
    GivenTexts own = GivenTexts.of(evalCase.task());
    var given =
        new ArrayList<>(List.of(own, common.computeIfAbsent(tested, this::inEveryCondition)));
    Fixture fixture = evalCase.fixture();
    if (fixture.setup() != null || fixture.ref() != null || !fixture.obstacles().isEmpty()) {
      own.addUnknown();
    }
    List<String> guidance = tested.skills().stream().map(Skill::folder).toList();
    for (Fixture.Source source : fixture.sources()) {
      own.add(source.target());
      if (source.content() != null) {
        own.add(source.content());
      } else {
        Path path = Path.of(source.path());
        given.add(
            folders.computeIfAbsent(
                Stream.concat(Stream.of(source.path()), guidance.stream()).toList(),
                _ ->
                    textsOf(
                        path,
                        file ->
                            file.endsWith(".git")
                                || file.endsWith(".assay")
                                || holdsAnswers(file)
                                || guidance.contains(file.toString()))));
      }
    }
    return given;
  }

  private GivenTexts inEveryCondition(Guidance tested) {
    var given = new GivenTexts();
    Optional.ofNullable(suite.system()).map(Prompt::text).ifPresent(given::add);
    Stream.concat(
            suite.withSkills().stream(),
            tested.skills().stream().flatMap(skill -> skill.siblings().stream()))
        .filter(skill -> tested.skills().stream().noneMatch(own -> own.name().equals(skill.name())))
        .forEach(
            skill -> filesOf(skill).forEach(file -> add(given, Path.of(skill.folder()), file)));
    return given;
  }

  private static GivenTexts textsOf(Path root, Predicate<Path> leftOut) {
    var given = new GivenTexts();
    List<Path> files = filesIn(root, leftOut);
    files.forEach(file -> add(given, root, file));
    if (!Files.exists(root) || files.size() == MOST_FILES) {
      given.addUnknown();
    }
    return given;
  }

  private static void add(GivenTexts given, Path root, Path file) {
    if (given.addFile(
        String.valueOf(file.equals(root) ? file.getFileName() : root.relativize(file)),
        file.toFile().length())) {
      content(file).ifPresentOrElse(given::addContent, given::addUnknown);
    }
  }

  /** The regular files at or below a path. Links to folders are not followed. */
  private static List<Path> filesIn(Path root, Predicate<Path> leftOut) {
    var files = new ArrayList<Path>();
    var open = new ArrayDeque<>(List.of(root));
    while (!open.isEmpty() && files.size() < MOST_FILES) {
      Path path = open.pop();
      if (Files.isRegularFile(path)) {
        files.add(path);
      } else if (path.equals(root) || !Files.isSymbolicLink(path)) {
        Arrays.stream(requireNonNullElse(path.toFile().list(), new String[0]))
            .sorted()
            .map(path::resolve)
            .filter(leftOut.negate())
            .forEach(open::add);
      }
    }
    return files;
  }

  /** A file that cannot be read is named by the run that needs it. */
  private static Optional<byte[]> content(Path file) {
    try {
      return Optional.of(Files.readAllBytes(file));
    } catch (IOException e) {
      return Optional.empty();
    }
  }
}
