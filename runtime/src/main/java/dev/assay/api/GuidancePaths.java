package dev.assay.api;

import dev.assay.files.Disk;
import dev.assay.git.ChangedPaths.Compared;
import dev.assay.git.ChangedPaths.Skipped;
import dev.assay.git.CheckoutAtRef;
import dev.assay.load.Discovery;
import dev.assay.load.References;
import dev.assay.load.SharedFiles;
import dev.assay.store.History;
import dev.assay.suite.Prompt;
import dev.assay.suite.Skill;
import dev.assay.suite.Suite;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Lists the paths on which it depends what an agent gets of some guidance. If all are as they were
 * at a ref, the guidance said the same then, and so reached no other path.
 */
final class GuidancePaths {
  private static final Skipped EVERYTHING = _ -> true;

  private final CheckoutAtRef checkout;
  private final Map<Path, List<Path>> skillsIn = new HashMap<>();

  GuidancePaths(CheckoutAtRef checkout) {
    this.checkout = checkout;
  }

  /** The real paths of the files and folders that hold a suite's criteria and results. */
  static List<Path> answersOf(Suite suite) {
    Path file = Path.of(suite.file());
    return Stream.concat(
            suite.sources().stream().map(Path::of),
            Stream.of(History.of(Discovery.real(file), suite.name()).file()))
        .map(Discovery::real)
        .toList();
  }

  static Path folderOf(Skill skill) {
    return Discovery.real(Path.of(skill.folder()));
  }

  /** A skill's own folder, which may have been elsewhere. */
  static Compared folder(Path folder, Path earlier, Set<Path> answers) {
    return new Compared(
        folder,
        earlier,
        path -> answers.contains(path) || Skill.isNeverInstalled(Disk.relative(folder, path)));
  }

  List<Compared> of(Prompt prompt) throws IOException {
    return Stream.concat(
            Stream.of(Discovery.real(Path.of(prompt.file()))),
            // Nothing is imported from outside the checkout.
            References.importedBy(prompt).stream().filter(path -> path.startsWith(checkout.root())))
        .map(path -> new Compared(path, EVERYTHING))
        .toList();
  }

  /** What a skill reaches outside its folder: its shared files, and the skills that it calls. */
  List<Compared> reachedBy(Skill skill, Path earlier) throws IOException {
    var paths = new ArrayList<>(shared(skill, _ -> false));
    for (Skill sibling : skill.siblings()) {
      paths.addAll(ofSibling(sibling));
    }
    for (Path called : calledAtRef(skill, earlier)) {
      paths.add(siblingFolder(called));
    }
    return paths;
  }

  /**
   * The paths of a skill that another calls. What git ignores or does not hold is taken to have
   * been there all along, since a baseline without it would fail for want of it.
   */
  List<Compared> ofSibling(Skill sibling) throws IOException {
    Path folder = folderOf(sibling);
    if (!checkout.had(folder) && (!checkout.holds(folder) || checkout.ignores(folder))) {
      return List.of();
    }
    var paths = new ArrayList<>(shared(sibling, checkout::ignores));
    paths.add(siblingFolder(folder));
    return paths;
  }

  /** The neighbours at the ref that a skill or its siblings call, where it is and where it was. */
  List<Path> calledAtRef(Skill skill, Path earlier) throws IOException {
    List<Path> neighbours =
        Stream.of(Path.of(skill.folder()), folderOf(skill), earlier)
            .flatMap(folder -> Stream.ofNullable(folder.getParent()))
            .map(Discovery::real)
            .distinct()
            .flatMap(parent -> skillsIn.computeIfAbsent(parent, this::skillsAtRef).stream())
            .toList();
    var called = new ArrayList<>(References.calledBy(skill, neighbours));
    for (Skill sibling : skill.siblings()) {
      called.addAll(References.calledBy(sibling, neighbours));
    }
    return called.stream()
        .distinct()
        .filter(folder -> !Discovery.real(folder).equals(earlier))
        .toList();
  }

  private List<Path> skillsAtRef(Path parent) {
    return checkout.namesIn(parent).stream()
        .map(parent::resolve)
        .filter(folder -> checkout.hadLink(folder) || Renames.wasSkill(checkout, folder))
        .toList();
  }

  private Compared siblingFolder(Path folder) {
    Path real = Discovery.real(folder);
    Set<Path> cases = Set.copyOf(Discovery.ownSuite(real).stream().toList());
    Skipped notInstalled = folder(real, real, cases).skipped();
    return new Compared(folder, path -> notInstalled.test(path) || checkout.ignores(path));
  }

  private static List<Compared> shared(Skill skill, Skipped skipped) throws IOException {
    var paths = new ArrayList<Compared>();
    if (SharedFiles.mayReachOutside(Path.of(skill.folder()))) {
      for (Path shared : References.sharedBy(skill)) {
        if (!skipped.test(shared)) {
          paths.add(
              new Compared(shared, path -> References.isNeverShared(path) || skipped.test(path)));
        }
      }
      References.pluginMarkers(folderOf(skill))
          .forEach(marker -> paths.add(new Compared(marker, EVERYTHING)));
    }
    return paths;
  }
}
