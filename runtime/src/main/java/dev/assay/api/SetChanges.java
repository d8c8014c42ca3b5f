package dev.assay.api;

import static java.util.stream.Collectors.toSet;

import dev.assay.files.Disk;
import dev.assay.git.ChangedPaths;
import dev.assay.git.ChangedPaths.Compared;
import dev.assay.git.CheckoutAtRef;
import dev.assay.load.Discovery;
import dev.assay.plan.RunSet;
import dev.assay.plan.RunSet.Change;
import dev.assay.session.FolderContents;
import dev.assay.session.FolderContents.Entry;
import dev.assay.session.FolderPlugins;
import dev.assay.session.ProcessContext;
import dev.assay.session.Session;
import dev.assay.suite.Prompt;
import dev.assay.suite.Skill;
import dev.assay.suite.Suite;
import dev.assay.value.ProblemException;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The first pass of {@code --against} over a folder: finds the entries that may have changed, and
 * the skills that are gone. It errs only towards a change, and the entry's plan then decides.
 */
final class SetChanges {
  private final ProcessContext context;
  private final CheckoutAtRef checkout;
  private final GuidancePaths paths;
  private final Renames renames;
  private final PluginRenames pluginRenames;
  private final NewErrors newErrors;

  /** Where some guidance is and was, as real paths. Only a skill has a name. */
  private record Place(Path path, @Nullable Path earlier, @Nullable String name) {}

  /**
   * Reads the targets' checkout at the ref, into folders that last as long as the session.
   *
   * @throws ProblemException unless they have one checkout, which has the ref
   */
  SetChanges(ProcessContext context, Session session, List<Path> targets, String ref)
      throws IOException {
    this.context = context;
    var byRoot = new LinkedHashMap<Path, String>();
    for (Path target : targets) {
      String name = context.name(target);
      Path root =
          session
              .git()
              .rootFor(real(target), ref, context.workingFolder())
              .orElseThrow(
                  () ->
                      new ProblemException(
                          name + " is not in a git checkout, so it has no version at " + ref,
                          "Name a folder in one, or leave out --against."));
      byRoot.putIfAbsent(root, name);
    }
    if (byRoot.size() > 1) {
      throw new ProblemException(
          Words.some(byRoot.values()) + " are in different git checkouts, and --against takes one",
          "Run each checkout by itself.");
    }
    checkout =
        new CheckoutAtRef(
            session.git(),
            byRoot.firstEntry().getKey(),
            ref,
            session.scratch().newWorkspace().root());
    paths = new GuidancePaths(checkout);
    renames = new Renames(checkout);
    pluginRenames = new PluginRenames(checkout, renames);
    newErrors = new NewErrors(context, checkout, renames);
  }

  /** The real path of something that need not be there. */
  private static Path real(Path path) {
    return Files.exists(path) || path.getParent() == null
        ? Discovery.real(path)
        : real(Disk.parent(path)).resolve(String.valueOf(path.getFileName()));
  }

  /** What has happened to each entry that may have changed, by its name. */
  Map<String, Change> of(List<Entry> entries) throws IOException {
    var groups = new HashMap<String, List<Compared>>();
    for (Entry entry : entries) {
      groups.put(entry.name(), compared(entry));
    }
    Set<String> changed = ChangedPaths.among(checkout, groups);
    var places = new HashMap<String, List<Place>>();
    for (Entry entry : entries) {
      if (changed.contains(entry.name())) {
        places.put(entry.name(), places(entry));
      }
    }
    Map<Path, String> names =
        renames.names(
            places.values().stream()
                .flatMap(List::stream)
                .flatMap(place -> Stream.ofNullable(place.earlier))
                .toList());
    var changes = new HashMap<String, Change>();
    places.forEach((name, ofEntry) -> changes.put(name, change(ofEntry, names)));
    return changes;
  }

  private List<Compared> compared(Entry entry) throws IOException {
    Suite suite = entry.suite();
    Path file = entry.file();
    Set<Path> answers =
        suite != null
            ? Set.copyOf(GuidancePaths.answersOf(suite))
            : file == null ? Set.of() : Set.of(Discovery.real(file));
    var compared = new ArrayList<Compared>();
    for (Skill skill : entry.skills()) {
      Path folder = GuidancePaths.folderOf(skill);
      Path earlier = renames.ofSkill(folder).orElse(folder);
      List<Compared> reached = paths.reachedBy(skill, earlier);
      Skill old = renames.gone().get(earlier);
      // From another place, the same words may lead to other files.
      boolean standsAlone = reached.isEmpty() && (old == null || old.name().equals(skill.name()));
      compared.add(GuidancePaths.folder(folder, standsAlone ? earlier : folder, answers));
      compared.addAll(reached);
    }
    for (Prompt prompt : prompts(entry)) {
      compared.addAll(paths.of(prompt));
    }
    Path store = real(context.store().root());
    for (Path folder : wholeFolders(entry)) {
      compared.add(new Compared(folder, path -> path.endsWith(".git") || path.equals(store)));
    }
    return compared;
  }

  /** The folders in which any file may count: a plugin's, and that of an unreadable suite. */
  private static List<Path> wholeFolders(Entry entry) {
    return entry.broken()
            && entry.skills().isEmpty()
            && prompts(entry).isEmpty()
            && plugins(entry).isEmpty()
        ? List.of(folderOf(entry))
        : plugins(entry);
  }

  private static List<Path> plugins(Entry entry) {
    return Optional.ofNullable(entry.suite()).stream()
        .flatMap(suite -> suite.plugins().stream())
        .map(plugin -> Discovery.real(Path.of(plugin.folder())))
        .toList();
  }

  private static Path folderOf(Entry entry) {
    Path target = Discovery.real(entry.target());
    Path folder = Files.isDirectory(target) ? target : Disk.parent(target);
    return folder.endsWith("evals") ? Disk.parent(folder) : folder;
  }

  private static List<Prompt> prompts(Entry entry) {
    return Optional.ofNullable(entry.suite()).stream()
        .flatMap(Suite::allGuidance)
        .flatMap(one -> Stream.ofNullable(one.prompt()))
        .distinct()
        .toList();
  }

  private List<Place> places(Entry entry) throws IOException {
    var places = new ArrayList<Place>();
    for (Skill skill : entry.skills()) {
      Path folder = GuidancePaths.folderOf(skill);
      Path earlier = checkout.holds(folder) ? renames.ofSkill(folder).orElse(null) : folder;
      places.add(new Place(folder, earlier, skill.name()));
    }
    for (Prompt prompt : prompts(entry)) {
      Path file = Discovery.real(Path.of(prompt.file()));
      Path earlier = checkout.holds(file) ? renames.ofPrompt(file).orElse(null) : file;
      places.add(new Place(file, earlier, null));
    }
    for (Path folder : plugins(entry)) {
      places.add(new Place(folder, pluginRenames.of(folder).orElse(null), null));
    }
    return places;
  }

  /** What has happened to a plugin beyond its skills, which their own entries do not show. */
  Optional<Change> ofParts(FolderPlugins.Untested untested) throws IOException {
    Path folder = Discovery.real(untested.folder());
    Path earlier = pluginRenames.of(folder).orElse(null);
    return new PluginParts(checkout, real(context.store().root())).haveChanged(untested, earlier)
        ? Optional.of(change(List.of(new Place(folder, earlier, null)), Map.of()))
        : Optional.empty();
  }

  private Change change(List<Place> places, Map<Path, String> earlierNames) {
    if (!places.isEmpty() && places.stream().allMatch(place -> place.earlier == null)) {
      return new Change(Change.Kind.ADDED, null);
    }
    Place only = places.size() == 1 ? places.getFirst() : null;
    if (only != null && only.earlier != null) {
      String name = earlierNames.get(only.earlier);
      if (!only.earlier.equals(only.path)) {
        return new Change(Change.Kind.RENAMED, context.name(only.earlier));
      }
      if (name != null && !name.equals(only.name)) {
        return new Change(Change.Kind.RENAMED, name);
      }
    }
    return new Change(Change.Kind.EDITED, null);
  }

  /** Whether an entry has an error that it did not have at the ref. */
  boolean broke(Entry entry) throws IOException {
    return newErrors.areIn(entry);
  }

  /**
   * The skills and plugins that were at or below the targets, and are not among today's entries.
   */
  List<RunSet.Member> removed(List<Path> targets, List<Entry> entries) throws IOException {
    Set<String> taken = entries.stream().map(Entry::name).collect(toSet());
    Set<Path> stillHere =
        FolderContents.skillsOf(entries).stream()
            .map(GuidancePaths::folderOf)
            .map(renames.moved()::get)
            .filter(Objects::nonNull)
            .collect(toSet());
    var members = new ArrayList<RunSet.Member>();
    renames
        .gone()
        .forEach(
            (folder, skill) -> {
              String path = context.name(folder);
              if (isBelow(folder, targets) && !stillHere.contains(folder)) {
                String name =
                    taken.add(skill.name())
                        ? skill.name()
                        : taken.add(path) ? path : path + " (removed)";
                members.add(
                    new RunSet.Member(name, path, RunSet.State.REMOVED, null, null, List.of()));
              }
            });
    pluginRenames
        .removed()
        .forEach(
            (folder, name) -> {
              if (isBelow(folder, targets)) {
                String path = context.name(folder);
                members.add(
                    new RunSet.Member(
                        (taken.add(name + FolderPlugins.MARK) ? name : path) + FolderPlugins.MARK,
                        path,
                        RunSet.State.REMOVED,
                        null,
                        null,
                        List.of()));
              }
            });
    return members;
  }

  /** Targets whose skills now lie elsewhere must not pass as having nothing to test. */
  void refuseIfMoved(List<Path> targets) throws IOException {
    List<String> moves =
        renames.moved().entrySet().stream()
            .filter(move -> isBelow(move.getValue(), targets))
            .map(move -> context.name(move.getValue()) + " is now " + context.name(move.getKey()))
            .sorted()
            .toList();
    if (!moves.isEmpty()) {
      throw new ProblemException(Words.some(moves), "Name the new place.");
    }
  }

  private static boolean isBelow(Path folder, List<Path> targets) {
    return targets.stream().map(SetChanges::real).anyMatch(folder::startsWith);
  }
}
