package dev.assay.api;

import static java.util.stream.Collectors.toSet;

import dev.assay.git.ChangedPaths;
import dev.assay.git.ChangedPaths.Compared;
import dev.assay.git.CheckoutAtRef;
import dev.assay.suite.Skill;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Finds how the skills that either version of a skill calls were at a ref. One that has not changed
 * is today's on both sides, so that adding a call to it is not mistaken for adding the skill.
 */
record EarlierSiblings(EarlierCopies copies) {
  Skill.Past of(Skill today, Skill old) throws IOException {
    CheckoutAtRef checkout = copies.checkout();
    Path folder = GuidancePaths.folderOf(today);
    Path place = copies.placeOf(folder);
    var paths = new GuidancePaths(checkout);
    var present = new TreeMap<String, Skill>();
    var groups = new HashMap<String, List<Compared>>();
    for (Skill sibling :
        Stream.concat(today.siblings().stream(), old.siblings().stream()).toList()) {
      present.putIfAbsent(sibling.name(), sibling);
      groups.putIfAbsent(sibling.name(), paths.ofSibling(sibling));
    }
    Set<Path> folders = present.values().stream().map(GuidancePaths::folderOf).collect(toSet());
    var absent = new ArrayList<>(paths.calledAtRef(today, place));
    absent.addAll(paths.calledAtRef(old, place));
    absent.removeIf(folders::contains);
    List<String> changed = ChangedPaths.among(checkout, groups).stream().sorted().toList();
    if (changed.isEmpty() && absent.isEmpty()) {
      return new Skill.Past(place.toString(), today.name(), List.of(), List.of());
    }
    Path copy = copies.around(folder);
    var then = new ArrayList<Skill>();
    for (Skill sibling : present.values()) {
      if (changed.contains(sibling.name())) {
        Path was = copies.placeOf(GuidancePaths.folderOf(sibling));
        var past = new Skill.Past(was.toString(), sibling.name(), List.of(), List.of());
        Renames.read(checkout.in(copy, was)).ifPresent(one -> then.add(one.with(past)));
      }
    }
    var others = new ArrayList<Skill>();
    Renames.read(checkout.in(copy, place)).ifPresent(one -> others.addAll(one.siblings()));
    absent.forEach(gone -> Renames.read(checkout.in(copy, gone)).ifPresent(others::add));
    others.stream().filter(one -> !present.containsKey(one.name())).forEach(then::add);
    return new Skill.Past(place.toString(), today.name(), changed, then);
  }
}
