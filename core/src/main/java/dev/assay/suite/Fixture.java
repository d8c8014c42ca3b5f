package dev.assay.suite;

import dev.assay.value.Position;
import dev.assay.value.Problem;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a case's starting files come from. Nothing is read until a run selects the case.
 *
 * @param folder copied to the root of the workspace
 * @param ref the commit that is copied, if the folder is a repository; null for its files as they
 *     are
 * @param files laid over that folder
 * @param context workspace files that are also quoted in the task
 * @param announced the paths of the input files that the task does not name
 * @param obstacles what else stops a run that selects the case
 */
public record Fixture(
    @Nullable Source folder,
    @Nullable String ref,
    List<Source> files,
    List<Quoted> context,
    List<String> announced,
    @Nullable Setup setup,
    List<Problem> obstacles) {
  public static final Fixture NONE =
      new Fixture(null, null, List.of(), List.of(), List.of(), null, List.of());

  public Fixture {
    announced = List.copyOf(announced);
    obstacles = List.copyOf(obstacles);
    files = List.copyOf(files);
    context = List.copyOf(context);
  }

  /**
   * A file or folder at the absolute {@code path}, or else a file's {@code content}, and its {@code
   * target} in the workspace.
   */
  public record Source(
      String path, String target, @Nullable Position position, @Nullable String content) {}

  /** A path in the workspace, and where the suite names it. */
  public record Quoted(String path, Position position) {}

  /**
   * Commands that prepare the files, once.
   *
   * @param inputs other files that they depend on, relative to the suite
   */
  public record Setup(List<List<String>> commands, List<String> inputs, Position position) {
    public Setup {
      commands = List.copyOf(commands);
      inputs = List.copyOf(inputs);
    }
  }

  /** The folder, then the files. */
  public List<Source> sources() {
    return Stream.concat(Stream.ofNullable(folder), files.stream()).toList();
  }

  public Fixture withFolder(String path) {
    return new Fixture(
        new Source(path, "", null, null), null, files, context, announced, setup, obstacles);
  }
}
