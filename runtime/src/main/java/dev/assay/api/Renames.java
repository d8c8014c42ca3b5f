package dev.assay.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import dev.assay.files.Disk;
import dev.assay.git.CheckoutAtRef;
import dev.assay.load.Discovery;
import dev.assay.load.Documents;
import dev.assay.load.GuidanceReader;
import dev.assay.suite.Skill;
import dev.assay.value.Problems;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds where today's skills and prompts were at a ref. Git's own detection will not do: it sees no
 * untracked file, and knows neither a skill's name nor that its files move together.
 */
final class Renames {
  /** How alike two must be. It is git's default too. */
  private static final double ALIKE = 0.5;

  private static final List<String> SKILL_FILES = List.of("SKILL.md", "skill.md");
  private static final Pattern IN_A_TEST = Pattern.compile("(?s)(.*/)?(evals|fixtures)/.+");

  /** Scripts without spaces are taken a character at a time. */
  private static final Pattern WORD =
      Pattern.compile("[\\p{IsHan}\\p{IsHiragana}\\p{IsKatakana}\\p{IsThai}]|[\\p{L}\\p{N}]+");

  private final CheckoutAtRef checkout;
  private @Nullable Map<Path, Skill> gone;
  private @Nullable Map<Path, Path> moved;

  private record Match(Path folder, Path earlier, double likeness) {}

  Renames(CheckoutAtRef checkout) {
    this.checkout = checkout;
  }

  static boolean wasSkill(CheckoutAtRef checkout, Path folder) {
    return SKILL_FILES.stream().map(folder::resolve).anyMatch(checkout::had);
  }

  /** The real path that a skill's folder had; empty for a new skill. */
  Optional<Path> ofSkill(Path folder) throws IOException {
    return wasSkill(checkout, folder) || checkout.isUnknown(folder)
        ? Optional.of(folder)
        : Optional.ofNullable(moved().get(folder));
  }

  /** The same for a prompt: the deleted file of its type that is most like it. */
  Optional<Path> ofPrompt(Path file) throws IOException {
    if (checkout.had(file) || checkout.isUnknown(file)) {
      return Optional.of(file);
    }
    List<Path> deleted =
        checkout.files().stream()
            .filter(old -> type(old).equals(type(file)) && !isInTest(old) && !isSkillFile(old))
            .filter(old -> !Files.exists(old) || Discovery.real(old).equals(file))
            .toList();
    Path copy = checkout.export(deleted);
    Set<String> today = wordPairs(text(file));
    var matches = new ArrayList<Match>();
    for (Path old : deleted) {
      matches.add(new Match(file, old, likeness(today, wordPairs(text(checkout.in(copy, old))))));
    }
    Disk.remove(copy);
    return Optional.ofNullable(best(matches).get(file));
  }

  /** The skills whose folders hold none any more, as their SKILL.md was, by those folders. */
  Map<Path, Skill> gone() throws IOException {
    if (gone == null) {
      var files =
          new ArrayList<>(
              checkout.files().stream()
                  .filter(file -> isSkillFile(file) && isGone(Disk.parent(file)))
                  .toList());
      if (!files.isEmpty()) {
        files.removeAll(checkout.notCheckedOut());
      }
      Path copy = checkout.export(files);
      gone = new TreeMap<>();
      for (Path folder : Discovery.under(copy).skills()) {
        Skill skill = read(folder).orElse(null);
        if (skill != null) {
          gone.put(checkout.root().resolve(copy.relativize(folder)), skill);
        }
      }
    }
    return gone;
  }

  /** Where each skill that has moved was, by where it is. */
  Map<Path, Path> moved() throws IOException {
    if (moved == null) {
      var matches = new ArrayList<Match>();
      var texts = new HashMap<Path, Set<String>>();
      gone().forEach((folder, skill) -> texts.put(folder, wordPairs(skill.body())));
      for (Path file : texts.isEmpty() ? List.<Path>of() : checkout.filesToday("SKILL.md")) {
        Path folder = Disk.parent(file);
        if (isSkillFile(file) && !wasSkill(checkout, folder) && !isInTest(folder)) {
          matches.addAll(matches(folder, texts));
        }
      }
      moved = best(matches);
    }
    return moved;
  }

  /** The names that the skills in these folders had. */
  Map<Path, String> names(Collection<Path> folders) throws IOException {
    Path copy =
        checkout.export(
            folders.stream()
                .flatMap(folder -> SKILL_FILES.stream().map(folder::resolve))
                .filter(checkout::had)
                .toList());
    var names = new HashMap<Path, String>();
    for (Path folder : folders) {
      read(checkout.in(copy, folder)).ifPresent(skill -> names.put(folder, skill.name()));
    }
    return names;
  }

  /** Reads a skill whose faults are of no interest. */
  static Optional<Skill> read(Path folder) {
    return new GuidanceReader(new Documents(folder, new Problems())).skill(folder, null);
  }

  /** A skill that kept its name, or that of its folder, is the same whatever it now says. */
  private List<Match> matches(Path folder, Map<Path, Set<String>> texts) throws IOException {
    Skill skill = read(folder).orElse(null);
    if (skill == null) {
      return List.of();
    }
    Set<String> text = wordPairs(skill.body());
    var matches = new ArrayList<Match>();
    List<Path> sameName =
        gone().entrySet().stream()
            .filter(old -> old.getValue().name().equals(skill.name()))
            .map(Map.Entry::getKey)
            .toList();
    for (Path earlier : sameName.isEmpty() ? gone().keySet() : sameName) {
      double likeness =
          (sameName.isEmpty() ? 0 : 2)
              + (Objects.equals(folder.getFileName(), earlier.getFileName()) ? 1 : 0)
              + Math.max(
                  likeness(text, texts.getOrDefault(earlier, Set.of())), kept(folder, earlier));
      matches.add(new Match(folder, earlier, likeness));
    }
    return matches;
  }

  /** The share of a skill's other files that are in a folder. A licence that many have is none. */
  private double kept(Path folder, Path earlier) throws IOException {
    List<Path> files =
        checkout.uniqueFiles(earlier).stream().filter(file -> !isSkillFile(file)).toList();
    int kept = 0;
    for (Path file : files) {
      kept += checkout.hasContentOf(folder.resolve(earlier.relativize(file)), file) ? 1 : 0;
    }
    return kept / (double) Math.max(1, files.size());
  }

  /** Pairs the most alike first, and each only once. */
  private static Map<Path, Path> best(List<Match> matches) {
    var pairs = new HashMap<Path, Path>();
    matches.stream()
        .filter(match -> match.likeness >= ALIKE)
        .sorted(Comparator.comparingDouble(Match::likeness).reversed().thenComparing(Match::folder))
        .forEachOrdered(
            match -> {
              if (!pairs.containsKey(match.folder) && !pairs.containsValue(match.earlier)) {
                pairs.put(match.folder, match.earlier);
              }
            });
    return pairs;
  }

  /** A link to its new place is no skill of its own, and neither is a part of another skill. */
  private boolean isGone(Path folder) {
    return (GuidanceReader.skillFile(folder).isEmpty() || !Discovery.real(folder).equals(folder))
        && Stream.iterate(folder.getParent(), Objects::nonNull, Path::getParent)
            .noneMatch(above -> wasSkill(checkout, above));
  }

  boolean isInTest(Path path) {
    return IN_A_TEST.matcher(Disk.relative(checkout.root(), path)).matches();
  }

  private static boolean isSkillFile(Path file) {
    return SKILL_FILES.stream().anyMatch(file::endsWith);
  }

  private static String type(Path file) {
    return String.valueOf(file.getFileName()).replaceFirst("(?s)^.*\\.|^[^.]*$", "");
  }

  private static String text(Path file) throws IOException {
    return new String(Files.readAllBytes(file), UTF_8);
  }

  private static Set<String> wordPairs(String text) {
    List<String> words = WORD.matcher(text).results().map(MatchResult::group).toList();
    return IntStream.range(0, words.size())
        .mapToObj(i -> (i == 0 ? "" : words.get(i - 1)) + " " + words.get(i))
        .collect(toSet());
  }

  /** Dice's coefficient. */
  private static double likeness(Set<String> one, Set<String> other) {
    return 2.0
        * one.stream().filter(other::contains).count()
        / Math.max(1, one.size() + other.size());
  }
}
