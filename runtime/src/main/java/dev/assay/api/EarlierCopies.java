package dev.assay.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.assay.files.Disk;
import dev.assay.git.CheckoutAtRef;
import dev.assay.load.Discovery;
import dev.assay.load.GuidanceReader;
import dev.assay.load.SharedFiles;
import dev.assay.store.History;
import dev.assay.suite.Suite;
import dev.assay.value.Digest;
import dev.assay.workspace.TreeWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Copies of a suite's guidance as it was at a ref, without the suite's answers. */
final class EarlierCopies {
  private final CheckoutAtRef checkout;
  private final Renames renames;
  private final Suite suite;
  private final Map<Path, Path> copies = new HashMap<>();

  EarlierCopies(CheckoutAtRef checkout, Suite suite) {
    this.checkout = checkout;
    this.suite = suite;
    renames = new Renames(checkout);
  }

  CheckoutAtRef checkout() {
    return checkout;
  }

  /** Where the skill, prompt or plugin at a real path was. For a new one, that is the same path. */
  Path placeOf(Path path) throws IOException {
    return (Files.isRegularFile(path)
            ? renames.ofPrompt(path)
            : GuidanceReader.skillFile(path).isPresent()
                ? renames.ofSkill(path)
                : new PluginRenames(checkout, renames).of(path))
        .orElse(path);
  }

  /** The copy of what is at a real path today, with all that it may reach around it. */
  Path of(Path path) throws IOException {
    Path known = copies.get(path);
    if (known != null) {
      return known;
    }
    Path place = placeOf(path);
    Path copy = checkout.newCopy();
    checkout.restore(place, copy);
    Path restored = checkout.in(copy, place);
    if (Files.isRegularFile(restored)
        ? new String(Files.readAllBytes(restored), UTF_8).contains("@")
        : SharedFiles.mayReachOutside(restored)) {
      checkout.restore(checkout.root(), copy);
    }
    clearAnswers(copy, path, place);
    copies.put(path, restored);
    return restored;
  }

  /** A copy of the whole checkout, for the skill at a real path. */
  Path around(Path skill) throws IOException {
    Path copy = checkout.newCopy();
    checkout.restore(checkout.root(), copy);
    clearAnswers(copy, skill, placeOf(skill));
    return copy;
  }

  /** The old skill must not carry old answers, wherever the suite keeps them or kept them. */
  private void clearAnswers(Path copy, Path path, Path place) throws IOException {
    Path suiteFile = Discovery.real(Path.of(suite.file()));
    Path restored = checkout.in(copy, place);
    var answers = new ArrayList<>(GuidancePaths.answersOf(suite));
    if (suiteFile.startsWith(path)) {
      answers.add(Disk.parent(suiteFile));
    }
    answers.removeIf(path::startsWith);
    if (!place.equals(path) && Files.isDirectory(restored)) {
      clearMoved(answers, restored, path);
    }
    Renames.read(restored).ifPresent(old -> answers.add(History.of(suiteFile, old.name()).file()));
    for (Path answer : answers) {
      Path then = answer.startsWith(path) ? place.resolve(path.relativize(answer)) : answer;
      if (then.startsWith(checkout.root()) && !place.startsWith(then)) {
        new TreeWriter(copy).clear(Disk.relative(checkout.root(), then));
      }
    }
  }

  /** Removes the files that have left the skill, and are now among the answers. */
  private static void clearMoved(List<Path> answers, Path restored, Path today) throws IOException {
    var digests = new HashSet<Digest>();
    for (Path answer : answers) {
      for (Path file : filesAt(answer)) {
        digests.add(Disk.digest(file));
      }
    }
    for (Path file : filesAt(restored)) {
      if (!Files.exists(today.resolve(restored.relativize(file)))
          && Files.size(file) > 0
          && !file.equals(GuidanceReader.skillFile(restored).orElse(null))
          && digests.contains(Disk.digest(file))) {
        Files.delete(file);
      }
    }
  }

  private static List<Path> filesAt(Path path) throws IOException {
    try (Stream<Path> files = Files.exists(path) ? Files.walk(path) : Stream.empty()) {
      return files.filter(file -> Files.isRegularFile(file, NOFOLLOW_LINKS)).toList();
    }
  }
}
