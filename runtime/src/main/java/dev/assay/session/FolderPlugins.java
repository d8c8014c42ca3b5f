package dev.assay.session;

import static java.util.Objects.requireNonNull;

import dev.assay.load.Discovery;
import dev.assay.load.GuidanceReader;
import dev.assay.suite.Plugin;
import dev.assay.suite.Suite;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What running a folder, or a plugin as one, must know of the plugins. */
public final class FolderPlugins {
  /** Follows a plugin's name in a list of skills, one of which may have that name too. */
  public static final String MARK = " (plugin)";

  private FolderPlugins() {}

  /**
   * A plugin that no suite tests whole, so that only its skills are run.
   *
   * @param plugin null if it cannot be read
   */
  public record Untested(Path folder, @Nullable Plugin plugin, List<Problem> problems) {
    /** Its entry for a test of the whole, on its skills' cases, named unlike the others. */
    public FolderContents.Entry entry(ProcessContext context, List<FolderContents.Entry> others) {
      boolean byName =
          plugin != null
              && others.stream().noneMatch(one -> one.name().equals(plugin.name() + MARK));
      String name = (byName ? requireNonNull(plugin).name() : context.name(folder)) + MARK;
      if (plugin == null
          || plugin.skills().values().stream()
              .allMatch(skill -> Discovery.ownSuite(Path.of(skill.folder())).isEmpty())) {
        return new FolderContents.Entry(name, folder, null, null, List.of(), problems);
      }
      var found = new Problems();
      Suite suite = null;
      try {
        suite = context.reader(found).read(folder);
      } catch (ProblemException e) {
        found.addAll(e.problems());
      }
      return new FolderContents.Entry(name, folder, folder, suite, List.of(), found.all());
    }
  }

  /** Those at or below the targets, given the targets' entries. */
  public static List<Untested> untested(
      ProcessContext context, List<Path> targets, List<FolderContents.Entry> entries) {
    Set<Path> covered = FolderContents.fixtures(entries);
    entries.stream()
        .flatMap(entry -> Stream.ofNullable(entry.suite()))
        .flatMap(suite -> suite.plugins().stream())
        .forEach(plugin -> covered.add(Discovery.real(Path.of(plugin.folder()))));
    return targets.stream()
        .map(context::resolve)
        .filter(Files::isDirectory)
        .flatMap(target -> Discovery.under(target).plugins().stream())
        .filter(folder -> Discovery.ownSuite(folder).isEmpty())
        .filter(folder -> !FolderContents.isWithin(folder, covered))
        .distinct()
        .map(
            folder -> {
              var problems = new Problems();
              Plugin plugin =
                  new GuidanceReader(context.documents(problems)).plugin(folder, null).orElse(null);
              return new Untested(folder, plugin, problems.all());
            })
        .toList();
  }

  /** The suite, with the cases of all other suites in its plugins kept from agents too. */
  public static Suite withAnswersHidden(ProcessContext context, Suite suite) throws IOException {
    List<Path> folders = suite.plugins().stream().map(plugin -> Path.of(plugin.folder())).toList();
    return folders.isEmpty()
        ? suite
        : suite.among(suite.withSkills(), FolderSkills.read(context, folders).answers());
  }
}
